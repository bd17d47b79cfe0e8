//! Divides the time for one question between depth-first search and proof-number search.

/// The ticks of proof-number search for each tick of depth-first search: while it has priority,
/// afterwards, and when no mate is expected.
const PRIORITY_RATIO: f64 = 8.0;
const EXPECTANT_RATIO: f64 = 1.0;
const DOUBTFUL_RATIO: f64 = 1.0 / 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    DepthFirst,
    ProofNumber,
}

/// Times are ticks since the search was created.
pub struct Turns {
    pub method: Method,
    began: u64,
    pub ends: u64,
    depth_first_ticks: u64,
    proof_number_ticks: u64,
    /// If a mate is expected, the ticks for which proof-number search has priority.
    priority_ticks: Option<u64>,
    shortest_turn: u64,
}

impl Turns {
    pub fn new(shortest_turn: u64) -> Self {
        Self {
            method: Method::DepthFirst,
            began: 0,
            ends: shortest_turn,
            depth_first_ticks: 0,
            proof_number_ticks: 0,
            priority_ticks: None,
            shortest_turn,
        }
    }

    /// Starts on a new question.
    pub fn start(&mut self, now: u64, expects_mate: bool) {
        // Refuting one move deeper costs about ten times all the earlier work, so this risks little.
        let priority_ticks = expects_mate.then_some(2 * now);
        let ends = now + self.shortest_turn;
        *self = Self { began: now, ends, priority_ticks, ..Self::new(self.shortest_turn) };
    }

    /// Ends the current turn, and starts the other method's.
    pub fn switch(&mut self, now: u64) {
        let (next, used) = match self.method {
            Method::DepthFirst => (Method::ProofNumber, &mut self.depth_first_ticks),
            Method::ProofNumber => (Method::DepthFirst, &mut self.proof_number_ticks),
        };
        *used += now - self.began;
        let ratio = match self.priority_ticks {
            _ if next == Method::DepthFirst => 1.0,
            Some(ticks) if self.proof_number_ticks < ticks => PRIORITY_RATIO,
            Some(_) => EXPECTANT_RATIO,
            None => DOUBTFUL_RATIO,
        };
        let length = self.shortest_turn.max(self.depth_first_ticks / 2) as f64 * ratio;
        (self.method, self.began, self.ends) = (next, now, now + length as u64);
    }
}
