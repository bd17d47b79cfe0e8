//! Chooses which spelling of a word to search for, since its hyphens, apostrophes and full stops are
//! optional. The fullest spelling that is on the board is used.

use std::sync::Arc;

use super::puzzle::WordSearchPuzzle;
use super::{WarnsdorffSearch, prove_infeasible};
use crate::grid::{Adjacency, Grid};
use crate::input::InputError;
use crate::search::{Budget, Objective, Pause, SLICE_TICKS, blocking};
use crate::words::{Folding, OPTIONAL_MARKS};

/// Counted in ticks, so that the choice is the same on every machine. It is part of the tree version.
const PROBE_TICKS: u64 = 50 * SLICE_TICKS;

pub fn choose_spelling(
    grid: Grid,
    word: &str,
    adjacency: Adjacency,
    folding: Folding,
) -> Result<Arc<WordSearchPuzzle>, InputError> {
    let written = Arc::new(WordSearchPuzzle::new(grid, word, adjacency, folding)?);
    let shorter = folding.shorter_spellings(&folding.fold(word));
    if shorter.is_empty() {
        return Ok(written);
    }
    let tiles = folding.fold(&written.grid.tiles().map(|(_, tile)| tile).collect::<String>());
    let missing: Vec<_> =
        OPTIONAL_MARKS.into_iter().filter(|&mark| !tiles.contains(mark)).collect();
    let has_marks = |word: &&String| !word.contains(&missing[..]);
    let build = |word: &String| {
        WordSearchPuzzle::new(written.grid.clone(), word, adjacency, folding).map(Arc::new)
    };

    let (mut chosen, mut is_undecided) = (written.clone(), false);
    for next in shorter.iter().filter(has_marks) {
        if !is_undecided {
            match is_on_board(&chosen) {
                Some(true) => break,
                Some(false) => chosen = build(next)?,
                None => is_undecided = true,
            }
        }
        // If the undecided spelling were absent, "no solution" would be wrong for the word.
        if is_undecided && is_on_board(&build(next)?) != Some(false) {
            let cause = "is too hard to search for both with and without its punctuation: \
                         leave the punctuation out of the word or off the board";
            return Err(InputError::new("word", cause));
        }
    }
    Ok(chosen)
}

/// `None` if a short search does not decide it.
fn is_on_board(puzzle: &Arc<WordSearchPuzzle>) -> Option<bool> {
    if prove_infeasible(puzzle).is_some() {
        return Some(false);
    }
    let budget = Budget { ticks: PROBE_TICKS, solutions: 1, ..Budget::UNLIMITED };
    let probe =
        blocking::solve(WarnsdorffSearch::new(puzzle.clone(), true), Objective::Satisfy, budget);
    let is_found = !probe.solutions.is_empty();
    (is_found || probe.pause == Pause::Exhausted).then_some(is_found)
}
