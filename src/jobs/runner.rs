//! Runs one job from its last checkpoint, and stores what it finds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use prost::Message;
use tokio_stream::StreamExt;
use tonic::Status;

use super::job::Job;
use super::{Jobs, not_found};
use crate::error;
use crate::runtime::{Capabilities, Event, Plan};
use crate::schema::{self, Outcome, Progress, Solution, SolutionBatch, StopReason, Summary};
use crate::search::Objective;
use crate::store::{Chunk, JobRecord};

/// About the most work that a crash can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

/// Small batches are stored together up to this size, which `redb` fits in 128 KiB of pages.
const CHUNK_BYTES: usize = 126 << 10;

struct Runner {
    jobs: Arc<Jobs>,
    job: Arc<Job>,
    record: JobRecord,
    /// The solutions since the last checkpoint.
    unstored: Vec<Chunk>,
    /// What earlier runs of this job spent.
    nodes_before: i64,
    elapsed_before: Duration,
}

/// Returns when the job is done, or has stored its checkpoint for a shutdown.
pub async fn run(jobs: Arc<Jobs>, job: Arc<Job>) -> Result<(), Status> {
    let record = job.status().record.clone();
    let elapsed_before = record.progress.elapsed_time();
    let nodes_before = record.progress.nodes;
    let mut runner =
        Runner { jobs, job, record, unstored: Vec::new(), nodes_before, elapsed_before };

    let began = Instant::now();
    let (cancelled, shutdown) = (runner.job.cancelled.clone(), runner.jobs.shutdown.clone());
    let plan = tokio::select! {
        biased;
        () = cancelled.cancelled() => return runner.finish(cancelled_at(&runner.record.progress)).await,
        () = shutdown.cancelled() => return Ok(()),
        plan = runner.plan() => plan?,
    };
    runner.search(plan, began).await
}

impl Runner {
    /// The job's request from its checkpoint on, with what is left of its limits.
    async fn plan(&self) -> Result<Plan, Status> {
        let (number, key) = (self.record.number, self.record.dictionary.clone().try_into().ok());
        let read = move |jobs: &Arc<Jobs>| {
            let dictionary = key.map(|key| jobs.store.word_file(key)).transpose()?.flatten();
            let started = jobs.store.job_started(number)?;
            Ok((jobs.store.job_request(number)?.zip(started), dictionary.map(Arc::new)))
        };
        let (request, dictionary) = self.jobs.blocking(read).await?;
        let (mut request, started) = request.ok_or_else(|| not_found(&self.record.id))?;
        request
            .options
            .get_or_insert_default()
            .resume_token
            .clone_from(&self.record.progress.resume_token);
        let mut plan = self
            .jobs
            .plan(Arc::new(request), dictionary, Some(started.tree_version as u32))
            .await?;

        let found = plan.progress_at_start().solution_count as u64 - self.record.solutions_before;
        // A search that starts over finds the stored solutions again, and needs room for them.
        let stored_bytes = if plan.fingerprint.is_some() { self.record.solution_bytes } else { 0 };
        let limits = &mut plan.limits;
        limits.solutions = limits.solutions.map(|limit| limit.saturating_sub(found));
        limits.nodes = limits.nodes.map(|limit| limit.saturating_sub(self.nodes_before as u64));
        limits.time = limits.time.map(|limit| limit.saturating_sub(self.elapsed_before));
        limits.solution_bytes = Some(self.jobs.limits.solution_bytes.saturating_sub(stored_bytes));
        Ok(plan)
    }

    async fn search(mut self, mut plan: Plan, began: Instant) -> Result<(), Status> {
        let (capabilities, objective) = (plan.capabilities, plan.objective());
        let watchers_interval = plan.reporting.progress_interval;
        plan.reporting.progress_interval =
            Some(watchers_interval.unwrap_or(Duration::MAX).min(CHECKPOINT_INTERVAL));
        plan.job = Some(self.record.id.clone());
        let mut events = self.jobs.runtime.start(plan, began, None);
        let (mut last_stored, mut last_announced) = (Duration::ZERO, Duration::ZERO);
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
                Event::Solutions(batch) => self.keep(batch, capabilities, objective),
                Event::Progress(progress) => {
                    let now = progress.elapsed_time();
                    self.note(progress);
                    if !self.unstored.is_empty() || now - last_stored >= CHECKPOINT_INTERVAL {
                        self.store().await?;
                        last_stored = now;
                    }
                    let is_due =
                        watchers_interval.is_some_and(|interval| now - last_announced >= interval);
                    last_announced = if is_due { now } else { last_announced };
                    self.publish(is_due);
                }
                Event::Summary(summary) => return self.end(summary).await,
            }
        }
    }

    /// Says whether a search that started over has passed what it had stored, and if so gives the
    /// solution the next index.
    fn admit(&mut self, solution: &mut Solution, score: i64, objective: Objective) -> bool {
        let JobRecord { solutions_end, best_score, points, .. } = &mut self.record;
        // Most searches repeat their order. One for the best is free to change it between releases.
        if objective == Objective::Maximize {
            if Some(score) <= *best_score {
                return false;
            }
            (*best_score, solution.index) = (Some(score), *solutions_end as i64);
        }
        let is_new = solution.index as u64 >= *solutions_end;
        *solutions_end = (*solutions_end).max(solution.index as u64 + 1);
        if is_new && objective == Objective::Sum {
            *points += score;
        }
        is_new
    }

    fn keep(
        &mut self,
        mut batch: SolutionBatch,
        capabilities: &Capabilities,
        objective: Objective,
    ) {
        batch
            .solutions
            .retain_mut(|solution| self.admit(solution, capabilities.score(solution), objective));
        let Some(last) = batch.solutions.last() else { return };
        let (last_index, bytes) = (last.index as u64, batch.encode_to_vec());
        self.record.solution_bytes += bytes.len() as u64;
        match self.unstored.last_mut() {
            // Two encoded batches in a row decode as one.
            Some(chunk) if chunk.bytes.len() + bytes.len() <= CHUNK_BYTES => {
                chunk.bytes.extend(bytes);
                chunk.last_index = last_index;
            }
            _ => self.unstored.push(Chunk { last_index, bytes }),
        }
    }

    /// Takes this run's progress as the whole job's.
    fn note(&mut self, progress: Progress) {
        let (so_far, stored) =
            (self.record.progress.fraction_done, self.record.solutions_end as i64);
        self.record.progress = Progress {
            nodes: self.nodes_before.saturating_add(progress.nodes),
            solution_count: if self.record.best_score.is_some() {
                stored
            } else {
                progress.solution_count.max(stored)
            },
            elapsed: schema::duration(self.elapsed_before + progress.elapsed_time()),
            fraction_done: if progress.fraction_done > so_far {
                progress.fraction_done
            } else {
                so_far
            },
            ..progress
        };
    }

    async fn end(&mut self, summary: Summary) -> Result<(), Status> {
        let is_complete = summary.stop_reason() == StopReason::Exhausted;
        self.note(Progress {
            nodes: summary.nodes,
            solution_count: summary.solution_count,
            elapsed: summary.elapsed,
            fraction_done: self.record.progress.fraction_done.filter(|_| is_complete).map(|_| 1.0),
            path: Vec::new(),
            resume_token: summary.resume_token.clone(),
        });
        if summary.stop_reason() == StopReason::Shutdown {
            return self.store().await;
        }
        self.finish(summary).await
    }

    /// Stores `summary`, with the totals of the whole job in place of this run's.
    async fn finish(&mut self, summary: Summary) -> Result<(), Status> {
        let Progress { nodes, elapsed, solution_count, .. } = self.record.progress;
        self.record.summary = Some(Summary {
            outcome: if solution_count > 0 { Outcome::Solved.into() } else { summary.outcome },
            solution_count,
            nodes,
            elapsed,
            points: summary.points.max(self.record.points),
            ..summary
        });
        self.store().await?;
        self.publish(false);
        Ok(())
    }

    async fn store(&mut self) -> Result<(), Status> {
        let (mut record, solutions) = (self.record.clone(), std::mem::take(&mut self.unstored));
        record.progress.path.clear();
        self.jobs.blocking(move |jobs| Ok(jobs.store.update_job(&record, &solutions)?)).await
    }

    fn publish(&self, announce: bool) {
        self.job.update(|status| {
            status.record.clone_from(&self.record);
            status.announcements += u64::from(announce);
        });
    }
}

/// The summary of a job that is cancelled while it is not searching.
fn cancelled_at(checkpoint: &Progress) -> Summary {
    Summary {
        outcome: Outcome::Unknown.into(),
        stop_reason: StopReason::Cancelled.into(),
        resume_token: checkpoint.resume_token.clone(),
        ..Summary::default()
    }
}
