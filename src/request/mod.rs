//! Checks a request and turns it into a plan. Each problem has a file here, which reads its
//! message and writes its solution's.

mod arrangements;
mod batch;
mod checkers;
mod chess_mate;
mod crossword;
mod exact_cover;
pub mod fields;
mod maze;
mod n_queens;
mod options;
mod region_queens;
mod shelf;
mod sudoku;
mod word_hunt;
mod word_search;

use std::sync::Arc;

use prost::Message;
use tonic::Status;

pub use self::batch::Batch;
use self::options::Settings;
pub use self::options::{MAX_SHARDS, check_batch, time_limit};
pub use self::shelf::{ContentsKey, Form, Loan, Need, Shelf};
use crate::input::InputError;
use crate::problems::{Drawing, Obstacle};
use crate::runtime::{Fingerprint, Plan, Position, Tree};
use crate::schema::{Goal, Options, Problem, Started, problem};
use crate::search::{Shard, Simd, Span, Tally};

/// Leaves a streamed message of 1 MiB room for its framing.
const MAX_STARTED_BYTES: usize = (1 << 20) - 64;

/// What the daemon brings to a request.
pub struct Planner {
    pub simd: Simd,
    pub shelf: Shelf,
}

/// How much of a plan is wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Stream,
    /// There is no `Started`, so the board is not drawn.
    Batch,
    /// There is no time to search. The problem is not even read.
    Token,
}

/// What the daemon brings to one problem.
struct Context<'a> {
    simd: Simd,
    /// What was fetched for its need.
    loan: Option<&'a Loan>,
    purpose: Purpose,
}

impl Context<'_> {
    /// Drawing a small board can take longer than solving it.
    fn draw(&self, draw: impl FnOnce() -> Drawing) -> Drawing {
        if self.purpose == Purpose::Stream { draw() } else { Drawing::default() }
    }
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

    /// The dictionary that it names.
    fn need(&self) -> Option<Need<'_>> {
        None
    }

    /// Errors name their field within the problem's own message.
    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError>;

    /// The whole count, of a problem so small that setting a search up would be much of its cost.
    /// `None` leaves it to `set_up`, as must happen if it has a fault or needs more than `ticks`.
    fn count_outright(&self, _context: &Context<'_>, _ticks: u64) -> Option<Tally> {
        None
    }
}

/// A problem, read and ready to search.
#[derive(Default)]
struct SetUp {
    given: Drawing,
    tree: Option<Arc<dyn Tree>>,
    obstacle: Option<Obstacle>,
}

fn question(kind: &problem::Kind) -> &dyn Question {
    match kind {
        problem::Kind::WordSearch(question) => question,
        problem::Kind::NQueens(question) => question,
        problem::Kind::WordHunt(question) => question,
        problem::Kind::Sudoku(question) => question,
        problem::Kind::RegionQueens(question) => question,
        problem::Kind::ExactCover(question) => question,
        problem::Kind::Maze(question) => question,
        problem::Kind::Permutations(question) => question,
        problem::Kind::Combinations(question) => question,
        problem::Kind::ChessMate(question) => question,
        problem::Kind::Checkers(question) => question,
        problem::Kind::Crossword(question) => question,
    }
}

/// The problem's field, for metrics.
pub fn name(problem: &Problem) -> &'static str {
    problem.kind.as_ref().map_or("", |kind| question(kind).name())
}

/// The dictionary to put on the shelf before `problem` is planned.
pub fn need(problem: &Problem) -> Option<Need<'_>> {
    question(problem.kind.as_ref()?).need()
}

impl Planner {
    /// May take a while for a large problem, so it belongs on a worker.
    pub fn plan(
        &self,
        problem: &Problem,
        options: &Options,
        purpose: Purpose,
    ) -> Result<Plan, Status> {
        let Some(question) = problem.kind.as_ref().map(question) else {
            let cause = "is empty, or of a kind that this daemon does not know";
            return Err(InputError::new("problem", cause).into());
        };
        let settings =
            Settings::read(options, question).map_err(|error| error.within("options"))?;
        let loan = question.need().map(|need| self.shelf.loan(need)).transpose()?;
        let set_up = match purpose {
            Purpose::Token => Ok(SetUp::default()),
            _ => question.set_up(&settings, &Context { simd: self.simd, loan, purpose }),
        };
        let SetUp { given, tree, obstacle } =
            set_up.map_err(|error| error.within(question.name()).within("problem"))?;
        let is_late = purpose == Purpose::Token || loan.is_some_and(|loan| loan.index.is_none());

        let Settings { goal, strategy, .. } = settings;
        let shard = settings.shard.unwrap_or(Shard::WHOLE);
        let contents = loan.map_or(&[][..], |loan| &loan.contents);
        let fingerprint = (settings.is_resumable).then(|| {
            Fingerprint::new((problem, contents), goal, strategy, shard, question.tree_version())
        });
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
            is_late,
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
