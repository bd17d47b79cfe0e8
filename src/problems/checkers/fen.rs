//! Reads a position as Portable Draughts Notation writes it: `B:W18,24,K10:B1-4,K22`.
//!
//! The fields are the side to move, and then each side's squares, in either order. `K` marks kings.
//! Case, spaces around the fields, a final full stop and an enclosing `[FEN "..."]` tag are
//! ignored.

use super::bitboard::{Bitboard, NUMBERS, Side, square_range};
use super::position::{Position, check_disjoint};
use crate::input::quote;

/// One side's pieces.
struct PieceList {
    side: Side,
    pieces: Bitboard,
    kings: Bitboard,
}

/// An error gives only the cause, and the caller adds the field.
pub fn read(text: &str) -> Result<Position, String> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Ok(Position::OPENING);
    }
    let parts: Vec<_> = strip_tag(text).splitn(4, ':').map(str::trim).collect();
    let [turn, first, second] = parts[..] else {
        let needed = "the side to move and each side's squares, as in \"B:W21-32:B1-12\"";
        return Err(format!("is {}, but must give {needed}", quote(text)));
    };
    let Some((side, "")) = split_side(turn) else {
        return Err(format!("the side to move is {}, but must be B or W", quote(turn)));
    };

    let (first, second) = (read_piece_list(first)?, read_piece_list(second)?);
    if first.side == second.side {
        return Err(format!("{}'s squares are listed twice", first.side.name()));
    }
    let kings = first.kings | second.kings;
    let (black, white) = if first.side == Side::Black { (first, second) } else { (second, first) };
    Position::new(side, black.pieces, white.pieces, kings)
}

/// Removes the tag and the full stop that a PDN file puts around a position.
fn strip_tag(text: &str) -> &str {
    let tagged = text.strip_prefix("[FEN").and_then(|rest| rest.strip_suffix(']'));
    let text = tagged.map_or(text, |value| value.trim().trim_matches('"').trim());
    text.strip_suffix('.').unwrap_or(text)
}

/// The side that the first letter names, and the rest.
fn split_side(text: &str) -> Option<(Side, &str)> {
    let black = text.strip_prefix(['B', 'b']).map(|rest| (Side::Black, rest));
    black.or(text.strip_prefix(['W', 'w']).map(|rest| (Side::White, rest)))
}

fn read_piece_list(text: &str) -> Result<PieceList, String> {
    let (side, list) = split_side(text)
        .ok_or_else(|| format!("the list {} must start with B or W", quote(text)))?;
    let mut piece_list = PieceList { side, pieces: 0, kings: 0 };
    for item in list.split(',').map(str::trim).filter(|_| !list.is_empty()) {
        let crowned = item.strip_prefix(['K', 'k']);
        let squares = read_squares(crowned.unwrap_or(item)).ok_or_else(|| {
            format!("{} is not a square from 1 to 32, or a range such as 9-12", quote(item))
        })?;
        check_disjoint(piece_list.pieces, squares)?;
        piece_list.pieces |= squares;
        piece_list.kings |= crowned.map_or(0, |_| squares);
    }
    Ok(piece_list)
}

fn read_squares(text: &str) -> Option<Bitboard> {
    let read = |text: &str| text.trim().parse().ok().filter(|number| NUMBERS.contains(number));
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(square_range(read(first)?, read(last)?)).filter(|&squares| squares != 0)
}
