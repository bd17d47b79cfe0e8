//! Forced mates in chess. `cozy-chess` generates the moves, and a proof search decides them.

mod attacks;
mod checks;
mod fen;
mod key_search;
mod legality;
mod position;
mod proof_search;
mod rules;
mod short_mates;
#[cfg(test)]
mod tests;

pub use fen::read as read_fen;
pub use key_search::{KeySearch, MateProblem};
pub use position::Position;
pub use proof_search::RESERVED_BYTES;

/// The most moves that a mate may be asked to take.
pub const MAX_MATE_IN: usize = 20;

fn side_name(side: cozy_chess::Color) -> &'static str {
    match side {
        cozy_chess::Color::White => "White",
        cozy_chess::Color::Black => "Black",
    }
}
