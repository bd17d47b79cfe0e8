//! Reads a position as Portable Draughts Notation writes it: `B:W18,24,K10:B1-4,K22`.
//!
//! That is the side to move, then each side's squares, in either order. `K` marks kings. Case,
//! spaces around the parts, a final full stop and the tag `[FEN "..."]` around it all are ignored.

use super::Position;
use super::squares::{NUMBERS, Side, Squares, number, span};
use crate::input::quote;

const MAX_PIECES: u32 = 12;

/// One side's pieces.
struct Army {
    side: Side,
    pieces: Squares,
    kings: Squares,
}

/// The error says only what is wrong.
pub fn read(text: &str) -> Result<Position, String> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(Position::OPENING);
    }
    let parts: Vec<_> = unwrap(text).splitn(4, ':').map(str::trim).collect();
    let [turn, first, second] = parts[..] else {
        let needed = "the side to move and each side's squares, as in \"B:W21-32:B1-12\"";
        return Err(format!("is {}, but must give {needed}", quote(text)));
    };
    let Some((side, "")) = split_side(turn) else {
        return Err(format!("the side to move is {}, but must be B or W", quote(turn)));
    };

    let (first, second) = (read_army(first)?, read_army(second)?);
    if first.side == second.side {
        return Err(format!("{}'s squares are listed twice", first.side.name()));
    }
    check_apart(first.pieces, second.pieces)?;
    let kings = first.kings | second.kings;
    let (moving, waiting) = if first.side == side { (first, second) } else { (second, first) };
    Ok(Position { side, moving: moving.pieces, waiting: waiting.pieces, kings })
}

/// Takes off what a PDN file puts around a position.
fn unwrap(text: &str) -> &str {
    let tagged = text.strip_prefix("[FEN").and_then(|rest| rest.strip_suffix(']'));
    let text = tagged.map_or(text, |value| value.trim().trim_matches('"').trim());
    text.strip_suffix('.').unwrap_or(text)
}

/// The side that the first letter names, and the rest.
fn split_side(text: &str) -> Option<(Side, &str)> {
    let black = text.strip_prefix(['B', 'b']).map(|rest| (Side::Black, rest));
    black.or(text.strip_prefix(['W', 'w']).map(|rest| (Side::White, rest)))
}

fn read_army(text: &str) -> Result<Army, String> {
    let (side, list) = split_side(text)
        .ok_or_else(|| format!("the list {} must start with B or W", quote(text)))?;
    let mut army = Army { side, pieces: 0, kings: 0 };
    for item in list.split(',').map(str::trim).filter(|_| !list.is_empty()) {
        let crowned = item.strip_prefix(['K', 'k']);
        let squares = read_squares(crowned.unwrap_or(item)).ok_or_else(|| {
            format!("{} is not a square from 1 to 32, or a range such as 9-12", quote(item))
        })?;
        check_apart(army.pieces, squares)?;
        army.pieces |= squares;
        army.kings |= crowned.map_or(0, |_| squares);
    }

    let (name, count) = (side.name(), army.pieces.count_ones());
    let uncrowned = army.pieces & !army.kings & side.crowning_row();
    if uncrowned != 0 {
        let square = number(uncrowned);
        Err(format!("{name} has a man on {square}, his crowning row; a king is K{square}"))
    } else if count > MAX_PIECES {
        Err(format!("{name} has {count} pieces, but may have at most {MAX_PIECES}"))
    } else {
        Ok(army)
    }
}

fn read_squares(text: &str) -> Option<Squares> {
    let read = |text: &str| text.trim().parse().ok().filter(|number| NUMBERS.contains(number));
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(span(read(first)?, read(last)?)).filter(|&squares| squares != 0)
}

fn check_apart(some: Squares, others: Squares) -> Result<(), String> {
    match some & others {
        0 => Ok(()),
        shared => Err(format!("square {} holds two pieces", number(shared))),
    }
}
