//! `backtrack`, the command-line client. It reaches the solver only through the gRPC API, even when
//! it runs the daemon in its own process. The one exception is a count on a cluster.
//!
//! Results go to standard output. Summaries, progress and the animation go to standard error.

mod batch;
#[cfg_attr(not(feature = "temporal"), path = "cluster/absent.rs")]
mod cluster;
mod command_line;
mod commands;
mod connection;
mod describe;
mod dictionaries;
mod error;
mod fill_notes;
mod flags;
mod follow;
mod input_file;
mod interrupt;
mod jobs;
mod json;
mod making;
mod minizinc;
mod outline;
mod output;
mod own_daemon;
mod printer;
mod problem_input;
mod progress;
mod request_error;
mod sample;
mod session;
mod solve;
mod terminal;
mod transport;
mod verdict;
mod watch;
mod web;
mod word_list;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use self::command_line::{ClientFlags, Command};
use self::connection::Connection;
use self::error::{CliError, Result};
use self::verdict::Verdict;

/// Runs `backtrack`: parses the process's arguments and executes the command.
pub fn run_client() -> ExitCode {
    let flags = ClientFlags::read();
    let runtime =
        tokio::runtime::Runtime::new().map_err(|error| CliError::about("cannot start", error));
    let result = runtime.and_then(|runtime| {
        let result = runtime.block_on(run(flags));
        // Do not wait for an abandoned search to finish.
        runtime.shutdown_background();
        result
    });
    let verdict = match result {
        Ok(verdict) => verdict,
        Err(CliError::ClosedPipe) => Verdict::Success,
        Err(error) => {
            terminal::print_error(error);
            Verdict::Failed
        }
    };
    verdict.exit_code().into()
}

async fn run(ClientFlags { command, server, json, definition }: ClientFlags) -> Result<Verdict> {
    let invocation = making::Invocation { server: &server, is_json: json, definition: &definition };
    match command {
        Command::Solve(command) if command.search().spread.temporal.is_some() => {
            cluster::count(&command, json).await
        }
        Command::Boggle(_) => unreachable!("it is parsed into a word hunt"),
        Command::Cluster(flags) => cluster::run(flags, json).await,
        Command::Solve(command) => solve::run(*command, &server, json).await,
        Command::Generate(command) => making::generate::run(&command, &invocation).await,
        Command::Explain(command) => making::explain::run(&command, &invocation).await,
        Command::Analyze(command) => making::analyze::run(&command, &invocation).await,
        Command::Job(command) => {
            jobs::run(command, &Connection::remote(&server, "a job").await?, json).await
        }
        Command::Dictionary(command) => {
            let connection = Connection::remote(&server, "a dictionary").await?;
            dictionaries::run(command, &connection, json).await
        }
        Command::Web(flags) => web::run(flags).await,
        Command::Sample { name } => sample::run(name.as_deref(), json),
        Command::Minizinc(command) => minizinc::run(command),
        Command::Completions { shell } => {
            // The script is buffered, because the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut ClientFlags::command(), "backtrack", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Verdict::Success)
        }
    }
}
