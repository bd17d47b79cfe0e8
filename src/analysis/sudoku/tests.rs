//! Replays explanations on a player's pencil marks, and checks every step against the solution.

use std::collections::HashSet;

use super::trial::{Nesting, Trial};
use super::*;
use crate::analysis::{Difficulty, Technique};
use crate::generators::sudoku::{GeneratedSudoku, SudokuRecipe, generate};
use crate::problems::sudoku::{Cage, Dot};
use crate::search::Rng;
use crate::search::coroutine::finish;

fn classic(line: &str) -> VariantSudoku {
    let givens = line.chars().map(|symbol| symbol.to_digit(10).map(|digit| digit as u8 - 1));
    VariantSudoku { givens: givens.collect(), ..VariantSudoku::with_boxes(9, 3) }
}

fn explained(puzzle: &VariantSudoku) -> Vec<Deduction> {
    let question = Question { entries: Vec::new(), max_deductions: usize::MAX };
    let explanation =
        finish(async |meter| explain(puzzle.clone(), question, Simd::detect(), meter).await);
    explanation.unwrap().deductions
}

/// The player knows only rows, columns and boxes, so every other removal must be stated.
fn check(puzzle: &VariantSudoku, solution: &[u8]) -> Vec<Deduction> {
    let units: Vec<_> =
        puzzle.units().into_iter().take(3 * puzzle.side).map(|unit| unit.1).collect();
    let units_of = |cell: usize| units.iter().filter(move |unit| unit.contains(&cell));
    let place = |marks: &mut [u32], cell: usize| {
        units_of(cell).flatten().for_each(|&peer| marks[peer] &= !(1 << solution[cell]));
        marks[cell] = 0;
    };
    let index = |entry: &Entry| entry.cell.row as usize * puzzle.side + entry.cell.column as usize;
    let mut marks = puzzle.candidates.clone();
    (0..solution.len())
        .filter(|&cell| puzzle.givens[cell].is_some())
        .for_each(|cell| place(&mut marks, cell));
    let deductions = explained(puzzle);
    for step in &deductions {
        assert!(ratings_of(step.technique).unwrap().contains(&step.rating), "{step:?}");
        assert!(!step.causes.is_empty() && step.text.ends_with('.'), "{step:?}");
        let is_single = matches!(step.technique, Technique::HiddenSingle | Technique::NakedSingle);
        assert_eq!(step.eliminations.is_empty(), is_single, "{step:?}");
        for entry in &step.eliminations {
            let (cell, bit) = (index(entry), 1 << entry.value);
            assert!(
                solution[cell] != entry.value && marks[cell] & bit != 0,
                "{step:?} in {puzzle:?}"
            );
            marks[cell] ^= bit;
        }
        if let Some(entry) = &step.placement {
            let (cell, bit) = (index(entry), 1 << entry.value);
            let is_alone =
                |unit: &Vec<usize>| unit.iter().all(|&c| c == cell || marks[c] & bit == 0);
            assert_eq!(solution[cell], entry.value, "{step:?}");
            assert!(marks[cell] == bit || units_of(cell).any(is_alone), "{step:?}");
            place(&mut marks, cell);
        }
    }
    assert!(marks.iter().all(|&marks| marks == 0), "the explanation stops early");
    deductions
}

/// Rules of every kind that a random grid obeys.
fn random_rules(side: usize, seed: u64) -> VariantSudoku {
    let mut rng = Rng::new(seed);
    let mut rules = VariantSudoku::with_boxes(side, VariantSudoku::usual_box_rows(side));
    match seed % 5 {
        0 => rules.diagonals = true,
        1 => rules.anti_knight = side != 8,
        2 => rules.anti_king = side > 4,
        _ => {}
    }
    let recipe = SudokuRecipe {
        rules: rules.clone(),
        difficulty: Some(Difficulty::Easy),
        ..Default::default()
    };
    let grid = generate(recipe, seed).solution.values;
    let mut cells: Vec<_> = (0..side * side).collect();
    for _ in 0..2 * side {
        rng.shuffle(&mut cells);
        let line = cells[..2 + rng.below(3)].to_vec();
        let values: Vec<_> = line.iter().map(|&cell| u32::from(grid[cell]) + 1).collect();
        let (low, high) = (*values.iter().min().unwrap(), *values.iter().max().unwrap());
        let is_distinct = values.iter().collect::<HashSet<_>>().len() == values.len();
        match line[..] {
            [a, b] if high == low + 1 || high == 2 * low => {
                rules.dots.push(Dot { cells: [a, b], is_black: high == 2 * low });
            }
            _ if values[0] == values[1..].iter().sum::<u32>() => rules.arrows.push(line),
            _ if is_distinct && (high - low) as usize == line.len() - 1 => rules.renbans.push(line),
            _ if is_distinct && values.is_sorted() => rules.thermometers.push(line),
            _ if values.windows(2).all(|pair| 2 * pair[0].abs_diff(pair[1]) >= side as u32) => {
                rules.whispers.push(line);
            }
            _ if is_distinct && rng.below(2) == 0 => {
                rules.cages.push(Cage { cells: line, sum: (low > 1).then(|| values.iter().sum()) });
            }
            _ => rules.candidates[line[0]] &= !(1 << (values[0] as usize % side)),
        }
    }
    rules
}

fn expert(rules: VariantSudoku, is_killer: bool, seed: u64) -> GeneratedSudoku {
    let difficulty = Some(Difficulty::Expert);
    generate(SudokuRecipe { rules, difficulty, is_killer, ..Default::default() }, seed)
}

#[test]
fn every_classic_technique_is_used_and_is_sound() {
    let mut used = HashSet::new();
    for seed in 0..150 {
        let made = expert(VariantSudoku::with_boxes(9, 3), false, seed);
        used.extend(check(&made.puzzle, &made.solution.values).iter().map(|step| step.technique));
    }
    assert_eq!(used.len(), 13, "{used:?}");
}

#[test]
fn deductions_are_sound_under_random_rules_and_name_them() {
    let mut text = String::new();
    for seed in 0..60 {
        let rules = random_rules([4, 6, 6, 8, 6, 9][seed as usize % 6], seed);
        let made = generate(SudokuRecipe { rules, ..Default::default() }, seed);
        text.extend(check(&made.puzzle, &made.solution.values).into_iter().map(|step| step.text));
    }
    for rule in
        ["diagonal", "knight", "king", "cage", "thermometer", "arrow", "renban", "whisper", "dot"]
    {
        assert!(text.contains(rule), "{rule}");
    }
}

#[test]
fn killers_are_explained_with_the_sums_that_their_cages_leave() {
    let mut text = String::new();
    for seed in 0..4 {
        let made = expert(VariantSudoku::with_boxes(6, 2), true, seed);
        text.extend(check(&made.puzzle, &made.solution.values).into_iter().map(|step| step.text));
    }
    assert!(text.contains("leave a sum of"));
}

/// The solver never tries a true candidate, so the other tests could not see a wrong refutation.
#[test]
fn a_trial_refutes_exactly_the_false_candidates_once_it_may_nest_freely() {
    for seed in 0..8 {
        let is_killer = seed % 2 == 1;
        let rules = if is_killer {
            VariantSudoku::with_boxes(6, 2)
        } else {
            VariantSudoku::with_boxes(9, 3)
        };
        let GeneratedSudoku { puzzle, solution, .. } = expert(rules, is_killer, seed);
        let layout = Layout::new(&puzzle);
        let ceiling = *Difficulty::Hard.ratings().end();
        let mut solver =
            TechniqueSolver::new(Board::new(&layout, &puzzle), &solution.values, ceiling);
        while let Some(finding) = finish(async |meter| solver.find(meter).await) {
            solver.apply(&finding);
        }
        let mut trial = Trial::new(&solver.board);
        for candidate in solver.board.candidates() {
            let is_false = usize::from(solution.values[candidate.cell]) != candidate.value;
            let [plain, nested, free] =
                [Nesting::None, Nesting::Once, Nesting::Unlimited].map(|nesting| {
                    finish(async |meter| trial.refute(candidate, nesting, meter).await).is_some()
                });
            assert!(plain <= nested && nested <= free && free == is_false, "{candidate:?}");
        }
    }
}

#[test]
fn a_puzzle_that_needs_nested_chains_is_explained_to_the_end() {
    // By Arto Inkala.
    let puzzle = classic(
        "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    );
    let solution = finish(async |meter| solve(&puzzle, Simd::detect(), meter).await).unwrap();
    let hardest =
        check(&puzzle, &solution.values).into_iter().max_by_key(|step| step.rating).unwrap();
    assert!(
        hardest.rating >= Rating::from_tenths(95) && hardest.text.contains("nested"),
        "{hardest:?}"
    );
}
