//! Builds crosswords from typed cells, and solves them without a server.

use std::collections::BTreeSet;

use super::PatternCell::{Block, Fixed, Open};
use super::testing::RandomDraft;
use super::*;
use crate::search::blocking::{count, solve};
use crate::search::{Budget, Guide, Objective, Pause, Problem, Rng, Simd, splitmix64};
use crate::words::{DictionaryIndex, Entries, Folding};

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

fn enumerator(root: &Domains) -> Enumerator {
    Enumerator::new(root, None, Simd::detect())
}

fn sorted_fills(search: Enumerator) -> Vec<String> {
    let all = solve(search, Objective::Satisfy, Budget::UNLIMITED);
    let mut fills: Vec<_> = all.solutions.iter().map(|fill| fill.grid.concat()).collect();
    fills.sort();
    fills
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
    let all = count(enumerator(&root), Objective::Satisfy, Budget::UNLIMITED);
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
    let all = solve(enumerator(&root), Objective::Satisfy, Budget::UNLIMITED);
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
    let (mut search, mut hash) = (Enumerator::first_fail(random_square(50, 26, 2_000)), 0);
    hash_tree(&mut search, 0, &mut 100, &mut hash);
    assert_eq!(hash, 1_141_262_184_333_917_852);
}

/// The first grid reaches the cost limit, and the second has domains that are sampled.
#[test]
fn tree_version_3_is_unchanged_at_every_simd_level() {
    let cases = [
        (random_square(50, 26, 2_000), 14_594_303_593_767_717_940),
        (random_square(6, 12, 9_000), 904_785_153_381_366_446),
    ];
    for ((root, expected), simd) in
        cases.iter().flat_map(|case| Simd::supported().map(move |simd| (case, simd)))
    {
        let (mut search, mut hash) = (Enumerator::new(root, None, simd), 0);
        hash_tree(&mut search, 0, &mut 100, &mut hash);
        assert_eq!(hash, *expected, "{simd:?}");
    }
}

/// An open grid with about as many words as make one fill likely. Half of them are in a dictionary.
/// Some alphabets have more letters than there are classes, and some words need two scans.
fn root_near_threshold(rng: &mut Rng) -> Option<Domains> {
    let (rows, columns, letters) =
        [(2, 3, 40), (4, 4, 5), (3, 5, 6), (2, 10, 3), (4, 5, 4)][rng.below(5)];
    let mut lists = [Entries::default(), Entries::default()];
    for length in BTreeSet::from([rows, columns]) {
        // With the square root of all strings in each list, there is one fill on average.
        let count = (letters as f32).powi(length as i32).sqrt() * (0.9 + 0.7 * rng.fraction());
        for _ in 0..count as usize {
            let letter = |_| char::from_u32(0x4E00 + rng.below(letters) as u32).unwrap();
            let word: String = (0..length).map(letter).collect();
            lists[rng.below(2)].add(&word, 50);
        }
    }
    let (cells, folding) = (vec![Open; rows * columns].into_iter(), Folding::default());
    let pattern =
        CrosswordPattern::from_cells(rows, columns, cells, Bars::default(), folding).unwrap();
    let dictionary = Some(WordIndex::build(&lists[0], folding).into());
    let vocabulary = Vocabulary::new(dictionary, (&lists[1], &Entries::default()), 0, &pattern);
    let rules = FillRules {
        allow_repeats: rng.below(4) == 0,
        max_shared_substring: (rng.below(4) == 0).then_some(rows),
    };
    Domains::new(CrosswordModel::new(pattern, vocabulary, rules)).ok()
}

#[test]
fn the_tree_versions_agree_near_the_threshold_of_solvability() {
    let (mut rng, mut solvable) = (Rng::new(3), [0; 2]);
    for case in 0..2_000 {
        let Some(root) = root_near_threshold(&mut rng) else { continue };
        let expected = sorted_fills(Enumerator::first_fail(root.clone()));
        let simd = [Simd::Off, Simd::detect()][case % 2];
        assert_eq!(sorted_fills(Enumerator::new(&root, None, simd)), expected, "case {case}");
        solvable[usize::from(!expected.is_empty())] += 1;
    }
    assert!(solvable.iter().all(|&count| count > 300), "{solvable:?}");
}

/// A token may be forged, so any guide must be harmless.
#[test]
fn a_guide_changes_only_the_order() {
    let (mut rng, mut words) = (Rng::new(5), Entries::default());
    let mut letter = || char::from(b'A' + rng.below(4) as u8);
    for _ in 0..3 {
        let rows: Vec<String> = (0..8).map(|_| (0..8).map(|_| letter()).collect()).collect();
        for at in 0..8 {
            words.add(&rows[at], 50);
            words.add(&rows.iter().map(|row| &row[at..=at]).collect::<String>(), 50);
        }
    }
    let root = root(8, &[Open; 64], &words);
    let expected = sorted_fills(enumerator(&root));
    assert_eq!(expected.len(), 6);
    for length in [None, Some(0), Some(30), Some(64), Some(100)] {
        let guide = Guide::default();
        length.inspect(|&length| guide.set((0..length).map(|_| rng.below(10) as u32).collect()));
        assert_eq!(sorted_fills(Enumerator::new(&root, Some(&guide), Simd::detect())), expected);
        assert_eq!(guide.values().unwrap().len(), length.unwrap_or(64));
    }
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
        for search in [enumerator(&root), Enumerator::first_fail(root.clone())] {
            assert!(sorted_fills(search).iter().eq(&expected), "{draft:?}");
        }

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
    assert!((0..50).map(first).collect::<BTreeSet<_>>().len() >= 40);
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
