//! The `checkers` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::schema::{Checkers, CheckersSolution, Goal, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    /// The position, as a PDN FEN [default: the opening position]
    fen: Option<String>,

    /// The search depth, counting the moves of both sides
    #[arg(long, value_name = "COUNT", default_value_t = 8)]
    plies: i32,
}

impl CommandSpec for ProblemFlags {
    type Problem = Checkers;
    type Solution = CheckersSolution;

    const NAME: &str = "checkers";
    const ABOUT: &str = "Find the best move in checkers";
    const EXAMPLE: &str = "--plies 12";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        let checkers = Checkers { fen: self.fen.clone().unwrap_or_default(), plies: self.plies };
        Ok(SingleProblem::new(problem::Kind::Checkers(checkers)).into())
    }

    fn format_solution(
        solution: &CheckersSolution,
        context: SolutionContext<'_, Checkers>,
    ) -> Vec<String> {
        let moves = solution.moves.join(" ");
        vec![match context.goal {
            Goal::All => moves,
            _ if solution.forced_win => format!("{moves} (a forced win)"),
            _ => format!("{moves} (score {})", solution.score),
        }]
    }
}
