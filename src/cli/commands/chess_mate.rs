//! The `chess-mate` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::schema::{ChessMate, ChessMateSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    /// The position, in FEN
    fen: String,

    /// The maximum number of moves by the mating side
    #[arg(long, value_name = "MOVES", default_value_t = 3)]
    mate_in: i32,
}

impl CommandSpec for ProblemFlags {
    type Problem = ChessMate;
    type Solution = ChessMateSolution;

    const NAME: &str = "chess-mate";
    const ABOUT: &str = "Find a forced mate in chess";
    const EXAMPLE: &str = r#""6k1/5ppp/8/8/8/8/8/R3K3 w - -" --mate-in 1"#;
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        let mate = ChessMate { fen: self.fen.clone(), mate_in: self.mate_in };
        Ok(SingleProblem::new(problem::Kind::ChessMate(mate)).into())
    }

    fn format_solution(
        solution: &ChessMateSolution,
        _: SolutionContext<'_, ChessMate>,
    ) -> Vec<String> {
        vec![format!("{} (mate in {})", solution.moves.join(" "), solution.mate_in)]
    }
}
