//! Checks a request and turns it into a plan. Each problem has a file here, which reads its
//! message and writes its solution's.

mod checkers;
mod chess_mate;
pub mod fields;
mod n_queens;
mod options;
mod word_search;

use std::sync::Arc;

use prost::Message;
use tonic::Status;

use self::options::Settings;
use crate::input::InputError;
use crate::problems::{Drawing, Obstacle};
use crate::runtime::{Fingerprint, Plan, Position, Tree};
use crate::schema::{Goal, SolveRequest, Started, problem};
use crate::search::{Shard, Simd, Span};

/// Leaves a streamed message of 1 MiB room for its framing.
const MAX_STARTED_BYTES: usize = (1 << 20) - 64;

/// What the daemon brings to every request.
#[derive(Clone)]
pub struct Planner {
    pub simd: Simd,
}

/// What a problem's file says about it.
trait Question {
    /// Its field in `Problem`.
    fn name(&self) -> &'static str;

    /// The version of its branch order. Raising it means keeping the old order for old tokens.
    fn tree_version(&self) -> u32 {
        1
    }

    /// The goals that it takes, the default first.
    fn goals(&self) -> &'static [Goal] {
        &[Goal::First, Goal::All, Goal::Count]
    }

    /// Whether its lists and counts take tokens and shards. That needs each solution to follow
    /// from its path alone.
    fn is_resumable(&self) -> bool {
        true
    }

    /// Errors name their field within the problem's own message.
    fn set_up(&self, settings: &Settings, planner: &Planner) -> Result<SetUp, InputError>;
}

/// A problem, read and ready to search.
struct SetUp {
    given: Drawing,
    tree: Option<Arc<dyn Tree>>,
    obstacle: Option<Obstacle>,
}

fn question(kind: &problem::Kind) -> &dyn Question {
    match kind {
        problem::Kind::WordSearch(question) => question,
        problem::Kind::NQueens(question) => question,
        problem::Kind::ChessMate(question) => question,
        problem::Kind::Checkers(question) => question,
    }
}

impl Planner {
    /// May take a while for a large problem, so it belongs on a worker.
    pub fn plan(&self, request: &SolveRequest) -> Result<Plan, Status> {
        let Some((problem, Some(kind))) =
            request.problem.as_ref().map(|problem| (problem, &problem.kind))
        else {
            let cause = "is empty, or of a kind that this daemon does not know";
            return Err(InputError::new("problem", cause).into());
        };
        let question = question(kind);
        let options = request.options.clone().unwrap_or_default();
        let settings =
            Settings::read(&options, question).map_err(|error| error.within("options"))?;
        let SetUp { given, tree, obstacle } = (question.set_up(&settings, self))
            .map_err(|error| error.within(question.name()).within("problem"))?;

        let Settings { goal, strategy, .. } = settings;
        let shard = settings.shard.unwrap_or(Shard::WHOLE);
        let fingerprint = (settings.is_resumable)
            .then(|| Fingerprint::new(problem, goal, strategy, shard, question.tree_version()));
        let resume_from = (fingerprint.filter(|_| !options.resume_token.is_empty()))
            .map(|fingerprint| read_position(&options.resume_token, &fingerprint, goal))
            .transpose()?;
        Ok(Plan {
            problem: question.name(),
            job: None,
            goal,
            strategy,
            started: started(given, question.tree_version()),
            tree,
            obstacle,
            shard,
            fingerprint,
            resume_from,
            threads: settings.threads,
            limits: settings.limits,
            reporting: settings.reporting,
        })
    }
}

fn read_position(token: &str, fingerprint: &Fingerprint, goal: Goal) -> Result<Position, Status> {
    let position = Position::from_token(token, fingerprint)?;
    // A list is sent in order, so all that is left of it is one span to the end.
    let is_one_tail =
        matches!(&position.spans[..], [span] if *span == Span::through_to_the_end(span.clone()));
    if goal == Goal::Count || is_one_tail { Ok(position) } else { Err(Position::made_up()) }
}

fn started(given: Drawing, tree_version: u32) -> Started {
    let mut started = Started {
        rows: given.rows as i32,
        columns: given.columns as i32,
        board: given.lines,
        tree_version: tree_version as i32,
    };
    if started.encoded_len() > MAX_STARTED_BYTES {
        started.board.clear();
    }
    started
}
