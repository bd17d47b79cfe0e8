//! The `combinations` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::schema::{Combinations, CombinationsSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    /// The items; equal items are interchangeable
    #[arg(required = true, value_name = "ITEM", allow_negative_numbers = true)]
    items: Vec<String>,

    /// The number of items in each combination
    #[arg(long, value_name = "COUNT")]
    size: i32,
}

impl CommandSpec for ProblemFlags {
    type Problem = Combinations;
    type Solution = CombinationsSolution;

    const NAME: &str = "combinations";
    const ABOUT: &str = "List the ways to choose some of the items";
    const EXAMPLE: &str = "red green blue --size 2";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        let combinations = Combinations { items: self.items.clone(), size: self.size };
        Ok(SingleProblem::new(problem::Kind::Combinations(combinations)).into())
    }

    fn format_solution(
        solution: &CombinationsSolution,
        _: SolutionContext<'_, Combinations>,
    ) -> Vec<String> {
        vec![solution.items.join(" ")]
    }
}
