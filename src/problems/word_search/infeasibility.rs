//! Presolve: tries to prove, before any search, that the word is not on the board.

use std::sync::Arc;

use super::arc_consistency::{ArcConsistency, WordStart};
use super::block_cut_bound::BlockCutBound;
use super::lattice::{SegmentLattice, TileClass};
use super::matching_bound;
use super::puzzle::WordSearchPuzzle;
use crate::grid::{Adjacency, CellSet};
use crate::input::quote;
use crate::problems::Infeasibility;

/// The most 64-bit words of domains to propagate. That is 4 MiB, and takes tens of milliseconds.
const MAX_MATRIX_WORDS: usize = 1 << 19;

/// Tries the simplest proofs first, since they make the best explanations.
pub fn prove_infeasible(puzzle: &WordSearchPuzzle) -> Option<Infeasibility> {
    let proof = || {
        check_letters(puzzle)?;
        check_tiles(puzzle)?;
        check_path_length(puzzle, &puzzle.usable)?;
        // Split on the colour of the start cell. That fixes the colour of every tile of the word,
        // which makes the checks much stronger.
        if puzzle.layout.adjacency() == Adjacency::Four && puzzle.lattice.is_chain() {
            let (light, dark) = (check_parity(puzzle, 0), check_parity(puzzle, 1));
            if let (Err(explanation), Err(_)) = (&light, &dark) {
                return Err(explanation.clone());
            }
            let from = |colour| check_arc_consistency(puzzle, Some(colour));
            light.and_then(|()| from(0)).or_else(|explanation| match dark {
                Ok(()) => from(1),
                Err(_) => Err(explanation),
            })
        } else {
            check_arc_consistency(puzzle, None)
        }
    };
    proof().err().map(|explanation| Infeasibility::new(explanation, []))
}

fn check_letters(puzzle: &WordSearchPuzzle) -> Result<(), String> {
    let (mut needed, mut available) =
        (vec![0; puzzle.letter_texts.len()], vec![0; puzzle.letter_texts.len()]);
    puzzle.word.iter().for_each(|&letter| needed[letter as usize] += 1);
    for &class in &puzzle.classes {
        puzzle.class_letters[class as usize]
            .iter()
            .for_each(|&letter| available[letter as usize] += 1);
    }
    let Some(letter) = (0..needed.len()).find(|&letter| available[letter] < needed[letter]) else {
        return Ok(());
    };
    let text = quote(&puzzle.letter_texts[letter]);
    Err(match available[letter] {
        0 => format!("The board has no {text} that the word can use."),
        count => {
            format!("The word needs {} of {text}, but the board has only {count}.", needed[letter])
        }
    })
}

fn check_tiles(puzzle: &WordSearchPuzzle) -> Result<(), String> {
    if puzzle.lattice.segments().is_empty() {
        return Err("The word cannot be formed from whole tiles of the board.".to_owned());
    }
    let tiles = puzzle.lattice.min_tiles(0);
    let line = puzzle.grid.rows().max(puzzle.grid.columns());
    if puzzle.layout.adjacency() == Adjacency::Straight && tiles > line {
        return Err(format!("The word needs {tiles} cells, but the longest line has {line}."));
    }
    Ok(())
}

fn check_path_length(puzzle: &WordSearchPuzzle, cells: &CellSet) -> Result<(), String> {
    let tiles = puzzle.lattice.min_tiles(0);
    match BlockCutBound::new(puzzle.layout).bound_if_below(cells, tiles) {
        Some(longest) => Err(path_too_short(tiles, longest)),
        None => Ok(()),
    }
}

fn path_too_short(tiles: usize, longest: usize) -> String {
    format!(
        "The word needs {tiles} cells, but no path through its letters is longer than {longest}."
    )
}

/// Parity pruning. On a chessboard every move changes colour, so the word's even tiles are on
/// `start_colour` and its odd tiles on the other. Each colour must have enough of each tile.
fn check_parity(puzzle: &WordSearchPuzzle, start_colour: usize) -> Result<(), String> {
    let mut remaining = vec![[0i32; 2]; puzzle.class_letters.len()];
    for place in puzzle.usable.place_count() {
        remaining[puzzle.class(place) as usize][puzzle.layout.colour(place)] += 1;
    }
    for (index, segment) in puzzle.lattice.segments().iter().enumerate() {
        let remaining = &mut remaining[segment.class as usize][(start_colour + index) % 2];
        *remaining -= 1;
        if *remaining < 0 {
            return Err(format!(
                "If the board is coloured like a chessboard, every move changes colour, and one \
                 colour has too few {}.",
                quoted_tile(puzzle, segment.class)
            ));
        }
    }
    Ok(())
}

/// Runs arc consistency, and then bounds the longest path through the cells that remain.
fn check_arc_consistency(
    puzzle: &WordSearchPuzzle,
    start_colour: Option<usize>,
) -> Result<(), String> {
    let Some((offset, lattice)) = lattice_to_propagate(puzzle) else { return Ok(()) };
    let starts = CellSet::from_predicate(&puzzle.layout, |place| {
        start_colour.is_none_or(|colour| puzzle.layout.colour(place) == (colour + offset) % 2)
    });
    let mut arc_consistency = ArcConsistency::new(puzzle, lattice.clone());
    let reachable = arc_consistency
        .propagate(WordStart::Among(&starts), &puzzle.usable, &mut 0)
        .map_err(|segment| {
            if lattice.is_chain() {
                let tile = quoted_tile(puzzle, lattice.segments()[segment].class);
                format!(
                    "No {tile} has the neighbours to be tile {} of the word.",
                    offset + segment + 1
                )
            } else {
                "No path of neighbouring tiles spells the word.".to_owned()
            }
        })?;

    let is_whole = Arc::ptr_eq(&lattice, &puzzle.lattice);
    let cells = if is_whole { reachable } else { &puzzle.usable };
    check_path_length(puzzle, cells)?;
    let tiles = puzzle.lattice.min_tiles(0);
    match start_colour.and_then(|_| matching_bound::bound_if_below(puzzle, cells, tiles - 1)) {
        Some(edges) => Err(path_too_short(tiles, edges + 1)),
        None => Ok(()),
    }
}

/// The whole word if its domains fit in memory, and otherwise a window around its rarest tile.
/// Also returns the index of the window's first tile.
fn lattice_to_propagate(puzzle: &WordSearchPuzzle) -> Option<(usize, Arc<SegmentLattice>)> {
    let segments = puzzle.lattice.segments();
    if ArcConsistency::matrix_words(puzzle, segments.len()) <= MAX_MATRIX_WORDS {
        return Some((0, puzzle.lattice.clone()));
    }
    if !puzzle.lattice.is_chain() {
        return None;
    }
    let cells = puzzle.class_sizes();
    let rarest = (0..segments.len()).min_by_key(|&index| cells[segments[index].class as usize])?;
    let length = MAX_MATRIX_WORDS / ArcConsistency::matrix_words(puzzle, 1);
    let start = rarest.saturating_sub(length / 2).min(segments.len() - length);
    let classes: Vec<_> = segments[start..][..length].iter().map(|segment| segment.class).collect();
    Some((start, Arc::new(SegmentLattice::chain_of(&classes))))
}

fn quoted_tile(puzzle: &WordSearchPuzzle, class: TileClass) -> String {
    let letters = puzzle.class_letters[class as usize].iter();
    quote(&letters.map(|&letter| puzzle.letter_texts[letter as usize].as_str()).collect::<String>())
}
