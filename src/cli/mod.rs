//! `backtrack`, the command-line client. But for a count on a cluster, it reaches the solver
//! through the gRPC API alone, even when it serves that itself.
//!
//! Results go to standard output. Summaries, progress and the animation go to standard error.

mod batch;
#[cfg_attr(not(feature = "temporal"), path = "cluster/absent.rs")]
mod cluster;
mod commands;
mod connection;
mod describe;
mod dictionaries;
mod error;
pub(crate) mod files;
mod flags;
mod follow;
mod interrupt;
mod jobs;
mod json;
mod output;
mod own_daemon;
mod printer;
mod problem_input;
mod progress;
mod solve;
mod terminal;
mod verdict;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;

use self::connection::Connection;
use self::error::{CliError, Result};
use self::flags::{ClientFlags, Command};
use self::verdict::Verdict;

/// The whole of `backtrack`: reads this process's arguments and carries out the command.
pub fn run_client() -> ExitCode {
    let flags = ClientFlags::read();
    let runtime =
        tokio::runtime::Runtime::new().map_err(|error| CliError::about("cannot start", error));
    let ending = runtime.and_then(|runtime| {
        let ending = runtime.block_on(run(flags));
        // A search that was given up is not worth waiting for.
        runtime.shutdown_background();
        ending
    });
    let verdict = match ending {
        Ok(verdict) => verdict,
        Err(CliError::ClosedPipe) => Verdict::Success,
        Err(fault) => {
            terminal::print_error(fault);
            Verdict::Failed
        }
    };
    verdict.exit_code().into()
}

async fn run(ClientFlags { command, server, json }: ClientFlags) -> Result<Verdict> {
    match command {
        Command::Solve(command) if command.search().spread.temporal.is_some() => {
            cluster::count(&command, json).await
        }
        Command::Cluster(flags) => cluster::run(flags, json).await,
        Command::Solve(command) => solve::run(*command, &server, json).await,
        Command::Job(command) => {
            jobs::run(command, &Connection::remote(&server, "a job").await?, json).await
        }
        Command::Dictionary(command) => {
            let connection = Connection::remote(&server, "a dictionary").await?;
            dictionaries::run(command, &connection, json).await
        }
        Command::Completions { shell } => {
            // Into memory first, since the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut ClientFlags::command(), "backtrack", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Verdict::Success)
        }
    }
}
