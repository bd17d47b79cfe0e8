//! Refutes most first moves of a mate in two at once, with one reply.
//!
//! The reply is made as if the attacker had passed. A quiet first move is then refuted, unless it
//! interferes with the reply, or it and one more move could cover the king and its free neighbours.
//! To find those moves, the attackers are treated as transparent. That overestimates every attack,
//! whichever lines the two moves open, so no key is ever refuted.

use arrayvec::ArrayVec;
use cozy_chess::{
    BitBoard, Board, Move, Piece, PieceMoves, Rank, Square, get_between_rays, get_king_moves,
    get_pawn_quiets,
};

use super::placement::Placement;
use crate::problems::chess_mate::attacks::{attacks, for_each_kind, origins, promoted_attacks};

const MAX_PIECES: usize = 16;

struct Attacker {
    piece: Piece,
    from: Square,
    attacked: BitBoard,
}

/// The position after the reply, with the attacker to move.
struct ReplyAnalysis {
    placement: Placement,
    king: Square,
    /// What stops an attack: the defenders other than the king.
    obstacles: BitBoard,
    attackers: ArrayVec<Attacker, MAX_PIECES>,
    /// The squares that at least one and at least two attackers cover.
    once: BitBoard,
    twice: BitBoard,
    /// The king's free neighbours that two moves could uncover, or that are not covered.
    to_cover: BitBoard,
    /// The squares from which each kind of piece attacks the king, or one of `to_cover`.
    origins: [[BitBoard; Piece::NUM]; 9],
    /// The squares between the king and the sliders that are aimed at it.
    batteries: BitBoard,
    /// Where a piece other than the attacker's king may move. If the reply checks, these are few.
    evasions: BitBoard,
    unpinnable: BitBoard,
}

/// Removes the quiet moves that `reply` refutes from `moves`, which are those of `board`. `passed`
/// is `board` after a null move, and the reply is legal there.
pub fn remove_refuted(board: &Board, passed: &Board, reply: Move, moves: &mut [PieceMoves]) {
    let mut replied = passed.clone();
    replied.play_unchecked(reply);
    let placement = Placement::new(&replied);
    let is_castling = passed.colors(passed.side_to_move()).has(reply.to);
    if is_castling || replied.en_passant().is_some() || placement.may_castle_with_check() {
        return;
    }
    let analysis = ReplyAnalysis::new(placement);
    let mut open = [BitBoard::EMPTY; MAX_PIECES];
    (0..analysis.attackers.len()).for_each(|mating| analysis.add_mates_by(mating, &mut open));

    // Captures and castling are not analysed, nor is blocking the reply or its check.
    let mut kept = board.occupied() | get_between_rays(reply.from, reply.to) | reply.to.bitboard();
    if !replied.checkers().is_empty() {
        kept |= analysis.evasions;
    }
    for moves in moves {
        // The piece is missing if the reply has captured it.
        if let Some(index) = analysis.attackers.iter().position(|other| other.from == moves.from) {
            moves.to &= kept | open[index];
        }
    }
}

impl ReplyAnalysis {
    #[inline(always)]
    fn new(placement: Placement) -> Self {
        let (side, king) = (placement.side, placement.king());
        let obstacles = placement.defenders ^ king.bitboard();
        let mut attackers = ArrayVec::new();
        let [mut once, mut twice, mut thrice, mut batteries] = [BitBoard::EMPTY; 4];
        for_each_kind!(piece => {
            for from in placement.pieces(piece) & placement.attackers {
                let attacked = attacks(piece, side, from, obstacles);
                thrice |= twice & attacked;
                twice |= once & attacked;
                once |= attacked;
                if attacked.has(king) {
                    batteries |= get_between_rays(from, king);
                }
                attackers.push(Attacker { piece, from, attacked });
            }
        });

        let to_cover = get_king_moves(king) & !placement.defenders & !thrice;
        let mut all_origins = [[BitBoard::EMPTY; Piece::NUM]; 9];
        for target in to_cover | king.bitboard() {
            all_origins[index_around(king, target)] = origins(side, target, obstacles);
        }
        Self {
            placement,
            king,
            obstacles,
            attackers,
            once,
            twice,
            to_cover,
            origins: all_origins,
            batteries,
            evasions: placement.evasions(),
            unpinnable: placement.unpinnable_defenders(),
        }
    }

    /// The squares from which a piece attacks all the `targets`.
    #[inline(always)]
    fn covering(&self, piece: Piece, targets: BitBoard) -> BitBoard {
        targets.into_iter().fold(BitBoard::FULL, |squares, target| {
            squares & self.origins[index_around(self.king, target)][piece as usize]
        })
    }

    /// Adds to `open`, for each attacker, the first moves after which attacker `mating` may mate.
    #[inline(always)]
    fn add_mates_by(&self, mating: usize, open: &mut [BitBoard; MAX_PIECES]) {
        let attacker = &self.attackers[mating];
        let &Attacker { piece, from, attacked } = attacker;
        let (side, defenders) = (self.placement.side, self.placement.defenders);
        let (discovers, promotes) =
            (self.batteries.has(from), self.placement.promoting().has(from));
        // A move onto a line to the king may check, pin the reply, or set up a discovered check.
        let checks = self.covering(piece, self.king.bitboard());
        let may_evade = piece == Piece::King && self.evasions != BitBoard::FULL;
        open[mating] |= match discovers || promotes || may_evade {
            true => BitBoard::FULL,
            false => checks | self.first_of_two_moves(attacker, checks),
        };

        let mut destinations = match piece {
            Piece::Pawn => attacked & defenders | get_pawn_quiets(from, side, defenders),
            _ => attacked,
        };
        if piece != Piece::King {
            destinations &= self.evasions;
        }
        if !discovers {
            destinations &= match piece {
                _ if promotes => promoted_attacks(self.king, self.obstacles),
                Piece::King => BitBoard::EMPTY,
                _ => checks,
            };
        }
        for to in destinations {
            // If a defender could capture the checking piece, the first move must obstruct it.
            let guard = if discovers { None } else { self.placement.guard(to, self.unpinnable) };
            let allowed = guard.map_or(BitBoard::FULL, |guard| get_between_rays(guard, to));
            if allowed.is_empty() {
                continue;
            }
            let by_moved = match promotes {
                true => promoted_attacks(to, self.obstacles),
                false => attacks(piece, side, to, self.obstacles),
            };
            for (first, open) in self.attackers.iter().zip(&mut *open) {
                if first.from != from {
                    let by_others = self.twice & !(first.attacked & attacked)
                        | self.once & !(first.attacked | attacked);
                    let left = self.to_cover & !by_moved & !by_others;
                    *open |= self.covering(first.piece, left) & allowed;
                }
            }
        }
    }

    /// The squares from which an attacker could go on to mate with one of its `checks`.
    #[inline(always)]
    fn first_of_two_moves(&self, attacker: &Attacker, checks: BitBoard) -> BitBoard {
        let (piece, side) = (attacker.piece, self.placement.side);
        let mut squares = match piece {
            Piece::King => return BitBoard::EMPTY,
            Piece::Pawn => Rank::Seventh.relative_to(side).bitboard(),
            _ => BitBoard::EMPTY,
        };
        let by_others = self.twice | self.once & !attacker.attacked;
        let unprotected = get_king_moves(self.king) & !by_others;
        let covering = self.covering(piece, self.to_cover & !by_others);
        for to in checks & covering & self.evasions & !unprotected {
            if self.placement.guard(to, self.unpinnable).is_none() {
                // A pawn's second move is one step.
                let moves_like = if piece == Piece::Pawn { Piece::King } else { piece };
                squares |= attacks(moves_like, side, to, self.obstacles);
            }
        }
        squares
    }
}

/// Numbers the king's square and its neighbours from 0 to 8.
#[inline(always)]
fn index_around(king: Square, square: Square) -> usize {
    let offset = square as usize + 9 - king as usize;
    offset / 8 * 3 + offset % 8
}
