//! The problems of a batch. Each is validated and built only when a worker reaches it.

use tonic::Status;

use super::options::Settings;
use super::planner::PlanRequest;
use super::{Planner, ProblemSpec, Purpose, sudoku_variants};
use crate::formats;
use crate::problems::sudoku::solve_by_propagation;
use crate::runtime::{BatchProblems, DirectAnswer, MemoryEstimate, Prepared, Setup};
use crate::schema::{EncodedAnswer, Goal, Options, Problem, StopReason, Strategy, Sudoku, problem};
use crate::search::SLICE_TICKS;

pub struct BatchRequest {
    planner: Planner,
    problems: Vec<Problem>,
    options: Options,
    /// How the search of a Sudoku ends if propagation solves it. `None` if the options call for more
    /// than the solution and a plain summary.
    easy_sudoku_ending: Option<StopReason>,
}

impl BatchRequest {
    /// The options must have passed [`check_batch`](super::check_batch).
    pub fn new(planner: Planner, problems: Vec<Problem>, options: Options) -> Self {
        let easy_sudoku_ending = easy_sudoku_ending(&options);
        Self { planner, problems, options, easy_sudoku_ending }
    }
}

fn easy_sudoku_ending(options: &Options) -> Option<StopReason> {
    let settings = Settings::read(options, Sudoku::default().capabilities()).ok()?;
    let is_plain = settings.strategy != Strategy::Textbook
        && settings.shard.is_none()
        && !settings.reporting.pictures;
    match (settings.goal, settings.limits.solutions) {
        _ if !is_plain => None,
        (Goal::First, _) => Some(StopReason::SolutionLimit),
        // A list that stops at its limit has a token.
        (_, Some(1)) => None,
        _ => Some(StopReason::Exhausted),
    }
}

impl BatchProblems for BatchRequest {
    fn estimate_memory(&self, index: usize) -> MemoryEstimate {
        self.planner.estimate_memory(&self.problems[index], &self.options)
    }

    fn answer_directly(&self, index: usize) -> Option<DirectAnswer> {
        let stop_reason = self.easy_sudoku_ending?;
        let Some(problem::Kind::Sudoku(sudoku)) = &self.problems[index].kind else { return None };
        let text = formats::sudoku::plain_text(&sudoku.grid)
            .filter(|_| !sudoku_variants::has_rules(sudoku))?;
        let solution = solve_by_propagation(&text, self.planner.simd)?;
        let listed =
            (self.options.goal() != Goal::Count).then(|| EncodedAnswer::of_sudoku(&solution));
        Some(DirectAnswer { listed, stop_reason })
    }

    fn prepare(&self, index: usize, setup: Setup) -> Result<Prepared, Status> {
        self.planner.prepare(PlanRequest {
            problem: &self.problems[index],
            options: &self.options,
            purpose: if setup == Setup::Skip { Purpose::Token } else { Purpose::Batch },
            tree_version: None,
            count_ticks: (setup == Setup::Full).then_some(SLICE_TICKS),
        })
    }
}
