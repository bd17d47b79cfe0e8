//! Writes a search's results, as text or as JSON.

use std::io::{self, Write};

use super::commands::format_solution;
use super::fill_notes::{describe_score, describe_weakest};
use super::json::{JsonLines, try_write_directly};
use super::outline::{cell_texts, outline_sudoku};
use super::output::Output;
use super::problem_input::Conventions;
use super::terminal::escape_controls;
use crate::schema::solve_response::Event;
use crate::schema::{Goal, Outcome, Solution, SolveResponse, StopReason, Summary, problem};

pub struct Printer {
    pub output: Output,
    /// Set if there is one known problem, whose solutions may refer to it.
    problem: Option<problem::Kind>,
    format: OutputFormat,
    goal: Goal,
    is_terminal: bool,
    has_printed: bool,
}

enum OutputFormat {
    Json(JsonLines),
    Text,
    /// For a file of many puzzles: one line per solution, or a line that says why there is none.
    Brief,
    Conventional(Box<dyn Conventions>),
}

impl Printer {
    pub fn new(output: Output, is_json: bool, goal: Goal) -> Self {
        let format = if is_json {
            OutputFormat::Json(JsonLines::new("SolveResponse"))
        } else {
            OutputFormat::Text
        };
        let is_terminal = output.is_terminal();
        Self { output, problem: None, format, goal, is_terminal, has_printed: false }
    }

    pub fn for_problem(self, problem: problem::Kind) -> Self {
        Self { problem: Some(problem), ..self }
    }

    pub fn for_many_puzzles(mut self) -> Self {
        if let OutputFormat::Text = self.format {
            self.format = OutputFormat::Brief;
        }
        self
    }

    /// A count has no solutions to print, and keeps its usual output.
    pub fn with_conventions(mut self, conventions: Option<Box<dyn Conventions>>) -> Self {
        if let Some(conventions) =
            conventions.filter(|_| !self.is_json() && self.goal != Goal::Count)
        {
            self.format = OutputFormat::Conventional(conventions);
        }
        self
    }

    pub fn is_conventional(&self) -> bool {
        matches!(self.format, OutputFormat::Conventional(_))
    }

    pub fn is_json(&self) -> bool {
        matches!(self.format, OutputFormat::Json(_))
    }

    /// The notes for standard error about an event's solutions.
    pub fn notes(&self, event: &Event) -> Vec<String> {
        match (self.goal, event) {
            (Goal::Best, Event::Solutions(batch)) => {
                batch.solutions.iter().filter_map(describe_score).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The note for standard error about the last solution.
    pub fn closing_note(&self, last: &Solution) -> Option<String> {
        match (self.goal, &self.problem) {
            (Goal::Best, Some(problem::Kind::Crossword(draft))) => describe_weakest(draft, last),
            _ => None,
        }
    }

    /// Whether `print` may write something for this event.
    pub fn prints(&self, event: &Event) -> bool {
        self.is_json() || matches!(event, Event::Solutions(_) | Event::Summary(_))
    }

    pub fn print(&mut self, event: Event) -> io::Result<()> {
        match (&mut self.format, event) {
            (OutputFormat::Json(json), event) => {
                match try_write_directly(&event, &mut self.output)? {
                    true => Ok(()),
                    false => json.write(&SolveResponse { event: Some(event) }, &mut self.output),
                }
            }
            (OutputFormat::Conventional(conventions), Event::Solutions(batch)) => batch
                .solutions
                .iter()
                .try_for_each(|solution| conventions.print_solution(solution, &mut self.output)),
            (OutputFormat::Conventional(conventions), Event::Summary(summary)) => {
                conventions.print_summary(&summary, &mut self.output)
            }
            (_, Event::Solutions(batch)) => {
                batch.solutions.iter().try_for_each(|solution| self.print_solution(solution))
            }
            (OutputFormat::Brief, Event::Summary(summary)) => self.print_brief_summary(&summary),
            (_, Event::Summary(summary)) => {
                // A job's events do not include its goal. If it has solutions but sent none,
                // it was a count.
                let was_counted = !self.has_printed && summary.solution_count > 0;
                match self.goal {
                    Goal::Count => writeln!(self.output, "{}", summary.solution_count),
                    Goal::Unspecified if was_counted => {
                        writeln!(self.output, "{}", summary.solution_count)
                    }
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    fn print_solution(&mut self, solution: &Solution) -> io::Result<()> {
        let text = format_solution(solution, self.problem.as_ref(), self.goal);
        let outline = self.outline(solution);
        let lines: Vec<_> =
            outline.as_ref().unwrap_or(&solution.picture).iter().chain(&text).collect();
        if self.has_printed && lines.len() > 1 {
            writeln!(self.output)?;
        }
        self.has_printed = true;
        lines.iter().try_for_each(|line| writeln!(self.output, "{}", escape_controls(line)))
    }

    /// On a terminal, the picture of a Sudoku has box lines.
    fn outline(&self, solution: &Solution) -> Option<Vec<String>> {
        let Some(problem::Kind::Sudoku(sudoku)) = &self.problem else { return None };
        (self.is_terminal && !solution.picture.is_empty())
            .then(|| outline_sudoku(sudoku, &cell_texts(&solution.picture)))
    }

    fn print_brief_summary(&mut self, summary: &Summary) -> io::Result<()> {
        let output = &mut self.output;
        match (self.goal, summary.outcome()) {
            (Goal::Count, _) if summary.stop_reason() == StopReason::Exhausted => {
                writeln!(output, "{}", summary.solution_count)?;
            }
            (Goal::Count, _) => writeln!(output, "{}+", summary.solution_count)?,
            (_, Outcome::Solved) => {}
            (_, Outcome::Unsolvable) => writeln!(output, "unsolvable")?,
            (_, Outcome::Unknown | Outcome::Unspecified) => writeln!(output, "unknown")?,
        }
        // A blank line separates one puzzle's solutions from the next one's.
        if self.goal == Goal::All { writeln!(output) } else { Ok(()) }
    }
}
