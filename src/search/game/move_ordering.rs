//! Move ordering with the hash move, the killer heuristic and the history heuristic.
//!
//! Alpha-beta prunes the most when the best move is tried first. We keep one killer for each ply,
//! where two are usual, and rank it below the game's own move priority.

/// The most squares that a board may have.
const SQUARES: usize = 64;

/// Identifies a move by its two squares, in any position. Different moves with the same squares
/// share their statistics, which can cost time but changes no score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveCode(u16);

impl MoveCode {
    pub fn new(from: u8, to: u8) -> Self {
        Self(u16::from(from) * SQUARES as u16 + u16::from(to))
    }
}

/// Statistics about the moves that caused beta cutoffs.
pub struct MoveOrdering {
    /// For each ply, the last move that caused a cutoff. It often does so at sibling nodes too.
    killers: Vec<MoveCode>,
    /// For each move and side, its cutoffs, weighted by the square of the remaining depth.
    history: Vec<[u16; 2]>,
}

impl MoveOrdering {
    pub fn new() -> Self {
        Self { killers: Vec::new(), history: vec![[0; 2]; SQUARES * SQUARES] }
    }

    /// Returns a ranking for the moves at `ply`, where higher is tried first: by the hash move,
    /// then the game's priority, then the killer, then history.
    pub fn ranker(&self, ply: usize, hash_move: MoveCode) -> impl Fn(MoveCode, u8) -> u32 {
        let killer = self.killers.get(ply).copied().unwrap_or_default();
        move |code, move_priority| {
            u32::from(code == hash_move) << 25
                | u32::from(move_priority) << 17
                | u32::from(code == killer) << 16
                | u32::from(self.history[usize::from(code.0)][ply % 2])
        }
    }

    /// Records a move that caused a cutoff with `depth` plies left.
    pub fn record_cutoff(&mut self, code: MoveCode, ply: usize, depth: i16) {
        if self.killers.len() <= ply {
            self.killers.resize(ply + 1, MoveCode::default());
        }
        self.killers[ply] = code;

        let weight = &mut self.history[usize::from(code.0)][ply % 2];
        *weight = weight.saturating_add(depth.unsigned_abs().pow(2));
        if *weight == u16::MAX {
            self.history.as_flattened_mut().iter_mut().for_each(|weight| *weight /= 2);
        }
    }
}
