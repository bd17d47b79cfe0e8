//! Many problems in one call, each searched by one worker at a time.
//!
//! A batch stands in the pool's queue once, like a solve, and a turn works through as many small
//! problems as fit in a slice. Problems that need longer take turns, so that an endless one does
//! not starve those after it.
//!
//! The reply has room for only so many solutions, and gives it out in order. A problem that runs
//! beside earlier ones cannot know what they will leave, so it takes what is left so far. If that
//! turns out to be too much, a second round runs it again with its true share. So the answers do
//! not depend on the threads.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use prost::Message;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::pool::{Pool, Work};
use super::run::Run;
use super::{Event, Plan};
use crate::error;
use crate::schema::{Answer, Failure, StopReason};

const MAX_REPLY_BYTES: usize = 4 << 20;

/// What is kept back from solutions: for each answer's summary, and for one of the longest tokens.
const SUMMARY_BYTES: usize = 128;
const SPARE_BYTES: usize = 272 << 10;

const TURN: Duration = Duration::from_millis(1);

/// How many problems may wait half done. Each holds memory.
const MAX_PAUSED: usize = 12;

/// For this long after a stop, the problems that are left are still read, to report their faults.
const READING_GRACE: Duration = Duration::from_millis(25);

/// Plans a batch's problem by its number. In haste, it skips whatever takes time.
pub type Planning = Box<dyn Fn(usize, bool) -> Result<Plan, Status> + Send + Sync>;

pub struct BatchPlan {
    pub planning: Planning,
    /// Each one's field name.
    pub problems: Vec<&'static str>,
    pub threads: usize,
    pub deadline: Option<Instant>,
}

struct Batch {
    plan: BatchPlan,
    pool: Arc<Pool>,
    shutdown: CancellationToken,
    state: Mutex<State>,
}

struct State {
    /// The problems of this round that have not begun, in order.
    unbegun: VecDeque<usize>,
    paused: VecDeque<Attempt>,
    workers: usize,
    is_queued: bool,
    answers: Vec<Answer>,
    /// The room that each problem's solutions take so far, and the sum.
    used: Vec<u64>,
    all_used: u64,
    capacity: u64,
    /// The first problem that ran out of room, which is the last to get any.
    first_cut: Option<usize>,
    /// In the second round, what is left for that problem.
    last_share: Option<u64>,
    stopped: Option<(StopReason, Instant)>,
    reply: Option<oneshot::Sender<Vec<Answer>>>,
}

/// A problem under way.
struct Attempt {
    number: usize,
    run: Option<Run>,
    answer: Answer,
}

/// Dropping the future cancels the batch.
pub async fn solve(
    plan: BatchPlan,
    pool: Arc<Pool>,
    shutdown: CancellationToken,
) -> Result<Vec<Answer>, Status> {
    let ((reply, answers), count) = (oneshot::channel(), plan.problems.len());
    let state = State {
        unbegun: (0..count).collect(),
        paused: VecDeque::new(),
        workers: 0,
        is_queued: true,
        answers: vec![Answer::default(); count],
        used: vec![0; count],
        all_used: 0,
        capacity: (MAX_REPLY_BYTES - SPARE_BYTES).saturating_sub(SUMMARY_BYTES * count) as u64,
        first_cut: None,
        last_share: None,
        stopped: None,
        reply: Some(reply),
    };
    pool.submit(Arc::new(Batch { plan, pool: pool.clone(), shutdown, state: Mutex::new(state) }));
    answers.await.map_err(|_| error::internal())
}

impl Work for Batch {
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

        let mut now = began;
        while now - began < TURN
            && let Some((mut attempt, room)) = state.next_attempt()
        {
            if self.claim_place_in_queue(&mut state) {
                self.pool.resubmit(self.clone());
            }
            let stopped = state.stopped;
            drop(state);
            let used = self.work(&mut attempt, room, stopped, now);
            now = Instant::now();
            state = self.state.lock();
            state.put_back(attempt, used);
        }

        state.workers -= 1;
        if state.workers == 0 && !state.has_work() {
            state.end_round();
        }
        self.claim_place_in_queue(&mut state)
    }

    fn fail(&self) {
        self.state.lock().reply = None;
    }
}

impl Batch {
    fn claim_place_in_queue(&self, state: &mut State) -> bool {
        let claims = !state.is_queued && state.workers < self.plan.threads && state.has_work();
        state.is_queued |= claims;
        claims
    }

    /// Gives a problem one slice, and says how much room it has used. It keeps its run unless it is done.
    fn work(
        &self,
        attempt: &mut Attempt,
        room: u64,
        stopped: Option<(StopReason, Instant)>,
        now: Instant,
    ) -> u64 {
        let in_haste = stopped.is_some_and(|(_, since)| now - since > READING_GRACE);
        let run = match &mut attempt.run {
            Some(run) => run,
            None => match (self.plan.planning)(attempt.number, in_haste) {
                Ok(plan) => attempt.run.insert(Run::new(plan, now, 1)),
                Err(status) => {
                    attempt.answer.error = Some(Failure::from(&status));
                    return 0;
                }
            },
        };
        run.plan.limits.solution_bytes = Some(room);
        if let Some((reason, _)) = stopped {
            run.stop(reason);
        }
        if let Some(shift) = run.check_out(|| false) {
            run.check_in(shift.work(), |event, _| {
                if let Event::Solutions(batch) = event {
                    attempt.answer.solutions.extend(batch.solutions);
                }
            });
        }
        let used = run.solution_bytes();
        if run.is_over() {
            attempt.answer.summary = Some(run.summary());
            attempt.run = None;
        }
        used
    }
}

impl State {
    fn has_work(&self) -> bool {
        !self.unbegun.is_empty() || !self.paused.is_empty()
    }

    /// The next problem to work on, and the most room that it can have.
    fn next_attempt(&mut self) -> Option<(Attempt, u64)> {
        let fresh = self.unbegun.pop_front_if(|_| self.paused.len() < MAX_PAUSED);
        let (attempt, used_before) = match fresh {
            Some(number) => {
                (Attempt { number, run: None, answer: Answer::default() }, self.all_used)
            }
            None => {
                let attempt = self.paused.pop_front()?;
                let used_before = self.used[..attempt.number].iter().sum();
                (attempt, used_before)
            }
        };
        let room = match self.first_cut {
            Some(cut) if cut < attempt.number => 0,
            _ => self.last_share.unwrap_or(self.capacity.saturating_sub(used_before)),
        };
        Some((attempt, room))
    }

    fn put_back(&mut self, attempt: Attempt, used: u64) {
        self.all_used += used - std::mem::replace(&mut self.used[attempt.number], used);
        if attempt.run.is_some() {
            return self.paused.push_back(attempt);
        }
        if attempt
            .answer
            .summary
            .as_ref()
            .is_some_and(|summary| summary.stop_reason() == StopReason::SizeLimit)
        {
            self.first_cut = self.first_cut.into_iter().chain([attempt.number]).min();
        }
        self.answers[attempt.number] = attempt.answer;
    }

    /// Queues the problems that took more than their share again, or sends the reply.
    fn end_round(&mut self) {
        let mut left = self.capacity;
        for number in 0..self.answers.len() {
            if self.used[number] > left {
                self.first_cut = self.first_cut.into_iter().chain([number]).min();
                self.last_share.get_or_insert(left);
                self.all_used -= std::mem::take(&mut self.used[number]);
                self.answers[number] = Answer::default();
                self.unbegun.push_back(number);
            }
            left = if self.first_cut == Some(number) { 0 } else { left - self.used[number] };
        }
        if let Some(reply) = self.reply.take_if(|_| self.unbegun.is_empty()) {
            let mut answers = std::mem::take(&mut self.answers);
            shorten_to_fit(&mut answers);
            drop(reply.send(answers));
        }
    }
}

/// Very many long tokens, explanations or errors can still overfill a reply. The last ones go.
fn shorten_to_fit(answers: &mut [Answer]) {
    let size = |answer: &Answer| prost::encoding::message::encoded_len(1, answer);
    let mut bytes: usize = answers.iter().map(size).sum();
    for answer in answers.iter_mut().rev() {
        if bytes <= MAX_REPLY_BYTES {
            return;
        }
        bytes -= size(answer);
        if let Some(summary) =
            answer.summary.as_mut().filter(|summary| summary.encoded_len() > SUMMARY_BYTES - 16)
        {
            (summary.resume_token, summary.explanation, summary.conflict) = Default::default();
        }
        if let Some(Failure { message, .. }) = &mut answer.error {
            message.truncate(message.floor_char_boundary(SUMMARY_BYTES - 16));
        }
        bytes += size(answer);
    }
}
