//! A chess position, its move priorities, and its implementation of [`Game`].

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, BoardBuilder, File, Move, Piece, PieceMoves, Rank, Square};

use super::checks::CheckSquares;
use super::rules::{after, gain, is_mated};
use super::{legality, side_name};
use crate::grid::Cell;
use crate::problems::{Drawing, Infeasibility};
use crate::search::game::{Game, MoveCode};

/// White's pieces and Black's, in the order of [`Piece`].
const LETTERS: [[&str; Piece::NUM]; 2] =
    [["P", "N", "B", "R", "Q", "K"], ["p", "n", "b", "r", "q", "k"]];

/// Checks are tried before any capture. A check leaves few replies, so it has the smallest subtree
/// for the attacker and for the defender.
const CHECK_PRIORITY: u8 = 32;

/// The board's move counters are never read: neither the fifty-move rule nor repetition applies.
#[derive(Clone, Debug)]
pub struct Position(pub(super) Board);

impl Position {
    /// Fails for a position that the rules do not allow.
    pub fn new(builder: &BoardBuilder) -> Result<Self, String> {
        legality::check(builder).map(Self)
    }

    /// Draws the board from White's side, with the letters of a FEN.
    pub fn draw(&self) -> Drawing {
        Drawing::new(Rank::NUM, File::NUM, |cell| {
            let rank = Rank::index(cell.row as usize).flip();
            let square = Square::new(File::index(cell.column as usize), rank);
            let piece = self.0.color_on(square).zip(self.0.piece_on(square));
            piece.map_or("", |(side, piece)| LETTERS[side as usize][piece as usize])
        })
    }

    /// Explains why the side to move can never mate, if that is evident without a search.
    pub fn infeasibility(&self) -> Option<Infeasibility> {
        let Self(board) = self;
        let side = board.side_to_move();
        let minor_pieces = board.pieces(Piece::Knight) | board.pieces(Piece::Bishop);
        let reason = if self.is_lost() {
            "is already checkmated"
        } else if !self.can_move() {
            "is stalemated"
        } else if board.colors(side).len() == 1 {
            "has only a king, which cannot give mate"
        } else if board.occupied().len() == 3 && !minor_pieces.is_empty() {
            "has only a king and one minor piece, which cannot mate a lone king"
        } else {
            return None;
        };
        let king = board.king(side);
        let cell = Cell::new(king.rank().flip() as usize, king.file() as usize);
        Some(Infeasibility::new(format!("{} {reason}", side_name(side)), [cell]))
    }

    fn can_move(&self) -> bool {
        self.0.generate_moves(|_| true)
    }
}

impl Game for Position {
    type Move = Move;

    const POSITION_TICKS: u64 = 130;

    fn list_moves(&self, mut emit: impl FnMut(Move, u8)) {
        let checks = CheckSquares::new(&self.0);
        self.0.generate_moves(|moves| {
            let checking = checks.among(moves);
            for play in moves {
                emit(play, CHECK_PRIORITY * u8::from(checking.has(play.to)) + gain(&self.0, play));
            }
            false
        });
    }

    fn list_winning_candidates(&self, mut emit: impl FnMut(Move, u8)) {
        let checks = CheckSquares::new(&self.0);
        self.0.generate_moves(|moves| {
            let checking = PieceMoves { to: checks.among(moves), ..moves };
            checking.into_iter().for_each(|play| emit(play, 0));
            false
        });
    }

    fn after(&self, play: Move) -> Self {
        Self(after(&self.0, play))
    }

    fn is_lost(&self) -> bool {
        is_mated(&self.0)
    }

    fn key(&self) -> u64 {
        self.0.hash()
    }

    fn code(play: Move) -> MoveCode {
        MoveCode::new(play.from as u8, play.to as u8)
    }

    fn notation(&self, play: Move) -> String {
        display_uci_move(&self.0, play).to_string()
    }

    fn picture(&self) -> Vec<String> {
        self.draw().lines
    }
}
