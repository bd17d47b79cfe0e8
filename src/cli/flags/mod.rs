//! The client's commands and flags. Their names are frozen, like the schema's.

#[cfg_attr(not(feature = "temporal"), allow(dead_code, reason = "they are only refused"))]
mod cluster;
mod problems;
mod search;

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
pub use cluster::*;
use encoding_rs::Encoding;
pub use problems::{FileFlags, ProblemCommand, WordListFlags};
pub use search::{SearchFlags, Speed};

const EXAMPLES: &str = "\
Examples:
  backtrack queens 8 --strategy textbook --watch
  backtrack queens 14 --count
  backtrack sudoku puzzles.csv --output solved.txt
  backtrack word-search board.txt SEE --adjacency eight
  backtrack crossword draft.puz --words list.txt --output filled.puz
  backtrack queens 18 --count --server localhost:50051 --job queens-18
  backtrack queens 22 --count --temporal localhost:7233 --shards 1000

Exit codes: 0 solved, 1 unsolvable, 2 bad input or another error, 3 stopped before an answer.";

/// Solves puzzles by backtracking, and shows the search as it goes.
///
/// Without --server it needs no daemon. A FILE of "-" is standard input, and a cell is ROW,COLUMN,
/// counted from 0.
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
}

#[derive(Debug, Subcommand)]
pub enum Command {
    #[command(flatten)]
    Solve(Box<ProblemCommand>),

    /// List, watch, cancel or delete a server's jobs
    #[command(subcommand)]
    Job(JobCommand),

    /// List, upload or delete a server's word lists
    #[command(subcommand)]
    Dictionary(DictionaryCommand),

    /// Serve, follow or cancel counts that Temporal spreads over many machines
    Cluster(ClusterFlags),

    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example:\n  source <(backtrack completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Subcommand)]
pub enum JobCommand {
    /// List the jobs, newest first
    List,

    /// Show how far a job is
    Get { id: String },

    /// Print a job's solutions, and follow it to its end
    Watch {
        id: String,

        /// Skip the solutions before this one, counted from 0
        #[arg(long, value_name = "INDEX", default_value_t = 0)]
        from_solution: i64,

        /// Animate the search in the terminal
        #[arg(long)]
        watch: bool,
    },

    /// Stop a job, and keep what it has found
    Cancel { id: String },

    /// Remove a finished job and its solutions
    Delete { id: String },
}

#[derive(Debug, Subcommand)]
pub enum DictionaryCommand {
    /// List the dictionaries
    List,

    /// Store a word list under a name, replacing any of that name
    Upload {
        name: String,
        file: PathBuf,

        /// The file's encoding, such as latin1 [default: UTF-8 or UTF-16]
        #[arg(long, value_name = "LABEL", value_parser = encoding)]
        encoding: Option<&'static Encoding>,
    },

    /// Remove a dictionary
    Delete { name: String },
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Server")]
pub struct ServerFlags {
    /// The daemon to ask: HOST:PORT, or https://HOST:PORT for TLS [default: solve in this process]
    #[arg(long = "server", global = true, env = "BACKTRACK_SERVER", value_name = "ADDRESS")]
    pub address: Option<String>,

    /// Use TLS, and trust the authorities in this PEM file in place of the system's
    #[arg(long, global = true, env = "BACKTRACK_TLS_CA", value_name = "FILE")]
    pub tls_ca: Option<PathBuf>,

    /// Use TLS, and show the server this PEM certificate
    #[arg(long, global = true, env = "BACKTRACK_TLS_CERT", value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, global = true, env = "BACKTRACK_TLS_KEY", value_name = "FILE")]
    pub tls_key: Option<PathBuf>,

    /// Send the first token in this file [default: the variable BACKTRACK_TOKEN]
    #[arg(long, global = true, env = "BACKTRACK_TOKEN_FILE", value_name = "FILE")]
    pub token_file: Option<PathBuf>,
}

impl ClientFlags {
    /// This process's arguments. If they are wrong, it says so and exits.
    pub fn read() -> Self {
        let matches = Self::command().get_matches();
        let flags = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let is_for_cluster = match &flags.command {
            Command::Solve(command) => command.search().spread.temporal.is_some(),
            command => matches!(command, Command::Cluster(_)),
        };
        // A conflict that clap knew of would hold against their variables too.
        let is_typed = |id| matches.value_source(id) == Some(ValueSource::CommandLine);
        let for_daemon = ["address", "tls_ca", "tls_cert", "tls_key", "token_file"];
        if is_for_cluster && for_daemon.into_iter().any(is_typed) {
            let cause = "--server, --token-file and the --tls flags are for a backtrackd; \
                         Temporal takes --temporal, and TLS from the TEMPORAL_TLS variables";
            Self::command().error(ErrorKind::ArgumentConflict, cause).exit();
        }
        flags
    }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("it must be a WHATWG label, such as latin1 or utf-16le")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_in_the_help_parses() {
        let command = ClientFlags::command();
        let helps = command.get_subcommands().chain([&command]).flat_map(|c| c.get_after_help());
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
