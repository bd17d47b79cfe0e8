//! The pieces as bare bitboards, seen from the attacker's side.
//!
//! Making a move on a `Board` also updates its hash, its pins and its checks. The static tests of
//! short mates need none of those.

use cozy_chess::{
    BitBoard, Board, Color, File, Move, Piece, Rank, Square, get_between_rays, get_bishop_moves,
    get_rook_moves,
};

use crate::problems::chess_mate::attacks::origins;

#[derive(Clone, Copy)]
pub struct Placement {
    /// The attacker's colour.
    pub side: Color,
    pub attackers: BitBoard,
    pub defenders: BitBoard,
    pieces: [BitBoard; Piece::NUM],
    can_castle: bool,
}

impl Placement {
    /// The side to move is the attacker.
    #[inline(always)]
    pub fn new(board: &Board) -> Self {
        let side = board.side_to_move();
        let rights = board.castle_rights(side);
        Self {
            side,
            attackers: board.colors(side),
            defenders: board.colors(!side),
            pieces: Piece::ALL.map(|piece| board.pieces(piece)),
            can_castle: rights.short.is_some() || rights.long.is_some(),
        }
    }

    /// The pieces of one kind, of both sides.
    #[inline(always)]
    pub fn pieces(&self, piece: Piece) -> BitBoard {
        self.pieces[piece as usize]
    }

    #[inline(always)]
    pub fn occupied(&self) -> BitBoard {
        self.attackers | self.defenders
    }

    /// The defender's king.
    #[inline(always)]
    pub fn king(&self) -> Square {
        (self.pieces(Piece::King) & self.defenders).next_square().expect("each side has a king")
    }

    /// The attacker's pawns that promote with their next move.
    #[inline(always)]
    pub fn promoting(&self) -> BitBoard {
        self.pieces(Piece::Pawn) & self.attackers & Rank::Seventh.relative_to(self.side).bitboard()
    }

    /// False if the attacker cannot castle, or the rook would not be in line with the king.
    #[inline(always)]
    pub fn may_castle_with_check(&self) -> bool {
        let home = Rank::First.relative_to(self.side).bitboard();
        self.can_castle && (File::D.bitboard() | File::F.bitboard() | home).has(self.king())
    }

    /// Makes a move of either side. It must not be castling or en passant.
    #[inline(always)]
    pub fn play(&mut self, piece: Piece, play: Move) {
        let (from, to) = (play.from.bitboard(), play.to.bitboard());
        let after = |own: BitBoard| if own.has(play.from) { own ^ from | to } else { own & !to };
        (self.attackers, self.defenders) = (after(self.attackers), after(self.defenders));
        let arriving = play.promotion.unwrap_or(piece);
        for (kind, squares) in Piece::ALL.into_iter().zip(&mut self.pieces) {
            *squares =
                *squares & !(from | to) | if kind == arriving { to } else { BitBoard::EMPTY };
        }
    }

    /// The defenders, other than the king, that cannot be pinned wherever the attackers move.
    #[inline(always)]
    pub fn unpinnable_defenders(&self) -> BitBoard {
        let king = self.king();
        let mut pinnable = king.bitboard();
        if !(self.sliders(Piece::Bishop) & self.attackers).is_empty() {
            pinnable |= get_bishop_moves(king, self.defenders);
        }
        if !(self.sliders(Piece::Rook) & self.attackers).is_empty() {
            pinnable |= get_rook_moves(king, self.defenders);
        }
        self.defenders & !pinnable
    }

    /// One of the defenders `among` that could capture on `target`.
    #[inline(always)]
    pub fn guard(&self, target: Square, among: BitBoard) -> Option<Square> {
        let [pawn, knight, diagonal, straight, ..] = origins(!self.side, target, self.occupied());
        let guards = pawn & self.pieces(Piece::Pawn)
            | knight & self.pieces(Piece::Knight)
            | diagonal & self.sliders(Piece::Bishop)
            | straight & self.sliders(Piece::Rook);
        (guards & among).next_square()
    }

    /// Where an attacker other than the king may move: anywhere, unless its king is in check.
    #[inline(always)]
    pub fn evasions(&self) -> BitBoard {
        let king = (self.pieces(Piece::King) & self.attackers)
            .next_square()
            .expect("each side has a king");
        self.guard(king, self.defenders)
            .map_or(BitBoard::FULL, |checker| get_between_rays(checker, king) | checker.bitboard())
    }

    /// Whether a defender can evidently capture a piece that checks from `square`, or interpose.
    #[inline(always)]
    pub fn can_parry(&self, square: Square) -> bool {
        // A defender on the square itself has been captured.
        let free = self.unpinnable_defenders() & !square.bitboard();
        let interposes = |between| self.guard(between, free & !self.pieces(Piece::Pawn)).is_some();
        self.guard(square, free).is_some()
            || get_between_rays(square, self.king()).into_iter().any(interposes)
    }

    #[inline(always)]
    fn sliders(&self, like: Piece) -> BitBoard {
        self.pieces(like) | self.pieces(Piece::Queen)
    }
}
