//! Guesses which move to try first. Alpha-beta prunes the most when the best one comes first.

/// The squares of a board of up to 64.
const SQUARES: usize = 64;

/// Names a move by its two squares, in any position. Moves that share them share a reputation,
/// which can cost time but changes no score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveCode(u16);

impl MoveCode {
    pub fn new(from: u8, to: u8) -> Self {
        Self(u16::from(from) * SQUARES as u16 + u16::from(to))
    }
}

/// What the search has learnt of which moves refute.
pub struct Ordering {
    /// At each ply, the last move that refuted there. It often refutes the next try too.
    killers: Vec<MoveCode>,
    /// For each side and move, how much it has refuted.
    history: Vec<[u16; 2]>,
}

impl Ordering {
    pub fn new() -> Self {
        Self { killers: Vec::new(), history: vec![[0; 2]; SQUARES * SQUARES] }
    }

    /// Ranks the moves of a position at `ply`, higher being sooner: the `hint`, which was best in
    /// this very position, then by promise, and among equals the killer, then by history.
    pub fn ranker(&self, ply: usize, hint: MoveCode) -> impl Fn(MoveCode, u8) -> u32 {
        let killer = self.killers.get(ply).copied().unwrap_or_default();
        move |code, promise| {
            u32::from(code == hint) << 25
                | u32::from(promise) << 17
                | u32::from(code == killer) << 16
                | u32::from(self.history[usize::from(code.0)][ply % 2])
        }
    }

    /// Notes a move that made the rest of its position's moves needless, with `depth` plies left.
    pub fn reward(&mut self, code: MoveCode, ply: usize, depth: i16) {
        if self.killers.len() <= ply {
            self.killers.resize(ply + 1, MoveCode::default());
        }
        self.killers[ply] = code;

        let merit = &mut self.history[usize::from(code.0)][ply % 2];
        *merit = merit.saturating_add(depth.unsigned_abs().pow(2));
        if *merit == u16::MAX {
            self.history.as_flattened_mut().iter_mut().for_each(|merit| *merit /= 2);
        }
    }
}
