//! The problems that a command has read and is ready to send.

use std::path::Path;

use prost::Message;

use super::error::{CliError, Result};
use super::files::Origin;
use super::word_list::WordListFile;
use crate::schema::{Problem, problem, solution};

const MAX_REQUEST_BYTES: usize = 4 << 20;

pub enum ProblemInput {
    Single(Box<SingleProblem>),
    /// A file of several puzzles, which are solved in batches.
    Many(Box<dyn ProblemReader>),
}

pub struct SingleProblem {
    pub kind: problem::Kind,
    pub origin: Origin,
    /// A word list that is too large for the request, and must be uploaded first.
    pub large_word_list: Option<WordListFile>,
    /// If this is set, `--output` saves it instead of redirecting standard output.
    pub solution_file: Option<Box<dyn SolutionFile>>,
}

/// Reads a file of many puzzles one at a time, so that the file's size is not limited by memory.
pub trait ProblemReader: Send {
    fn file_name(&self) -> &str;

    /// `None` if the file's size is unknown.
    fn fraction_read(&self) -> Option<f64>;

    /// An error stands for one unreadable puzzle. More puzzles may follow it.
    fn next_problem(&mut self) -> Option<Result<(problem::Kind, Origin)>>;
}

/// An input file that can be written back with a solution in it.
pub trait SolutionFile {
    /// The contents to save at `path`, whose extension may select the format.
    fn render(self: Box<Self>, solution: &solution::Kind, path: &Path) -> Result<Vec<u8>>;
}

impl SingleProblem {
    /// A problem that is given entirely by arguments.
    pub fn new(kind: problem::Kind) -> Self {
        Self::from_file(kind, Origin::default())
    }

    pub fn from_file(kind: problem::Kind, origin: Origin) -> Self {
        Self { kind, origin, large_word_list: None, solution_file: None }
    }

    pub fn problem(&self) -> Result<Problem> {
        let problem = Problem { kind: Some(self.kind.clone()) };
        if problem.encoded_len() > MAX_REQUEST_BYTES {
            let cause = "the problem exceeds the request size limit of 4 MiB";
            return Err(CliError::about(&self.origin.file, cause));
        }
        Ok(problem)
    }
}

impl From<SingleProblem> for ProblemInput {
    fn from(problem: SingleProblem) -> Self {
        Self::Single(Box::new(problem))
    }
}
