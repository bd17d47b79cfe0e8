//! The `chess-mate` command.

use std::path::Path;

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::{CliError, Result};
use crate::cli::input_file::InputFile;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::formats::chess;
use crate::schema::{ChessMate, ChessMateSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    /// The position, as FEN, EPD or a PGN tag; or a file of such positions, or "-" for standard input
    fen: String,

    /// The maximum number of moves by the mating side [default: the EPD operation dm, or 3]
    #[arg(long, value_name = "MOVES")]
    mate_in: Option<i32>,
}

impl CommandSpec for ProblemFlags {
    type Problem = ChessMate;
    type Solution = ChessMateSolution;

    const NAME: &str = "chess-mate";
    const ABOUT: &str = "Find a forced mate in chess";
    const EXAMPLE: &str = r#""6k1/5ppp/8/8/8/8/8/R3K3 w - -" --mate-in 1"#;
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        let (path, mate_in) = (Path::new(&self.fen), self.mate_in);
        let build = move |mate: ChessMate| {
            problem::Kind::ChessMate(ChessMate { mate_in: mate_in.unwrap_or(mate.mate_in), ..mate })
        };
        if path == "-" || path.is_file() {
            let (mut file, source) = InputFile::open(path, None)?;
            let positions = file.read(|notes| chess::read(source, notes))?;
            return Ok(ProblemInput::from_file(file.name, positions, None, build));
        }
        let mate = chess::parse(&self.fen).map_err(|error| CliError::about("FEN", error))?;
        Ok(SingleProblem::new(build(mate)).into())
    }

    fn format_solution(
        solution: &ChessMateSolution,
        _: SolutionContext<'_, ChessMate>,
    ) -> Vec<String> {
        vec![format!("{} (mate in {})", solution.moves.join(" "), solution.mate_in)]
    }
}
