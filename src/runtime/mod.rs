//! Runs searches in slices on a shared pool of workers, within their limits.
//!
//! A [`Plan`] says what to search. A `Run` deals it out in slices and adds up what comes back,
//! and a `Solve` ties a run to the pool on one side and to a reader of [`Events`] on the other.

mod batch;
mod game_task;
mod outbox;
mod parts;
mod plan;
mod pool;
mod recorder;
mod run;
mod solve;
mod task;
#[cfg(test)]
mod tests;
mod token;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::task::Poll;
use std::time::Instant;

pub use batch::BatchPlan;
pub use plan::{Limits, Plan, Reporting};
pub use solve::Events;
pub use task::Tree;
pub use token::{Fingerprint, MAX_TOKEN_BYTES, Position};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use self::plan::PositionCheck;
use self::pool::Pool;
use crate::schema::Answer;
pub use crate::schema::solve_response::Event;

/// About a millisecond: short enough to be fair and to stop on time, long enough to be cheap.
const SLICE_TICKS: u64 = 1_000_000;

pub struct Runtime {
    pool: Arc<Pool>,
    shutdown: CancellationToken,
}

impl Runtime {
    pub fn new(threads: NonZeroUsize) -> std::io::Result<Self> {
        Ok(Self { pool: Pool::start(threads)?, shutdown: CancellationToken::new() })
    }

    /// Makes a plan on the workers, since reading a large problem would stall the network, and
    /// checks that the position to resume from exists. Dropping the future abandons the work.
    pub async fn prepare(
        &self,
        make_plan: impl FnOnce() -> Result<Plan, Status> + Send + 'static,
    ) -> Result<Plan, Status> {
        let mut make_plan = Some(make_plan);
        let plan = self
            .pool
            .poll(move || Poll::Ready(make_plan.take().expect("it runs once")()))
            .await??;
        if let Some(mut check) = PositionCheck::new(&plan) {
            self.pool.poll(move || check.advance()).await??;
        }
        Ok(plan)
    }

    /// Starts the search. Its time counts from `began`, and dropping the events cancels it.
    pub fn start(&self, plan: Plan, began: Instant) -> Events {
        Events::start(plan, began, self.pool.clone(), self.shutdown.clone())
    }

    /// Dropping the future cancels the batch.
    pub async fn solve_batch(&self, mut plan: BatchPlan) -> Result<Vec<Answer>, Status> {
        plan.threads = plan.threads.min(self.pool.threads());
        batch::solve(plan, self.pool.clone(), self.shutdown.clone()).await
    }

    /// Ends every search, and every later one, as `SHUTDOWN`.
    pub fn shut_down(&self) {
        self.shutdown.cancel();
    }

    /// Is cancelled by [`Self::shut_down`].
    pub fn shutdown_token(&self) -> CancellationToken {
        self.shutdown.child_token()
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        self.pool.close();
    }
}
