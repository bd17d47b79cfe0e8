//! Brute-force solvers for the problems that have no textbook search. They share no code with the
//! product, and compare names byte for byte.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::harness::message;
use crate::harness::schema::crossword_solution::Entry;
use crate::harness::schema::*;

/// Every solution of `problem`, or `None` if there is no oracle for its kind.
pub fn solutions(problem: &Value) -> Option<Vec<solution::Kind>> {
    use solution::Kind;
    Some(match message::<Problem>(problem.clone()).kind.unwrap() {
        problem::Kind::RegionQueens(RegionQueens { regions, .. }) => {
            let regions: Vec<_> = regions.into_iter().map(String::into_bytes).collect();
            let solution = |rows| Kind::RegionQueens(RegionQueensSolution { rows });
            region_placements(&regions, &[]).into_iter().map(solution).collect()
        }
        problem::Kind::ExactCover(ExactCover { primary, subsets, .. }) => {
            let subsets: Vec<_> = subsets.into_iter().map(|subset| subset.items).collect();
            let solution = |subsets| Kind::ExactCover(ExactCoverSolution { subsets });
            exact_covers(&primary, &subsets, &[]).into_iter().map(solution).collect()
        }
        problem::Kind::Permutations(Permutations { items, length }) => {
            let size = if length == 0 { items.len() } else { length as usize };
            let solution = |items| Kind::Permutations(PermutationsSolution { items });
            arrangements(&items, size, |_| true).into_iter().map(solution).collect()
        }
        problem::Kind::Combinations(Combinations { items, size }) => {
            let solution = |items| Kind::Combinations(CombinationsSolution { items });
            let combinations = arrangements(&items, size as usize, |ranks| ranks.is_sorted());
            combinations.into_iter().map(solution).collect()
        }
        problem::Kind::Crossword(crossword) => {
            crossword_fills(crossword).into_iter().map(Kind::Crossword).collect()
        }
        _ => return None,
    })
}

/// The placements that start with `rows`, in ascending order. Each region's name is one byte.
pub fn region_placements(regions: &[Vec<u8>], rows: &[i32]) -> Vec<Vec<i32>> {
    if rows.len() == regions.len() {
        return vec![rows.to_vec()];
    }
    let region = |row: i32, column: usize| regions[row as usize][column];
    let is_safe = |&row: &i32| {
        rows.last().is_none_or(|last| last.abs_diff(row) > 1)
            && rows.iter().enumerate().all(|(column, &other)| {
                other != row && region(other, column) != region(row, rows.len())
            })
    };
    (0..regions.len() as i32)
        .filter(is_safe)
        .flat_map(|row| region_placements(regions, &[rows, &[row]].concat()))
        .collect()
}

/// The covers that include `chosen`. Always branches on the first primary item that is uncovered.
pub fn exact_covers(primary: &[String], subsets: &[Vec<String>], chosen: &[i32]) -> Vec<Vec<i32>> {
    let used = || chosen.iter().flat_map(|&subset| &subsets[subset as usize]);
    let Some(item) = primary.iter().find(|&item| !used().any(|other| other == item)) else {
        let mut chosen = chosen.to_vec();
        chosen.sort();
        return vec![chosen];
    };
    let conflict = |one: &String, other: &String| {
        one.split(':').next() == other.split(':').next() && (one != other || !one.contains(':'))
    };
    let fits = |items: &Vec<String>| {
        items.contains(item) && !items.iter().any(|one| used().any(|other| conflict(one, other)))
    };
    let fitting = (0..).zip(subsets).filter(|(_, items)| fits(items));
    fitting
        .flat_map(|(subset, _)| exact_covers(primary, subsets, &[chosen, &[subset]].concat()))
        .collect()
}

/// The distinct sequences of `size` items whose ranks satisfy `keep`, in lexicographic order. An
/// item's rank is the index of its first appearance.
fn arrangements(items: &[String], size: usize, keep: fn(&[usize]) -> bool) -> Vec<Vec<String>> {
    let rank = |item| items.iter().position(|first| first == item).unwrap();
    let mut found = sequences(&items.iter().map(rank).collect::<Vec<_>>(), size);
    found.retain(|ranks| keep(ranks));
    found.sort();
    found.dedup();
    found.iter().map(|ranks| ranks.iter().map(|&rank| items[rank].clone()).collect()).collect()
}

/// Every way to take `size` of the `ranks` one after another, with duplicates.
fn sequences(ranks: &[usize], size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let starting_with = |first: usize| {
        let rest = sequences(&[&ranks[..first], &ranks[first + 1..]].concat(), size - 1);
        rest.into_iter().map(move |rest| [vec![ranks[first]], rest].concat())
    };
    (0..ranks.len()).flat_map(starting_with).collect()
}

/// Tries every word in every slot. Supports a grid of ASCII capitals, `.` and `#` with no full
/// slot, and an inline list of distinct words in capitals.
fn crossword_fills(crossword: Crossword) -> Vec<CrosswordSolution> {
    let list = crossword.word_list.unwrap();
    assert_eq!(list, WordList { words: list.words.clone(), ..WordList::default() });
    assert!(crossword.region.is_empty() && crossword.matching.is_none());
    let score = |entry: &String| {
        let (word, score) = entry.split_once(';').unwrap_or((entry, "50"));
        (word.to_owned(), score.parse().unwrap())
    };
    let scores: BTreeMap<String, i32> = list.words.iter().map(score).collect();

    let mut fills = vec![CrosswordSolution { grid: crossword.grid.clone(), ..Default::default() }];
    for cells in crossword_slots(&crossword.grid) {
        let extend = |fill: &CrosswordSolution, word: &String, score: i32| {
            let is_repeat = fill.entries.iter().any(|entry| entry.word == *word);
            if word.len() != cells.len() || (is_repeat && !crossword.allow_repeats) {
                return None;
            }
            let mut fill = fill.clone();
            for (&(row, column), letter) in cells.iter().zip(word.split_inclusive(|_| true)) {
                if ![".", letter].contains(&&fill.grid[row][column..=column]) {
                    return None;
                }
                fill.grid[row].replace_range(column..=column, letter);
            }
            let start = Some(Cell { row: cells[0].0 as i32, column: cells[0].1 as i32 });
            let down = cells[0].0 != cells[1].0;
            fill.entries.push(Entry { start, down, word: word.clone(), score });
            fill.score += i64::from(score);
            Some(fill)
        };
        fills = (fills.iter())
            .flat_map(|fill| scores.iter().filter_map(|(word, &score)| extend(fill, word, score)))
            .collect();
    }
    fills
}

/// The cells of each slot: across and then down, each in row-major order of its first cell.
fn crossword_slots(grid: &[String]) -> Vec<Vec<(usize, usize)>> {
    let is_white = |&(row, column): &(usize, usize)| {
        grid.get(row).and_then(|line| line.as_bytes().get(column)).is_some_and(|&tile| tile != b'#')
    };
    let mut slots = Vec::new();
    for (down, across) in [(0, 1), (1, 0)] {
        for (row, tiles) in grid.iter().enumerate() {
            for column in 0..tiles.len() {
                let line = (0..).map(|step| (row + step * down, column + step * across));
                let cells: Vec<_> = line.take_while(is_white).collect();
                let previous = (row.wrapping_sub(down), column.wrapping_sub(across));
                if cells.len() >= 2 && !is_white(&previous) {
                    slots.push(cells);
                }
            }
        }
    }
    slots
}
