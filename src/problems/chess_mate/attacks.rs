//! The squares that pieces attack.

use cozy_chess::{
    BitBoard, Color, Piece, Square, get_bishop_moves, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves,
};

/// The squares that a piece attacks.
#[inline(always)]
pub fn attacks(piece: Piece, side: Color, square: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::Pawn => get_pawn_attacks(square, side),
        Piece::Knight => get_knight_moves(square),
        Piece::Bishop => get_bishop_moves(square, occupied),
        Piece::Rook => get_rook_moves(square, occupied),
        Piece::Queen => get_bishop_moves(square, occupied) | get_rook_moves(square, occupied),
        Piece::King => get_king_moves(square),
    }
}

/// The squares that a pawn may attack once it has promoted on `square`.
#[inline(always)]
pub fn promoted_attacks(square: Square, occupied: BitBoard) -> BitBoard {
    get_bishop_moves(square, occupied) | get_rook_moves(square, occupied) | get_knight_moves(square)
}

/// For each kind of piece of `side`, the squares from which it attacks `target`.
#[inline(always)]
pub fn origins(side: Color, target: Square, occupied: BitBoard) -> [BitBoard; Piece::NUM] {
    let (diagonal, straight) =
        (get_bishop_moves(target, occupied), get_rook_moves(target, occupied));
    let (pawn, knight) = (get_pawn_attacks(target, !side), get_knight_moves(target));
    [pawn, knight, diagonal, straight, diagonal | straight, get_king_moves(target)]
}

/// Runs a block for each kind of piece. The kind is a constant in each copy of the block, which
/// saves an unpredictable branch for every piece.
macro_rules! for_each_kind {
    ($piece:ident => $block:block) => {
        for_each_kind!($piece, $block, Queen Rook Bishop Knight Pawn King)
    };
    ($piece:ident, $block:block, $($kind:ident)*) => {
        $({
            let $piece = cozy_chess::Piece::$kind;
            $block
        })*
    };
}
pub(super) use for_each_kind;
