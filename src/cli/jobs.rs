//! The `job` commands.

use std::io::Write;
use std::time::SystemTime;

use futures_util::StreamExt;
use tokio_util::sync::CancellationToken;

use super::connection::Connection;
use super::describe::describe_summary;
use super::error::Result;
use super::flags::{JobCommand, Speed};
use super::follow::{View, follow};
use super::interrupt;
use super::json::JsonLines;
use super::output::Output;
use super::printer::Printer;
use super::progress::ProgressDisplay;
use super::terminal::{escape_controls, format_count, print_note};
use super::verdict::Verdict;
use super::watch::{self, Animation};
use crate::schema::solve_response::Event;
use crate::schema::*;

pub async fn run(command: JobCommand, connection: &Connection, is_json: bool) -> Result<Verdict> {
    let mut service = connection.jobs();
    match command {
        JobCommand::List => {
            let mut page_token = String::new();
            loop {
                let request = ListJobsRequest { page_size: 0, page_token };
                let page = service.list_jobs(request).await?.into_inner();
                print(&page.jobs, is_json)?;
                page_token = page.next_page_token;
                if page_token.is_empty() {
                    break;
                }
            }
        }
        JobCommand::Get { id } => {
            let job =
                service.get_job(GetJobRequest { id, with_request: false }).await?.into_inner().job;
            print(job.as_slice(), is_json)?;
        }
        JobCommand::Cancel { id } => {
            let job = service.cancel_job(CancelJobRequest { id }).await?.into_inner().job;
            print(job.as_slice(), is_json)?;
        }
        JobCommand::Retry { id } => {
            let job = service.retry_job(RetryJobRequest { id }).await?.into_inner().job;
            print(job.as_slice(), is_json)?;
        }
        JobCommand::Delete { id } => drop(service.delete_job(DeleteJobRequest { id }).await?),
        JobCommand::Watch { id, from_solution, watch } => {
            let watcher = JobFollower { from_solution, is_json, animates: watch };
            return watcher.watch(&id, connection, &interrupt::listen()?).await;
        }
    }
    Ok(Verdict::Success)
}

pub struct JobFollower {
    pub from_solution: i64,
    pub is_json: bool,
    pub animates: bool,
}

impl JobFollower {
    pub async fn watch(
        self,
        id: &str,
        connection: &Connection,
        interrupt: &CancellationToken,
    ) -> Result<Verdict> {
        let Self { from_solution, is_json, animates } = self;
        let request = WatchJobRequest { id: id.to_owned(), from_solution };
        let responses = connection.jobs().watch_job(request).await?.into_inner();
        let events = responses.map(|response| Ok(response?.event.map(as_solve_event)));
        let (output, view) = match animates && watch::check_terminal() {
            true => (
                Output::deferred()?,
                View::Animation(Box::new(Animation::open(Speed::Full, interrupt)?)),
            ),
            false => (Output::standard(), View::Bar(ProgressDisplay::new(None))),
        };
        // `--from-solution` implies that the job lists solutions.
        let goal = if from_solution > 0 { Goal::First } else { Goal::Unspecified };
        let mut printer = Printer::new(output, is_json, goal);
        let result = follow(events, &mut printer, view, interrupt).await?;
        printer.output.finish()?;

        if result.was_interrupted {
            let found = format_count(result.summary.solution_count, "solution");
            let next = result.last_solution.map_or(from_solution, |last| last.index + 1);
            let skip = if next > 0 { format!(" --from-solution {next}") } else { String::new() };
            print_note(format_args!("The job is still running, with {found} so far."));
            print_note(format_args!("To resume watching: backtrack job watch {id}{skip}"));
            return Ok(Verdict::Unknown);
        }
        if !is_json {
            print_note(describe_summary(&result.summary));
        }
        Ok(Verdict::of(&result.summary))
    }
}

fn as_solve_event(event: watch_job_response::Event) -> Event {
    match event {
        watch_job_response::Event::Started(started) => Event::Started(started),
        watch_job_response::Event::Progress(progress) => Event::Progress(progress),
        watch_job_response::Event::Solutions(solutions) => Event::Solutions(solutions),
        watch_job_response::Event::Summary(summary) => Event::Summary(summary),
    }
}

/// Prints one line per job.
pub fn print(jobs: &[Job], is_json: bool) -> Result<()> {
    let mut output = Output::standard();
    for job in jobs {
        match is_json {
            true => JsonLines::new("Job").write(job, &mut output)?,
            false => writeln!(output, "{}", escape_controls(&describe(job)))?,
        }
    }
    output.finish()
}

fn describe(job: &Job) -> String {
    let state = job.state().as_str_name().trim_start_matches("JOB_STATE_").to_lowercase();
    let created = job.create_time.and_then(|time| SystemTime::try_from(time).ok());
    let created = humantime::format_rfc3339_seconds(created.unwrap_or(SystemTime::UNIX_EPOCH));
    let details = match job {
        Job { error: Some(error), .. } => error.message.clone(),
        Job { summary: Some(summary), .. } => describe_summary(summary),
        Job { progress: Some(progress), .. } => {
            let done = progress.fraction_done.map(|done| format!(", {:.1}% done", 100.0 * done));
            format!(
                "{}{}",
                format_count(progress.solution_count, "solution"),
                done.unwrap_or_default()
            )
        }
        _ => String::new(),
    };
    format!("{}  {state}  {created}  {details}", job.id).trim_end().to_owned()
}
