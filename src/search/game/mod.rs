//! Search for games of two players: choose, explore, unchoose, with the sides taking turns.
//!
//! A [`Game`] holds the rules, an [`Analysis`] says what is asked, [`Negamax`] finds it out, and a
//! [`GameObserver`] is told what happens.

mod negamax;
mod node;
mod ordering;
mod score;
mod table;
#[cfg(test)]
mod tests;

pub use negamax::Negamax;
pub use ordering::MoveCode;
pub use score::Score;

use super::Step;

/// A position of a game, and the rules that lead on from it. A move makes a new position, so
/// nothing has to be undone. Everything must follow from the position alone, not from its past.
pub trait Game: Clone + Send + Sync + 'static {
    type Move: Copy + PartialEq + Send + Sync;

    /// About what it costs to make a position and look at it, in nanoseconds.
    const POSITION_TICKS: u64;

    /// Offers each legal move with its promise. Those of more promise are tried first.
    fn list_moves(&self, offer: impl FnMut(Self::Move, u8));

    /// The same, but may leave out any move that cannot win on the spot.
    fn list_finishing_moves(&self, offer: impl FnMut(Self::Move, u8)) {
        self.list_moves(offer);
    }

    fn after(&self, play: Self::Move) -> Self;

    /// Whether the side to move has lost. If it has no move and has not lost, the game is drawn.
    fn is_lost(&self) -> bool;

    /// Whether [`evaluate`](Self::evaluate) can be trusted here. If not, the search goes on past
    /// its horizon, so there must be a move, and every line must soon come to a quiet position.
    fn is_quiet(&self) -> bool {
        true
    }

    /// A guess at how well the side to move stands.
    fn evaluate(&self) -> Score {
        Score::EVEN
    }

    /// A hash of the position, with all 64 bits well spread.
    fn key(&self) -> u64;

    fn code(play: Self::Move) -> MoveCode;

    /// A move from this position, as players write it.
    fn notation(&self, play: Self::Move) -> String;

    fn picture(&self) -> Vec<String>;
}

/// What is asked about a position.
#[derive(Clone)]
pub struct Analysis<G> {
    /// The side to move must have a move.
    pub start: G,
    /// How far to look, in moves of either side.
    pub plies: usize,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A line for each first move that forces a win, the quicker wins first.
    WinningMoves,
    /// The best line at each depth.
    EveryBestLine,
    /// The best line at the full depth.
    LastBestLine,
}

/// Moves of both sides in turn.
#[derive(Clone, Debug)]
pub struct Line<G> {
    pub moves: Vec<String>,
    /// For the side that moves first.
    pub score: Score,
    /// Where the moves lead.
    pub end: G,
}

impl<G: Game> Line<G> {
    pub fn new(start: &G, plays: impl IntoIterator<Item = G::Move>, score: Score) -> Self {
        let mut line = Self { moves: Vec::new(), score, end: start.clone() };
        for play in plays {
            line.moves.push(line.end.notation(play));
            line.end = line.end.after(play);
        }
        line
    }
}

/// To a game what an [`Observer`](super::Observer) is to a problem.
pub trait GameObserver<G> {
    /// Whether steps are wanted. If not, the code that makes them is compiled away.
    const TRACES: bool;

    fn step(&mut self, step: Step<'_>);

    /// Takes a solution. Returns false if it has no room for it.
    fn line(&mut self, line: &Line<G>) -> bool;

    /// Whether it holds enough for one slice.
    fn is_full(&self) -> bool;
}
