//! The problems that a command has read and is ready to send.

use std::io::{self, Write};

use prost::Message;

use super::error::{CliError, Result};
use super::flags::SearchFlags;
use super::word_list::WordListFile;
use crate::formats::Origin;
use crate::schema::{Options, Problem, Solution, Summary, problem, solution};

const MAX_REQUEST_BYTES: usize = 4 << 20;

pub enum ProblemInput {
    Single(Box<SingleProblem>),
    /// A file of several puzzles, which are solved in batches.
    Many(ManyProblems),
}

pub struct SingleProblem {
    pub kind: problem::Kind,
    /// Empty if the problem was given entirely by arguments.
    pub file_name: String,
    pub origin: Origin,
    /// A word list that is too large for the request, and must be uploaded first.
    pub large_word_list: Option<WordListFile>,
    /// If this is set, `--output` saves it instead of redirecting standard output.
    pub solution_file: Option<Box<dyn SolutionFile>>,
    pub conventions: Option<Box<dyn Conventions>>,
}

pub struct ManyProblems {
    pub file_name: String,
    pub reader: Box<dyn ProblemReader>,
    pub large_word_list: Option<WordListFile>,
}

/// Reads a file of many puzzles one at a time, so that the file's size is not limited by memory.
pub trait ProblemReader: Send {
    /// `None` if the file's size is unknown.
    fn fraction_read(&self) -> Option<f64> {
        None
    }

    /// An error stands for one unreadable puzzle. More puzzles may follow it.
    fn next_problem(&mut self) -> Option<Result<(problem::Kind, Origin)>>;
}

/// The problems of a file that has been read whole.
struct ProblemList<I>(I);

impl<I: Iterator<Item = (problem::Kind, Origin)> + Send> ProblemReader for ProblemList<I> {
    fn next_problem(&mut self) -> Option<Result<(problem::Kind, Origin)>> {
        self.0.next().map(Ok)
    }
}

/// An input file that can be written back with a solution in it.
pub trait SolutionFile {
    /// Whether `extension`, in lower case, selects a format other than plain text.
    fn writes(&self, extension: &str) -> bool;

    /// The contents to save under a name with this extension.
    fn render(
        self: Box<Self>,
        solution: &solution::Kind,
        extension: Option<&str>,
    ) -> std::result::Result<Vec<u8>, String>;
}

/// The flags and the output that another program expects of a solver. They replace the usual text
/// output. The outcome is then part of that output, so the exit code is 0 unless there is an error.
pub trait Conventions {
    /// Applies the flags that the conventions add.
    fn adjust(&mut self, options: &mut Options);

    fn print_solution(&mut self, solution: &Solution, output: &mut dyn Write) -> io::Result<()>;

    fn print_summary(&mut self, summary: &Summary, output: &mut dyn Write) -> io::Result<()>;
}

impl ProblemInput {
    /// `parts` has what the file holds of each problem, and `build` completes one.
    pub fn from_file<T: Send + 'static>(
        file_name: String,
        mut parts: Vec<(T, Origin)>,
        large_word_list: Option<WordListFile>,
        build: impl Fn(T) -> problem::Kind + Send + 'static,
    ) -> Self {
        if parts.len() == 1 {
            let (part, origin) = parts.remove(0);
            return SingleProblem {
                large_word_list,
                ..SingleProblem::from_file(build(part), file_name, origin)
            }
            .into();
        }
        let problems = parts.into_iter().map(move |(part, origin)| (build(part), origin));
        Self::Many(ManyProblems {
            file_name,
            reader: Box::new(ProblemList(problems)),
            large_word_list,
        })
    }
}

impl SingleProblem {
    /// A problem that is given entirely by arguments.
    pub fn new(kind: problem::Kind) -> Self {
        Self::from_file(kind, String::new(), Origin::default())
    }

    pub fn from_file(kind: problem::Kind, file_name: String, origin: Origin) -> Self {
        Self {
            kind,
            file_name,
            origin,
            large_word_list: None,
            solution_file: None,
            conventions: None,
        }
    }

    /// The options of the shared flags, with those of any conventions applied.
    pub fn options(&mut self, search: &SearchFlags) -> Options {
        let mut options = search.options();
        self.conventions.iter_mut().for_each(|conventions| conventions.adjust(&mut options));
        options
    }

    pub fn problem(&self) -> Result<Problem> {
        let problem = Problem { kind: Some(self.kind.clone()) };
        if problem.encoded_len() > MAX_REQUEST_BYTES {
            let cause = "the problem exceeds the request size limit of 4 MiB";
            return Err(CliError::about(&self.file_name, cause));
        }
        Ok(problem)
    }
}

impl From<SingleProblem> for ProblemInput {
    fn from(problem: SingleProblem) -> Self {
        Self::Single(Box::new(problem))
    }
}
