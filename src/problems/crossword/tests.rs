//! Builds crosswords from typed cells, and solves them without a server.

use super::PatternCell::{Block, Fixed, Open};
use super::testing::RandomDraft;
use super::*;
use crate::search::blocking::{count, solve};
use crate::search::{Budget, Objective, Pause, Problem, Rng, splitmix64};
use crate::words::{Entries, Folding};

fn root(side: usize, cells: &[PatternCell<'_>], words: &Entries) -> Domains {
    let cells = cells.iter().copied();
    let pattern =
        CrosswordPattern::from_cells(side, side, cells, Bars::default(), Folding::default())
            .unwrap();
    let vocabulary = Vocabulary::new(None, (words, &Entries::default()), 0, &pattern);
    Domains::new(CrosswordModel::new(pattern, vocabulary, FillRules::default())).unwrap()
}

/// An open square grid, with random words over the first `letters` letters of the alphabet.
fn random_square(side: usize, letters: usize, word_count: usize) -> Domains {
    let (mut rng, mut words) = (Rng::new(1), Entries::default());
    for _ in 0..word_count {
        let word: String = (0..side).map(|_| char::from(b'A' + rng.below(letters) as u8)).collect();
        words.add(&word, rng.below(100) as i32);
    }
    root(side, &vec![Open; side * side], &words)
}

fn score(fill: &Fill) -> i32 {
    fill.entries.iter().map(|entry| entry.score).sum()
}

#[test]
fn a_pattern_of_typed_cells_is_counted_and_optimised() {
    let cells = [Fixed("C"), Open, Open, Open, Block, Open, Open, Open, Open];
    let words = [("cat", 60), ("cow", 50), ("ten", 70), ("tan", 40), ("won", 50), ("win", 55)];
    let root = root(3, &cells, &words.into_iter().collect());

    // CAT and COW may swap, and there are two words for each of T.N and W.N.
    let all = count(Enumerator::new(root.clone()), Objective::Satisfy, Budget::UNLIMITED);
    assert_eq!((all.totals.solutions, all.pause), (8, Pause::Exhausted));
    let best = solve(NeighbourhoodSearch::new(root, 0), Objective::Maximize, Budget::UNLIMITED);
    assert_eq!((best.solutions.last().map(score), best.pause), (Some(235), Pause::Exhausted));
}

#[test]
fn typed_cells_are_validated() {
    let error = |rows, columns, cells: &[PatternCell<'_>]| {
        let cells = cells.iter().copied();
        CrosswordPattern::from_cells(rows, columns, cells, Bars::default(), Folding::default())
            .err()
            .unwrap()
            .cause
    };
    assert_eq!(error(0, 2, &[]), "the grid is 0 by 2, but each side must be from 1 to 50");
    assert_eq!(error(1, 2, &[Open]), "a grid of 1 by 2 needs exactly 2 cells");
    assert_eq!(error(1, 2, &[Open; 3]), "a grid of 1 by 2 needs exactly 2 cells");
    assert_eq!(
        error(1, 2, &[Open, Fixed(" ")]),
        "a fixed tile must be visible and have at most 256 bytes, found \" \""
    );
    assert_eq!(
        error(2, 2, &[Block, Open, Open, Block]),
        "the open cell (0, 1) is in no slot: a slot needs at least two cells"
    );
}

#[test]
fn the_optimum_is_proven_across_restarts() {
    let root = random_square(5, 4, 70);
    let all = solve(Enumerator::new(root.clone()), Objective::Satisfy, Budget::UNLIMITED);
    let optimum = all.solutions.iter().map(score).max().unwrap();
    for seed in 0..2 {
        let search = NeighbourhoodSearch::new(root.clone(), seed);
        let best = solve(search, Objective::Maximize, Budget::UNLIMITED);
        assert_eq!(
            (best.solutions.last().map(score), best.pause),
            (Some(optimum), Pause::Exhausted)
        );
        assert!(best.restarts > 0, "seed {seed}");
    }
}

/// Hashes the widths and the assignments of the first `nodes_left` nodes, in depth-first order.
fn hash_tree(search: &mut Enumerator, depth: usize, nodes_left: &mut u32, hash: &mut u64) {
    let (choice_point, width) = search.choice_point();
    let mut mix = |value: u32| *hash = splitmix64(*hash ^ u64::from(value));
    mix(width);
    search.assignments(depth, |assignment| {
        let cell = assignment.cell.unwrap();
        [cell.row, cell.column]
            .into_iter()
            .chain(assignment.value.chars().map(u32::from))
            .for_each(&mut mix);
    });
    for branch in 0..width {
        let Some(left) = nodes_left.checked_sub(1) else { return };
        *nodes_left = left;
        search.choose(&choice_point, branch);
        hash_tree(search, depth + 1, nodes_left, hash);
        search.unchoose();
    }
}

/// Propagation reaches its cost limit on this grid, so the hash depends on the cost model. Stored
/// tokens need this tree: add a tree version instead of updating the hash.
#[test]
fn tree_version_1_is_unchanged_where_propagation_stops_early() {
    let (mut search, mut hash) = (Enumerator::new(random_square(50, 26, 2_000)), 0);
    hash_tree(&mut search, 0, &mut 100, &mut hash);
    assert_eq!(hash, 1_141_262_184_333_917_852);
}

#[test]
fn bars_regions_and_shared_substrings_agree_with_brute_force() {
    let mut solvable = 0;
    for (seed, draft) in (0..500).map(|seed| (seed, RandomDraft::new(seed))) {
        let (expected, (pattern, vocabulary, rules)) = (draft.brute_force(), draft.build());
        let Ok(root) = Domains::new(CrosswordModel::new(pattern, vocabulary, rules)) else {
            assert!(expected.is_empty(), "{draft:?}");
            continue;
        };
        let all = solve(Enumerator::new(root.clone()), Objective::Satisfy, Budget::UNLIMITED);
        let mut fills: Vec<_> = all.solutions.iter().map(|fill| fill.grid.concat()).collect();
        fills.sort();
        assert!(fills.iter().eq(&expected), "{draft:?}");

        let best =
            solve(NeighbourhoodSearch::new(root, seed), Objective::Maximize, Budget::UNLIMITED);
        let optimum = expected.iter().map(|fill| draft.score(fill)).max();
        assert_eq!(best.solutions.last().map(score), optimum, "{draft:?}");
        solvable += usize::from(!expected.is_empty());
    }
    assert!(solvable > 150, "{solvable}");
}

#[test]
fn seeds_vary_the_fill_of_a_mini() {
    let root = random_square(4, 6, 500);
    let first = |seed| {
        let search = NeighbourhoodSearch::new(root.clone(), seed);
        solve(search, Objective::Satisfy, Budget { solutions: 1, ..Budget::UNLIMITED })
            .solutions
            .remove(0)
            .grid
    };
    assert!((0..50).map(first).collect::<std::collections::BTreeSet<_>>().len() >= 40);
}

#[test]
fn slot_names_are_read_in_their_usual_forms() {
    let read = |text: &str| text.parse::<SlotName>().map(|name| name.to_string()).ok();
    for text in ["17A", "17a", " 17 Across", "17-across", "17ac"] {
        assert_eq!(read(text).as_deref(), Some("17 Across"));
    }
    assert_eq!(read("3dn").as_deref(), Some("3 Down"));
    assert!(["", "17", "A", "-1A", "17X", "1,2"].into_iter().all(|text| read(text).is_none()));
}
