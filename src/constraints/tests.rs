//! Compares each propagator, and each search, with brute force on the constraints' definitions.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;

use super::solver::{Propagation, Solver};
use super::testing::*;
use super::*;
use crate::search::blocking::solve;
use crate::search::{
    Budget, Engine, Guidance, KernelBudget, Objective, Observer, OracleSettings, Pause, Problem,
    Shard, Span, Step, SubtreeCount, WithOracle,
};

struct Values;

impl ModelDecoder for Values {
    type Solution = Vec<i64>;

    fn solution(&self, values: &[i64]) -> Vec<i64> {
        values.to_vec()
    }
}

/// Propagates `bounds`, and returns the solver unless that fails.
fn propagate(network: &Arc<Network>, bounds: impl Iterator<Item = (i64, i64)>) -> Option<Solver> {
    let mut solver = Solver::new(network.clone());
    bounds.zip(&network.views).for_each(|((min, max), &view)| solver.set_bounds(view, min, max));
    (solver.propagate(u64::MAX) == Propagation::Fixpoint).then_some(solver)
}

fn list<P: Problem<Solution = Vec<i64>>>(search: P) -> Vec<Vec<i64>> {
    let finished = solve(search, Objective::Satisfy, Budget::UNLIMITED);
    assert_eq!(finished.pause, Pause::Exhausted);
    finished.solutions
}

fn search(network: &Arc<Network>, mode: SearchMode) -> ConstraintSearch<Values> {
    ConstraintSearch::new(network.clone(), Arc::new(Values), mode)
}

#[test]
fn no_propagator_removes_a_supported_value_or_accepts_a_violation() {
    let mut random = Rng::with_seed(1);
    for kind in (0..KINDS).cycle().take(60 * KINDS) {
        let mut case = Case::new(&mut random);
        case.add(kind, &mut random);
        let (solutions, network) =
            (case.brute_force(), Arc::new(Network::compile(case.model.clone())));
        for _ in 0..20 {
            let pick = |values: &Vec<i64>| [(); 2].map(|()| values[random.usize(..values.len())]);
            let picks: Vec<[i64; 2]> = case.candidates.iter().map(pick).collect();
            let values: Vec<i64> = picks.iter().map(|pair| pair[0]).collect();
            let assigned = propagate(&network, values.iter().map(|&value| (value, value)));
            assert_eq!(assigned.is_some(), case.holds(&values), "{values:?} {:?}", case.model);

            let bounds: Vec<_> =
                picks.iter().map(|&[one, other]| (one.min(other), one.max(other))).collect();
            let solver = propagate(&network, bounds.iter().copied());
            for solution in &solutions {
                let is_inside = solution
                    .iter()
                    .zip(&bounds)
                    .all(|(value, bounds)| (bounds.0..=bounds.1).contains(value));
                let is_kept = |solver: &Solver| {
                    solution
                        .iter()
                        .zip(&network.views)
                        .all(|(&value, &view)| solver.store().contains(view, value))
                };
                assert!(
                    !is_inside || solver.as_ref().is_some_and(is_kept),
                    "{solution:?} {bounds:?} {:?}",
                    case.model
                );
            }
        }
    }
}

#[test]
fn interval_arithmetic_keeps_every_solution() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1_500 {
        let mut model = Model::default();
        for _ in 0..VARIABLES {
            let min = random.i64(-40..30);
            model.add_variable(
                Domain::range(min, min + [0, 13, 70][random.usize(..3)]),
                Role::Output,
            );
        }
        let constraint = random_constraint(12, &mut random);
        let Constraint::Arithmetic { operation, left, right, result } = constraint else {
            unreachable!()
        };
        model.add(constraint).unwrap();
        let network = Arc::new(Network::compile(model.clone()));
        let solver = propagate(&network, std::iter::empty());
        for (x, y) in
            model.domain(left).iter().flat_map(|x| model.domain(right).iter().map(move |y| (x, y)))
        {
            let Some(z) = operation.apply(x, y).filter(|&z| model.domain(result).contains(z))
            else {
                continue;
            };
            let triple = [(left, x), (right, y), (result, z)];
            let is_consistent = triple
                .iter()
                .all(|one| triple.iter().all(|other| one.0 != other.0 || one.1 == other.1));
            let is_kept = |solver: &Solver| {
                triple
                    .iter()
                    .all(|&(v, value)| solver.store().contains(network.views[v as usize], value))
            };
            assert!(!is_consistent || solver.as_ref().is_some_and(is_kept), "{triple:?} {model:?}");
        }
    }
}

#[test]
fn every_search_agrees_with_brute_force() {
    let mut random = Rng::with_seed(3);
    for _ in 0..700 {
        let mut case = Case::new(&mut random);
        (0..random.usize(2..4)).for_each(|_| case.add(random.usize(..KINDS), &mut random));
        // Hiding the last variables makes the searches project their solutions.
        let outputs = random.usize(2..=(VARIABLES + BOOLEANS) as usize);
        case.model.roles[outputs..].fill(Role::Hidden);
        let objective =
            ModelObjective { variable: random.u32(..VARIABLES), maximize: random.bool() };
        case.model.objective = Some(objective);
        case.model.phases.extend(random.bool().then(|| random_phase(&mut random)));
        let (solutions, network) =
            (case.brute_force(), Arc::new(Network::compile(case.model.clone())));
        let project = |solutions: &[Vec<i64>]| {
            assert!(solutions.iter().all(|values| case.holds(values)), "{:?}", case.model);
            let mut projected: Vec<_> =
                solutions.iter().map(|values| values[..outputs].to_vec()).collect();
            projected.sort();
            projected
        };
        let expected = Vec::from_iter(BTreeSet::from_iter(project(&solutions)));

        let listed = list(search(&network, SearchMode::List));
        assert_eq!(project(&listed), expected, "{:?}", case.model);
        assert_eq!(
            project(&list(search(&network, SearchMode::Count))),
            expected,
            "{:?}",
            case.model
        );
        let oracle = ConstraintOracle::new(network.clone());
        let pruned = list(WithOracle::new(
            search(&network, SearchMode::List),
            oracle,
            OracleSettings { turn_ticks: 50, ..OracleSettings::CAUTIOUS },
            Guidance::None,
        ));
        assert!(
            pruned
                .iter()
                .map(|values| &values[..outputs])
                .eq(listed.iter().map(|values| &values[..outputs]))
        );
        if case.model.domains.iter().all(|domain| domain.size() < 1_000) {
            assert_eq!(
                project(&list(Textbook::new(network.clone(), Arc::new(Values), false))),
                expected,
                "{:?}",
                case.model
            );
        }

        let value = |values: &Vec<i64>| values[objective.variable as usize];
        let optimum = if objective.maximize {
            solutions.iter().map(value).max()
        } else {
            solutions.iter().map(value).min()
        };
        let best = solve(
            search(&network, SearchMode::Best { seed: Some(1) }),
            Objective::Maximize,
            Budget::UNLIMITED,
        );
        assert_eq!(best.solutions.last().map(value), optimum, "{:?}", case.model);
    }
}

#[test]
fn the_counting_kernel_agrees_with_brute_force_and_restores_its_node() {
    let mut random = Rng::with_seed(6);
    let mut abandoned = 0;
    for _ in 0..300 {
        let mut case = Case::new(&mut random);
        (0..2).for_each(|_| case.add(random.usize(..KINDS), &mut random));
        let expected = case.brute_force().len();
        let mut root = search(&Arc::new(Network::compile(case.model.clone())), SearchMode::Count);
        if root.is_propagating() || root.is_solved() || root.root_conflict().is_some() {
            continue;
        }
        for ticks in [random.u64(..5_000), u64::MAX] {
            match root.count_subtree(KernelBudget { ticks, solutions: u64::MAX }) {
                SubtreeCount::Counted(totals) => assert_eq!(totals.solutions, expected as u64),
                _ if ticks < u64::MAX => abandoned += 1,
                count => panic!("{count:?} for {:?}", case.model),
            }
        }
        assert_eq!(list(root).len(), expected, "{:?}", case.model);
    }
    assert!(abandoned > 50);
}

#[test]
fn sums_of_different_values_keep_every_solution() {
    let mut random = Rng::with_seed(4);
    for _ in 0..300 {
        let mut case = Case { model: Model::default(), candidates: Vec::new() };
        for _ in 0..VARIABLES {
            let domain = Domain::of_values((0..6).map(|_| random.i64(1..8)).collect());
            case.candidates.push(domain.iter().collect());
            case.model.add_variable(domain, Role::Output);
        }
        let terms = (0..random.u32(2..=4)).map(|variable| (1, variable)).collect();
        case.model
            .add(Constraint::Linear(Linear {
                terms,
                relation: Relation::Equal,
                constant: random.i64(5..18),
            }))
            .unwrap();
        for group in [0..4, 1..5] {
            case.model
                .add(Constraint::AllDifferent {
                    terms: group.map(|variable| (variable, 0)).collect(),
                })
                .unwrap();
        }
        let mut listed =
            list(search(&Arc::new(Network::compile(case.model.clone())), SearchMode::List));
        listed.sort();
        assert_eq!(listed, case.brute_force(), "{:?}", case.model);
    }
}

#[test]
fn precedences_bound_a_difference_without_losing_a_solution() {
    let mut random = Rng::with_seed(5);
    for _ in 0..1_000 {
        let mut case = Case { model: Model::default(), candidates: Vec::new() };
        for _ in 0..VARIABLES {
            let domain = Domain::range(random.i64(-3..0), random.i64(0..3));
            case.candidates.push(domain.iter().collect());
            case.model.add_variable(domain, Role::Output);
        }
        for length in [2, 2, 2, 2, 3, 3] {
            let signs = [1, -1, [1, -1][random.usize(..2)]];
            let terms = signs[..length].iter().map(|&sign| (sign, random.u32(..VARIABLES)));
            let terms = terms.collect();
            let relation = if length == 3 { Relation::Equal } else { RELATIONS[random.usize(..6)] };
            let linear = Linear { terms, relation, constant: random.i64(-1..=1) };
            case.model.add(Constraint::Linear(linear)).unwrap();
        }
        let mut listed =
            list(search(&Arc::new(Network::compile(case.model.clone())), SearchMode::List));
        listed.sort();
        assert_eq!(listed, case.brute_force(), "{:?}", case.model);
    }
}

#[test]
fn a_chain_of_precedences_makes_a_difference_positive() {
    let mut model = Model::default();
    let [x, y, z, difference] =
        [(); 4].map(|()| model.add_variable(Domain::range(-100, 100), Role::Output));
    for (terms, relation) in [
        (vec![(1, x), (-1, y)], Relation::Less),
        (vec![(1, y), (-1, z)], Relation::Less),
        (vec![(1, z), (-1, x), (-1, difference)], Relation::Equal),
    ] {
        model.add(Constraint::Linear(Linear { terms, relation, constant: 0 })).unwrap();
    }
    let network = Network::compile(model);
    assert_eq!(network.initial_store.bounds(network.views[difference as usize]), (2, 100));
}

struct Collector(Vec<Vec<i64>>);

impl<P: Problem<Solution = Vec<i64>>> Observer<P> for Collector {
    const TRACES: bool = false;

    fn step(&mut self, _: Step<'_>) {}

    fn lists_solutions(&self) -> bool {
        true
    }

    fn allows_kernels(&self) -> bool {
        false
    }

    fn solution(&mut self, problem: &P) -> bool {
        self.0.push(problem.solution());
        true
    }

    fn is_full(&self) -> bool {
        false
    }
}

#[test]
fn a_long_propagation_pauses_and_its_span_resumes_exactly() {
    // With `b`, the bounds of `x` and `y` converge one value at a time, and prove that there is no solution.
    let mut model = Model::default();
    let [a, b] = [(); 2].map(|()| model.add_variable(Domain::BOOLEAN, Role::Output));
    let [x, y] = [(); 2].map(|()| model.add_variable(Domain::range(0, 30_000), Role::Hidden));
    for (one, other) in [(x, y), (y, x)] {
        let terms = vec![(1, one), (-1, other), (1, b)];
        model
            .add(Constraint::Linear(Linear { terms, relation: Relation::LessEqual, constant: 0 }))
            .unwrap();
    }
    model.phases.push(Phase {
        variables: vec![a, b],
        variable_order: VariableOrder::InputOrder,
        value_order: ValueOrder::Min,
    });
    let root = search(&Arc::new(Network::compile(model)), SearchMode::List);
    let engine = |span| Engine::new(root.clone(), Objective::Satisfy, span, Shard::WHOLE);

    let (mut paused, mut head, mut slices) = (engine(Span::default()), Collector(Vec::new()), 0);
    while paused.run(Budget { ticks: 1, ..Budget::UNLIMITED }, &mut head).pause == Pause::Yielded {
        let mut whole = Collector(head.0.clone());
        assert_eq!(
            engine(paused.span()).run(Budget::UNLIMITED, &mut whole).pause,
            Pause::Exhausted
        );
        assert_eq!(Vec::from_iter(whole.0.iter().map(|values| &values[..2])), [[0, 0], [1, 0]]);
        slices += 1;
    }
    assert!(slices > 20, "{slices}");
}
