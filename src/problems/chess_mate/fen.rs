//! Parses Forsyth-Edwards Notation (FEN).
//!
//! The parser in `cozy-chess` is not used because it names no causes, accepts missing ranks, and
//! requires both counters, with the first at most 100.

use cozy_chess::{BoardBuilder, Color, File, Piece, Rank, Square};

use super::Position;
use crate::input::quote;

/// An error gives only the cause, and the caller adds the field.
pub fn read(text: &str) -> Result<Position, String> {
    let mut fields = text.trim_start_matches('\u{feff}').split_whitespace();
    let [Some(pieces), Some(side), Some(castling), Some(passed)] = [(); 4].map(|()| fields.next())
    else {
        let needed = "the pieces, the side to move, the castling rights and the en passant square";
        return Err(format!("is {}, but must give {needed}, separated by spaces", quote(text)));
    };

    let mut builder = BoardBuilder::empty();
    place_pieces(&mut builder, pieces)?;
    builder.side_to_move = match side {
        "w" => Color::White,
        "b" => Color::Black,
        _ => return Err(format!("the side to move is {}, but must be w or b", quote(side))),
    };
    check_counters(fields)?;
    read_castling(&mut builder, castling)?;
    builder.en_passant = read_en_passant(passed)?;
    Position::new(&builder)
}

fn place_pieces(builder: &mut BoardBuilder, text: &str) -> Result<(), String> {
    let ranks = text.split('/').count();
    if ranks != Rank::NUM {
        return Err(format!("the board must have 8 ranks separated by \"/\", but has {ranks}"));
    }
    for (row, rank) in text.rsplit('/').zip(Rank::ALL) {
        let mut width = 0;
        for symbol in row.chars() {
            if let Some(gap @ 1..=8) = symbol.to_digit(10) {
                width += gap as usize;
                continue;
            }
            let piece = Piece::try_from(symbol.to_ascii_lowercase()).map_err(|_| {
                format!(
                    "rank {rank} holds {symbol:?}, which is neither a piece nor a digit from 1 to 8"
                )
            })?;
            if let Some(file) = File::try_index(width) {
                *builder.square_mut(Square::new(file, rank)) = Some((piece, owner(symbol)));
            }
            width += 1;
        }
        if width != File::NUM {
            return Err(format!(
                "rank {rank}, {}, must have 8 squares, but has {width}",
                quote(row)
            ));
        }
    }
    Ok(())
}

fn owner(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

/// The counters are not used, but an invalid one suggests a mistyped position.
fn check_counters<'a>(mut fields: impl Iterator<Item = &'a str>) -> Result<(), String> {
    for (name, field) in ["halfmove clock", "move number"].into_iter().zip(&mut fields) {
        if !field.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("the {name} is {}, but must be a whole number", quote(field)));
        }
    }
    fields.next().map_or(Ok(()), |extra| Err(format!("{} follows the last field", quote(extra))))
}

fn read_castling(builder: &mut BoardBuilder, text: &str) -> Result<(), String> {
    if text == "-" {
        return Ok(());
    }
    let invalid =
        || format!("the castling rights are {}, but must be - or some of KQkq", quote(text));
    for letter in text.chars() {
        let side = owner(letter);
        let rights = builder.castle_rights_mut(side);
        let (right, rook_file) = match letter {
            'K' | 'k' => (&mut rights.short, File::H),
            'Q' | 'q' => (&mut rights.long, File::A),
            _ => return Err(invalid()),
        };
        if right.replace(rook_file).is_some() {
            return Err(invalid());
        }
    }
    Ok(())
}

fn read_en_passant(text: &str) -> Result<Option<Square>, String> {
    let invalid =
        |_| format!("the en passant square is {}, but must be - or a square", quote(text));
    (text != "-").then(|| text.parse().map_err(invalid)).transpose()
}

#[cfg(test)]
mod tests {
    use cozy_chess::Board;

    use super::*;

    fn play_out(board: &Board, depth: usize) {
        board.generate_moves(|moves| {
            for play in moves.into_iter().filter(|_| depth > 0) {
                let mut after = board.clone();
                after.play_unchecked(play);
                assert_eq!(after.pieces(Piece::King).len(), 2, "{board}: {play}");
                play_out(&after, depth - 1);
            }
            false
        });
    }

    #[test]
    fn a_damaged_fen_is_refused_or_safe_to_play() {
        let symbols: Vec<_> = "KQRBNPkqrbnp0123689/ -wacdé\0".chars().collect();
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut text: Vec<_> =
                "r3k2r/1p1n1p1p/1q1b1n2/2pP1B2/1N1Q1p1P/8/1P3P2/R3K2R w KQkq c6 0 9"
                    .chars()
                    .collect();
            for _ in 0..random.usize(1..4) {
                let (here, there) = (random.usize(..text.len()), random.usize(..text.len()));
                match random.u8(..4) {
                    0 => text.swap(here, there),
                    1 => drop(text.remove(here)),
                    _ => text[here] = symbols[random.usize(..symbols.len())],
                }
            }
            if let Ok(Position(board)) = read(&String::from_iter(text)) {
                play_out(&board, 2);
                accepted += 1;
            }
        }
        assert!(accepted > 500, "{accepted}");
    }
}
