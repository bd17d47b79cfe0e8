//! Tests tree versions on a problem that has two, and that capabilities are accurate.

use std::sync::Arc;
use std::time::Instant;

use serde_json::{Value, json};
use tonic::{Code, Status};

use super::planner::PlanRequest;
use super::*;
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::n_queens::Placement;
use crate::runtime::{Event, Plan, Prepared, Run};
use crate::schema::{Step, Strategy, Summary, solution};
use crate::search::{self, Assignment, Simd};
use crate::testing::{message, plan, samples};

/// Lists the nine pairs of the digits 0 to 2. Version 1 tries the digits upward, and 2 downward.
#[derive(Clone)]
struct Pairs {
    tree_version: u32,
    digits: Vec<u32>,
}

impl search::Problem for Pairs {
    type ChoicePoint = ();
    type Solution = Placement;

    fn choice_point(&mut self) -> ((), u32) {
        ((), if self.is_solved() { 0 } else { 3 })
    }

    fn choose(&mut self, (): &(), branch: u32) {
        self.digits.push(if self.tree_version == 1 { branch } else { 2 - branch });
    }

    fn unchoose(&mut self) {
        self.digits.pop();
    }

    fn assignments(&self, _: usize, _: impl FnMut(Assignment<'_>)) {}

    fn is_solved(&self) -> bool {
        self.digits.len() == 2
    }

    fn solution(&self) -> Placement {
        Placement { rows: self.digits.clone() }
    }
}

/// `Pairs` as a release would have it whose newest tree version is `NEWEST`.
struct Release<const NEWEST: u32>;

impl<const NEWEST: u32> ProblemSpec for Release<NEWEST> {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities { tree_version: NEWEST, ..Capabilities::resumable("pairs") } }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let pairs = Pairs { tree_version: context.tree_version, digits: Vec::new() };
        Ok(Instance::search(Drawing::default(), Arc::new(pairs)))
    }
}

fn run(plan: Plan) -> (Vec<Event>, Summary) {
    let (mut run, mut events) = (Run::new(plan, Instant::now(), 1), Vec::new());
    while let Some(item) = run.check_out(|| false) {
        run.check_in(item.work(), |event, _| events.push(event));
    }
    (events, run.summary())
}

/// Lists up to three pairs. Returns the reported tree version, the pairs and the next token.
fn three_pairs(
    release: &dyn ProblemSpec,
    token: &str,
    tree_version: Option<u32>,
) -> Result<(i32, Vec<i32>, String), Status> {
    let options = json!({"goal": "GOAL_ALL", "max_solutions": 3, "resume_token": token});
    let request = PlanRequest {
        problem: &Problem::default(),
        options: &message("Options", options),
        purpose: Purpose::Stream,
        tree_version,
        count_ticks: None,
    };
    let planner = Planner { simd: Simd::Off, indexes: ResolvedIndexes::default() };
    let Prepared::Plan(plan) = planner.prepare_spec(release, request)? else { unreachable!() };
    let reported_version = plan.started.tree_version;
    let (events, summary) = run(plan);
    let solutions = events.into_iter().flat_map(|event| match event {
        Event::Solutions(batch) => batch.solutions,
        _ => Vec::new(),
    });
    let pairs = solutions.map(|solution| match solution.kind {
        Some(solution::Kind::NQueens(pair)) => 10 * pair.rows[0] + pair.rows[1],
        kind => panic!("{kind:?}"),
    });
    Ok((reported_version, pairs.collect(), summary.resume_token))
}

#[test]
fn an_old_token_keeps_its_branch_order_in_a_newer_release() {
    let (version, pairs, token) = three_pairs(&Release::<1>, "", None).unwrap();
    assert_eq!((version, pairs), (1, vec![0, 1, 2]));
    let (version, pairs, token) = three_pairs(&Release::<2>, &token, None).unwrap();
    assert_eq!((version, pairs), (1, vec![10, 11, 12]));
    // The new token has the old version too, so either release can finish the list.
    for release in [&Release::<1> as &dyn ProblemSpec, &Release::<2>] {
        let (version, pairs, _) = three_pairs(release, &token, None).unwrap();
        assert_eq!((version, pairs), (1, vec![20, 21, 22]));
    }
}

#[test]
fn a_new_search_uses_the_newest_order_which_an_older_release_refuses() {
    let (version, pairs, token) = three_pairs(&Release::<2>, "", None).unwrap();
    assert_eq!((version, pairs), (2, vec![22, 21, 20]));
    assert_eq!(three_pairs(&Release::<2>, &token, None).unwrap().1, [12, 11, 10]);
    let error = three_pairs(&Release::<1>, &token, None).unwrap_err();
    assert_eq!(error.code(), Code::FailedPrecondition);
}

#[test]
fn work_without_a_token_can_ask_for_the_version_that_it_started_with() {
    let (version, pairs, _) = three_pairs(&Release::<2>, "", Some(1)).unwrap();
    assert_eq!((version, pairs), (1, vec![0, 1, 2]));
    let error = three_pairs(&Release::<2>, "", Some(3)).unwrap_err();
    assert_eq!(error.code(), Code::FailedPrecondition);
}

#[test]
fn a_problem_declares_textbook_exactly_if_that_is_a_different_search() {
    let steps = |problem: &Value, strategy: &str| -> Vec<Step> {
        let options = json!({"goal": "GOAL_ALL", "strategy": strategy, "trace": "TRACE_STEPS"});
        let (events, _) = run(plan(problem, &options).unwrap());
        let steps = events.into_iter().flat_map(|event| match event {
            Event::Steps(batch) => batch.steps(),
            _ => Vec::new(),
        });
        steps.collect()
    };
    for problem in samples() {
        let declared = capabilities(&message("Problem", problem.clone())).unwrap().strategies;
        let differs = steps(&problem, "STRATEGY_AUTO") != steps(&problem, "STRATEGY_TEXTBOOK");
        assert_eq!(declared.contains(&Strategy::Textbook), differs, "{problem}");
    }
}

#[test]
fn tree_version_1_keeps_its_reading_of_the_text() {
    let crossword = json!({"grid": ["C?.#"], "word_list": {"words": ["cat"]}});
    let spanish = json!({"ignore_accents": true, "language": "es"});
    let cases = [
        (json!({"sudoku": {"grid": ["1,-1,.,.", ".,.,.,.", ".,.,.,.", ".,.,.,."]}}), false),
        (json!({"crossword": crossword}), false),
        (json!({"word_search": {"board": ["AB"], "word": "a-b"}}), false),
        (json!({"word_search": {"board": ["N"], "word": "ñ", "matching": spanish}}), true),
        (json!({"maze": {"grid": ["S . .", "# # #", ". . G"]}}), true),
    ];
    let planner = Planner { simd: Simd::Off, indexes: ResolvedIndexes::default() };
    for (problem, was_solvable) in cases {
        let is_solvable = |version| {
            let (problem, options) = (message("Problem", problem.clone()), Options::default());
            let plan = planner.plan_at_version(&problem, &options, Purpose::Batch, Some(version));
            plan.unwrap().infeasibility.is_none()
        };
        assert_eq!([1, 2].map(is_solvable), [was_solvable, !was_solvable], "{problem}");
    }
}

/// A job that cannot be resumed skips the solutions that it has stored, so their order must last.
#[test]
fn the_first_tree_version_of_a_mate_keeps_its_order() {
    let problem = json!({"chess_mate": {"fen": "7k/8/5K2/8/8/8/8/R7 w - -", "mate_in": 3}});
    let (problem, options) =
        (message("Problem", problem), message("Options", json!({"goal": "GOAL_ALL"})));
    let planner = Planner { simd: Simd::Off, indexes: ResolvedIndexes::default() };
    let (events, _) =
        run(planner.plan_at_version(&problem, &options, Purpose::Stream, Some(1)).unwrap());
    let solutions = events.into_iter().flat_map(|event| match event {
        Event::Solutions(batch) => batch.solutions,
        _ => Vec::new(),
    });
    let keys = solutions.map(|solution| match solution.kind {
        Some(solution::Kind::ChessMate(mate)) => mate.moves[0].clone(),
        kind => panic!("{kind:?}"),
    });
    assert_eq!(
        Vec::from_iter(keys).join(" "),
        "f6g6 f6f7 a1h1 a1a8 a1d1 a1e1 a1b1 a1a2 a1a3 a1a4 a1a5 a1c1"
    );
}
