//! Decides mates in one and two, which are the leaves of the proof search and most of its time.
//!
//! Nearly every such position has no mate, so each first move meets three tests of rising cost. One
//! reply refutes most of them together. Each that is left is tried on bare bitboards against the
//! replies that have refuted before (the killer and countermove heuristics). Only the rest are
//! searched.

mod mating_candidates;
mod placement;
mod reply_filter;

use cozy_chess::{
    BitBoard, Board, Move, Piece, PieceMoves, Square, get_between_rays, get_pawn_attacks,
    get_pawn_quiets,
};

pub(super) use self::mating_candidates::any_candidate;
pub(super) use self::placement::Placement;
pub(super) use self::reply_filter::remove_refuted;
use super::attacks::attacks;
use super::rules::{after, can_capture_en_passant, is_mated, move_groups};

/// The costs of listing a position's moves, of the filter, of a test on bitboards, and of a reply
/// that is searched.
const LIST_TICKS: u64 = 100;
const FILTER_TICKS: u64 = 300;
const STATIC_TICKS: u64 = 70;
const REPLY_TICKS: u64 = 150;

#[derive(Clone, Copy, PartialEq)]
struct Reply {
    piece: Piece,
    play: Move,
}

pub struct ShortMates {
    /// The last reply that refuted a move without check.
    killer: Option<Reply>,
    /// The last reply that refuted a move of each kind of piece to each square.
    countermoves: [[Option<Reply>; Square::NUM]; Piece::NUM],
    /// The last key, which often mates again after the defender's other moves.
    last_key: Option<Move>,
    ticks: u64,
}

impl ShortMates {
    pub fn new() -> Self {
        Self { killer: None, countermoves: [[None; _]; _], last_key: None, ticks: 0 }
    }

    pub fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }

    /// A move that mates at once.
    pub fn mate_in_one(&mut self, board: &Board) -> Option<Move> {
        self.ticks += REPLY_TICKS;
        let placement = Placement::new(board);
        let mut found = None;
        let mut mates = |moves: PieceMoves| {
            let is_mate = |&play: &Move| board.is_legal(play) && is_mated(&after(board, play));
            found = moves.into_iter().find(is_mate);
            found.is_some()
        };
        if placement.may_castle_with_check() || can_capture_en_passant(board) {
            board.generate_moves(mates);
        } else {
            any_candidate(&placement, &mut mates);
        }
        found
    }

    /// A move that mates in one or two.
    pub fn mate_in_two(&mut self, board: &Board) -> Option<Move> {
        self.ticks += LIST_TICKS;
        let mut groups = move_groups(board);
        if let Some(key) = self.last_key.take()
            && let Some(piece) = board.piece_on(key.from)
            && board.is_legal(key)
            && self.forces_mate(board, piece, key)
        {
            return Some(*self.last_key.insert(key));
        }

        let has_en_passant = can_capture_en_passant(board);
        if !has_en_passant {
            self.filter(board, &mut groups);
        }
        let placement = Placement::new(board);
        for moves in groups {
            for play in moves {
                let is_special = has_en_passant || placement.attackers.has(play.to);
                if (is_special || !self.is_refuted_statically(&placement, moves.piece, play))
                    && self.forces_mate(board, moves.piece, play)
                {
                    return Some(*self.last_key.insert(play));
                }
            }
        }
        None
    }

    /// Applies the filter with a move of the king, or else with the killer.
    fn filter(&mut self, board: &Board, groups: &mut [PieceMoves]) {
        let Some(passed) = board.null_move() else { return };
        let mut reply = None;
        passed.generate_moves_for(passed.pieces(Piece::King), |moves| {
            reply = moves.into_iter().next();
            true
        });
        let killer = || self.killer.map(|reply| reply.play).filter(|&play| passed.is_legal(play));
        if let Some(reply) = reply.or_else(killer) {
            self.ticks += FILTER_TICKS;
            remove_refuted(board, &passed, reply, groups);
        }
    }

    /// Whether a known reply evidently refutes a move, which is neither castling nor en passant.
    fn is_refuted_statically(&mut self, before: &Placement, piece: Piece, play: Move) -> bool {
        let mut placement = *before;
        placement.play(piece, play);
        self.known_replies(piece, play).into_iter().flatten().any(|reply| {
            if !is_plain_move(&placement, reply) {
                return false;
            }
            self.ticks += STATIC_TICKS;
            let mut replied = placement;
            replied.play(reply.piece, reply.play);
            // This also finds a reply that leaves the king in check.
            !replied.may_castle_with_check() && !any_candidate(&replied, |_| true)
        })
    }

    fn known_replies(&self, piece: Piece, play: Move) -> [Option<Reply>; 2] {
        let countermove = self.countermoves[piece as usize][play.to as usize];
        [countermove, self.killer.filter(|_| self.killer != countermove)]
    }

    /// Whether a move mates, or every reply to it allows a mate in one.
    fn forces_mate(&mut self, board: &Board, piece: Piece, play: Move) -> bool {
        self.ticks += LIST_TICKS;
        let next = after(board, play);
        let (is_check, known) = (!next.checkers().is_empty(), self.known_replies(piece, play));
        let mut has_reply = false;
        let mut refutes = |reply: &Reply| {
            has_reply = true;
            self.mate_in_one(&after(&next, reply.play)).is_none()
        };
        let mut refutation = known
            .into_iter()
            .flatten()
            .filter(|reply| {
                next.pieces(reply.piece).has(reply.play.from) && next.is_legal(reply.play)
            })
            .find(&mut refutes);
        let kings = next.pieces(Piece::King);
        for pieces in [kings, !kings] {
            if refutation.is_none() {
                next.generate_moves_for(pieces, |moves| {
                    let replies = moves.into_iter().map(|play| Reply { piece: moves.piece, play });
                    refutation =
                        replies.filter(|&reply| !known.contains(&Some(reply))).find(&mut refutes);
                    refutation.is_some()
                });
            }
        }
        if refutation.is_none() {
            return has_reply || is_check;
        }
        self.countermoves[piece as usize][play.to as usize] = refutation;
        if !is_check {
            self.killer = refutation;
        }
        false
    }
}

/// Whether the defender can make a reply from another position, if its king's safety is ignored.
/// Castling is excluded, and so is a double step that could allow en passant.
#[inline(always)]
fn is_plain_move(placement: &Placement, Reply { piece, play }: Reply) -> bool {
    let (side, occupied) = (!placement.side, placement.occupied());
    let between = get_between_rays(play.from, play.to);
    let reaches = match piece {
        Piece::Pawn => {
            let captures = get_pawn_attacks(play.from, side) & placement.attackers;
            let pawns = placement.pieces(Piece::Pawn) & placement.attackers;
            between
                .next_square()
                .is_none_or(|passed| (get_pawn_attacks(passed, side) & pawns).is_empty())
                && (captures | get_pawn_quiets(play.from, side, occupied)).has(play.to)
        }
        _ => attacks(piece, side, play.from, BitBoard::EMPTY).has(play.to),
    };
    reaches
        && (placement.pieces(piece) & placement.defenders).has(play.from)
        && ((between & occupied) | (play.to.bitboard() & placement.defenders)).is_empty()
}
