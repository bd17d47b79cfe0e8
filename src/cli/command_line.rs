//! The top-level command and its subcommands. Like the schema's names, their names never change.

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use super::commands::{BoggleFlags, ProblemCommand};
use super::flags::{ClusterFlags, DictionaryCommand, JobCommand, ServerFlags};
use super::making::analyze::AnalyzeCommand;
use super::making::explain::ExplainCommand;
use super::making::generate::GenerateCommand;
use super::minizinc::MiniZincCommand;
use super::web::WebFlags;

const EXAMPLES: &str = "\
Examples:
  backtrack web
  backtrack queens 8 --strategy textbook --watch
  backtrack queens 14 --count
  backtrack sudoku puzzles.csv --output solved.txt
  backtrack generate sudoku --difficulty hard --count 6 --output week.svg
  backtrack explain sudoku puzzle.txt --hint
  backtrack word-search board.txt SEE --adjacency eight
  backtrack crossword draft.puz --words list.txt --output filled.puz
  backtrack queens 18 --count --server localhost:50051 --job queens-18
  backtrack queens 22 --count --temporal localhost:7233 --shards 1000

Exit codes: 0 solved, 1 unsolvable, 2 bad input or another error, 3 stopped before an answer.";

/// Solves puzzles by backtracking, and shows the search as it goes.
///
/// No daemon is needed unless --server is given. A FILE of "-" is standard input, and a cell is
/// ROW,COLUMN, counted from 0.
#[derive(Debug, Parser)]
#[command(name = "backtrack", version, after_help = EXAMPLES)]
pub struct ClientFlags {
    #[command(subcommand)]
    pub command: Command,

    /// Print each message as a line of proto JSON
    #[arg(long, global = true, help_heading = "Output")]
    pub json: bool,

    #[command(flatten)]
    pub server: ServerFlags,

    /// The definition of the innermost subcommand that was given.
    #[arg(skip)]
    pub definition: clap::Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Solve(Box<ProblemCommand>),

    /// Find the words on a Boggle board: eight neighbours, three letters or more, and Q as Qu
    Boggle(Box<BoggleFlags>),

    /// Make new puzzles
    #[command(subcommand)]
    Generate(Box<GenerateCommand>),

    /// Solve a puzzle step by step as a person would, rate it, or give a hint
    #[command(subcommand)]
    Explain(Box<ExplainCommand>),

    /// Show which values can still go where
    #[command(subcommand)]
    Analyze(Box<AnalyzeCommand>),

    /// Open the web app: watch a search, make and play puzzles, set a crossword, and run jobs
    Web(WebFlags),

    /// List, watch, cancel, retry or delete a server's jobs
    #[command(subcommand)]
    Job(JobCommand),

    /// List, upload or delete a server's word lists
    #[command(subcommand)]
    Dictionary(DictionaryCommand),

    /// Serve, follow or cancel counts that Temporal spreads over many machines
    Cluster(ClusterFlags),

    /// List the built-in inputs, or print one
    #[command(after_help = "Example:\n  backtrack sample zebra")]
    Sample {
        /// The sample to print [default: list them all]
        name: Option<String>,
    },

    /// Make Backtrack a solver for MiniZinc
    #[command(subcommand)]
    Minizinc(MiniZincCommand),

    /// Print a shell completion script
    #[command(after_help = "Example:\n  source <(backtrack completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl ClientFlags {
    /// Parses the process's arguments. If they are invalid, prints an error and exits.
    pub fn read() -> Self {
        let mut definition = Self::command();
        let matches = definition.get_matches_mut();
        let mut flags = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        flags.definition = innermost(&definition, &matches).clone();
        if let Command::Boggle(boggle) = flags.command {
            flags.command = Command::Solve(Box::new((*boggle).into()));
        }
        let is_for_cluster = match &flags.command {
            Command::Solve(command) => command.search().spread.temporal.is_some(),
            command => matches!(command, Command::Cluster(_)),
        };
        // This is not declared as a clap conflict, which would also apply to environment variables.
        let is_on_command_line = |id| matches.value_source(id) == Some(ValueSource::CommandLine);
        let daemon_flags = ["address", "tls_ca", "tls_cert", "tls_key", "token_file"];
        if is_for_cluster && daemon_flags.into_iter().any(is_on_command_line) {
            let cause = "--server, --token-file and the --tls flags are for a backtrackd; \
                         Temporal takes --temporal, and TLS from the TEMPORAL_TLS variables";
            Self::command().error(ErrorKind::ArgumentConflict, cause).exit();
        }
        if matches!(flags.command, Command::Web(_))
            && daemon_flags.into_iter().any(is_on_command_line)
        {
            let cause = "`backtrack web` runs its own daemon; to use the app on a backtrackd, \
                         start that with --web-listen";
            Self::command().error(ErrorKind::ArgumentConflict, cause).exit();
        }
        flags
    }
}

fn innermost<'a>(command: &'a clap::Command, matches: &clap::ArgMatches) -> &'a clap::Command {
    let inner = |(name, matches)| Some(innermost(command.find_subcommand(name)?, matches));
    matches.subcommand().and_then(inner).unwrap_or(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_passes_claps_checks() {
        ClientFlags::command().debug_assert();
    }

    #[test]
    fn every_example_in_the_help_parses() {
        let command = ClientFlags::command();
        let nested = command.get_subcommands().flat_map(clap::Command::get_subcommands);
        let helps = command
            .get_subcommands()
            .chain(nested)
            .chain([&command])
            .flat_map(|c| c.get_after_help());
        let text: String = helps.map(|help| format!("{help}\n")).collect();
        let examples: Vec<_> =
            text.lines().filter(|line| line.starts_with("  backtrack")).collect();
        assert!(examples.len() > 12);
        for example in examples {
            let words = example.split('"').enumerate().flat_map(|(index, part)| match index % 2 {
                0 => part.split_whitespace().collect(),
                _ => vec![part],
            });
            assert!(ClientFlags::try_parse_from(words).is_ok(), "{example}");
        }
    }
}
