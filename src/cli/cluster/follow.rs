//! Follows a count on a cluster to its total.

use std::collections::BTreeSet;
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
use crate::cluster::{Ending, Server, Standing, Total, Underway};
use crate::input::quote;
use crate::schema::solve_response::Event;
use crate::schema::{self, Cell, Goal, Options, Outcome, Progress, StopReason, Summary, Trace};
use crate::search::Totals;

/// Heartbeats come no more often, and each look costs the server up to 21 calls.
const LOOK_INTERVAL: Duration = Duration::from_secs(1);

/// Where there is no terminal for a bar, the time between lines doubles up to this.
const LONGEST_LINE_INTERVAL: Duration = Duration::from_mins(1);

pub struct Follower {
    printer: Printer,
    bar: ProgressDisplay,
    shows_progress: bool,
    look_interval: Duration,
    /// When the next line is due, and the time from that to the one after.
    next_line: (Instant, Duration),
    /// The most seen so far. A shard is briefly nowhere, between its end and the next tally.
    fraction_done: f64,
    told_refusals: BTreeSet<String>,
}

impl Follower {
    pub fn new(output: Output, is_json: bool, options: &Options) -> Self {
        let interval = options.progress_interval.and_then(|interval| interval.try_into().ok());
        Self {
            printer: Printer::new(output, is_json, Goal::Count),
            bar: ProgressDisplay::new(None),
            shows_progress: options.trace() != Trace::None,
            look_interval: LOOK_INTERVAL.max(interval.unwrap_or_default()),
            next_line: (Instant::now(), LOOK_INTERVAL),
            fraction_done: 0.0,
            told_refusals: BTreeSet::new(),
        }
    }

    pub async fn follow(mut self, server: &Server, id: &str) -> Result<Verdict> {
        let interrupt = interrupt::listen()?;
        let ended = interrupt.run_until_cancelled(self.wait(server, id)).await;
        self.bar.clear();
        let Some((ending, standing)) = ended.transpose()? else {
            print_note(format_args!(
                "The count goes on. To stop it: backtrack cluster cancel {id}"
            ));
            return Ok(Verdict::Unknown);
        };
        match ending {
            Ending::Counted(total) => self.print_total(total, &standing),
            Ending::Failed(cause) => {
                Err(CliError::about(format_args!("the count {id} failed"), cause))
            }
            Ending::Cancelled => {
                if self.printer.is_json() {
                    self.printer.print(Event::Summary(Summary {
                        outcome: Outcome::Unknown.into(),
                        stop_reason: StopReason::Cancelled.into(),
                        elapsed: schema::duration(standing.elapsed),
                        ..Summary::default()
                    }))?;
                    self.printer.output.finish()?;
                }
                print_note(format_args!("The count {id} was cancelled, and has no total."));
                Ok(Verdict::Unknown)
            }
        }
    }

    async fn wait(&mut self, server: &Server, id: &str) -> Result<(Ending, Standing)> {
        // It only cuts a pause short. Whatever ends it, the next look tells.
        let mut ended = pin!(server.ending(id).fuse());
        loop {
            let _ = tokio::time::timeout(self.look_interval, &mut ended).await;
            let mut standing = server.standing(id).await.map_err(CliError::new)?;
            if let Some(ending) = standing.ending.take() {
                return Ok((ending, standing));
            }
            self.show(&standing)?;
        }
    }

    fn show(&mut self, standing: &Standing) -> Result<()> {
        for refusal in &standing.underway.refusals {
            if self.told_refusals.insert(refusal.clone()) {
                self.bar.suspend(|| {
                    print_note(format_args!("A shard was left to other workers: {refusal}"))
                });
            }
        }
        if !self.shows_progress {
            return Ok(());
        }
        // Short shards may all be between workers at the moment of a look.
        let is_waiting =
            standing.underway.shards_running == 0 && standing.fraction_done() <= self.fraction_done;
        self.fraction_done = self.fraction_done.max(standing.fraction_done());
        // The pace is measured from the first work, and not from the wait for a worker.
        let fraction = Some(self.fraction_done).filter(|&fraction| fraction > 0.0);
        let (due, interval) = self.next_line;
        let message = self.bar.show(fraction, &describe(standing, is_waiting));
        if !can_animate() && Instant::now() >= due {
            print_note(format_args!("{:.1}%: {message}", 100.0 * self.fraction_done));
            self.next_line = (Instant::now() + interval, LONGEST_LINE_INTERVAL.min(2 * interval));
        }

        let progress = Event::Progress(Progress {
            nodes: standing.underway.nodes,
            elapsed: schema::duration(standing.elapsed),
            fraction_done: Some(self.fraction_done),
            ..Progress::default()
        });
        let Self { bar, printer, .. } = self;
        Ok(bar.suspend(|| printer.print(progress).and_then(|()| printer.output.flush()))?)
    }

    fn print_total(
        mut self,
        Total { tally, survey }: Total,
        standing: &Standing,
    ) -> Result<Verdict> {
        let (solutions, nodes) = (tally.solutions.unsigned_abs(), tally.nodes.unsigned_abs());
        let mut summary =
            Summary::of_complete_count(Totals { solutions, nodes, score: 0 }, standing.elapsed);
        if let Some(survey) = survey.as_ref().filter(|_| tally.solutions == 0) {
            summary.explanation.clone_from(&survey.explanation);
            summary.conflict =
                survey.conflict.iter().map(|&(row, column)| Cell { row, column }).collect();
        }
        let is_json = self.printer.is_json();
        self.printer.print(Event::Summary(summary.clone()))?;
        self.printer.output.finish()?;
        if !is_json {
            print_note(describe_summary(&summary));
        }
        if let Some(sha256) = survey.and_then(|survey| survey.basis.dictionary_sha256) {
            print_note(format_args!("The word list had the SHA-256 {sha256}."));
        }
        Ok(Verdict::of(&summary))
    }
}

fn describe(standing: &Standing, is_waiting: bool) -> String {
    let Underway { shards_done, shards_running, .. } = standing.underway;
    let shards = format_count(standing.shards.into(), "shard");
    let done = format!("{} of {shards} done", HumanCount(shards_done.into()));
    let worker = format!("a worker of the task queue {}", quote(&standing.task_queue));
    match (is_waiting, standing.has_begun) {
        (true, false) => format!("{done}, waiting for {worker} to read the problem"),
        (true, true) => format!("{done}, waiting for {worker}"),
        (false, _) => format!("{done}, {shards_running} running"),
    }
}
