//! The interface that each problem's command implements.

use crate::cli::error::Result;
use crate::cli::problem_input::ProblemInput;
use crate::schema::Goal;

/// A problem's own flags. The flags that all problems share are added to them.
///
/// Give each flag and argument the name of the request field that it sets, so that the server's
/// errors can be traced back to it. Errors in any other field are attributed to the input file.
pub(super) trait CommandSpec: clap::Args {
    /// The problem's message in the schema.
    type Problem;
    /// The message of its solutions.
    type Solution;

    const NAME: &str;
    /// The first line of the command's help.
    const ABOUT: &str;
    /// The arguments of an example for the help, without the command's name.
    const EXAMPLE: &str;
    const PICTURE: PictureMode;

    /// Reads the input files, if any, and builds the problem. The server validates it.
    fn read(&self) -> Result<ProblemInput>;

    /// The lines that show a solution in text output. This takes no flags, because `job watch`
    /// prints solutions without knowing the command that started the job.
    fn format_solution(
        solution: &Self::Solution,
        context: SolutionContext<'_, Self::Problem>,
    ) -> Vec<String>;

    /// An optional fast path for `--json`: the solution as a member of a JSON object, exactly as
    /// reflection would write it. It pays off only for files of many puzzles.
    fn solution_json(_solution: &Self::Solution) -> Option<String> {
        None
    }
}

/// How text output uses the server's picture of a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PictureMode {
    /// The picture is shown only with `--pictures`, above the text.
    OnRequest,
    AboveText,
    /// The text is shown only if there is no picture, as for a job or a very large board.
    ReplacesText,
}

/// What is known about the search that found a solution.
pub(super) struct SolutionContext<'a, P> {
    /// `None` for a job, and for a file of many puzzles.
    pub problem: Option<&'a P>,
    /// Unreliable for a job, whose events do not include its goal.
    pub goal: Goal,
    pub has_picture: bool,
}
