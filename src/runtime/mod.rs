//! Runs searches in slices on a shared pool of workers, within their limits.
//!
//! A [`Plan`] says what to search. A `Run` divides it into slices and merges their results. A
//! `SharedRun` connects a run to the pool on one side, and to a reader of [`Events`] on the other.

mod admission;
mod analysis_task;
mod batch;
mod batch_memory;
mod capabilities;
mod game_task;
mod generation;
mod outbox;
mod plan;
mod pool;
mod puzzle_window;
mod recipe;
mod recorder;
mod run;
mod search_memory;
mod solve;
mod subproblems;
mod task;
#[cfg(test)]
mod tests;
mod token;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

pub use admission::Admission;
pub use analysis_task::{AnalysisLimits, AnalysisTask};
pub use batch::{BatchPlan, BatchProblems, DirectAnswer, Prepared, Setup};
pub use capabilities::{Capabilities, Scoring};
pub use generation::GenerationPlan;
pub use plan::{Limits, Plan, Reporting};
pub use recipe::Recipe;
pub use search_memory::{MemoryEstimate, SearchMemory};
pub use solve::{Caller, Events};
pub use task::Tree;
pub use token::{Fingerprint, MAX_TOKEN_BYTES, ResumePoint, ResumeToken};
use tokio_util::sync::CancellationToken;
use tonic::Status;

pub use self::plan::ResumeCheck;
use self::pool::Pool;
#[cfg(any(fuzzing, test))]
pub use self::{run::Run, token::seal_for_fuzzing};
use crate::memory::MemoryBudget;
use crate::metrics::Metrics;
use crate::schema::EncodedAnswer;
pub use crate::schema::solve_response::Event;

pub struct Runtime {
    pool: Arc<Pool>,
    pub memory: MemoryBudget,
    pub metrics: Arc<Metrics>,
    shutdown: CancellationToken,
}

impl Runtime {
    pub fn new(
        threads: NonZeroUsize,
        memory: MemoryBudget,
        metrics: Arc<Metrics>,
    ) -> std::io::Result<Self> {
        Ok(Self {
            pool: Pool::start(threads)?,
            memory,
            metrics,
            shutdown: CancellationToken::new(),
        })
    }

    /// Calls `build` on a worker, because building a large problem would stall the network threads.
    /// `memory` is held meanwhile. Dropping the future abandons the work.
    pub async fn build<T: Send + 'static>(
        &self,
        memory: SearchMemory,
        build: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<(T, SearchMemory), Status> {
        let pool = self.pool.clone();
        let mut build = Some(move || {
            let _substitute = memory.estimate().is_slow_to_build().then(|| pool.add_substitute());
            Ok((build()?, memory))
        });
        self.pool.poll(move || Poll::Ready(build.take().expect("it runs once")())).await?
    }

    /// Builds a plan, and checks that the position to resume from exists.
    pub async fn prepare(
        &self,
        memory: SearchMemory,
        make_plan: impl FnOnce() -> Result<Plan, Status> + Send + 'static,
    ) -> Result<Plan, Status> {
        let (plan, memory) = self.build(memory, make_plan).await?;
        let plan = Plan { memory: Some(memory), ..plan };
        if let Some(mut check) = ResumeCheck::new(&plan) {
            self.pool.poll(move || check.advance()).await??;
        }
        Ok(plan)
    }

    /// Starts the search. Its time counts from `began`, and dropping the events cancels it.
    pub fn start(&self, plan: Plan, began: Instant, caller: Option<Caller>) -> Events {
        Events::start(plan, began, caller, self)
    }

    /// Dropping the future cancels the batch.
    pub async fn solve_batch(&self, mut plan: BatchPlan) -> Result<Vec<EncodedAnswer>, Status> {
        plan.threads = plan.threads.min(self.pool.threads());
        let names = plan.names.clone();
        let answers =
            batch::solve(plan, self.pool.clone(), &self.memory, self.shutdown.clone()).await?;
        let ended = names
            .iter()
            .zip(&answers)
            .filter_map(|(&problem, answer)| Some((problem, answer.ending?)));
        // Adjacent answers are mostly alike, and a metrics update for each would slow a batch of
        // small problems.
        for alike in ended
            .collect::<Vec<_>>()
            .chunk_by(|one, other| (one.0, one.1.0) == (other.0, other.1.0))
        {
            let nodes = alike.iter().map(|(_, (_, nodes))| nodes).sum();
            let (problem, (outcome, _)) = alike[0];
            self.metrics.record_solves(problem, outcome, alike.len() as u64, nodes);
        }
        Ok(answers)
    }

    /// Ends every search, and every later one, as `SHUTDOWN`.
    pub fn shut_down(&self) {
        self.shutdown.cancel();
    }

    /// A token that [`Self::shut_down`] cancels.
    pub fn shutdown_token(&self) -> CancellationToken {
        self.shutdown.child_token()
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.pool.close();
    }
}
