use std::collections::BTreeSet;

use super::*;
use crate::generators::finish;
use crate::words::Entries;

/// Its words are random, over four letters, so that most patterns can be filled.
fn recipe(rows: usize, columns: usize, min_length: usize, theme: &[&str]) -> CrosswordRecipe {
    let (mut rng, mut words) = (Rng::new(1), Entries::default());
    for length in (2..=11).flat_map(|length| [length; 600]) {
        let word: String = (0..length).map(|_| char::from(b'A' + rng.below(4) as u8)).collect();
        words.add(&word, rng.below(100) as i32);
    }
    let (changes, lengths) = ((&words, &Entries::default()), (2..=11).collect());
    let vocabulary = Vocabulary::with_lengths(None, changes, 0, lengths, Folding::default());
    let encode = |word: &&str| {
        word.to_lowercase().chars().map(|c| vocabulary.letter(&c.to_string()).unwrap()).collect()
    };
    let grid = GridRules {
        rows,
        columns,
        min_length,
        max_words: GridRules::usual_max_words(rows, columns),
    };
    CrosswordRecipe {
        grid,
        theme: theme.iter().map(encode).collect(),
        vocabulary,
        rules: FillRules::default(),
    }
}

fn generate(recipe: &Arc<CrosswordRecipe>, seed: u64, ticks: u64) -> GeneratedCrossword {
    finish(CrosswordGenerator::new(recipe.clone(), Rng::new(seed)), ticks).unwrap()
}

fn is_connected(cells: &[u8], rules: GridRules) -> bool {
    let mut reached = BTreeSet::from_iter(cells.iter().position(|&cell| cell != b'#'));
    for _ in cells {
        let next: Vec<_> = reached.iter().flat_map(|&cell| rules.neighbours(cell)).collect();
        reached.extend(next.into_iter().filter(|&cell| cells[cell] != b'#'));
    }
    reached.len() == cells.iter().filter(|&&cell| cell != b'#').count()
}

#[test]
fn grids_obey_the_rules_and_hold_the_theme() {
    let cases: [(_, _, _, &[&str]); 6] = [
        (3, 3, 3, &[]),
        (5, 5, 3, &["ABC"]),
        (4, 7, 2, &["ABCDA"]),
        (8, 8, 4, &["DDCCBBAA"]),
        (9, 9, 3, &["ABCDABCDA", "BADCB", "DCBADCBAD"]),
        (10, 11, 3, &["ABBACDDC", "CABBADA"]),
    ];
    for (rows, columns, min_length, theme) in cases {
        let recipe = Arc::new(recipe(rows, columns, min_length, theme));
        for seed in 0..2 {
            let GeneratedCrossword { grid, fill } = generate(&recipe, seed, SLICE_TICKS);
            let cells = fill.grid.concat().into_bytes();
            let blocks: Vec<_> = cells.iter().map(|&cell| cell == b'#').collect();
            let block_count = blocks.iter().filter(|&&is_block| is_block).count();
            assert!(
                blocks.iter().eq(blocks.iter().rev()) && 5 * block_count <= rows * columns,
                "{grid:?}"
            );
            assert!(is_connected(&cells, recipe.grid), "{grid:?}");

            let words: BTreeSet<_> = fill.entries.iter().map(|entry| entry.word.as_str()).collect();
            assert!(words.len() == fill.entries.len() && words.len() <= recipe.grid.max_words);
            assert!(words.iter().all(|word| word.len() >= min_length), "{grid:?}");
            assert_eq!(
                words.iter().map(|word| word.len()).sum::<usize>(),
                2 * (cells.len() - block_count)
            );
            let given = grid
                .iter()
                .flat_map(|row| row.split('#'))
                .filter(|run| run.contains(char::is_alphabetic));
            assert_eq!(given.collect::<BTreeSet<_>>(), theme.iter().copied().collect());
        }
    }
}

#[test]
fn entries_of_equal_length_are_opposite_and_an_odd_one_is_central() {
    let recipe = Arc::new(recipe(11, 11, 3, &["ABCDABC", "BADCB", "DCBADCB"]));
    let grid = generate(&recipe, 0, SLICE_TICKS).grid;
    let is_theme: Vec<_> = grid.concat().chars().map(char::is_alphabetic).collect();
    assert!(is_theme.iter().eq(is_theme.iter().rev()), "{grid:?}");
    assert_eq!(&grid[5][3..8], "BADCB");
    assert!(grid[..5].concat().contains("ABCDABC"), "{grid:?}");
}

#[test]
fn a_puzzle_depends_on_the_seed_but_not_on_the_slices() {
    let recipe = Arc::new(recipe(7, 7, 3, &["ABCDABC"]));
    assert_eq!(generate(&recipe, 1, 10_000), generate(&recipe, 1, u64::MAX));
    assert_ne!(generate(&recipe, 1, u64::MAX), generate(&recipe, 2, u64::MAX));
}
