//! The commands that solve a problem. Each problem has a file here, whose `ProblemFlags` implement
//! [`CommandSpec`]. The subcommands and all dispatch are generated from the list of problems.

mod spec;

mod checkers;
mod chess_mate;
mod combinations;
mod constraints;
mod crossword;
mod exact_cover;
mod flatzinc;
mod maze;
mod n_queens;
mod permutations;
mod region_queens;
mod sudoku;
mod word_hunt;
mod word_search;

use clap::Subcommand;
use tonic::Status;

pub use self::constraints::ProblemFlags as ConstraintsFlags;
pub use self::crossword::{FillFlags, ProblemFlags as CrosswordFlags, find_slot};
pub use self::n_queens::ProblemFlags as QueensFlags;
pub use self::region_queens::ProblemFlags as RegionQueensFlags;
use self::spec::{CommandSpec, PictureMode, SolutionContext};
pub use self::sudoku::{ProblemFlags as SudokuFlags, RuleFlags};
pub use self::word_hunt::BoggleFlags;
use super::error::{CliError, Result};
use super::flags::SearchFlags;
use super::problem_input::ProblemInput;
use super::request_error;
use super::terminal::print_note;
use crate::formats::Origin;
use crate::problem_list::with_all_problems;
use crate::request;
use crate::runtime::Capabilities;
use crate::schema::{Goal, Problem, Solution, Strategy, problem, solution};

macro_rules! define_commands {
    ($($kind:ident: $module:ident,)*) => {
        #[derive(Debug, Subcommand)]
        pub enum ProblemCommand {
            $(
                #[command(
                    name = $module::ProblemFlags::NAME,
                    about = $module::ProblemFlags::ABOUT,
                    after_help = example::<$module::ProblemFlags>(),
                )]
                $kind {
                    #[command(flatten)]
                    flags: $module::ProblemFlags,
                    #[command(flatten)]
                    search: SearchFlags,
                },
            )*
        }

        impl ProblemCommand {
            pub fn search(&self) -> &SearchFlags {
                match self {
                    $(Self::$kind { search, .. } => search,)*
                }
            }

            /// Reads the command's input, and prints a note about a flag that will have no effect.
            pub fn read(&self) -> Result<ProblemInput> {
                let (name, input) = match self {
                    $(Self::$kind { flags, .. } => ($module::ProblemFlags::NAME, flags.read()?),)*
                };
                self.note_unused_strategy(name);
                Ok(input)
            }

            /// Restates the server's error in terms of this command's flags and input file.
            pub fn locate_error(&self, status: Status, file_name: &str, origin: &Origin) -> CliError {
                match self {
                    $(Self::$kind { .. } => locate_error::<$module::ProblemFlags>(status, file_name, origin),)*
                }
            }

            /// Whether text output shows a picture of each solution by default.
            pub fn wants_pictures(&self) -> bool {
                let mode = match self {
                    $(Self::$kind { .. } => $module::ProblemFlags::PICTURE,)*
                };
                mode != PictureMode::OnRequest
            }

            fn capabilities(&self) -> &'static Capabilities {
                let kind = match self {
                    $(Self::$kind { .. } => problem::Kind::$kind(Default::default()),)*
                };
                request::capabilities(&Problem { kind: Some(kind) }).expect("the kind is set")
            }
        }

        /// The lines that follow a solution's picture in text output.
        pub fn format_solution(
            solution: &Solution,
            problem: Option<&problem::Kind>,
            goal: Goal,
        ) -> Vec<String> {
            let has_picture = !solution.picture.is_empty();
            match &solution.kind {
                $(Some(solution::Kind::$kind(message)) => {
                    if has_picture && $module::ProblemFlags::PICTURE == PictureMode::ReplacesText {
                        return Vec::new();
                    }
                    let problem = match problem {
                        Some(problem::Kind::$kind(problem)) => Some(problem),
                        _ => None,
                    };
                    let context = SolutionContext { problem, goal, has_picture };
                    $module::ProblemFlags::format_solution(message, context)
                })*
                None => Vec::new(),
            }
        }

        /// See [`CommandSpec::solution_json`].
        pub fn solution_json(kind: &solution::Kind) -> Option<String> {
            match kind {
                $(solution::Kind::$kind(message) => $module::ProblemFlags::solution_json(message),)*
            }
        }
    };
}
with_all_problems!(define_commands);

impl ProblemCommand {
    /// The goal that the flags name, or else the problem's default.
    pub fn goal(&self) -> Goal {
        match self.search().options().goal() {
            Goal::Unspecified => self.capabilities().goals[0],
            goal => goal,
        }
    }

    fn note_unused_strategy(&self, name: &str) {
        let is_textbook = self.search().options().strategy() == Strategy::Textbook;
        if is_textbook && !self.capabilities().strategies.contains(&Strategy::Textbook) {
            print_note(format_args!(
                "{name} has only one strategy, so --strategy textbook runs the same search as auto."
            ));
        }
    }
}

/// A problem's own flags, as the commands that do not solve it use them.
pub trait ReadProblems {
    fn read_problems(&self) -> Result<ProblemInput>;
}

impl<C: CommandSpec> ReadProblems for C {
    fn read_problems(&self) -> Result<ProblemInput> {
        self.read()
    }
}

fn example<C: CommandSpec>() -> String {
    format!("Example:\n  backtrack {} {}", C::NAME, C::EXAMPLE)
}

fn locate_error<C: CommandSpec>(status: Status, file_name: &str, origin: &Origin) -> CliError {
    let command = C::augment_args(clap::Command::new(C::NAME));
    request_error::locate(status, &command, file_name, origin)
}
