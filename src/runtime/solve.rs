//! A run that is shared between the pool, which executes it, and a reader, which sets its pace.
//!
//! A solve has at most one entry in the pool's queue, however many subproblems it has, so all
//! solves get an equal share of the turns. A paused solve is in no queue, and holds memory but no
//! thread.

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
use super::pool::{Pool, Work};
use super::run::Run;
use super::{Event, Plan, Runtime, SearchMemory};
use crate::error;
use crate::memory::Reservation;
use crate::metrics::Metrics;
use crate::schema::{StopReason, Summary};

/// A job keeps its solutions in memory until the next checkpoint, so this many bytes force one.
const CHECKPOINT_BYTES: u64 = 4 << 20;

/// The events of one solve: `Started` first, and a summary or an error last.
pub struct Events {
    solve: Arc<SharedRun>,
    watchdog: tokio::task::AbortHandle,
}

/// The client that waits for a solve. A job has none.
pub struct Caller {
    pub permit: Permit,
    pub idle_timeout: Duration,
}

struct SharedRun {
    pool: Arc<Pool>,
    state: Mutex<SolveState>,
}

struct SolveState {
    /// `None` once the outbox is closed, so that a slow reader does not keep the search's memory.
    run: Option<Run>,
    /// Released together with the run.
    permit: Option<Permit>,
    metrics: Arc<Metrics>,
    outbox: Outbox,
    /// Once the run is over, the part of its reservation that covers the outbox.
    output_memory: Option<Reservation>,
    is_queued: bool,
    /// The time and the bytes of solutions at the last progress.
    last_progress: (Instant, u64),
    /// While this is set, no work is checked out. The running slices finish first, so that the
    /// token is a consistent snapshot.
    is_progress_due: bool,
}

impl Events {
    pub(super) fn start(
        mut plan: Plan,
        began: Instant,
        caller: Option<Caller>,
        runtime: &Runtime,
    ) -> Self {
        let mut outbox = Outbox::default();
        outbox.push(Event::Started(std::mem::take(&mut plan.started)), 0);
        let run = Run::new(plan, began, runtime.pool.threads()).with_table_memory(&runtime.memory);
        let deadline = run.deadline();
        let (permit, idle_timeout) =
            caller.map(|caller| (caller.permit, caller.idle_timeout)).unzip();
        let state = SolveState {
            run: Some(run),
            permit,
            metrics: runtime.metrics.clone(),
            outbox,
            output_memory: None,
            is_queued: true,
            last_progress: (began, 0),
            is_progress_due: false,
        };
        let solve = Arc::new(SharedRun { pool: runtime.pool.clone(), state: Mutex::new(state) });
        solve.pool.submit(solve.clone());
        let watchdog =
            tokio::spawn(solve.clone().watch(deadline, idle_timeout, runtime.shutdown.clone()));
        Self { watchdog: watchdog.abort_handle(), solve }
    }

    /// Ends the search early. Its events so far and its summary can still be read.
    pub fn stop(&self, reason: StopReason) {
        self.solve.stop(reason);
    }
}

impl Stream for Events {
    type Item = Result<Event, Status>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let mut state = self.solve.state.lock();
        let event = state.outbox.poll(context);
        if state.claim_queue_slot() {
            self.solve.pool.resubmit(self.solve.clone());
        }
        event
    }
}

impl Drop for Events {
    fn drop(&mut self) {
        self.watchdog.abort();
        self.stop(StopReason::Cancelled);
    }
}

impl SharedRun {
    fn stop(&self, reason: StopReason) {
        let mut state = self.state.lock();
        if let Some(run) = &mut state.run {
            run.stop(reason);
        }
        state.report();
    }

    /// Enforces the limits while no worker runs the search, because it waits for its reader or its
    /// turn.
    async fn watch(
        self: Arc<Self>,
        deadline: Option<Instant>,
        idle_timeout: Option<Duration>,
        shutdown: CancellationToken,
    ) {
        let out_of_time = async {
            tokio::time::sleep_until(deadline?.into()).await;
            self.state.lock().report();
            // The run decides whether to stop, because a resumed one must first advance.
            None::<()>
        };
        let idle = async {
            let unread_since = || self.state.lock().outbox.unread_since();
            outbox::wait_until_idle(idle_timeout?, unread_since).await;
            Some(())
        };
        tokio::select! {
            Some(()) = out_of_time => {}
            Some(()) = idle => self.stop(StopReason::Idle),
            () = shutdown.cancelled() => self.stop(StopReason::Shutdown),
        }
    }
}

impl Work for SharedRun {
    fn take_turn(self: Arc<Self>) -> bool {
        let mut state = self.state.lock();
        state.is_queued = false;
        let may_run = state.may_run();
        let run = state.run.as_mut().filter(|_| may_run);
        if let Some(item) = run.and_then(|run| run.check_out(|| self.pool.has_idle_worker())) {
            if state.claim_queue_slot() {
                self.pool.resubmit(self.clone());
            }
            drop(state);
            let item = item.work();
            state = self.state.lock();
            if let SolveState { run: Some(run), outbox, .. } = &mut *state {
                run.check_in(item, |event, bytes| outbox.push(event, bytes));
            }
        }
        state.report();
        state.claim_queue_slot()
    }

    fn fail(&self) {
        let mut state = self.state.lock();
        if let Some(run) = state.run.take() {
            tracing::error!(problem = run.plan.capabilities.name, "solve panicked");
            state.permit = None;
            state.outbox.close(Err(error::internal()));
        }
    }
}

impl SolveState {
    fn may_run(&self) -> bool {
        !self.is_progress_due
            && self.outbox.has_room()
            && self.run.as_ref().is_some_and(Run::can_run)
    }

    /// Whether the caller must put the solve in the queue.
    fn claim_queue_slot(&mut self) -> bool {
        let claims = !self.is_queued && self.may_run();
        self.is_queued |= claims;
        claims
    }

    /// Sends the summary or a progress event, if either is due and the run is idle.
    fn report(&mut self) {
        let Some(run) = &mut self.run else { return };
        let now = Instant::now();
        run.check_time_limit(now);
        if run.is_over() {
            let summary = run.summary();
            log(&run.plan, &summary);
            self.metrics.record_solve(run.plan.capabilities.name, &summary);
            self.outbox.close(Ok(Event::Summary(summary)));
            let memory = run.plan.memory.take();
            (self.run, self.permit) = (None, None);
            self.output_memory = memory.map(SearchMemory::into_output);
            return;
        }
        let interval = run.plan.reporting.progress_interval;
        let (then, bytes_then) = self.last_progress;
        self.is_progress_due = interval.is_some_and(|interval| now - then >= interval)
            || (run.plan.job.is_some() && run.solution_bytes() - bytes_then >= CHECKPOINT_BYTES);
        if self.is_progress_due && run.is_idle() {
            self.outbox.offer_progress(|| run.progress());
            self.last_progress = (now, run.solution_bytes());
            self.is_progress_due = false;
        }
    }
}

fn log(plan: &Plan, summary: &Summary) {
    tracing::info!(
        problem = plan.capabilities.name,
        job = plan.job,
        goal = ?plan.goal,
        strategy = ?plan.strategy,
        outcome = ?summary.outcome(),
        stop_reason = ?summary.stop_reason(),
        solutions = summary.solution_count,
        nodes = summary.nodes,
        elapsed = %summary.elapsed.unwrap_or_default(),
        "solve ended"
    );
}
