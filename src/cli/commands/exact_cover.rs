//! The `exact-cover` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::describe::format_numbers;
use crate::cli::error::Result;
use crate::cli::flags::FileFlags;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::formats::dlx;
use crate::schema::{ExactCover, ExactCoverSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = ExactCover;
    type Solution = ExactCoverSolution;

    const NAME: &str = "exact-cover";
    const ABOUT: &str = "Solve an exact cover problem in Knuth's DLX format";
    const EXAMPLE: &str = "pentominoes.dlx --count";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        let (name, (cover, origin)) = self.file.read(dlx::read)?;
        Ok(SingleProblem::from_file(problem::Kind::ExactCover(cover), name, origin).into())
    }

    fn format_solution(
        solution: &ExactCoverSolution,
        context: SolutionContext<'_, ExactCover>,
    ) -> Vec<String> {
        // A solution has only the indexes of its subsets. Their items are in the problem.
        let Some(cover) = context.problem.filter(|cover| !cover.subsets.is_empty()) else {
            return vec![format_numbers(&solution.subsets)];
        };
        let chosen = solution.subsets.iter().filter_map(|&index| cover.subsets.get(index as usize));
        chosen.map(|subset| subset.items.join(" ")).collect()
    }
}
