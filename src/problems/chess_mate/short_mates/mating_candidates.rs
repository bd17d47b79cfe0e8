//! A static test of which moves may mate at once.
//!
//! A mate attacks the king, and every square next to it that its own pieces do not occupy. So a move
//! is a candidate only if the moved piece, and the lines that it opens, can cover those squares that
//! the other pieces do not, and if no defender can simply capture it or interpose. The test may accept a move
//! that is illegal or no mate, but must never reject a mate.

use cozy_chess::{
    BitBoard, Piece, PieceMoves, get_bishop_moves, get_king_moves, get_pawn_quiets, get_rook_moves,
};

use super::placement::Placement;
use crate::problems::chess_mate::attacks::{attacks, for_each_kind, origins, promoted_attacks};

/// Whether `accepts` holds for a candidate. Castling and en passant are not considered. The result
/// is also true if the defender's king is already attacked.
#[inline(always)]
pub fn any_candidate(placement: &Placement, mut accepts: impl FnMut(PieceMoves) -> bool) -> bool {
    let &Placement { side, attackers, defenders, .. } = placement;
    let king = placement.king();
    // The king cannot shield the square behind it.
    let occupied = placement.occupied() ^ king.bitboard();

    let [mut once, mut twice, mut by_diagonal, mut by_straight] = [BitBoard::EMPTY; 4];
    for_each_kind!(piece => {
        for from in placement.pieces(piece) & attackers {
            let attacked = attacks(piece, side, from, occupied);
            twice |= once & attacked;
            once |= attacked;
            if matches!(piece, Piece::Bishop | Piece::Queen) {
                by_diagonal |= attacked;
            }
            if matches!(piece, Piece::Rook | Piece::Queen) {
                by_straight |= attacked;
            }
        }
    });
    if once.has(king) {
        return true;
    }

    let (neighbours, checks) = (get_king_moves(king), origins(side, king, occupied));
    let to_cover = neighbours & !defenders | king.bitboard();
    let may_discover =
        checks[Piece::Bishop as usize] & by_diagonal | checks[Piece::Rook as usize] & by_straight;
    let (promoting, evasions) = (placement.promoting(), placement.evasions());
    for_each_kind!(piece => {
        for from in placement.pieces(piece) & attackers {
            let attacked = attacks(piece, side, from, occupied);
            let promotes = piece == Piece::Pawn && promoting.has(from);
            let steps = || get_pawn_quiets(from, side, placement.occupied());
            let mut destinations = match piece {
                Piece::Pawn => (attacked & defenders | steps()) & evasions,
                Piece::King => attacked & !attackers,
                _ => attacked & !attackers & evasions,
            };
            if !may_discover.has(from) && !promotes {
                destinations &= if piece == Piece::King { BitBoard::EMPTY } else { checks[piece as usize] };
            }
            if destinations.is_empty() {
                continue;
            }

            let mut by_others = twice | once & !attacked;
            if by_diagonal.has(from) {
                by_others |= get_bishop_moves(from, occupied);
            }
            if by_straight.has(from) {
                by_others |= get_rook_moves(from, occupied);
            }
            let vacated = occupied ^ from.bitboard();
            // The king could capture an unprotected piece next to it.
            for to in destinations & !(neighbours & !by_others) {
                let by_moved = match promotes {
                    true => promoted_attacks(to, vacated),
                    false => attacks(piece, side, to, vacated),
                };
                if (to_cover & !by_others & !by_moved).is_empty()
                    && (may_discover.has(from) || !placement.can_parry(to))
                    && accepts(PieceMoves { piece, from, to: to.bitboard() })
                {
                    return true;
                }
            }
        }
    });
    false
}
