//! Check detection without making moves, from check squares and discovered-check blockers.
//!
//! Only a check can mate, so the last move of a mate is searched only among these. That is sound as
//! long as no check is missed. Including a move that gives no check only costs a little time.

use cozy_chess::{
    BitBoard, Board, Piece, PieceMoves, Rank, Square, get_between_rays, get_bishop_moves,
    get_bishop_rays, get_knight_moves, get_pawn_attacks, get_rook_moves, get_rook_rays,
};

pub struct CheckSquares {
    /// For each kind of piece, the squares where it may give check by arriving.
    targets: [BitBoard; Piece::NUM],
    /// The pieces that may give a discovered check by moving.
    blockers: BitBoard,
}

impl CheckSquares {
    pub fn new(board: &Board) -> Self {
        let side = board.side_to_move();
        let (king, occupied) = (board.king(!side), board.occupied());
        let (diagonal, straight) =
            (get_bishop_moves(king, occupied), get_rook_moves(king, occupied));

        // Promotion, en passant and castling can give check in special ways. They are rare, so all
        // are included. `cozy-chess` encodes castling as the king capturing its own rook.
        let promotions = Rank::Eighth.relative_to(side).bitboard();
        let passed = board.en_passant().map_or(BitBoard::EMPTY, |file| {
            Square::new(file, Rank::Sixth.relative_to(side)).bitboard()
        });
        let targets = Piece::ALL.map(|piece| match piece {
            Piece::Pawn => get_pawn_attacks(king, !side) | promotions | passed,
            Piece::Knight => get_knight_moves(king),
            Piece::Bishop => diagonal,
            Piece::Rook => straight,
            Piece::Queen => diagonal | straight,
            Piece::King => board.colors(side),
        });

        let queens = board.pieces(Piece::Queen);
        let sliders = (get_bishop_rays(king) & (board.pieces(Piece::Bishop) | queens))
            | (get_rook_rays(king) & (board.pieces(Piece::Rook) | queens));
        let blockers = (sliders & board.colors(side))
            .into_iter()
            .map(|slider| get_between_rays(slider, king) & occupied)
            .filter(|between| between.len() == 1)
            .fold(BitBoard::EMPTY, |blockers, blocker| blockers | blocker);
        Self { targets, blockers }
    }

    /// The destinations among `moves` that may give check.
    pub fn among(&self, moves: PieceMoves) -> BitBoard {
        if self.blockers.has(moves.from) {
            moves.to
        } else {
            moves.to & self.targets[moves.piece as usize]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_checks(board: &Board, depth: usize) -> usize {
        let (checks, mut count) = (CheckSquares::new(board), 0);
        board.generate_moves(|moves| {
            for play in moves {
                let mut after = board.clone();
                after.play(play);
                let gives_check = !after.checkers().is_empty();
                assert!(!gives_check || checks.among(moves).has(play.to), "{board}: {play}");
                count += usize::from(gives_check);
                count += if depth > 1 { count_checks(&after, depth - 1) } else { 0 };
            }
            false
        });
        count
    }

    #[test]
    fn no_check_is_missed() {
        for fen in [
            // Castling with check, on either side.
            "5k2/1p6/8/8/8/8/6P1/R3K2R w KQ - 0 1",
            // Taking en passant opens a rank or a diagonal.
            "8/2p2p2/8/R2P3k/6P1/8/1B6/K7 b - - 0 1",
            // Promoting with check, even along the line that the pawn has left.
            "1n6/P1P3P1/2k5/8/4N3/5B2/1p4p1/4K3 w - - 0 1",
        ] {
            assert!(count_checks(&fen.parse().unwrap(), 4) > 100, "{fen}");
        }
    }
}
