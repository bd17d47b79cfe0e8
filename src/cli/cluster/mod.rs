//! The `cluster` commands, and a count with `--temporal`.

mod follow;

use std::io::{self, Write};

use tonic::Status;

use self::follow::Follower;
use super::commands::ProblemCommand;
use super::error::{CliError, Result};
use super::flags::{ClusterCommand, ClusterFlags, WorkerFlags};
use super::output::Output;
use super::problem_input::{ProblemInput, SingleProblem};
use super::terminal::print_note;
use super::verdict::Verdict;
use crate::cluster::{self, Ending, Machine, Parcel, Server, Worker};
use crate::daemon::{self, LogFormat};
use crate::dictionaries::LocalFiles;
use crate::input::check_name;
use crate::schema::Options;

pub async fn run(flags: ClusterFlags, is_json: bool) -> Result<Verdict> {
    let ClusterFlags { command, temporal, namespace } = flags;
    let connecting = async {
        Server::connect(temporal.as_deref(), namespace.as_deref()).await.map_err(CliError::new)
    };
    match command {
        ClusterCommand::Worker(flags) => work(flags, connecting, is_json).await,
        ClusterCommand::Watch { id } => {
            check_id("ID", &id)?;
            let follower = Follower::new(Output::standard(), is_json, &Options::default());
            follower.follow(&connecting.await?, &id).await
        }
        ClusterCommand::Cancel { id } => {
            check_id("ID", &id)?;
            let server = connecting.await?;
            server.cancel(&id).await.map_err(CliError::new)?;
            match server.ending(&id).await.map_err(CliError::new)? {
                Ending::Cancelled => print_note(format_args!("The count {id} is cancelled.")),
                _ => print_note(format_args!("The count {id} had already ended.")),
            }
            Ok(Verdict::Success)
        }
    }
}

pub async fn count(command: &ProblemCommand, is_json: bool) -> Result<Verdict> {
    let (search, options) = (command.search(), command.search().options());
    let spread = &search.spread;
    let made_up = || format!("count-{:08x}", uuid::Uuid::new_v4().as_fields().0);
    let id = search.job.clone().unwrap_or_else(made_up);
    check_id("--job", &id)?;
    let ProblemInput::Single(single) = command.read()? else {
        return Err(CliError::about("--temporal", "counts one puzzle, and the file has more"));
    };
    let parcel = checked_parcel(command, &single, options.strategy)?;
    let output = search.output.as_deref().map_or_else(|| Ok(Output::standard()), Output::file)?;

    let server = Server::connect(spread.temporal.as_deref(), spread.namespace.as_deref()).await;
    let server = server.map_err(CliError::new)?;
    server.start((&id, &spread.task_queue), &parcel, spread.shards).await.map_err(CliError::new)?;
    let place = spread.namespace.as_ref().map(|name| format!(" --namespace {name}"));
    print_note(format_args!(
        "The count goes on without this command. To follow it: backtrack cluster watch {id} --temporal {}{}",
        server.address,
        place.unwrap_or_default()
    ));
    // Like a job of a daemon, a named count is left to itself.
    if search.job.is_some() && !search.watch {
        return Ok(Verdict::Success);
    }
    Follower::new(output, is_json, &options).follow(&server, &id).await
}

/// A bad request is refused here, where its lines are known and no worker is needed.
fn checked_parcel(
    command: &ProblemCommand,
    single: &SingleProblem,
    strategy: i32,
) -> Result<Parcel> {
    let mut parcel = Parcel { problem: single.problem()?, strategy, ..Parcel::default() };
    if let Some(file) = &single.large_word_list {
        let (bytes, encoding) = file.checked_contents()?;
        (parcel.word_file, parcel.encoding) = (Some(bytes), encoding.to_owned());
    }
    let blame = |status: Status| match status.message().strip_prefix("options.shard: ") {
        Some(cause) => CliError::about("--temporal", cause),
        None => command.locate_error(status, &single.origin),
    };
    cluster::check(&parcel).map_err(blame)?;
    Ok(parcel)
}

async fn work(
    flags: WorkerFlags,
    connecting: impl Future<Output = Result<Server>>,
    is_json: bool,
) -> Result<Verdict> {
    let WorkerFlags { task_queue, slots, machine } = flags;
    daemon::start_logging(if is_json { LogFormat::Json } else { LogFormat::Text });
    let machine = Machine {
        threads: machine.threads(),
        slots,
        simd: machine.simd().map_err(CliError::new)?,
        files: LocalFiles::read(&machine.dictionaries).map_err(CliError::new)?,
    };
    let server = connecting.await?;
    let signal = daemon::shutdown_signal()
        .map_err(|error| CliError::about("cannot catch signals", error))?;
    let worker = Worker::new(&server, &task_queue, machine).map_err(CliError::new)?;
    // A closed standard output is no reason not to work.
    let _ = writeln!(io::stdout(), "serving task queue {task_queue:?}");
    worker.serve(signal).await.map_err(CliError::new)?;
    Ok(Verdict::Success)
}

fn check_id(flag: &str, id: &str) -> Result<()> {
    check_name(flag, id).map_err(|error| CliError::new(error.to_string()))
}
