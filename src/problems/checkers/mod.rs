//! English draughts (checkers). Negamax finds the best line, and the engine enumerates all lines.

mod bitboard;
mod fen;
mod moves;
mod perft;
mod position;

pub use fen::read as read_fen;
pub use perft::Perft;
pub use position::Position;

/// The most plies that may be asked for.
pub const MAX_PLIES: usize = 40;
