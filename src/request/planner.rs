//! Turns a problem and its options into a plan for the runtime.

use prost::Message;
use tonic::Status;

use super::options::Settings;
use super::{
    BuildContext, IndexHandle, IndexRequest, Instance, ProblemSpec, ResolvedIndexes, spec,
};
use crate::input::{InputError, ReaderVersion};
use crate::problems::Drawing;
use crate::runtime::{Fingerprint, Plan, Prepared, ResumePoint, ResumeToken};
use crate::schema::{Goal, Options, Problem, Started, Strategy};
use crate::search::{Shard, Simd, Span};

/// A streamed message may have 1 MiB, including its framing.
const MAX_STARTED_BYTES: usize = (1 << 20) - 64;

/// The resources that the daemon supplies for a request.
pub struct Planner {
    pub simd: Simd,
    pub indexes: ResolvedIndexes,
}

/// What a plan will be used for, which decides how much of it is built.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Stream,
    /// No `Started` event is sent, so the board is not drawn.
    Batch,
    /// There is no time to search, and only a token is returned. The problem is not validated.
    Token,
}

/// One request to the planner.
#[derive(Clone, Copy)]
pub(super) struct PlanRequest<'a> {
    pub problem: &'a Problem,
    pub options: &'a Options,
    pub purpose: Purpose,
    /// The tree version to use if there is no token. By default, the newest.
    pub tree_version: Option<u32>,
    /// The ticks that a problem may spend on counting its solutions without a search.
    pub count_ticks: Option<u64>,
}

impl Planner {
    /// This can take a while for a large problem, so it should run on a worker.
    pub fn plan(
        &self,
        problem: &Problem,
        options: &Options,
        purpose: Purpose,
    ) -> Result<Plan, Status> {
        self.plan_at_version(problem, options, purpose, None)
    }

    /// Like [`plan`](Self::plan), for work that was started with `tree_version` and has no token
    /// to say so: a job that cannot be resumed, or a new shard of a count.
    pub fn plan_at_version(
        &self,
        problem: &Problem,
        options: &Options,
        purpose: Purpose,
        tree_version: Option<u32>,
    ) -> Result<Plan, Status> {
        let request = PlanRequest { problem, options, purpose, tree_version, count_ticks: None };
        match self.prepare(request)? {
            Prepared::Plan(plan) => Ok(plan),
            Prepared::Counted(_) => unreachable!("no ticks were offered for a count"),
        }
    }

    /// The context for `Generate`, `Explain` and `Analyze`, which have no options and no tokens.
    pub(super) fn puzzle_context(
        &self,
        index_request: Option<IndexRequest<'_>>,
    ) -> Result<BuildContext<'_>, Status> {
        Ok(BuildContext {
            goal: Goal::First,
            strategy: Strategy::Auto,
            seed: 0,
            tree_version: ReaderVersion::CURRENT as u32,
            guide: None,
            simd: self.simd,
            index: index_request.map(|wanted| self.indexes.handle(wanted)).transpose()?,
            count_ticks: None,
            purpose: Purpose::Batch,
        })
    }

    pub(super) fn prepare(&self, request: PlanRequest<'_>) -> Result<Prepared, Status> {
        let Some(spec) = spec(request.problem) else {
            let cause = "is empty, or of a kind that this daemon does not know";
            return Err(InputError::new("problem", cause).into());
        };
        self.prepare_spec(spec, request)
    }

    pub(super) fn prepare_spec(
        &self,
        spec: &dyn ProblemSpec,
        request: PlanRequest<'_>,
    ) -> Result<Prepared, Status> {
        let PlanRequest { problem, options, purpose, .. } = request;
        let capabilities = spec.capabilities();
        let settings =
            Settings::read(options, capabilities).map_err(|error| error.within("options"))?;
        let Settings { goal, strategy, seed, .. } = settings;
        // The token is read first, because its version decides which tree is built.
        let token = Some(options.resume_token.as_str()).filter(|token| !token.is_empty());
        let token = token.map(ResumeToken::decode).transpose()?;
        let tree_version = tree_version(token.as_ref(), request, capabilities.tree_version)?;
        let index_request = spec.index_request(ReaderVersion::from_stored(tree_version));
        let index = index_request.map(|wanted| self.indexes.handle(wanted)).transpose()?;

        let count_ticks = request.count_ticks.filter(|_| settings.is_complete_count());
        let shard = settings.shard.unwrap_or(Shard::WHOLE);
        // A count that stops at a limit may resume without one, so its token keeps the guide.
        let may_stop_early =
            goal == Goal::All || settings.limits.solutions.is_some() || token.is_some();
        let guide = (may_stop_early && shard.count == 1)
            .then(|| token.as_ref().map(ResumeToken::guide).unwrap_or_default());
        let context = BuildContext {
            goal,
            strategy,
            seed,
            tree_version,
            guide: guide.as_ref(),
            simd: self.simd,
            index,
            count_ticks,
            purpose,
        };
        let instance = match purpose {
            Purpose::Token => Ok(Instance::default()),
            Purpose::Stream | Purpose::Batch => spec.build(&context),
        };
        let Instance { board, tree, infeasibility, count } =
            instance.map_err(|error| spec.locate(error))?;
        if let Some(totals) = count {
            return Ok(Prepared::Counted(totals));
        }

        let fingerprint = (settings.resumes).then(|| {
            let dictionary = index.map(IndexHandle::identity).unwrap_or_default();
            Fingerprint::new((problem, &dictionary), goal, strategy, shard, tree_version)
        });
        let resume_from = (token.zip(fingerprint))
            .map(|(token, fingerprint)| resume_point(&token, &fingerprint, goal))
            .transpose()?;
        Ok(Prepared::Plan(Plan {
            capabilities,
            job: None,
            memory: None,
            goal,
            strategy,
            started: started(board, tree_version),
            tree,
            infeasibility,
            is_late: purpose == Purpose::Token
                || index.is_some_and(|handle| handle.index.is_none()),
            shard,
            fingerprint,
            guide,
            resume_from,
            threads: settings.threads,
            limits: settings.limits,
            reporting: settings.reporting,
        }))
    }
}

fn tree_version(
    token: Option<&ResumeToken>,
    request: PlanRequest<'_>,
    newest: u32,
) -> Result<u32, Status> {
    match (token, request.tree_version) {
        // A token with an unknown version is refused later, once it is known to be for this request.
        (Some(token), _) => Ok(token.tree_version().clamp(1, newest)),
        (None, Some(version)) if (1..=newest).contains(&version) => Ok(version),
        (None, Some(version)) => Err(Status::failed_precondition(format!(
            "the search was started with tree_version {version}, but this daemon supports only \
             1 to {newest}: use a newer daemon"
        ))),
        (None, None) => Ok(newest),
    }
}

fn resume_point(
    token: &ResumeToken,
    fingerprint: &Fingerprint,
    goal: Goal,
) -> Result<ResumePoint, Status> {
    let point = token.resume_point(fingerprint)?;
    // A list is sent in order, so its remainder is always one span that reaches the end of the tree.
    let is_suffix =
        matches!(&point.spans[..], [span] if *span == Span::extended_to_end(span.clone()));
    if goal == Goal::Count || is_suffix { Ok(point) } else { Err(ResumeToken::not_in_tree()) }
}

fn started(board: Drawing, tree_version: u32) -> Started {
    let mut started = Started {
        rows: board.rows as i32,
        columns: board.columns as i32,
        board: board.lines,
        tree_version: tree_version as i32,
    };
    if started.encoded_len() > MAX_STARTED_BYTES {
        started.board.clear();
    }
    started
}
