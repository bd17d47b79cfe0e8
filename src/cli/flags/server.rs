//! The flags that select a server, and the commands that manage its jobs and dictionaries.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use encoding_rs::Encoding;

use super::input::parse_encoding;
use crate::formats::word_list::WordLayout;

#[derive(Debug, Args)]
#[command(next_help_heading = "Server")]
pub struct ServerFlags {
    /// The daemon to use: HOST:PORT, or https://HOST:PORT for TLS [default: solve in this process]
    #[arg(long = "server", global = true, env = "BACKTRACK_SERVER", value_name = "ADDRESS")]
    pub address: Option<String>,

    /// Use TLS, and trust the certificate authorities in this PEM file instead of the system's
    #[arg(long, global = true, env = "BACKTRACK_TLS_CA", value_name = "FILE")]
    pub tls_ca: Option<PathBuf>,

    /// Use TLS, and present this PEM certificate to the server
    #[arg(long, global = true, env = "BACKTRACK_TLS_CERT", value_name = "FILE")]
    pub tls_cert: Option<PathBuf>,

    /// The PEM private key of --tls-cert
    #[arg(long, global = true, env = "BACKTRACK_TLS_KEY", value_name = "FILE")]
    pub tls_key: Option<PathBuf>,

    /// Send the first token in this file [default: the value of BACKTRACK_TOKEN]
    #[arg(long, global = true, env = "BACKTRACK_TOKEN_FILE", value_name = "FILE")]
    pub token_file: Option<PathBuf>,
}

#[derive(Debug, Subcommand)]
pub enum JobCommand {
    /// List the jobs, newest first
    List,

    /// Show a job's state and progress
    Get { id: String },

    /// Print a job's solutions, and follow the job until it ends
    Watch {
        id: String,

        /// Skip the solutions before this index, counted from 0
        #[arg(long, value_name = "INDEX", default_value_t = 0)]
        from_solution: i64,

        /// Animate the search in the terminal
        #[arg(long)]
        watch: bool,
    },

    /// Stop a job, and keep what it has found
    Cancel { id: String },

    /// Continue a failed job from its last checkpoint
    Retry { id: String },

    /// Remove a finished job and its solutions
    Delete { id: String },
}

#[derive(Debug, Subcommand)]
pub enum DictionaryCommand {
    /// List the dictionaries
    List,

    /// Store a word list under a name, replacing any list with that name
    Upload {
        name: String,
        file: PathBuf,

        /// The file's encoding, such as latin1 [default: UTF-8 or UTF-16]
        #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
        encoding: Option<&'static Encoding>,

        /// How to read lines that have several words [default: detected]
        #[arg(long, value_enum, value_name = "LAYOUT")]
        words_layout: Option<WordLayout>,
    },

    /// Remove a dictionary
    Delete { name: String },
}
