//! Compares searches that learn with the plain search, on instances that are barely solvable.

use std::fmt::Debug;
use std::sync::Arc;

use fastrand::Rng;

use super::Encodable;
use super::oracle::LearningOracle;
use super::solver::{Schedule, luby};
use crate::memory::{MemoryBudget, MemoryUse};
use crate::problems::exact_cover::{AlgorithmX, ColouredItem, CoverMatrix, SubsetIndexes};
use crate::problems::region_queens::RegionMap;
use crate::problems::sudoku::{BandSearch, SinglesSearch, SudokuPuzzle};
use crate::search::blocking::{count, solve};
use crate::search::{
    Budget, Guidance, Guide, Objective, Oracle, OracleSettings, Pause, Problem, Simd, WithOracle,
};

/// The number of instances of each kind. `LEARNING_CASES` sets it for a longer run.
fn cases() -> u64 {
    std::env::var("LEARNING_CASES").map_or(700, |cases| cases.parse().unwrap())
}

/// Tiny clause databases and frequent restarts exercise what only long searches otherwise reach.
fn random_oracle(rng: &mut Rng) -> LearningOracle {
    let schedule = Schedule { restart_unit: rng.u32(1..5), learned_words: rng.usize(1..200) };
    LearningOracle::new(rng.u64(..), if rng.bool() { schedule } else { Schedule::DEFAULT })
}

/// Returns whether there is a solution. `first` is the search for one solution.
fn compare<P: Encodable<Solution: PartialEq + Debug>>(plain: &P, first: &P, rng: &mut Rng) -> bool {
    let (objective, budget) = (Objective::Satisfy, Budget::UNLIMITED);
    let expected = solve(plain.clone(), objective, budget).solutions;

    let mut oracle = random_oracle(rng);
    if plain.clone().choice_point().1 > 0 {
        oracle.ask(plain, Vec::new());
        let answer = Oracle::<P>::run(&mut oracle, u64::MAX / 2).has_solution;
        assert_eq!(answer, Some(!expected.is_empty()));
    }

    let mut wrap = |problem: &P, guidance| {
        let settings = OracleSettings { turn_ticks: rng.u64(1..3_000), share: 1e9 };
        WithOracle::new(problem.clone(), random_oracle(rng), settings, guidance)
    };
    assert_eq!(solve(wrap(plain, Guidance::None), objective, budget).solutions, expected);
    let counted = count(wrap(plain, Guidance::None), objective, budget);
    assert_eq!(counted.totals.solutions, expected.len() as u64);

    let guided = solve(
        wrap(plain, Guidance::WitnessFirst { guide: Guide::default(), ticks: 50_000 }),
        objective,
        budget,
    );
    assert_eq!(guided.solutions.len(), expected.len());
    assert!(expected.iter().all(|solution| guided.solutions.contains(solution)));

    let one =
        solve(wrap(first, Guidance::WitnessOnly), objective, Budget { solutions: 1, ..budget });
    match one.solutions.first() {
        Some(solution) => assert!(expected.contains(solution)),
        None => assert_eq!((one.pause, expected.len()), (Pause::Exhausted, 0)),
    }
    !expected.is_empty()
}

fn compare_many(is_solvable: impl Fn(&mut Rng) -> bool) {
    let solvable = (0..cases()).filter(|&seed| is_solvable(&mut Rng::with_seed(seed))).count();
    let share = solvable as f64 / cases() as f64;
    assert!((0.15..0.85).contains(&share), "{share} of the instances are solvable");
}

fn cover_search(matrix: CoverMatrix) -> AlgorithmX<SubsetIndexes> {
    AlgorithmX::new(Arc::new(matrix), Arc::default(), Simd::detect())
}

fn random_cover(rng: &mut Rng) -> AlgorithmX<SubsetIndexes> {
    let (primary, secondary) = (rng.usize(6..34), rng.usize(1..8));
    let mut matrix = CoverMatrix::new(primary, secondary);
    for _ in 0..rng.usize(2 * primary..7 * primary / 2) {
        let size = rng.usize(2..5);
        let items = rng.choose_multiple(0..primary, size);
        let mut subset: Vec<_> = items.into_iter().map(ColouredItem::uncoloured).collect();
        if rng.bool() {
            let item = (primary + rng.usize(..secondary)) as u32;
            subset.push(ColouredItem { item, colour: rng.u32(0..3) });
        }
        matrix.add_subset(&subset).unwrap();
    }
    cover_search(matrix)
}

/// Dominoes on a square board without two opposite corners.
fn mutilated_board(side: usize) -> CoverMatrix {
    let cells = side * side;
    let mut matrix = CoverMatrix::new(cells - 2, 0);
    for cell in 1..cells - 1 {
        let right = (cell % side < side - 1).then_some(cell + 1);
        for other in right.into_iter().chain([cell + side]).filter(|&other| other < cells - 1) {
            matrix.add_subset(&[cell - 1, other - 1].map(ColouredItem::uncoloured)).unwrap();
        }
    }
    matrix
}

/// Adds givens that break no rule, until the puzzle has few solutions or none.
fn random_sudoku(side: usize, rng: &mut Rng) -> Arc<SudokuPuzzle> {
    let empty = Arc::new(SudokuPuzzle::new(side, vec![None; side * side]).unwrap());
    let one = Budget { solutions: 1, ..Budget::UNLIMITED };
    let grid = solve(SinglesSearch::new(empty, Some(rng.u64(..))), Objective::Satisfy, one);
    let kept = if side == 9 { 0.4 } else { 0.52 };
    let values = grid.solutions[0].values.iter();
    let mut givens: Vec<_> = values.map(|&value| (rng.f64() < kept).then_some(value)).collect();
    // One more given, which is usually not that of the planted solution.
    loop {
        let (cell, value) = (rng.usize(..side * side), rng.u8(..side as u8));
        let before = givens[cell].replace(value);
        let puzzle = SudokuPuzzle::new(side, givens.clone()).unwrap();
        if before.is_none() && puzzle.conflict().is_none() {
            let search = SinglesSearch::new(Arc::new(puzzle), None);
            let limit = Budget { solutions: 200, ..Budget::UNLIMITED };
            if count(search, Objective::Satisfy, limit).pause == Pause::Exhausted {
                return Arc::new(SudokuPuzzle::new(side, givens).unwrap());
            }
        } else {
            givens[cell] = before;
        }
    }
}

#[test]
fn learning_keeps_the_solutions_of_exact_covers_with_colours() {
    compare_many(|rng| {
        let search = random_cover(rng);
        compare(&search, &search, rng)
    });
}

#[test]
fn learning_keeps_the_solutions_of_region_queens() {
    compare_many(|rng| {
        let side = rng.usize(5..10);
        // The last region is large, and the others have a few scattered cells each.
        let mut regions = vec![side as u16 - 1; side * side];
        let scattered = rng.choose_multiple(0..side * side, 4 * (side - 1));
        let mut labels: Vec<_> = (0..scattered.len()).map(|at| at % (side - 1)).collect();
        rng.shuffle(&mut labels);
        scattered.iter().zip(labels).for_each(|(&cell, label)| regions[cell] = label as u16);
        let search = RegionMap::new(side, regions).unwrap().into_search(Simd::detect());
        compare(&search, &search, rng)
    });
}

#[test]
fn learning_keeps_the_solutions_of_sudoku() {
    compare_many(|rng| {
        let puzzle = random_sudoku(if rng.usize(..10) == 0 { 16 } else { 9 }, rng);
        let seed = Some(rng.u64(..));
        if puzzle.side == 9 && rng.bool() {
            let search = |seed| BandSearch::new(puzzle.clone(), Simd::detect(), seed);
            return compare(&search(None), &search(seed), rng);
        }
        let search = |seed| SinglesSearch::new(puzzle.clone(), seed);
        compare(&search(None), &search(seed), rng)
    });
}

#[test]
fn a_colouring_argument_refutes_a_large_mutilated_board() {
    let search = cover_search(mutilated_board(30)).with_learning(
        OracleSettings::CAUTIOUS,
        Guidance::None,
        0,
    );
    let budget = Budget { ticks: 5_000_000, ..Budget::UNLIMITED };
    let finished = solve(search, Objective::Satisfy, budget);
    assert_eq!((finished.pause, finished.totals.solutions), (Pause::Exhausted, 0));
}

#[test]
fn without_free_memory_the_plain_search_gives_the_answer() {
    for limit in [0, 1 << 20] {
        let memory = MemoryBudget::new(limit);
        let settings = OracleSettings { turn_ticks: 100, ..OracleSettings::EAGER };
        let mut search =
            cover_search(mutilated_board(6)).with_learning(settings, Guidance::None, 0);
        search.set_memory(&memory);
        let finished = solve(search, Objective::Satisfy, Budget::UNLIMITED);
        assert_eq!((finished.pause, finished.totals.solutions), (Pause::Exhausted, 0));
        assert_eq!(finished.totals.nodes < 5, limit > 0, "{} nodes", finished.totals.nodes);
        assert_eq!(memory.reserved(MemoryUse::Search), 0);
    }
}

#[test]
fn the_restart_intervals_are_those_of_luby() {
    assert_eq!(Vec::from_iter((1..=15).map(luby)), [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
}
