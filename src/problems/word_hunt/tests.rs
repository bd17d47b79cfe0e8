use std::sync::Arc;

use super::*;
use crate::grid::{Adjacency, Cell, Grid};
use crate::search::{Budget, Objective, Rng, Simd, blocking};
use crate::words::{DictionaryIndex, Entries, Folding};

fn trie(words: &[impl AsRef<str>]) -> Arc<Trie> {
    let entries: Entries = words.iter().map(|word| (word.as_ref(), 50)).collect();
    Arc::new(Trie::build(&entries, Folding::default()))
}

fn board(grid: Grid, adjacency: Adjacency, trie: Arc<Trie>, min_length: usize) -> Arc<HuntBoard> {
    let none = Entries::default();
    let words = TargetWords::new(Some(trie), &none, &none, Folding::default(), 0, min_length);
    Arc::new(HuntBoard::new(grid, adjacency, words))
}

#[test]
fn a_board_built_from_tiles_is_solved_and_counted() {
    let grid = Grid::from_tiles(2, 3, ["Qu", "I", "T", "A", "E", "S"]).unwrap();
    let trie = trie(&["quite", "quiet", "sea", "tie", "it", "tea", "zest"]);
    let search = TrieSearch::new(board(grid, Adjacency::Eight, trie, 3), Simd::detect());

    let listed = blocking::solve(search.clone(), Objective::Sum, Budget::UNLIMITED);
    let words: Vec<_> = listed.solutions.iter().map(|found| found.word.as_str()).collect();
    assert_eq!(words, ["quiet", "quite", "tie", "tea", "sea"]);
    let counted = blocking::count(search, Objective::Sum, Budget::UNLIMITED).totals;
    assert_eq!((counted.solutions, counted.score), (5, 7));
}

#[test]
fn a_small_board_built_from_letters_is_counted() {
    let trie = trie(&["sea", "seat", "seats", "at", "tea"]);
    let letter_at = |cell: Cell| trie.ascii_letter(b"seat"[cell.column as usize % 4]);
    let board = |columns| SmallBoard::new(1, columns, Adjacency::Four, &trie, 3, letter_at);
    let totals = board(5).unwrap().count(Simd::detect(), u64::MAX).unwrap();
    assert_eq!((totals.solutions, totals.score), (3, 4));
    assert!(board(0).is_none() && board(33).is_none());
}

/// The dense boards fill whole rounds and the word buffer. The sparse ones use every mask bit.
#[test]
fn the_kernel_matches_its_scalar_version_at_every_simd_level() {
    let mut rng = Rng::new(1);
    let alphabet: Vec<String> = ('a'..='z').chain('0'..='3').map(String::from).collect();
    for (letters, max_length) in [(4, 9), (30, 4)] {
        let mut word = |_| -> String {
            (0..=rng.below(max_length)).map(|_| alphabet[rng.below(letters)].as_str()).collect()
        };
        let trie = trie(&(0..5_000).map(&mut word).collect::<Vec<_>>());
        for round in 0..28 {
            let (rows, columns) =
                [(4, 4), (1, 32), (32, 1), (4, 8), (5, 6), (2, 3), (1, 1)][round % 7];
            let adjacency = [Adjacency::Four, Adjacency::Eight][round % 2];
            let tile = |_| match rng.below(16) {
                0 => "",
                1 if round >= 14 => "ab",
                _ => alphabet[rng.below(letters)].as_str(),
            };
            let grid = Grid::from_tiles(rows, columns, (0..rows * columns).map(tile)).unwrap();
            let board = board(grid, adjacency, trie.clone(), round % 4);
            let small = SmallBoard::from_encoded(&board, &board.encodings[0]).unwrap();

            let scalar = small.count(Simd::Off, u64::MAX).unwrap();
            let search = TrieSearch::new(board.clone(), Simd::Off);
            let listed = blocking::solve(search, Objective::Sum, Budget::UNLIMITED).totals;
            assert_eq!((scalar.solutions, scalar.score), (listed.solutions, listed.score));
            for simd in [Simd::Avx2, Simd::Avx512] {
                if simd <= Simd::detect() {
                    assert_eq!(small.count(simd, u64::MAX), Some(scalar), "{simd:?} {round}");
                }
            }
        }
    }
}
