//! The `permutations` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::{CliError, Result};
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::schema::{Permutations, PermutationsSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    /// The items; equal items are interchangeable
    #[arg(required = true, value_name = "ITEM", allow_negative_numbers = true)]
    items: Vec<String>,

    /// The number of items in each permutation [default: all]
    #[arg(long, value_name = "COUNT")]
    length: Option<i32>,
}

impl CommandSpec for ProblemFlags {
    type Problem = Permutations;
    type Solution = PermutationsSolution;

    const NAME: &str = "permutations";
    const ABOUT: &str = "List the orderings of some items";
    const EXAMPLE: &str = "A A B B";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        // In a request, 0 stands for all the items.
        if self.length == Some(0) {
            return Err(CliError::about(
                "--length",
                "must be at least 1: to use all the items, leave it out",
            ));
        }
        let (items, length) = (self.items.clone(), self.length.unwrap_or_default());
        Ok(SingleProblem::new(problem::Kind::Permutations(Permutations { items, length })).into())
    }

    fn format_solution(
        solution: &PermutationsSolution,
        _: SolutionContext<'_, Permutations>,
    ) -> Vec<String> {
        vec![solution.items.join(" ")]
    }
}
