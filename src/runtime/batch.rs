//! Runs many problems for one call. Each problem is searched by one worker at a time.
//!
//! A batch has one entry in the pool's queue, like a solve, and a turn runs as many small problems
//! as fit in a slice. Longer problems are scheduled round-robin, so that an endless one does not
//! starve those after it. Workers take small problems in chunks, to limit contention on the lock.
//!
//! The reply has limited space for solutions, which is allotted in request order. A problem that
//! runs in parallel with earlier ones cannot know how much they will use, so it may use all that is
//! left so far. If that turns out to be too much, a second round runs it again with its exact
//! allowance. The answers therefore do not depend on the number of threads.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prost::Message;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::batch_memory::BatchMemory;
use super::pool::{Pool, TURN, Work};
use super::recorder::SOLUTION_FRAME_BYTES;
use super::run::Run;
use super::{Event, MemoryEstimate, Plan};
use crate::error;
use crate::memory::MemoryBudget;
use crate::schema::{Answer, EncodedAnswer, Failure, StopReason, Summary};
use crate::search::Totals;

const MAX_REPLY_BYTES: usize = 4 << 20;

/// The space that solutions may not use: for each answer's summary, and for one maximal token.
const SUMMARY_BYTES: usize = 128;
const TOKEN_RESERVE_BYTES: usize = 272 << 10;

/// A worker's chunk size doubles, up to this size, while a chunk takes less than this time.
const MAX_CHUNK_SIZE: usize = 64;
const CHUNK_TIME: Duration = Duration::from_micros(125);

/// For this long after a stop, the remaining problems are still validated, to report their errors.
const VALIDATION_GRACE: Duration = Duration::from_millis(25);

/// A batch's problems, by their index in the request.
pub trait BatchProblems: Send + Sync {
    fn estimate_memory(&self, index: usize) -> MemoryEstimate;

    /// The answer, if a short computation gives exactly what the problem's search would.
    fn answer_directly(&self, index: usize) -> Option<DirectAnswer>;

    fn prepare(&self, index: usize, setup: Setup) -> Result<Prepared, Status>;
}

/// The result of a search that finds its only solution at the root.
pub struct DirectAnswer {
    /// The solution and its encoded size, unless the goal is a count.
    pub listed: Option<(EncodedAnswer, usize)>,
    pub stop_reason: StopReason,
}

/// How much work may go into preparing a problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setup {
    Full,
    /// The batch has stopped, so the problem is built only to report its errors.
    Validate,
    /// There is no time left even to validate it.
    Skip,
}

#[expect(clippy::large_enum_variant, reason = "a box would add an allocation to every problem")]
pub enum Prepared {
    Plan(Plan),
    /// The complete count was cheaper to compute than a search is to build.
    Counted(Totals),
}

pub struct BatchPlan {
    pub problems: Box<dyn BatchProblems>,
    /// The field name of each problem, for metrics.
    pub names: Vec<&'static str>,
    pub threads: usize,
    pub deadline: Option<Instant>,
}

struct SharedBatch {
    plan: BatchPlan,
    memory: BatchMemory,
    pool: Arc<Pool>,
    shutdown: CancellationToken,
    state: Mutex<BatchState>,
}

struct BatchState {
    /// The problems of this round that have not started, in order.
    pending: VecDeque<usize>,
    /// No problem from this index onward has been given to a worker.
    first_unassigned: usize,
    paused: VecDeque<BatchEntry>,
    workers: usize,
    is_queued: bool,
    answers: Vec<EncodedAnswer>,
    /// The bytes that each problem's solutions take so far, and their sum.
    used: Vec<u64>,
    total_used: u64,
    capacity: u64,
    /// The first problem that ran out of space. Later ones get none.
    first_truncated: Option<usize>,
    /// In the second round, the bytes that are left for that problem.
    truncated_allowance: Option<u64>,
    stopped: Option<(StopReason, Instant)>,
    reply: Option<oneshot::Sender<Vec<EncodedAnswer>>>,
}

/// A problem that a worker is running, or that is paused.
struct BatchEntry {
    index: usize,
    /// The most bytes that its solutions may take, and the bytes that they have taken.
    allowance: u64,
    used: u64,
    /// `None` before the search starts and after it ends.
    run: Option<Box<Run>>,
    answer: EncodedAnswer,
    was_truncated: bool,
}

impl BatchEntry {
    fn end(&mut self, summary: &Summary) {
        self.was_truncated = summary.stop_reason() == StopReason::SizeLimit;
        self.answer.set_summary(summary);
    }

    /// Takes a direct answer, and returns true, if the allowance has room for it.
    fn take(&mut self, direct: DirectAnswer, began: Instant) -> bool {
        if let Some((answer, bytes)) = direct.listed {
            let used = SOLUTION_FRAME_BYTES + bytes as u64;
            if used > self.allowance {
                return false;
            }
            (self.answer, self.used) = (answer, used);
        }
        let mut summary = Summary::of_complete_count(
            Totals { solutions: 1, ..Totals::default() },
            began.elapsed(),
        );
        summary.set_stop_reason(direct.stop_reason);
        self.end(&summary);
        true
    }
}

/// Dropping the future cancels the batch.
pub async fn solve(
    plan: BatchPlan,
    pool: Arc<Pool>,
    budget: &MemoryBudget,
    shutdown: CancellationToken,
) -> Result<Vec<EncodedAnswer>, Status> {
    let ((reply, answers), count) = (oneshot::channel(), plan.names.len());
    let estimates = (0..count).map(|index| plan.problems.estimate_memory(index));
    let memory = BatchMemory::reserve(budget, estimates, plan.threads)?;
    let state = BatchState {
        pending: (0..count).collect(),
        first_unassigned: 0,
        paused: VecDeque::new(),
        workers: 0,
        is_queued: true,
        answers: vec![EncodedAnswer::default(); count],
        used: vec![0; count],
        total_used: 0,
        capacity: (MAX_REPLY_BYTES - TOKEN_RESERVE_BYTES).saturating_sub(SUMMARY_BYTES * count)
            as u64,
        first_truncated: None,
        truncated_allowance: None,
        stopped: None,
        reply: Some(reply),
    };
    pool.submit(Arc::new(SharedBatch {
        plan,
        memory,
        pool: pool.clone(),
        shutdown,
        state: Mutex::new(state),
    }));
    answers.await.map_err(|_| error::internal())
}

impl Work for SharedBatch {
    fn take_turn(self: Arc<Self>) -> bool {
        let began = Instant::now();
        let mut state = self.state.lock();
        if state.reply.as_ref().is_none_or(oneshot::Sender::is_closed) {
            return false;
        }
        if self.shutdown.is_cancelled() {
            state.stopped.get_or_insert((StopReason::Shutdown, began));
        } else if self.plan.deadline.is_some_and(|deadline| began >= deadline) {
            state.stopped.get_or_insert((StopReason::TimeLimit, began));
        }
        state.workers += 1;
        state.is_queued = false;

        let (mut now, mut chunk, mut size) = (began, Vec::new(), 1);
        while now - began < TURN && state.has_work() {
            state.take_chunk(size, self.memory.max_paused, &mut chunk);
            if self.claim_queue_slot(&mut state) {
                self.pool.resubmit(self.clone());
            }
            let (stopped, taken) = (state.stopped, now);
            drop(state);
            let worked = self.run_chunk(&mut chunk, stopped, began + TURN, &mut now);
            if now - taken < CHUNK_TIME {
                size = MAX_CHUNK_SIZE.min(2 * size);
            }
            state = self.state.lock();
            chunk.drain(worked..).for_each(|left| state.return_unstarted(left.index));
            chunk.drain(..).for_each(|entry| state.record(entry));
        }

        state.workers -= 1;
        if state.workers == 0 && !state.has_work() {
            state.end_round();
        }
        self.claim_queue_slot(&mut state)
    }

    fn fail(&self) {
        self.state.lock().reply = None;
    }
}

impl SharedBatch {
    fn claim_queue_slot(&self, state: &mut BatchState) -> bool {
        let claims = !state.is_queued && state.workers < self.memory.threads && state.has_work();
        state.is_queued |= claims;
        claims
    }

    /// Runs each entry for a slice, until one is unfinished or the turn ends. Returns how many ran.
    fn run_chunk(
        &self,
        chunk: &mut [BatchEntry],
        stopped: Option<(StopReason, Instant)>,
        end_of_turn: Instant,
        now: &mut Instant,
    ) -> usize {
        let mut used = 0;
        let last = chunk.iter_mut().position(|entry| {
            entry.allowance = entry.allowance.saturating_sub(used);
            self.work(entry, stopped, *now);
            (used, *now) = (used + entry.used, Instant::now());
            entry.run.is_some() || entry.was_truncated || *now >= end_of_turn
        });
        last.map_or(chunk.len(), |last| last + 1)
    }

    fn prepare(&self, index: usize, setup: Setup) -> Result<Prepared, Status> {
        let _substitute = self.memory.is_slow_to_build[index].then(|| self.pool.add_substitute());
        self.plan.problems.prepare(index, setup)
    }

    fn work(&self, entry: &mut BatchEntry, stopped: Option<(StopReason, Instant)>, now: Instant) {
        if stopped.is_none()
            && entry.run.is_none()
            && let Some(direct) = self.plan.problems.answer_directly(entry.index)
            && entry.take(direct, now)
        {
            return;
        }
        let setup = match stopped {
            None => Setup::Full,
            Some((_, since)) if now - since <= VALIDATION_GRACE => Setup::Validate,
            Some(_) => Setup::Skip,
        };
        let mut run = match entry.run.take() {
            Some(run) => *run,
            None => match self.prepare(entry.index, setup) {
                Ok(Prepared::Plan(plan)) => {
                    Run::new(plan, now, 1).with_table_memory(&self.memory.budget)
                }
                Ok(Prepared::Counted(totals)) => {
                    return entry.end(&Summary::of_complete_count(totals, now.elapsed()));
                }
                Err(status) => return entry.answer.set_error(&Failure::from(&status)),
            },
        };
        run.plan.limits.solution_bytes = Some(entry.allowance);
        if let Some((reason, _)) = stopped {
            run.stop(reason);
        }
        if let Some(item) = run.check_out(|| false) {
            run.check_in(item.work(), |event, _| {
                if let Event::Solutions(batch) = event {
                    batch
                        .solutions
                        .iter()
                        .for_each(|solution| entry.answer.push_solution(solution));
                }
            });
        }
        entry.used = run.solution_bytes();
        match run.is_over() {
            true => entry.end(&run.summary()),
            false => entry.run = Some(Box::new(run)),
        }
    }
}

impl BatchState {
    fn has_work(&self) -> bool {
        !self.pending.is_empty() || !self.paused.is_empty()
    }

    /// Puts up to `size` new problems in the empty `chunk`, or else one that was paused.
    fn take_chunk(&mut self, size: usize, max_paused: usize, chunk: &mut Vec<BatchEntry>) {
        let fresh = if self.paused.len() < max_paused { size.min(self.pending.len()) } else { 0 };
        let begin = |index| BatchEntry {
            index,
            allowance: 0,
            used: 0,
            run: None,
            answer: EncodedAnswer::default(),
            was_truncated: false,
        };
        chunk.extend(self.pending.drain(..fresh).map(begin));
        chunk.extend(self.paused.pop_front_if(|_| fresh == 0));

        let used_before = match chunk[0].index {
            first if first >= self.first_unassigned => self.total_used,
            first => self.used[..first].iter().sum(),
        };
        for entry in chunk {
            self.first_unassigned = self.first_unassigned.max(entry.index + 1);
            entry.allowance = match self.first_truncated {
                Some(cut) if cut < entry.index => 0,
                _ => self.truncated_allowance.unwrap_or(self.capacity.saturating_sub(used_before)),
            };
        }
    }

    /// Keeps the queue sorted, because a chunk's allowance is computed from its first problem.
    fn return_unstarted(&mut self, index: usize) {
        self.pending.insert(self.pending.partition_point(|&other| other < index), index);
    }

    fn record(&mut self, entry: BatchEntry) {
        self.total_used += entry.used - std::mem::replace(&mut self.used[entry.index], entry.used);
        if entry.run.is_some() {
            return self.paused.push_back(entry);
        }
        if entry.was_truncated {
            self.first_truncated = self.first_truncated.into_iter().chain([entry.index]).min();
        }
        self.answers[entry.index] = entry.answer;
    }

    /// Requeues the problems that exceeded their exact allowance, or sends the reply if none did.
    fn end_round(&mut self) {
        let mut left = self.capacity;
        for index in 0..self.answers.len() {
            if self.used[index] > left {
                self.first_truncated = self.first_truncated.into_iter().chain([index]).min();
                self.truncated_allowance.get_or_insert(left);
                self.total_used -= std::mem::take(&mut self.used[index]);
                self.answers[index] = EncodedAnswer::default();
                self.pending.push_back(index);
            }
            left = if self.first_truncated == Some(index) { 0 } else { left - self.used[index] };
        }
        if let Some(reply) = self.reply.take_if(|_| self.pending.is_empty()) {
            let mut answers = std::mem::take(&mut self.answers);
            shorten_to_fit(&mut answers);
            drop(reply.send(answers));
        }
    }
}

/// Many long tokens, explanations or errors can still overfill a reply, so the last are shortened.
fn shorten_to_fit(answers: &mut [EncodedAnswer]) {
    let mut bytes: usize = answers.iter().map(EncodedAnswer::framed_len).sum();
    for answer in answers.iter_mut().rev() {
        if bytes <= MAX_REPLY_BYTES {
            return;
        }
        bytes -= answer.framed_len();
        answer.edit(shorten);
        bytes += answer.framed_len();
    }
}

fn shorten(answer: &mut Answer) {
    if let Some(summary) =
        answer.summary.as_mut().filter(|summary| summary.encoded_len() > SUMMARY_BYTES - 16)
    {
        (summary.resume_token, summary.explanation, summary.conflict) = Default::default();
    }
    if let Some(Failure { message, field, metadata, .. }) = &mut answer.error {
        (*field, *metadata) = Default::default();
        message.truncate(message.floor_char_boundary(SUMMARY_BYTES - 16));
    }
}
