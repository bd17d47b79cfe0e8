//! The `cluster` commands, and counts with `--temporal`.

mod watcher;

use std::io::{self, Write};

use self::watcher::CountWatcher;
use super::commands::ProblemCommand;
use super::error::{CliError, Result};
use super::flags::{ClusterCommand, ClusterFlags, WorkerFlags};
use super::output::Output;
use super::problem_input::{ProblemInput, SingleProblem};
use super::terminal::print_note;
use super::verdict::Verdict;
use crate::cluster::{self, CountOutcome, ProblemPayload, TemporalClient, Worker, WorkerConfig};
use crate::daemon::{self, LogFormat};
use crate::dictionaries::LocalFiles;
use crate::input::check_name;
use crate::request;
use crate::schema::Options;

pub async fn run(flags: ClusterFlags, is_json: bool) -> Result<Verdict> {
    let ClusterFlags { command, temporal, namespace } = flags;
    let connecting = async {
        TemporalClient::connect(temporal.as_deref(), namespace.as_deref())
            .await
            .map_err(CliError::new)
    };
    match command {
        ClusterCommand::Worker(flags) => run_worker(flags, connecting, is_json).await,
        ClusterCommand::Watch { id } => {
            check_id("ID", &id)?;
            let watcher = CountWatcher::new(Output::standard(), is_json, &Options::default());
            watcher.watch(&connecting.await?, &id).await
        }
        ClusterCommand::Cancel { id } => {
            check_id("ID", &id)?;
            let temporal = connecting.await?;
            temporal.cancel(&id).await.map_err(CliError::new)?;
            match temporal.outcome(&id).await.map_err(CliError::new)? {
                CountOutcome::Cancelled => print_note(format_args!("The count {id} is cancelled.")),
                CountOutcome::Terminated(termination) => {
                    print_note(format_args!("The count {id} had already been {termination}."));
                }
                _ => print_note(format_args!("The count {id} had already ended.")),
            }
            Ok(Verdict::Success)
        }
    }
}

pub async fn count(command: &ProblemCommand, is_json: bool) -> Result<Verdict> {
    let (search, options) = (command.search(), command.search().options());
    let spread = &search.spread;
    let random_id = || format!("count-{:08x}", uuid::Uuid::new_v4().as_fields().0);
    let id = search.job.clone().unwrap_or_else(random_id);
    check_id("--job", &id)?;
    let ProblemInput::Single(single) = command.read()? else {
        return Err(CliError::about("--temporal", "counts one puzzle, but the file has several"));
    };
    let payload = validated_payload(command, &single, options.strategy)?;
    let output = search.output.as_deref().map_or_else(|| Ok(Output::standard()), Output::file)?;

    let temporal =
        TemporalClient::connect(spread.temporal.as_deref(), spread.namespace.as_deref()).await;
    let temporal = temporal.map_err(CliError::new)?;
    temporal
        .start((&id, &spread.task_queue), &payload, spread.shards)
        .await
        .map_err(CliError::new)?;
    let namespace_flag = spread.namespace.as_ref().map(|name| format!(" --namespace {name}"));
    print_note(format_args!(
        "The count continues if this command stops. To follow it: backtrack cluster watch {id} --temporal {}{}",
        temporal.address,
        namespace_flag.unwrap_or_default()
    ));
    // As with a daemon's job, the command does not wait for a named count unless asked to.
    if search.job.is_some() && !search.watch {
        return Ok(Verdict::Success);
    }
    CountWatcher::new(output, is_json, &options).watch(&temporal, &id).await
}

/// A bad request is refused here, because the client knows its source lines and needs no worker.
fn validated_payload(
    command: &ProblemCommand,
    single: &SingleProblem,
    strategy: i32,
) -> Result<ProblemPayload> {
    let mut payload =
        ProblemPayload { problem: single.problem()?, strategy, ..ProblemPayload::default() };
    if let Some(file) = &single.large_word_list {
        let (bytes, encoding) = file.contents();
        (payload.word_file, payload.encoding) = (Some(bytes), encoding.to_owned());
    }
    // A shard that could not resume would start again whenever its worker stopped.
    if let Some(capabilities) = request::capabilities(&payload.problem)
        && !(capabilities.shards && capabilities.resumes)
    {
        let cause = format!("{} cannot be resumed or sharded", capabilities.name);
        return Err(CliError::about("--temporal", cause));
    }
    cluster::validate(&payload)
        .map_err(|status| command.locate_error(status, &single.file_name, &single.origin))?;
    Ok(payload)
}

async fn run_worker(
    flags: WorkerFlags,
    connecting: impl Future<Output = Result<TemporalClient>>,
    is_json: bool,
) -> Result<Verdict> {
    let WorkerFlags { task_queue, slots, heartbeat_interval, machine } = flags;
    daemon::start_logging(if is_json { LogFormat::Json } else { LogFormat::Text });
    let config = WorkerConfig {
        threads: machine.threads(),
        slots,
        heartbeat_interval,
        simd: machine.simd().map_err(CliError::new)?,
        files: LocalFiles::read(&machine.dictionaries).map_err(CliError::new)?,
    };
    let temporal = connecting.await?;
    let signal = daemon::shutdown_signal()
        .map_err(|error| CliError::about("cannot catch signals", error))?;
    let worker = Worker::new(&temporal, &task_queue, config).map_err(CliError::new)?;
    // The worker should run even if standard output is closed.
    let _ = writeln!(io::stdout(), "serving task queue {task_queue:?}");
    worker.serve(signal).await.map_err(CliError::new)?;
    Ok(Verdict::Success)
}

fn check_id(flag: &str, id: &str) -> Result<()> {
    check_name(flag, id).map_err(|error| CliError::new(error.to_string()))
}
