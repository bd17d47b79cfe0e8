//! Small helpers over `cozy-chess`.

use arrayvec::ArrayVec;
use cozy_chess::{Board, Move, Piece, PieceMoves, Rank, Square, get_pawn_attacks};

/// The position after a legal move.
#[inline(always)]
pub fn after(board: &Board, play: Move) -> Board {
    let mut next = board.clone();
    next.play_unchecked(play);
    next
}

/// The legal moves: one group for each piece, and up to two more for en passant.
#[inline(always)]
pub fn move_groups(board: &Board) -> ArrayVec<PieceMoves, 18> {
    let mut groups = ArrayVec::new();
    board.generate_moves(|moves| {
        groups.push(moves);
        false
    });
    groups
}

pub fn is_mated(board: &Board) -> bool {
    !board.checkers().is_empty() && !board.generate_moves(|_| true)
}

/// Whether a pawn stands ready to capture en passant. It may still be pinned.
#[inline(always)]
pub fn can_capture_en_passant(board: &Board) -> bool {
    board.en_passant().is_some_and(|file| {
        let side = board.side_to_move();
        let passed = Square::new(file, Rank::Sixth.relative_to(side));
        !(get_pawn_attacks(passed, !side) & board.colored_pieces(side, Piece::Pawn)).is_empty()
    })
}

/// The material that a move wins, in pawns.
#[inline(always)]
pub fn gain(board: &Board, play: Move) -> u8 {
    let value = |piece| [1, 3, 3, 5, 9, 0][piece as usize];
    let captures = board.colors(!board.side_to_move()).has(play.to);
    let victim = if captures { board.piece_on(play.to) } else { None };
    victim.map_or(0, value) + play.promotion.map_or(0, value)
}
