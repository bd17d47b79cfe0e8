//! Many problems in one call, each searched by one worker at a time.
//!
//! A batch stands in the pool's queue once, like a solve, and a turn works through as many small
//! problems as fit in a slice. Problems that need longer take turns, so that an endless one does
//! not starve those after it. Small ones are taken by the handful, since workers that met at the
//! lock after each would spend much of their time there.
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
use crate::schema::{Answer, Failure, StopReason, Summary};
use crate::search::Totals;

const MAX_REPLY_BYTES: usize = 4 << 20;

/// What is kept back from solutions: for each answer's summary, and for one of the longest tokens.
const SUMMARY_BYTES: usize = 128;
const SPARE_BYTES: usize = 272 << 10;

const TURN: Duration = Duration::from_millis(1);

/// A worker's handful doubles, up to this many, for as long as it takes less than this time.
const MAX_HANDFUL: usize = 64;
const HANDFUL_TIME: Duration = Duration::from_micros(125);

/// How many problems may wait half done. Each holds memory.
const MAX_PAUSED: usize = 12;

/// For this long after a stop, the problems that are left are still read, to report their faults.
const READING_GRACE: Duration = Duration::from_millis(25);

/// A batch's problems, by their index in the request.
pub trait BatchProblems: Send + Sync {
    fn prepare(&self, number: usize, setup: Setup) -> Result<Prepared, Status>;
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
    /// Each one's field name.
    pub names: Vec<&'static str>,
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
    /// None from here on has been handed out.
    untouched: usize,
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

/// A problem in a worker's hands, or paused.
struct Attempt {
    number: usize,
    /// The most room that it can have, and how much it has used.
    room: u64,
    used: u64,
    /// `None` before it begins and when it is done.
    run: Option<Box<Run>>,
    answer: Answer,
}

impl Attempt {
    fn was_cut(&self) -> bool {
        let summary = self.answer.summary.as_ref();
        summary.is_some_and(|summary| summary.stop_reason() == StopReason::SizeLimit)
    }
}

/// Dropping the future cancels the batch.
pub async fn solve(
    plan: BatchPlan,
    pool: Arc<Pool>,
    shutdown: CancellationToken,
) -> Result<Vec<Answer>, Status> {
    let ((reply, answers), count) = (oneshot::channel(), plan.names.len());
    let state = State {
        unbegun: (0..count).collect(),
        untouched: 0,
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

        let (mut now, mut handful, mut size) = (began, Vec::new(), 1);
        while now - began < TURN && state.has_work() {
            state.hand_out(size, &mut handful);
            if self.claim_place_in_queue(&mut state) {
                self.pool.resubmit(self.clone());
            }
            let (stopped, taken) = (state.stopped, now);
            drop(state);
            let worked = self.work_through(&mut handful, stopped, began + TURN, &mut now);
            if now - taken < HANDFUL_TIME {
                size = MAX_HANDFUL.min(2 * size);
            }
            state = self.state.lock();
            handful.drain(worked..).for_each(|left| state.give_back(left.number));
            handful.drain(..).for_each(|attempt| state.put_back(attempt));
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

    /// Gives each a slice, until one is not done or the turn is over. Says how many had one.
    fn work_through(
        &self,
        handful: &mut [Attempt],
        stopped: Option<(StopReason, Instant)>,
        end_of_turn: Instant,
        now: &mut Instant,
    ) -> usize {
        let mut used = 0;
        let last = handful.iter_mut().position(|attempt| {
            attempt.room = attempt.room.saturating_sub(used);
            self.work(attempt, stopped, *now);
            (used, *now) = (used + attempt.used, Instant::now());
            attempt.run.is_some() || attempt.was_cut() || *now >= end_of_turn
        });
        last.map_or(handful.len(), |last| last + 1)
    }

    fn work(&self, attempt: &mut Attempt, stopped: Option<(StopReason, Instant)>, now: Instant) {
        let setup = match stopped {
            None => Setup::Full,
            Some((_, since)) if now - since <= READING_GRACE => Setup::Validate,
            Some(_) => Setup::Skip,
        };
        let mut run = match attempt.run.take() {
            Some(run) => *run,
            None => match self.plan.problems.prepare(attempt.number, setup) {
                Ok(Prepared::Plan(plan)) => Run::new(plan, now, 1),
                Ok(Prepared::Counted(totals)) => {
                    let summary = Summary::of_complete_count(totals, now.elapsed());
                    return attempt.answer.summary = Some(summary);
                }
                Err(status) => return attempt.answer.error = Some(Failure::from(&status)),
            },
        };
        run.plan.limits.solution_bytes = Some(attempt.room);
        if let Some((reason, _)) = stopped {
            run.stop(reason);
        }
        if let Some(item) = run.check_out(|| false) {
            run.check_in(item.work(), |event, _| {
                if let Event::Solutions(batch) = event {
                    attempt.answer.solutions.extend(batch.solutions);
                }
            });
        }
        attempt.used = run.solution_bytes();
        match run.is_over() {
            true => attempt.answer.summary = Some(run.summary()),
            false => attempt.run = Some(Box::new(run)),
        }
    }
}

impl State {
    fn has_work(&self) -> bool {
        !self.unbegun.is_empty() || !self.paused.is_empty()
    }

    /// Puts up to `size` new problems in the empty `handful`, or else one that was paused.
    fn hand_out(&mut self, size: usize, handful: &mut Vec<Attempt>) {
        let fresh = if self.paused.len() < MAX_PAUSED { size.min(self.unbegun.len()) } else { 0 };
        let begin =
            |number| Attempt { number, room: 0, used: 0, run: None, answer: Answer::default() };
        handful.extend(self.unbegun.drain(..fresh).map(begin));
        handful.extend(self.paused.pop_front_if(|_| fresh == 0));

        let used_before = match handful[0].number {
            first if first >= self.untouched => self.all_used,
            first => self.used[..first].iter().sum(),
        };
        for attempt in handful {
            self.untouched = self.untouched.max(attempt.number + 1);
            attempt.room = match self.first_cut {
                Some(cut) if cut < attempt.number => 0,
                _ => self.last_share.unwrap_or(self.capacity.saturating_sub(used_before)),
            };
        }
    }

    /// In its place, since a handful's room is reckoned from its first problem.
    fn give_back(&mut self, number: usize) {
        self.unbegun.insert(self.unbegun.partition_point(|&other| other < number), number);
    }

    fn put_back(&mut self, attempt: Attempt) {
        self.all_used +=
            attempt.used - std::mem::replace(&mut self.used[attempt.number], attempt.used);
        if attempt.run.is_some() {
            return self.paused.push_back(attempt);
        }
        if attempt.was_cut() {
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
