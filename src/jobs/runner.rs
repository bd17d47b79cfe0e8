//! Runs one job from its last checkpoint, and stores its solutions and progress.
//!
//! A job consists of one or more runs, separated by restarts of the daemon. A search that can be
//! resumed continues from the checkpoint's token. Any other starts over, and the runner discards
//! the solutions that an earlier run has already stored.

use std::sync::Arc;
use std::time::{Duration, Instant};

use prost::Message;
use tokio_stream::StreamExt;
use tonic::Status;

use super::JobManager;
use super::handle::JobHandle;
use crate::error;
use crate::runtime::{Capabilities, Event, Plan};
use crate::schema::{self, Outcome, Progress, Solution, SolutionBatch, StopReason, Summary};
use crate::search::Objective;
use crate::store::{JobRecord, SolutionChunk};

/// Roughly the most work that a crash can lose.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

/// Small batches are merged into chunks of up to this size, which `redb` fits in 128 KiB of pages.
const CHUNK_BYTES: usize = 126 << 10;

/// Returns when the job is done, or when it has stored its checkpoint at shutdown.
pub async fn run(jobs: Arc<JobManager>, job: Arc<JobHandle>) -> Result<(), Status> {
    let (cancelled, shutdown) = (job.cancelled.clone(), jobs.shutdown.clone());
    let mut runner = JobRunner::new(jobs, job);
    let plan = tokio::select! {
        biased;
        () = cancelled.cancelled() => {
            return runner.finish(cancelled_summary(&runner.record)).await;
        }
        () = shutdown.cancelled() => return Ok(()),
        plan = runner.plan() => plan?,
    };
    // The time that the job waited for memory does not count toward its time limit.
    runner.search(plan, Instant::now()).await
}

struct JobRunner {
    jobs: Arc<JobManager>,
    job: Arc<JobHandle>,
    /// The next checkpoint. It already counts the `pending` solutions.
    record: JobRecord,
    /// The solutions found since the last checkpoint.
    pending: Vec<SolutionChunk>,
    /// The nodes and the time that earlier runs used.
    earlier_nodes: i64,
    earlier_elapsed: Duration,
}

impl JobRunner {
    fn new(jobs: Arc<JobManager>, job: Arc<JobHandle>) -> Self {
        let record = job.status().record.clone();
        Self {
            jobs,
            job,
            pending: Vec::new(),
            earlier_nodes: record.progress.nodes,
            earlier_elapsed: record.progress.elapsed_time(),
            record,
        }
    }

    /// Plans the stored request from the last checkpoint.
    async fn plan(&self) -> Result<Plan, Status> {
        let mut plan = self.jobs.plan_stored(&self.job, &self.record).await?;
        self.deduct_earlier_runs(&mut plan);
        Ok(plan)
    }

    /// The request's limits apply to the whole job, so this run gets only what remains of them.
    fn deduct_earlier_runs(&self, plan: &mut Plan) {
        let found = plan.progress_at_start().solution_count as u64 - self.record.initial_solutions;
        // A search that starts over finds the stored solutions again, and must have room for them.
        let resumes = plan.fingerprint.is_some();
        let stored_bytes = if resumes { self.record.solution_bytes } else { 0 };
        let limits = &mut plan.limits;
        limits.solutions = limits.solutions.map(|limit| limit.saturating_sub(found));
        limits.nodes = limits.nodes.map(|limit| limit.saturating_sub(self.earlier_nodes as u64));
        limits.time = limits.time.map(|limit| limit.saturating_sub(self.earlier_elapsed));
        limits.solution_bytes = Some(self.jobs.limits.solution_bytes.saturating_sub(stored_bytes));
    }

    async fn search(mut self, mut plan: Plan, began: Instant) -> Result<(), Status> {
        let (capabilities, objective) = (plan.capabilities, plan.objective());
        // Checkpoints need progress events, even if watchers get them less often or not at all.
        let watcher_interval = plan.reporting.progress_interval;
        plan.reporting.progress_interval =
            Some(watcher_interval.unwrap_or(Duration::MAX).min(CHECKPOINT_INTERVAL));
        plan.job = Some(self.record.id.clone());
        let mut events = self.jobs.runtime.start(plan, began, None);
        let (mut last_checkpoint, mut last_report) = (Duration::ZERO, Duration::ZERO);
        loop {
            let event = match self.job.cancelled.run_until_cancelled(events.next()).await {
                Some(event) => event,
                None => {
                    events.stop(StopReason::Cancelled);
                    events.next().await
                }
            };
            match event.ok_or_else(error::internal)?? {
                Event::Started(_) | Event::Steps(_) => {}
                Event::Solutions(mut batch) => {
                    batch.solutions.retain_mut(|solution| {
                        record_if_new(&mut self.record, solution, capabilities, objective)
                    });
                    self.buffer(&batch);
                }
                Event::Progress(progress) => {
                    let now = progress.elapsed_time();
                    self.record_progress(progress);
                    if !self.pending.is_empty() || now - last_checkpoint >= CHECKPOINT_INTERVAL {
                        self.checkpoint().await?;
                        last_checkpoint = now;
                    }
                    let should_report =
                        watcher_interval.is_some_and(|interval| now - last_report >= interval);
                    last_report = if should_report { now } else { last_report };
                    self.publish(should_report);
                }
                Event::Summary(summary) => return self.end_run(summary).await,
            }
        }
    }

    /// Adds `batch` to the solutions that the next checkpoint will store.
    fn buffer(&mut self, batch: &SolutionBatch) {
        let Some(last) = batch.solutions.last() else { return };
        let (last_index, bytes) = (last.index as u64, batch.encode_to_vec());
        self.record.solution_bytes += bytes.len() as u64;
        match self.pending.last_mut() {
            // In protobuf, two concatenated batches decode as one.
            Some(chunk) if chunk.bytes.len() + bytes.len() <= CHUNK_BYTES => {
                chunk.bytes.extend(bytes);
                chunk.last_index = last_index;
            }
            _ => self.pending.push(SolutionChunk { last_index, bytes }),
        }
    }

    /// Converts this run's progress to the whole job's, which never goes backwards.
    fn record_progress(&mut self, progress: Progress) {
        let stored = self.record.next_solution_index as i64;
        // Branch and bound also counts the solutions that did not improve on an earlier run's.
        let is_maximizing = self.record.best_score.is_some();
        let (previous, current) = (self.record.progress.fraction_done, progress.fraction_done);
        self.record.progress = Progress {
            nodes: self.earlier_nodes.saturating_add(progress.nodes),
            solution_count: if is_maximizing {
                stored
            } else {
                progress.solution_count.max(stored)
            },
            elapsed: schema::duration(self.earlier_elapsed + progress.elapsed_time()),
            fraction_done: if current > previous { current } else { previous },
            ..progress
        };
    }

    /// Finishes the job, unless the run ended only because the daemon is shutting down.
    async fn end_run(&mut self, summary: Summary) -> Result<(), Status> {
        let is_complete = summary.stop_reason() == StopReason::Exhausted;
        self.record_progress(Progress {
            nodes: summary.nodes,
            solution_count: summary.solution_count,
            elapsed: summary.elapsed,
            fraction_done: self.record.progress.fraction_done.filter(|_| is_complete).map(|_| 1.0),
            path: Vec::new(),
            resume_token: summary.resume_token.clone(),
        });
        if summary.stop_reason() == StopReason::Shutdown {
            return self.checkpoint().await;
        }
        self.finish(summary).await
    }

    /// Stores `summary`, with the whole job's totals in place of this run's.
    async fn finish(&mut self, summary: Summary) -> Result<(), Status> {
        self.record.summary = Some(with_totals(summary, &self.record));
        self.checkpoint().await?;
        self.publish(false);
        Ok(())
    }

    /// Stores the record and the pending solutions in one transaction.
    async fn checkpoint(&mut self) -> Result<(), Status> {
        let (mut record, solutions) = (self.record.clone(), std::mem::take(&mut self.pending));
        record.progress.path.clear();
        // `redb` rounds each allocation up to a power of two.
        let bytes =
            solutions.iter().map(|chunk| chunk.bytes.len().next_power_of_two() as u64).sum();
        let stored =
            self.jobs.blocking(move |jobs| Ok(jobs.store.update_job(&record, &solutions)?));
        stored
            .await
            .inspect_err(|_| self.job.update(|status| status.failed_checkpoint_bytes = bytes))
    }

    /// Shows the record to clients. If `report_progress` is set, watchers get a `Progress` event.
    fn publish(&self, report_progress: bool) {
        self.job.update(|status| {
            status.record.clone_from(&self.record);
            status.progress_reports += u64::from(report_progress);
        });
    }
}

/// Adds `solution` to the record's totals. Returns false if it must be discarded instead, because
/// the search has started over and has not yet passed what earlier runs stored.
fn record_if_new(
    record: &mut JobRecord,
    solution: &mut Solution,
    capabilities: &Capabilities,
    objective: Objective,
) -> bool {
    match objective {
        // Branch and bound may take another route in another release, so it is compared by score,
        // and its solutions are renumbered to follow the stored ones.
        Objective::Maximize => {
            let score = Some(capabilities.score(solution));
            if score <= record.best_score {
                return false;
            }
            record.best_score = score;
            solution.index = record.next_solution_index as i64;
        }
        // Every other search repeats its order, so the index identifies a solution.
        _ if (solution.index as u64) < record.next_solution_index => return false,
        Objective::Sum => record.score_sum += capabilities.score(solution),
        Objective::Satisfy => {}
    }
    record.next_solution_index = solution.index as u64 + 1;
    true
}

fn with_totals(summary: Summary, record: &JobRecord) -> Summary {
    let Progress { nodes, elapsed, solution_count, .. } = record.progress;
    Summary {
        outcome: if solution_count > 0 { Outcome::Solved.into() } else { summary.outcome },
        solution_count,
        nodes,
        elapsed,
        points: summary.points.max(record.score_sum),
        ..summary
    }
}

/// The summary of a job that is cancelled at its last checkpoint. It does not repeat the
/// checkpoint's token, so that cancelling needs very little disk space.
pub fn cancelled_summary(checkpoint: &JobRecord) -> Summary {
    let summary = Summary {
        outcome: Outcome::Unknown.into(),
        stop_reason: StopReason::Cancelled.into(),
        ..Summary::default()
    };
    with_totals(summary, checkpoint)
}
