//! The `analyze` command.

use std::time::Duration;

use clap::{Args, Subcommand};
use tonic::Status;

use super::analyze_crossword::AnalyzeCrossword;
use super::{Invocation, Query, run_query};
use crate::cli::commands::{
    ConstraintsFlags, QueensFlags, ReadProblems, RegionQueensFlags, SudokuFlags,
};
use crate::cli::connection::Connection;
use crate::cli::error::Result;
use crate::cli::outline::outline_sudoku;
use crate::cli::verdict::Verdict;
use crate::schema::{self, AnalyzeRequest, AnalyzeResponse, CellOptions, Problem, problem};

#[derive(Debug, Subcommand)]
pub enum AnalyzeCommand {
    /// Show the values that each cell of a Sudoku has in some solution
    #[command(after_help = "Example:\n  backtrack analyze sudoku draft.txt")]
    Sudoku {
        #[command(flatten)]
        puzzle: SudokuFlags,
        #[command(flatten)]
        flags: AnalyzeFlags,
    },

    /// Show the values that each variable of a constraint model has in some solution
    #[command(after_help = "Example:\n  backtrack analyze constraints model.json")]
    Constraints {
        #[command(flatten)]
        puzzle: ConstraintsFlags,
        #[command(flatten)]
        flags: AnalyzeFlags,
    },

    /// Show the cells that have a queen in some solution
    #[command(after_help = "Example:\n  backtrack analyze queens 8 --placed 0,0")]
    Queens {
        #[command(flatten)]
        puzzle: QueensFlags,
        #[command(flatten)]
        flags: AnalyzeFlags,
    },

    /// Show the cells that have a queen in some solution of a region-queens puzzle
    #[command(after_help = "Example:\n  backtrack analyze region-queens regions.txt")]
    RegionQueens {
        #[command(flatten)]
        puzzle: RegionQueensFlags,
        #[command(flatten)]
        flags: AnalyzeFlags,
    },

    /// Show where a crossword is tight, or which words a slot can take
    #[command(
        after_help = "Example:\n  backtrack analyze crossword draft.puz --words list.txt --slot 17A"
    )]
    Crossword(Box<AnalyzeCrossword>),
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Analysis")]
pub struct AnalyzeFlags {
    /// Leave the rest undecided after this long [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,
}

pub async fn run(command: &AnalyzeCommand, invocation: &Invocation<'_>) -> Result<Verdict> {
    let (input, flags) = match command {
        AnalyzeCommand::Sudoku { puzzle, flags } => (puzzle.read_problems()?, flags),
        AnalyzeCommand::Constraints { puzzle, flags } => (puzzle.read_problems()?, flags),
        AnalyzeCommand::Queens { puzzle, flags } => (puzzle.read_problems()?, flags),
        AnalyzeCommand::RegionQueens { puzzle, flags } => (puzzle.read_problems()?, flags),
        AnalyzeCommand::Crossword(command) => return command.run(invocation).await,
    };
    run_query(flags, input, invocation).await
}

impl AnalyzeFlags {
    pub(super) fn request(&self, problem: Problem) -> AnalyzeRequest {
        let time_limit = self.time_limit.and_then(schema::duration);
        AnalyzeRequest { problem: Some(problem), time_limit, ..AnalyzeRequest::default() }
    }
}

impl Query for AnalyzeFlags {
    type Reply = AnalyzeResponse;
    const REPLY_TYPE: &str = "AnalyzeResponse";

    async fn call(
        &self,
        connection: &Connection,
        problem: Problem,
    ) -> std::result::Result<AnalyzeResponse, Status> {
        Ok(connection.puzzles().analyze(self.request(problem)).await?.into_inner())
    }

    fn format(&self, problem: &problem::Kind, reply: &AnalyzeResponse) -> Vec<String> {
        if self.verdict(reply) == Verdict::Unsolvable {
            return vec!["There is no solution.".to_owned()];
        }
        let cells = &reply.cells;
        let mut lines = match problem {
            problem::Kind::Sudoku(sudoku) => {
                outline_sudoku(sudoku, &cells.iter().map(pencil_marks).collect::<Vec<_>>())
            }
            problem::Kind::NQueens(_) | problem::Kind::RegionQueens(_) => queens_board(cells),
            _ => cells.iter().map(variable_line).collect(),
        };
        if !reply.complete {
            lines.push("Stopped at the time limit. A \"?\" starts what is undecided.".to_owned());
        }
        lines
    }

    fn verdict(&self, reply: &AnalyzeResponse) -> Verdict {
        match (reply.complete, reply.cells.iter().any(|cell| !cell.possible.is_empty())) {
            (false, _) => Verdict::Unknown,
            (true, true) => Verdict::Success,
            (true, false) => Verdict::Unsolvable,
        }
    }
}

fn pencil_marks(CellOptions { possible, undecided, .. }: &CellOptions) -> String {
    let mark = if undecided.is_empty() { "" } else { "?" };
    [&possible.concat(), mark, &undecided.concat()].concat()
}

fn queens_board(cells: &[CellOptions]) -> Vec<String> {
    let mark = |cell: &CellOptions| match (cell.possible.is_empty(), cell.undecided.is_empty()) {
        (false, _) => "Q",
        (true, false) => "?",
        (true, true) => ".",
    };
    let rows = cells.chunks(cells.len().isqrt().max(1));
    rows.map(|row| row.iter().map(mark).collect::<Vec<_>>().join(" ")).collect()
}

fn variable_line(CellOptions { label, possible, undecided, .. }: &CellOptions) -> String {
    let undecided_values = undecided.iter().map(String::as_str);
    let mark = (!undecided.is_empty()).then_some("?");
    let values = possible.iter().map(String::as_str).chain(mark).chain(undecided_values);
    format!("{label}: {}", values.collect::<Vec<_>>().join(" "))
}
