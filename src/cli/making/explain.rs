//! The `explain` command.

use std::time::Duration;

use clap::{Args, Subcommand};
use tonic::{Request, Status};

use super::{Invocation, Query, run_query};
use crate::cli::commands::{ReadProblems, RegionQueensFlags, SudokuFlags};
use crate::cli::connection::Connection;
use crate::cli::describe::{describe_rating, enum_words};
use crate::cli::error::Result;
use crate::cli::flags::parse_cell;
use crate::cli::terminal::format_count;
use crate::cli::verdict::Verdict;
use crate::schema::{
    Candidate, Cell, Deduction, ExplainRequest, ExplainResponse, Problem, problem,
};

#[derive(Debug, Subcommand)]
pub enum ExplainCommand {
    /// Explain a Sudoku, or each of a file of many
    #[command(after_help = "Example:\n  backtrack explain sudoku puzzle.txt --entry 0,2=4 --hint")]
    Sudoku {
        #[command(flatten)]
        puzzle: SudokuFlags,
        #[command(flatten)]
        flags: ExplainFlags,
    },

    /// Explain a region-queens puzzle
    #[command(after_help = "Example:\n  backtrack explain region-queens regions.txt --entry 0,3")]
    RegionQueens {
        #[command(flatten)]
        puzzle: RegionQueensFlags,
        #[command(flatten)]
        flags: ExplainFlags,
    },
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Explanation")]
pub struct ExplainFlags {
    /// A move that the player has made, counted from 0; a queen needs no value; may be repeated
    #[arg(long = "entry", value_name = "ROW,COLUMN=VALUE", value_parser = parse_entry)]
    entries: Vec<Candidate>,

    /// Give only the next deduction
    #[arg(long, conflicts_with = "max_deductions")]
    hint: bool,

    /// Stop after this many deductions
    #[arg(long, value_name = "COUNT")]
    max_deductions: Option<i32>,

    /// Give up on a puzzle after this long [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
}

pub async fn run(command: &ExplainCommand, invocation: &Invocation<'_>) -> Result<Verdict> {
    let (input, flags) = match command {
        ExplainCommand::Sudoku { puzzle, flags } => (puzzle.read_problems()?, flags),
        ExplainCommand::RegionQueens { puzzle, flags } => (puzzle.read_problems()?, flags),
    };
    run_query(flags, input, invocation).await
}

impl ExplainFlags {
    fn max_deductions(&self) -> i32 {
        self.max_deductions.unwrap_or(self.hint.into())
    }
}

impl Query for ExplainFlags {
    type Reply = ExplainResponse;
    const REPLY_TYPE: &str = "ExplainResponse";

    async fn call(
        &self,
        connection: &Connection,
        problem: Problem,
    ) -> std::result::Result<ExplainResponse, Status> {
        let mut request = Request::new(ExplainRequest {
            problem: Some(problem),
            entries: self.entries.clone(),
            max_deductions: self.max_deductions(),
        });
        if let Some(limit) = self.time_limit.filter(|limit| !limit.is_zero()) {
            // tonic panics on a timeout that its header cannot express.
            request.set_timeout(limit.min(Duration::from_hours(24 * 365)));
        }
        Ok(connection.puzzles().explain(request).await?.into_inner())
    }

    fn format(&self, _: &problem::Kind, reply: &ExplainResponse) -> Vec<String> {
        if !reply.mistakes.is_empty() {
            return reply.mistakes.iter().map(describe_mistake).collect();
        }
        if reply.deductions.is_empty() {
            return vec!["The puzzle is already solved.".to_owned()];
        }
        let width = reply.deductions.len().to_string().len();
        let line = |(number, deduction)| format!("{number:width$}. {}", describe(deduction));
        let mut lines: Vec<_> = (1..).zip(&reply.deductions).map(line).collect();
        if self.max_deductions() == 0 {
            let steps = format_count(lines.len() as i64, "step");
            lines.push(format!("{steps}: {}.", describe_rating(reply.difficulty(), reply.rating)));
        }
        lines
    }

    fn verdict(&self, reply: &ExplainResponse) -> Verdict {
        if reply.mistakes.is_empty() { Verdict::Success } else { Verdict::Unsolvable }
    }
}

fn describe(deduction: &Deduction) -> String {
    let technique = enum_words(deduction.technique().as_str_name());
    format!("{} [{technique}, {:.1}]", deduction.text, deduction.rating)
}

fn describe_mistake(Cell { row, column }: &Cell) -> String {
    format!("The entry {row},{column} is wrong (row {}, column {}).", row + 1, column + 1)
}

fn parse_entry(text: &str) -> std::result::Result<Candidate, &'static str> {
    let (cell, value) = text.split_once('=').unwrap_or((text, "Q"));
    let usage = "it must be ROW,COLUMN=VALUE, counted from 0, such as 0,2=4";
    Ok(Candidate { cell: Some(parse_cell(cell).or(Err(usage))?), value: value.trim().to_owned() })
}
