//! The `constraints` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::FileFlags;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::formats::{Origin, proto_json};
use crate::schema::{Constraints, ConstraintsSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = Constraints;
    type Solution = ConstraintsSolution;

    const NAME: &str = "constraints";
    const ABOUT: &str = "Solve a constraint model of your own, written as JSON";
    const EXAMPLE: &str = "model.json --all";
    const PICTURE: PictureMode = PictureMode::AboveText;

    fn read(&self) -> Result<ProblemInput> {
        let (name, model) = self.file.read(proto_json::read_constraints)?;
        Ok(SingleProblem::from_file(problem::Kind::Constraints(model), name, Origin::of_message(0))
            .into())
    }

    /// The variables that the picture does not show.
    fn format_solution(
        solution: &ConstraintsSolution,
        context: SolutionContext<'_, Constraints>,
    ) -> Vec<String> {
        let Some(model) = context.problem else {
            return vec![solution.values.iter().map(i64::to_string).collect::<Vec<_>>().join(" ")];
        };
        let unshown = model
            .variables
            .iter()
            .zip(&solution.values)
            .filter(|(variable, _)| !context.has_picture || variable.cell.is_none());
        let objective =
            model.objective.as_ref().map(|_| format!("objective: {}", solution.objective));
        unshown
            .map(|(variable, value)| format!("{} = {value}", variable.name))
            .chain(objective)
            .collect()
    }
}
