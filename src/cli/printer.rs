//! Writes a search's results, for people or as JSON.

use std::io::{self, Write};

use super::describe::cells;
use super::json::{JsonLines, write_plain_event};
use super::output::Output;
use super::terminal::escape_controls;
use crate::schema::solution::Kind;
use crate::schema::solve_response::Event;
use crate::schema::{Goal, Outcome, Solution, SolveResponse, StopReason, Subset, Summary};

pub struct Printer {
    pub output: Output,
    /// An exact cover's subsets, of which a solution has only the indexes.
    pub subsets: Vec<Subset>,
    form: Form,
    goal: Goal,
    has_printed: bool,
}

enum Form {
    Json(JsonLines),
    Text,
    /// For a file of many puzzles: a line a solution, or a line that says why there is none.
    Brief,
}

impl Printer {
    pub fn new(output: Output, is_json: bool, goal: Goal) -> Self {
        let form = if is_json { Form::Json(JsonLines::of("SolveResponse")) } else { Form::Text };
        Self { output, subsets: Vec::new(), form, goal, has_printed: false }
    }

    pub fn for_many_puzzles(mut self) -> Self {
        if let Form::Text = self.form {
            self.form = Form::Brief;
        }
        self
    }

    pub fn is_json(&self) -> bool {
        matches!(self.form, Form::Json(_))
    }

    /// Whether `print` may write something for this event.
    pub fn heeds(&self, event: &Event) -> bool {
        self.is_json() || matches!(event, Event::Solutions(_) | Event::Summary(_))
    }

    pub fn print(&mut self, event: Event) -> io::Result<()> {
        match (&self.form, event) {
            (Form::Json(json), event) => match write_plain_event(&event, &mut self.output)? {
                true => Ok(()),
                false => json.write(&SolveResponse { event: Some(event) }, &mut self.output),
            },
            (_, Event::Solutions(batch)) => {
                batch.solutions.iter().try_for_each(|solution| self.print_solution(solution))
            }
            (Form::Brief, Event::Summary(summary)) => self.print_brief_summary(&summary),
            (_, Event::Summary(summary)) => {
                // The watcher of a job is not told its goal.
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
        let describe = |kind| self.describe(kind, !solution.picture.is_empty());
        let description = solution.kind.as_ref().map(describe).unwrap_or_default();
        let lines: Vec<_> = solution.picture.iter().chain(&description).collect();
        if self.has_printed && lines.len() > 1 {
            writeln!(self.output)?;
        }
        self.has_printed = true;
        lines.iter().try_for_each(|line| writeln!(self.output, "{}", escape_controls(line)))
    }

    /// What there is to say of a solution, besides its picture if it has one.
    fn describe(&self, kind: &Kind, has_picture: bool) -> Vec<String> {
        let line = match kind {
            Kind::NQueens(_) | Kind::RegionQueens(_) | Kind::Sudoku(_) | Kind::Crossword(_)
                if has_picture =>
            {
                return Vec::new();
            }
            Kind::NQueens(queens) => spaced(&queens.rows),
            Kind::RegionQueens(queens) => spaced(&queens.rows),
            Kind::Sudoku(sudoku) => sudoku.grid.concat(),
            Kind::Crossword(fill) => return fill.grid.clone(),
            Kind::WordSearch(path) => cells(&path.cells),
            Kind::WordHunt(found) => found.word.clone(),
            Kind::Maze(route) => route.moves.clone(),
            Kind::ExactCover(cover) if self.subsets.is_empty() => spaced(&cover.subsets),
            Kind::ExactCover(cover) => {
                let chosen = cover.subsets.iter().flat_map(|&i| self.subsets.get(i as usize));
                return chosen.map(|subset| subset.items.join(" ")).collect();
            }
            Kind::Permutations(order) => order.items.join(" "),
            Kind::Combinations(choice) => choice.items.join(" "),
            Kind::ChessMate(mate) => format!("{} (mate in {})", mate.moves.join(" "), mate.mate_in),
            Kind::Checkers(line) if self.goal == Goal::All => line.moves.join(" "),
            Kind::Checkers(line) if line.forced_win => {
                format!("{} (a forced win)", line.moves.join(" "))
            }
            Kind::Checkers(line) => format!("{} (score {})", line.moves.join(" "), line.score),
        };
        vec![line]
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
        // A blank line parts one puzzle's solutions from the next one's.
        if self.goal == Goal::All { writeln!(output) } else { Ok(()) }
    }
}

fn spaced(numbers: &[i32]) -> String {
    numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ")
}
