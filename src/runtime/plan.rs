//! A request that has been validated and is ready to run.

use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use tonic::Status;

use super::recorder::RecordingOptions;
use super::task::{Task, Tree};
use super::{Capabilities, Fingerprint, MAX_TOKEN_BYTES, ResumePoint, ResumeToken, SearchMemory};
use crate::problems::Infeasibility;
use crate::schema::{self, Goal, Progress, Started, Strategy};
use crate::search::{Budget, Guide, Objective, Pause, SLICE_TICKS, Shard, Span};

pub struct Plan {
    pub capabilities: &'static Capabilities,
    /// The id of the job that this plan is for. A job's progress events are its checkpoints, so
    /// they always have a token, however long, and are sent early when many solutions are waiting.
    pub job: Option<String>,
    /// `None` in a batch, which reserves for all its problems together.
    pub memory: Option<SearchMemory>,
    pub goal: Goal,
    pub strategy: Strategy,
    pub started: Started,
    /// `None` if the infeasibility makes a search unnecessary.
    pub tree: Option<Arc<dyn Tree>>,
    /// The explanation to report if the search ends without a solution.
    pub infeasibility: Option<Infeasibility>,
    /// Whether the time ran out before the problem was built. If so, `tree` and `infeasibility` are
    /// meaningless.
    pub is_late: bool,
    pub shard: Shard,
    /// `None` if the search cannot be resumed.
    pub fingerprint: Option<Fingerprint>,
    /// Shared with the tree, which may set it. Tokens store it.
    pub guide: Option<Guide>,
    pub resume_from: Option<ResumePoint>,
    pub threads: usize,
    pub limits: Limits,
    pub reporting: Reporting,
}

/// The limits of one call.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub solutions: Option<u64>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    pub solution_bytes: Option<u64>,
}

/// What the reader is sent, besides solutions and the summary.
#[derive(Clone, Copy, Debug)]
pub struct Reporting {
    pub steps: bool,
    pub pictures: bool,
    pub progress_interval: Option<Duration>,
}

impl Plan {
    pub fn objective(&self) -> Objective {
        self.capabilities.objective(self.goal)
    }

    /// The progress before any work is done.
    pub fn progress_at_start(&self) -> Progress {
        let resume_point = self.resume_from.clone().unwrap_or_else(ResumePoint::start);
        Progress {
            solution_count: schema::count(resume_point.solution_count),
            elapsed: schema::duration(Duration::ZERO),
            fraction_done: self.fingerprint.map(|_| resume_point.fraction_done()),
            resume_token: self.token(&resume_point),
            ..Progress::default()
        }
    }

    pub(super) fn token(&self, resume_point: &ResumePoint) -> String {
        let guide = self.guide.as_ref();
        let token = self.fingerprint.map(|fingerprint| resume_point.to_token(&fingerprint, guide));
        token
            .filter(|token| token.len() <= MAX_TOKEN_BYTES || self.job.is_some())
            .unwrap_or_default()
    }

    /// How many workers may share the search without changing what the caller sees.
    pub(super) fn useful_threads(&self) -> usize {
        let is_limited = self.limits.solutions.is_some() || self.limits.nodes.is_some();
        // Steps describe one sequential search. A parallel count adds its results in any order, so
        // it could not stop at the same node as the sequential textbook search.
        let is_sequential = self.reporting.steps
            || (self.goal == Goal::Count && self.strategy == Strategy::Textbook && is_limited);
        if is_sequential { 1 } else { self.threads }
    }
}

/// Replays the path to each span of a token, to check that the span exists.
pub struct ResumeCheck {
    tree: Arc<dyn Tree>,
    shard: Shard,
    spans: Vec<Span>,
    task: Option<Box<dyn Task>>,
}

impl ResumeCheck {
    pub fn new(plan: &Plan) -> Option<Self> {
        let (tree, resume_point) = (plan.tree.as_ref()?, plan.resume_from.as_ref()?);
        Some(Self {
            tree: tree.clone(),
            shard: plan.shard,
            spans: resume_point.spans.clone(),
            task: None,
        })
    }

    /// Does one slice of the check.
    pub fn advance(&mut self) -> Poll<Result<(), Status>> {
        match &mut self.task {
            Some(task) if task.is_replaying() => {
                // With a budget of no nodes, the task stops where the replay ends.
                let budget = Budget { ticks: SLICE_TICKS, nodes: 0, solutions: u64::MAX };
                if task.run(budget, RecordingOptions::default()).0.pause == Pause::NoSuchSpan {
                    return Poll::Ready(Err(ResumeToken::not_in_tree()));
                }
            }
            _ => match self.spans.pop() {
                Some(span) => {
                    self.task = Some(self.tree.task(Objective::Satisfy, span, self.shard))
                }
                None => return Poll::Ready(Ok(())),
            },
        }
        Poll::Pending
    }
}
