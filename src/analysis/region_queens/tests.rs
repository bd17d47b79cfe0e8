//! Replays explanations, and checks every step against the solution.

use std::collections::HashSet;

use super::*;
use crate::analysis::{Difficulty, Technique};
use crate::generators::{self, region_queens::generator};
use crate::problems::region_queens::parse;
use crate::search::coroutine::finish;
use crate::search::{Rng, Simd};

/// A generated puzzle and its queens.
fn puzzle(side: usize, difficulty: Difficulty, seed: u64) -> (Vec<String>, Regions, Vec<Cell>) {
    let made =
        generators::finish(generator(side, Some(difficulty), Rng::new(seed)), 100_000).unwrap();
    let mut regions = Regions::empty(side);
    for (cell, name) in regions.cells().zip(made.regions.concat().bytes()) {
        regions.set(cell, Some(usize::from(name - b'A')));
    }
    (
        made.regions,
        regions,
        (0..).zip(made.rows).map(|(column, row)| Cell { row, column }).collect(),
    )
}

#[test]
fn every_technique_is_used_and_is_sound() {
    let mut used = HashSet::new();
    for seed in 0..40 {
        let level =
            [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Expert][seed % 4];
        let (rows, regions, queens) = puzzle(7 + seed % 3, level, seed as u64);
        let names = (0..regions.side).map(|region| region.to_string()).collect();
        let mut open: HashSet<_> = regions.cells().collect();
        let setup =
            Setup { regions: regions.clone(), names, placed: Vec::new(), blocked: Vec::new() };
        let question = Question { entries: Vec::new(), max_deductions: usize::MAX };
        let search = parse(&rows).unwrap().0.into_search(Simd::detect());
        let deductions =
            finish(async |meter| explain(setup, search, question, meter).await).unwrap().deductions;
        assert_eq!(deductions.iter().map(|step| step.rating).max().unwrap().difficulty(), level);
        for step in deductions {
            used.insert(step.technique);
            for Entry { cell, .. } in &step.eliminations {
                assert!(open.remove(cell) && !queens.contains(cell), "{step:?}");
            }
            if let Some(Entry { cell: queen, .. }) = step.placement {
                let shares = |cell: Cell| {
                    [
                        cell.row == queen.row,
                        cell.column == queen.column,
                        regions.get(cell) == regions.get(queen),
                    ]
                };
                let is_alone =
                    |family: usize| open.iter().filter(|&&cell| shares(cell)[family]).count() == 1;
                assert!(queens.contains(&queen) && (0..3).any(is_alone), "{step:?}");
                open.retain(|&cell| shares(cell) == [false; 3]);
            }
        }
        assert!(open.is_empty(), "the explanation stops early");
    }
    assert!(used.len() >= 7 && used.contains(&Technique::Chain), "{used:?}");
}

/// The solver never tries a true queen, so the other test could not see a wrong refutation.
#[test]
fn chains_refute_no_queen_even_if_they_are_not_told_the_solution() {
    for seed in 0..10 {
        let (_, regions, queens) = puzzle(7, Difficulty::Expert, seed);
        let mut board = Board::new(&regions);
        while let Some(found) =
            finish(async |meter| chains::case_analysis(&board, &queens, meter).await)
        {
            let blind = finish(async |meter| {
                [
                    chains::shortest(&board, &[], meter).await,
                    chains::case_analysis(&board, &[], meter).await,
                ]
            });
            assert!(
                blind.iter().flatten().all(|finding| !queens.contains(&finding.eliminations[0]))
            );
            board.eliminate(found.eliminations[0]);
            while let Some(single) = patterns::single(&board) {
                board.place(single.placement.unwrap());
            }
        }
        assert!(board.is_solved());
    }
}
