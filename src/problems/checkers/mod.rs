//! English draughts: the best line by the game driver, and every line by the engine.

mod fen;
mod moves;
mod perft;
mod position;
mod squares;

pub use perft::Perft;
pub use position::Position;

/// The most plies that may be asked for.
pub const MAX_PLIES: usize = 40;
