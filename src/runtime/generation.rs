//! Makes the puzzles of one `Generate` call on the pool, and streams them in index order.
//!
//! Like a solve, the call has at most one entry in the pool's queue, and pauses while its outbox is
//! full. Each worker advances a different puzzle. One that is finished early waits for those before
//! it, so the stream does not depend on the number of threads.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_stream::Stream;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::admission::Permit;
use super::outbox::{self, Outbox};
use super::pool::{Pool, TURN, Work};
use super::puzzle_window::{CheckedOut, PuzzleWindow};
use super::{Caller, Recipe, Runtime, SearchMemory};
use crate::error;
use crate::memory::Reservation;
use crate::metrics::Metrics;
use crate::problems::Infeasibility;
use crate::schema::generate_response::Event;
use crate::schema::{self, Outcome, Puzzle, StopReason, Summary};
use crate::search::SLICE_TICKS;

/// A `Generate` request that has been validated.
pub struct GenerationPlan {
    /// The recipe's field name, for the log.
    pub name: &'static str,
    pub recipe: Recipe,
    pub seed: u64,
    pub count: usize,
    pub began: Instant,
    pub deadline: Option<Instant>,
}

/// The events of one call: the puzzles, and then a summary or an error. Dropping it cancels the call.
pub struct PuzzleStream {
    generation: Arc<SharedGeneration>,
    watchdog: tokio::task::AbortHandle,
}

struct SharedGeneration {
    plan: GenerationPlan,
    pool: Arc<Pool>,
    metrics: Arc<Metrics>,
    state: Mutex<GenerationState>,
}

struct GenerationState {
    /// `None` once the outbox is closed.
    window: Option<PuzzleWindow>,
    /// Released together with the window.
    permit: Option<Permit>,
    outbox: Outbox<Event>,
    /// Once the call is over, the part of its reservation that covers the outbox.
    output_memory: Option<Reservation>,
    is_queued: bool,
}

impl Runtime {
    pub fn generate(
        &self,
        plan: GenerationPlan,
        memory: SearchMemory,
        Caller { permit, idle_timeout }: Caller,
    ) -> PuzzleStream {
        let state = Mutex::new(GenerationState {
            window: Some(PuzzleWindow::new(plan.count, self.pool.threads(), memory)),
            permit: Some(permit),
            outbox: Outbox::default(),
            output_memory: None,
            is_queued: true,
        });
        let (pool, metrics) = (self.pool.clone(), self.metrics.clone());
        let generation = Arc::new(SharedGeneration { plan, pool, metrics, state });
        self.pool.submit(generation.clone());
        let watchdog = tokio::spawn(generation.clone().watch(idle_timeout, self.shutdown.clone()));
        PuzzleStream { generation, watchdog: watchdog.abort_handle() }
    }
}

impl Stream for PuzzleStream {
    type Item = Result<Event, Status>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let mut state = self.generation.state.lock();
        let event = state.outbox.poll(context);
        if state.claim_queue_slot() {
            self.generation.pool.resubmit(self.generation.clone());
        }
        event
    }
}

impl Drop for PuzzleStream {
    fn drop(&mut self) {
        self.watchdog.abort();
        self.generation.end(&mut self.generation.state.lock(), StopReason::Cancelled, None);
    }
}

impl Work for SharedGeneration {
    fn take_turn(self: Arc<Self>) -> bool {
        let began = Instant::now();
        let mut state = self.state.lock();
        state.is_queued = false;
        if self.plan.deadline.is_some_and(|deadline| began >= deadline) {
            self.end(&mut state, StopReason::TimeLimit, None);
        }
        while began.elapsed() < TURN
            && let Some(mut puzzle) = state.check_out()
        {
            if state.claim_queue_slot() {
                self.pool.resubmit(self.clone());
            }
            drop(state);
            let start = || self.plan.recipe.start(self.plan.seed, puzzle.index);
            let result = puzzle.generator.get_or_insert_with(start).advance(SLICE_TICKS);
            let is_pending = result.is_pending();
            state = self.state.lock();
            self.check_in(&mut state, puzzle, result);
            if is_pending {
                break;
            }
        }
        state.claim_queue_slot()
    }

    fn fail(&self) {
        let mut state = self.state.lock();
        if state.window.take().is_some() {
            tracing::error!(recipe = self.plan.name, "generator panicked");
            state.permit = None;
            state.outbox.close(Err(error::internal()));
        }
    }
}

impl SharedGeneration {
    fn check_in(
        &self,
        state: &mut GenerationState,
        puzzle: CheckedOut,
        result: Poll<Result<Puzzle, Infeasibility>>,
    ) {
        let GenerationState { window: Some(window), outbox, .. } = state else { return };
        match result {
            Poll::Pending => window.pause(puzzle),
            Poll::Ready(Err(proof)) => self.end(state, StopReason::Exhausted, Some(proof)),
            Poll::Ready(Ok(finished)) => {
                window.finish(puzzle.index, finished);
                while let Some((next, bytes)) = window.release() {
                    outbox.push(Event::Puzzle(next), bytes as u64);
                }
                if window.released() == self.plan.count {
                    self.end(state, StopReason::SolutionLimit, None);
                }
            }
        }
    }

    /// Sends the summary, unless the call has already ended.
    fn end(&self, state: &mut GenerationState, reason: StopReason, proof: Option<Infeasibility>) {
        let Some(window) = state.window.take() else { return };
        let (puzzles, elapsed) = (window.released(), self.plan.began.elapsed());
        let outcome = match (puzzles, &proof) {
            (0, Some(_)) => Outcome::Unsolvable,
            (0, None) => Outcome::Unknown,
            _ => Outcome::Solved,
        };
        let (explanation, conflict) =
            proof.map(|proof| (proof.explanation, schema::cells(proof.cells))).unwrap_or_default();
        let summary = Summary {
            outcome: outcome.into(),
            stop_reason: reason.into(),
            solution_count: puzzles as i64,
            elapsed: schema::duration(elapsed),
            explanation,
            conflict,
            ..Summary::default()
        };
        let recipe = self.plan.name;
        tracing::info!(recipe, ?outcome, stop_reason = ?reason, puzzles, ?elapsed, "generate ended");
        self.metrics.record_solve("generate", &summary);
        state.permit = None;
        state.output_memory = Some(window.into_memory().into_output());
        state.outbox.close(Ok(Event::Summary(summary)));
    }

    /// Enforces the limits even while the call waits for its reader or its turn.
    async fn watch(self: Arc<Self>, idle_timeout: Duration, shutdown: CancellationToken) {
        let out_of_time = async {
            tokio::time::sleep_until(self.plan.deadline?.into()).await;
            Some(())
        };
        let unread_since = || self.state.lock().outbox.unread_since();
        let reason = tokio::select! {
            Some(()) = out_of_time => StopReason::TimeLimit,
            () = outbox::wait_until_idle(idle_timeout, unread_since) => StopReason::Idle,
            () = shutdown.cancelled() => StopReason::Shutdown,
        };
        self.end(&mut self.state.lock(), reason, None);
    }
}

impl GenerationState {
    fn check_out(&mut self) -> Option<CheckedOut> {
        self.window.as_mut().filter(|_| self.outbox.has_room())?.check_out()
    }

    /// Whether the caller must put the call in the queue.
    fn claim_queue_slot(&mut self) -> bool {
        let claims = !self.is_queued
            && self.outbox.has_room()
            && self.window.as_mut().is_some_and(PuzzleWindow::has_work);
        self.is_queued |= claims;
        claims
    }
}
