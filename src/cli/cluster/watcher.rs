//! Shows the progress of a count on a cluster, and then prints its total.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::Write;
use std::pin::pin;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use indicatif::HumanCount;

use crate::cli::describe::describe_summary;
use crate::cli::error::{CliError, Result};
use crate::cli::interrupt;
use crate::cli::output::Output;
use crate::cli::printer::Printer;
use crate::cli::progress::ProgressDisplay;
use crate::cli::terminal::{can_animate, format_count, print_note};
use crate::cli::verdict::Verdict;
use crate::cluster::{CountOutcome, CountResult, CountStatus, ShardProgress, TemporalClient};
use crate::input::quote;
use crate::schema::solve_response::Event;
use crate::schema::{self, Cell, Goal, Options, Outcome, Progress, StopReason, Summary, Trace};
use crate::search::Totals;

/// Each poll costs the server up to 21 calls, and heartbeats are never more frequent than this.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// Without a terminal, progress is printed as lines, whose interval doubles up to this limit.
const MAX_LINE_INTERVAL: Duration = Duration::from_mins(1);

pub struct CountWatcher {
    printer: Printer,
    bar: ProgressDisplay,
    shows_progress: bool,
    poll_interval: Duration,
    /// When the next line is due, and the interval that follows it.
    next_line: (Instant, Duration),
    /// The highest value so far. The reported value can dip, because a finished shard is briefly
    /// neither pending nor in a subtotal.
    fraction_done: f64,
    printed_decline_reasons: BTreeSet<String>,
}

impl CountWatcher {
    pub fn new(output: Output, is_json: bool, options: &Options) -> Self {
        let interval = options.progress_interval.and_then(|interval| interval.try_into().ok());
        Self {
            printer: Printer::new(output, is_json, Goal::Count),
            bar: ProgressDisplay::new(None),
            shows_progress: options.trace() != Trace::None,
            poll_interval: POLL_INTERVAL.max(interval.unwrap_or_default()),
            next_line: (Instant::now(), POLL_INTERVAL),
            fraction_done: 0.0,
            printed_decline_reasons: BTreeSet::new(),
        }
    }

    pub async fn watch(mut self, temporal: &TemporalClient, id: &str) -> Result<Verdict> {
        let interrupt = interrupt::listen()?;
        let ended = interrupt.run_until_cancelled(self.wait(temporal, id)).await;
        self.bar.clear();
        let Some((outcome, status)) = ended.transpose()? else {
            print_note(format_args!(
                "The count continues. To stop it: backtrack cluster cancel {id}"
            ));
            return Ok(Verdict::Unknown);
        };
        match outcome {
            CountOutcome::Counted(result) => self.print_total(result, &status),
            CountOutcome::Failed(cause) => {
                Err(CliError::about(format_args!("the count {id} failed"), cause))
            }
            CountOutcome::Cancelled => self.print_stopped(id, "cancelled", &status),
            CountOutcome::Terminated(termination) => self.print_stopped(id, termination, &status),
        }
    }

    async fn wait(
        &mut self,
        temporal: &TemporalClient,
        id: &str,
    ) -> Result<(CountOutcome, CountStatus)> {
        // This future only ends the wait early. Its result is ignored, since the poll reports it
        // too.
        let mut ended = pin!(temporal.outcome(id).fuse());
        loop {
            let _ = tokio::time::timeout(self.poll_interval, &mut ended).await;
            let mut status = temporal.status(id).await.map_err(CliError::new)?;
            if let Some(outcome) = status.outcome.take() {
                return Ok((outcome, status));
            }
            self.show(&status)?;
        }
    }

    fn show(&mut self, status: &CountStatus) -> Result<()> {
        for reason in &status.progress.decline_reasons {
            if self.printed_decline_reasons.insert(reason.clone()) {
                self.bar.suspend(|| {
                    print_note(format_args!("A shard was left to other workers: {reason}"))
                });
            }
        }
        if !self.shows_progress {
            return Ok(());
        }
        // Short shards may all be between workers during a poll, so progress also counts as
        // activity.
        let is_waiting =
            status.progress.shards_running == 0 && status.fraction_done() <= self.fraction_done;
        self.fraction_done = self.fraction_done.max(status.fraction_done());
        // The time left is estimated from the first progress, to exclude the wait for a worker.
        let fraction = Some(self.fraction_done).filter(|&fraction| fraction > 0.0);
        let (due, interval) = self.next_line;
        let message = self.bar.show(fraction, &describe(status, is_waiting));
        if !can_animate() && Instant::now() >= due {
            print_note(format_args!("{:.1}%: {message}", 100.0 * self.fraction_done));
            self.next_line = (Instant::now() + interval, MAX_LINE_INTERVAL.min(2 * interval));
        }

        let progress = Event::Progress(Progress {
            nodes: status.progress.nodes,
            elapsed: schema::duration(status.elapsed),
            fraction_done: Some(self.fraction_done),
            ..Progress::default()
        });
        let Self { bar, printer, .. } = self;
        Ok(bar.suspend(|| printer.print(progress).and_then(|()| printer.output.flush()))?)
    }

    fn print_stopped(
        mut self,
        id: &str,
        how: impl Display,
        status: &CountStatus,
    ) -> Result<Verdict> {
        if self.printer.is_json() {
            self.printer.print(Event::Summary(Summary {
                outcome: Outcome::Unknown.into(),
                // The schema has no separate stop reason for a termination.
                stop_reason: StopReason::Cancelled.into(),
                elapsed: schema::duration(status.elapsed),
                ..Summary::default()
            }))?;
            self.printer.output.finish()?;
        }
        print_note(format_args!("The count {id} was {how}, and has no total."));
        Ok(Verdict::Unknown)
    }

    fn print_total(
        mut self,
        CountResult { total, preflight }: CountResult,
        status: &CountStatus,
    ) -> Result<Verdict> {
        let (solutions, nodes) = (total.solutions.unsigned_abs(), total.nodes.unsigned_abs());
        let mut summary =
            Summary::of_complete_count(Totals { solutions, nodes, score: 0 }, status.elapsed);
        if let Some(preflight) = preflight.as_ref().filter(|_| total.solutions == 0) {
            summary.explanation.clone_from(&preflight.explanation);
            summary.conflict =
                preflight.conflict.iter().map(|&(row, column)| Cell { row, column }).collect();
        }
        let is_json = self.printer.is_json();
        self.printer.print(Event::Summary(summary.clone()))?;
        self.printer.output.finish()?;
        if !is_json {
            print_note(describe_summary(&summary));
        }
        if let Some(sha256) = preflight.and_then(|preflight| preflight.tree.dictionary_sha256) {
            print_note(format_args!("The word list had the SHA-256 {sha256}."));
        }
        Ok(Verdict::of(&summary))
    }
}

fn describe(status: &CountStatus, is_waiting: bool) -> String {
    let ShardProgress { shards_done, shards_running, .. } = status.progress;
    let shards = format_count(status.shards.into(), "shard");
    let done = format!("{} of {shards} done", HumanCount(shards_done.into()));
    let worker = format!("a worker of the task queue {}", quote(&status.task_queue));
    match (is_waiting, status.has_started) {
        (true, false) => format!("{done}, waiting for {worker} to read the problem"),
        (true, true) => format!("{done}, waiting for {worker}"),
        (false, _) => format!("{done}, {shards_running} running"),
    }
}
