//! Runs the analysis of one `Explain` or `Analyze` call on the pool, one slice in each turn.

use std::task::Poll;
use std::time::Instant;

use tonic::Status;

use super::{Runtime, SearchMemory};
use crate::analysis::Analysis;
use crate::error;
use crate::schema::{self, Outcome, Summary};
use crate::search::SLICE_TICKS;

/// An analysis whose report is the reply `R` of a call.
pub struct AnalysisTask<R>(Box<dyn Analysis<Report = Result<R, Status>>>);

pub struct AnalysisLimits {
    /// The call's name, for metrics and the log.
    pub name: &'static str,
    pub began: Instant,
    pub deadline: Option<Instant>,
    /// Whether the deadline ends the call with what is known so far, or with an error.
    pub allows_partial_report: bool,
}

impl<R: Send + 'static> AnalysisTask<R> {
    pub fn new<A: Analysis>(
        analysis: A,
        to_reply: impl FnMut(A::Report) -> Result<R, Status> + Send + 'static,
    ) -> Self {
        Self(Box::new(Converted(analysis, to_reply)))
    }

    /// A task whose reply needs no search.
    pub fn ready(reply: R) -> Self {
        Self::new(Finished(Some(reply)), Ok)
    }
}

impl Runtime {
    /// Dropping the future cancels the task. `memory` is held until the task is dropped.
    pub async fn analyze<R: Send + 'static>(
        &self,
        mut task: AnalysisTask<R>,
        memory: SearchMemory,
        limits: AnalysisLimits,
    ) -> Result<R, Status> {
        let AnalysisLimits { name, began, deadline, allows_partial_report } = limits;
        let shutdown = self.shutdown.clone();
        let turn = move || {
            let _held = &memory;
            if shutdown.is_cancelled() {
                return Poll::Ready((Outcome::Unknown, Err(error::shutting_down())));
            }
            if task.0.advance(SLICE_TICKS).is_ready() {
                return Poll::Ready((Outcome::Solved, task.0.report()));
            }
            if deadline.is_none_or(|deadline| Instant::now() < deadline) {
                return Poll::Pending;
            }
            let reply = if allows_partial_report { task.0.report() } else { Err(too_slow(began)) };
            Poll::Ready((Outcome::Unknown, reply))
        };
        let (outcome, reply) = self.pool.poll(turn).await?;
        let elapsed = began.elapsed();
        let summary = Summary {
            outcome: outcome.into(),
            elapsed: schema::duration(elapsed),
            ..Summary::default()
        };
        self.metrics.record_solve(name, &summary);
        tracing::info!(?outcome, ?elapsed, "{name} ended");
        reply
    }
}

fn too_slow(began: Instant) -> Status {
    Status::deadline_exceeded(format!("the work was not finished after {:.1?}", began.elapsed()))
}

struct Converted<A, F>(A, F);

impl<A: Analysis, R, F: FnMut(A::Report) -> R + Send + 'static> Analysis for Converted<A, F> {
    type Report = R;

    fn advance(&mut self, ticks: u64) -> Poll<()> {
        self.0.advance(ticks)
    }

    fn report(&mut self) -> R {
        self.1(self.0.report())
    }
}

struct Finished<R>(Option<R>);

impl<R: Send + 'static> Analysis for Finished<R> {
    type Report = R;

    fn advance(&mut self, _: u64) -> Poll<()> {
        Poll::Ready(())
    }

    fn report(&mut self) -> R {
        self.0.take().expect("the report is taken once")
    }
}
