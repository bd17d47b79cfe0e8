//! Forced mates in chess. `cozy-chess` generates the moves, and negamax searches them.

mod checks;
mod fen;
mod legality;
mod position;

pub use fen::read as read_fen;
pub use position::Position;

/// The most moves that a mate may be asked to take.
pub const MAX_MATE_IN: usize = 20;

fn side_name(side: cozy_chess::Color) -> &'static str {
    match side {
        cozy_chess::Color::White => "White",
        cozy_chess::Color::Black => "Black",
    }
}
