//! Looks, before any search, for a proof that the word is not on the board.

use std::sync::Arc;

use super::puzzle::Kind;
use super::room::Room;
use super::spelling::Spelling;
use super::sweep::{Start, Sweep};
use super::{Puzzle, links};
use crate::grid::{Adjacency, CellSet};
use crate::input::quote;
use crate::problems::Infeasibility;

/// The largest table to sweep, in words: 4 MiB, and some tens of milliseconds.
const MAX_SWEEP: usize = 1 << 19;

/// Tries the plainest reasons first, since they make the best explanations.
pub fn find_obstacle(puzzle: &Puzzle) -> Option<Infeasibility> {
    let proof = || {
        check_letters(puzzle)?;
        check_tiles(puzzle)?;
        check_room(puzzle, &puzzle.useful)?;
        // A path that starts on one colour has its even tiles on that colour, which tells the
        // checks much more than if it may start anywhere.
        if puzzle.layout.adjacency() == Adjacency::Four && puzzle.spelling.is_chain() {
            let (light, dark) = (check_colour(puzzle, 0), check_colour(puzzle, 1));
            if let (Err(explanation), Err(_)) = (&light, &dark) {
                return Err(explanation.clone());
            }
            let from = |colour| check_neighbours(puzzle, Some(colour));
            light.and_then(|()| from(0)).or_else(|explanation| match dark {
                Ok(()) => from(1),
                Err(_) => Err(explanation),
            })
        } else {
            check_neighbours(puzzle, None)
        }
    };
    proof().err().map(|explanation| Infeasibility::new(explanation, []))
}

fn check_letters(puzzle: &Puzzle) -> Result<(), String> {
    let (mut needed, mut held) =
        (vec![0; puzzle.letter_texts.len()], vec![0; puzzle.letter_texts.len()]);
    puzzle.word.iter().for_each(|&letter| needed[letter as usize] += 1);
    for &kind in &puzzle.kinds {
        puzzle.kind_letters[kind as usize].iter().for_each(|&letter| held[letter as usize] += 1);
    }
    let Some(letter) = (0..needed.len()).find(|&letter| held[letter] < needed[letter]) else {
        return Ok(());
    };
    let text = quote(&puzzle.letter_texts[letter]);
    Err(match held[letter] {
        0 => format!("The board has no {text} that the word can use."),
        held => format!("The word has {} of {text}, and the board only {held}.", needed[letter]),
    })
}

fn check_tiles(puzzle: &Puzzle) -> Result<(), String> {
    if puzzle.spelling.pieces().is_empty() {
        return Err("The word cannot be put together from whole tiles of the board.".to_owned());
    }
    let tiles = puzzle.spelling.fewest_tiles(0);
    let line = puzzle.grid.rows().max(puzzle.grid.columns());
    if puzzle.layout.adjacency() == Adjacency::Straight && tiles > line {
        return Err(format!("The word needs {tiles} cells, and the longest line has {line}."));
    }
    Ok(())
}

fn check_room(puzzle: &Puzzle, cells: &CellSet) -> Result<(), String> {
    let tiles = puzzle.spelling.fewest_tiles(0);
    match Room::new(puzzle.layout).shortfall(cells, tiles) {
        Some(longest) => Err(no_room(tiles, longest)),
        None => Ok(()),
    }
}

fn no_room(tiles: usize, longest: usize) -> String {
    format!(
        "The word needs {tiles} cells, and no path through its letters is longer than {longest}."
    )
}

/// Every move changes colour, so each colour must hold every other tile of the word.
fn check_colour(puzzle: &Puzzle, start_colour: usize) -> Result<(), String> {
    let mut spare = vec![[0i32; 2]; puzzle.kind_letters.len()];
    for place in puzzle.useful.places() {
        spare[puzzle.kind(place) as usize][puzzle.layout.colour(place)] += 1;
    }
    for (index, piece) in puzzle.spelling.pieces().iter().enumerate() {
        let spare = &mut spare[piece.kind as usize][(start_colour + index) % 2];
        *spare -= 1;
        if *spare < 0 {
            return Err(format!(
                "Coloured like a chessboard, the board has too few {} on one colour: every move \
                 changes colour.",
                name(puzzle, piece.kind)
            ));
        }
    }
    Ok(())
}

/// Sweeps the word, and measures the room among the cells that are left.
fn check_neighbours(puzzle: &Puzzle, start_colour: Option<usize>) -> Result<(), String> {
    let Some((offset, spelling)) = stretch_to_sweep(puzzle) else { return Ok(()) };
    let starts = CellSet::of(&puzzle.layout, |place| {
        start_colour.is_none_or(|colour| puzzle.layout.colour(place) == (colour + offset) % 2)
    });
    let mut sweep = Sweep::new(puzzle, spelling.clone());
    let reachable = sweep.run(Start::Among(&starts), &puzzle.useful, &mut 0).map_err(|piece| {
        if spelling.is_chain() {
            let tile = name(puzzle, spelling.pieces()[piece].kind);
            format!("No {tile} has the neighbours to be tile {} of the word.", offset + piece + 1)
        } else {
            "No run of neighbouring tiles spells the word.".to_owned()
        }
    })?;

    let is_whole = Arc::ptr_eq(&spelling, &puzzle.spelling);
    let cells = if is_whole { reachable } else { &puzzle.useful };
    check_room(puzzle, cells)?;
    let tiles = puzzle.spelling.fewest_tiles(0);
    match start_colour.and_then(|_| links::shortfall(puzzle, cells, tiles - 1)) {
        Some(links) => Err(no_room(tiles, links + 1)),
        None => Ok(()),
    }
}

/// The whole word if its table fits. Else the stretch around its rarest tile, and where that starts.
fn stretch_to_sweep(puzzle: &Puzzle) -> Option<(usize, Arc<Spelling>)> {
    let pieces = puzzle.spelling.pieces();
    if Sweep::size(puzzle, pieces.len()) <= MAX_SWEEP {
        return Some((0, puzzle.spelling.clone()));
    }
    if !puzzle.spelling.is_chain() {
        return None;
    }
    let cells = puzzle.cells_of_each_kind();
    let rarest = (0..pieces.len()).min_by_key(|&index| cells[pieces[index].kind as usize])?;
    let length = MAX_SWEEP / Sweep::size(puzzle, 1);
    let start = rarest.saturating_sub(length / 2).min(pieces.len() - length);
    let kinds: Vec<_> = pieces[start..][..length].iter().map(|piece| piece.kind).collect();
    Some((start, Arc::new(Spelling::chain_of(&kinds))))
}

fn name(puzzle: &Puzzle, kind: Kind) -> String {
    let letters = puzzle.kind_letters[kind as usize].iter();
    quote(&letters.map(|&letter| puzzle.letter_texts[letter as usize].as_str()).collect::<String>())
}
