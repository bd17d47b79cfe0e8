//! Reads a position in Forsyth-Edwards Notation, and says what is wrong with a bad one.
//!
//! The reader in `cozy-chess` names no causes, and needs both counters, the first at most 100. It
//! also lets through missing ranks, castling as in Chess960, and kings side by side, after which
//! one can be captured and the move generator panics.

use cozy_chess::{Board, BoardBuilder, Color, File, Piece, Rank, Square, get_king_moves};

use super::side_name;
use crate::input::quote;

const MAX_PIECES: usize = 16;
const MAX_PAWNS: usize = 8;

/// The error says only what is wrong.
pub fn read(text: &str) -> Result<Board, String> {
    let mut fields = text.trim_start_matches('\u{feff}').split_whitespace();
    let [Some(pieces), Some(side), Some(castling), Some(passed)] = [(); 4].map(|()| fields.next())
    else {
        let needed = "the pieces, the side to move, the castling rights and the en passant square";
        return Err(format!("is {}, but must give {needed}, parted by spaces", quote(text)));
    };

    let mut setting = BoardBuilder::empty();
    place_pieces(&mut setting, pieces)?;
    setting.side_to_move = match side {
        "w" => Color::White,
        "b" => Color::Black,
        _ => return Err(format!("the side to move is {}, but must be w or b", quote(side))),
    };
    check_counters(fields)?;
    Color::ALL.into_iter().try_for_each(|side| check_army(&setting, side))?;
    check_kings(&setting)?;
    grant_castling(&mut setting, castling)?;
    setting.en_passant = read_passed_square(&setting, passed)?;

    // Nothing else is left for the builder to refuse.
    setting.build().map_err(|_| {
        format!(
            "the en passant square is {passed}, but that pawn's move cannot have given the check"
        )
    })
}

fn place_pieces(setting: &mut BoardBuilder, text: &str) -> Result<(), String> {
    let ranks = text.split('/').count();
    if ranks != Rank::NUM {
        return Err(format!("the board must have 8 ranks parted by \"/\", but has {ranks}"));
    }
    for (row, rank) in text.rsplit('/').zip(Rank::ALL) {
        let mut width = 0;
        for symbol in row.chars() {
            if let Some(gap @ 1..=8) = symbol.to_digit(10) {
                width += gap as usize;
                continue;
            }
            let piece = Piece::try_from(symbol.to_ascii_lowercase()).map_err(|_| {
                format!("rank {rank} holds {symbol:?}, which is no piece and no digit from 1 to 8")
            })?;
            if let Some(file) = File::try_index(width) {
                *setting.square_mut(Square::new(file, rank)) = Some((piece, owner(symbol)));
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

/// The counters play no part, but a mistyped one hints at a mistyped position.
fn check_counters<'a>(mut fields: impl Iterator<Item = &'a str>) -> Result<(), String> {
    for (name, field) in ["halfmove clock", "move number"].into_iter().zip(&mut fields) {
        if !field.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(format!("the {name} is {}, but must be a number from 0 up", quote(field)));
        }
    }
    fields.next().map_or(Ok(()), |extra| Err(format!("{} follows the last field", quote(extra))))
}

fn check_army(setting: &BoardBuilder, side: Color) -> Result<(), String> {
    let squares = |piece| {
        Square::ALL.into_iter().filter(move |&square| setting.square(square) == Some((piece, side)))
    };
    let count = |piece| squares(piece).count();
    let (kings, pawns) = (count(Piece::King), count(Piece::Pawn));
    let pieces: usize = Piece::ALL.into_iter().map(count).sum();
    let stray = squares(Piece::Pawn).find(|pawn| matches!(pawn.rank(), Rank::First | Rank::Eighth));
    let fault = if kings != 1 {
        format!("has {kings} kings, but must have one")
    } else if pawns > MAX_PAWNS {
        format!("has {pawns} pawns, but may have at most {MAX_PAWNS}")
    } else if pieces > MAX_PIECES {
        format!("has {pieces} pieces, but may have at most {MAX_PIECES}")
    } else if let Some(square) = stray {
        format!("has a pawn on {square}, where no pawn can stand")
    } else {
        return Ok(());
    };
    Err(format!("{} {fault}", side_name(side)))
}

/// Both armies must have been checked, which leaves the builder one reason to refuse.
fn check_kings(setting: &BoardBuilder) -> Result<(), String> {
    let side = setting.side_to_move;
    let (mover, waiter) = (side_name(side), side_name(!side));
    let board =
        setting.build().map_err(|_| format!("{waiter} is in check, but {mover} is to move"))?;
    if get_king_moves(board.king(side)).has(board.king(!side)) {
        return Err("the kings stand next to each other, so both are in check".into());
    }
    match board.checkers().len() {
        0..=2 => Ok(()),
        checks => Err(format!("{mover} is in check from {checks} pieces, which no move can do")),
    }
}

fn grant_castling(setting: &mut BoardBuilder, text: &str) -> Result<(), String> {
    if text == "-" {
        return Ok(());
    }
    let mistyped =
        || format!("the castling rights are {}, but must be - or some of KQkq", quote(text));
    for letter in text.chars() {
        let side = owner(letter);
        let rights = setting.castle_rights_mut(side);
        let (right, rook_file) = match letter {
            'K' | 'k' => (&mut rights.short, File::H),
            'Q' | 'q' => (&mut rights.long, File::A),
            _ => return Err(mistyped()),
        };
        if right.replace(rook_file).is_some() {
            return Err(mistyped());
        }
        for (piece, name, file) in
            [(Piece::King, "king", File::E), (Piece::Rook, "rook", rook_file)]
        {
            let home = Square::new(file, Rank::First.relative_to(side));
            if setting.square(home) != Some((piece, side)) {
                let side = side_name(side);
                return Err(format!("the castling right {letter} needs {side}'s {name} on {home}"));
            }
        }
    }
    Ok(())
}

fn read_passed_square(setting: &BoardBuilder, text: &str) -> Result<Option<Square>, String> {
    if text == "-" {
        return Ok(None);
    }
    let side = !setting.side_to_move;
    let ranks = [Rank::Second, Rank::Third, Rank::Fourth].map(|rank| rank.relative_to(side));
    let Some(square) = text.parse::<Square>().ok().filter(|square| square.rank() == ranks[1])
    else {
        let (text, rank) = (quote(text), ranks[1]);
        return Err(format!("the en passant square is {text}, but must be - or on rank {rank}"));
    };
    let [from, passed, to] = ranks.map(|rank| Square::new(square.file(), rank));
    if [from, passed, to].map(|square| setting.square(square))
        != [None, None, Some((Piece::Pawn, side))]
    {
        let pawn = format!("a pawn of {}'s on {to}", side_name(side));
        return Err(format!(
            "the en passant square {passed} needs {pawn}, and {from} and {passed} empty"
        ));
    }
    Ok(Some(passed))
}

#[cfg(test)]
mod tests {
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
            if let Ok(board) = read(&String::from_iter(text)) {
                play_out(&board, 2);
                accepted += 1;
            }
        }
        assert!(accepted > 500, "{accepted}");
    }
}
