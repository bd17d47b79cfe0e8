//! Compares the analysis with brute force, and checks that it reuses its solutions.

use std::sync::Arc;

use super::puzzles::{ClassicSudoku, Queens};
use super::*;
use crate::constraints::{Constraint, Domain, Linear, Model, Relation, Role};
use crate::problems::sudoku::{SinglesSearch, SudokuPuzzle, VariantSudoku};

/// Also returns the number of questions.
fn analyze(search: impl SupportSearch, ticks: u64) -> (Vec<Options>, u64) {
    let mut analysis = SupportAnalysis::new(search);
    // Small budgets make even these searches run out, and go on to further rounds.
    analysis.rounds.budget = ticks;
    while analysis.advance(ticks).is_pending() {}
    (analysis.report().unwrap(), analysis.rounds.questions)
}

#[test]
fn random_models_agree_with_brute_force_under_any_budget() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut satisfiable = 0;
    for _ in 0..300 {
        let mut model = Model::default();
        (0..4).for_each(|_| _ = model.add_variable(Domain::range(-1, 2), Role::Output));
        let mut solutions: Vec<[i64; 4]> =
            (0..256).map(|bits| [0, 2, 4, 6].map(|shift| (bits >> shift & 3) - 1)).collect();
        for _ in 0..3 {
            let terms: Vec<_> = (0..3).map(|_| (random.i64(-3..=3), random.u32(..4))).collect();
            let (constant, is_equal) = (random.i64(-3..=3), random.bool());
            solutions.retain(|values| {
                let sum: i64 = terms.iter().map(|&(by, at)| by * values[at as usize]).sum();
                (sum == constant) == is_equal
            });
            let relation = if is_equal { Relation::Equal } else { Relation::NotEqual };
            model.add(Constraint::Linear(Linear { terms, relation, constant })).unwrap();
        }
        let expected = (0..4).map(|at| Options {
            possible: solutions.iter().map(|values| values[at]).collect(),
            undecided: BTreeSet::new(),
        });
        let ticks = [1, 50, 1_000_000][random.usize(..3)];
        assert_eq!(analyze(ModelSearch::new(model, 4), ticks).0, expected.collect::<Vec<_>>());
        satisfiable += usize::from(!solutions.is_empty());
    }
    assert!((100..290).contains(&satisfiable), "{satisfiable}");
}

#[test]
fn a_search_that_runs_out_of_budget_is_asked_again() {
    let queens = || EngineSearch::new(Queens { side: 6, placed: Vec::new(), blocked: Vec::new() });
    let (options, questions) = analyze(queens(), 1_000_000);
    assert_eq!(Vec::from_iter(options[0].possible.clone()), [1, 2, 3, 4]);
    let (sliced, more_questions) = analyze(queens(), 10);
    assert!(sliced == options && more_questions > questions);
}

#[test]
fn each_solution_settles_many_values() {
    let puzzle = SudokuPuzzle::new(9, vec![None; 81]).unwrap();
    let search = |puzzle: Arc<SudokuPuzzle>, seed| SinglesSearch::new(puzzle, Some(seed));
    let model = VariantSudoku::with_boxes(9, 3).to_model();
    for (options, questions) in [
        analyze(EngineSearch::new(ClassicSudoku { puzzle, search }), 1_000_000),
        analyze(ModelSearch::new(model, 81), 1_000_000),
    ] {
        assert!(options.iter().all(|cell| cell.possible.len() == 9));
        assert!(questions < 729 / 8, "{questions}");
    }
}
