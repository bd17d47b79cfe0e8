//! Checks that a chess position is legal, and names the cause if it is not.
//!
//! The builder in `cozy-chess` names no causes. It also accepts Chess960 castling, and adjacent
//! kings, after which one can be captured and the move generator panics.

use cozy_chess::{Board, BoardBuilder, Color, File, Piece, Rank, Square, get_king_moves};

use super::side_name;

const MAX_PIECES: usize = 16;
const MAX_PAWNS: usize = 8;

pub fn check(builder: &BoardBuilder) -> Result<Board, String> {
    Color::ALL.into_iter().try_for_each(|side| check_pieces(builder, side))?;
    let no_rights = BoardBuilder::empty();
    check_kings(&BoardBuilder {
        board: builder.board,
        side_to_move: builder.side_to_move,
        ..no_rights
    })?;
    Color::ALL.into_iter().try_for_each(|side| check_castling(builder, side))?;
    builder.en_passant.map_or(Ok(()), |square| check_en_passant(builder, square))?;
    builder.build().map_err(|error| match builder.en_passant {
        Some(passed) => format!(
            "the en passant square is {passed}, but that pawn's move cannot have given the check"
        ),
        None => error.to_string(),
    })
}

fn check_pieces(builder: &BoardBuilder, side: Color) -> Result<(), String> {
    let squares = |piece| {
        Square::ALL.into_iter().filter(move |&square| builder.square(square) == Some((piece, side)))
    };
    let count = |piece| squares(piece).count();
    let (kings, pawns) = (count(Piece::King), count(Piece::Pawn));
    let pieces: usize = Piece::ALL.into_iter().map(count).sum();
    let on_back_rank =
        squares(Piece::Pawn).find(|pawn| matches!(pawn.rank(), Rank::First | Rank::Eighth));
    let cause = if kings != 1 {
        format!("has {kings} kings, but must have one")
    } else if pawns > MAX_PAWNS {
        format!("has {pawns} pawns, but may have at most {MAX_PAWNS}")
    } else if pieces > MAX_PIECES {
        format!("has {pieces} pieces, but may have at most {MAX_PIECES}")
    } else if let Some(square) = on_back_rank {
        format!("has a pawn on {square}, where no pawn can stand")
    } else {
        return Ok(());
    };
    Err(format!("{} {cause}", side_name(side)))
}

/// Both sides' pieces must have been checked, and `builder` must have no castling or en passant
/// rights. It can then fail for only one reason.
fn check_kings(builder: &BoardBuilder) -> Result<(), String> {
    let side = builder.side_to_move;
    let (mover, opponent) = (side_name(side), side_name(!side));
    let board =
        builder.build().map_err(|_| format!("{opponent} is in check, but {mover} is to move"))?;
    if get_king_moves(board.king(side)).has(board.king(!side)) {
        return Err("the kings stand next to each other, so both are in check".into());
    }
    match board.checkers().len() {
        0..=2 => Ok(()),
        checks => Err(format!("{mover} is in check from {checks} pieces, which no move can do")),
    }
}

fn check_castling(builder: &BoardBuilder, side: Color) -> Result<(), String> {
    let rights = builder.castle_rights(side);
    for (right, letter, rook_file) in [(rights.short, 'K', File::H), (rights.long, 'Q', File::A)] {
        let Some(given_file) = right else { continue };
        let letter = if side == Color::White { letter } else { letter.to_ascii_lowercase() };
        for (piece, name, file) in
            [(Piece::King, "king", File::E), (Piece::Rook, "rook", rook_file)]
        {
            let home = Square::new(file, Rank::First.relative_to(side));
            if builder.square(home) != Some((piece, side)) || given_file != rook_file {
                let side = side_name(side);
                return Err(format!("the castling right {letter} needs {side}'s {name} on {home}"));
            }
        }
    }
    Ok(())
}

fn check_en_passant(builder: &BoardBuilder, square: Square) -> Result<(), String> {
    let side = !builder.side_to_move;
    let [from, passed, to] = [Rank::Second, Rank::Third, Rank::Fourth]
        .map(|rank| Square::new(square.file(), rank.relative_to(side)));
    if square != passed {
        let rank = passed.rank();
        return Err(format!("the en passant square is {square}, but must be - or on rank {rank}"));
    }
    if [from, passed, to].map(|square| builder.square(square))
        != [None, None, Some((Piece::Pawn, side))]
    {
        let pawn = format!("a pawn of {}'s on {to}", side_name(side));
        return Err(format!(
            "the en passant square {passed} needs {pawn}, and {from} and {passed} empty"
        ));
    }
    Ok(())
}
