//! What a kind of problem supports. This is all that shared code knows about it.

use crate::schema::{Goal, Solution, Strategy, solution};
use crate::search::Objective;

/// Each problem declares one, in its file in `request`.
pub struct Capabilities {
    /// The problem's field in the `Problem` message.
    pub name: &'static str,
    /// The goals that it accepts. The first is the default.
    pub goals: &'static [Goal],
    /// The strategies that have a search of their own. Any other runs the first one's search.
    pub strategies: &'static [Strategy],
    /// The newest version of its branch order, which also selects the `ReaderVersion` of its text.
    /// The problem must still build every older one.
    pub tree_version: u32,
    /// Whether its lists and counts give and accept resume tokens.
    pub resumes: bool,
    /// Whether its lists and counts accept a shard.
    pub shards: bool,
    /// Whether its lists and counts can be split between threads.
    pub uses_threads: bool,
    /// `None` if the engine does not score its solutions.
    pub scoring: Option<Scoring>,
}

pub struct Scoring {
    /// [`Objective::Maximize`] applies only under `GOAL_BEST`.
    pub objective: Objective,
    /// Reads the score back from a solution's message.
    pub score: fn(&solution::Kind) -> i64,
}

impl Capabilities {
    pub const BOTH_STRATEGIES: &[Strategy] = &[Strategy::Auto, Strategy::Textbook];

    /// The defaults for a problem whose branches depend only on the path to each node.
    pub const fn resumable(name: &'static str) -> Self {
        Self { resumes: true, shards: true, uses_threads: true, ..Self::sequential(name) }
    }

    /// The defaults for a problem whose branches depend on what the search has already visited.
    pub const fn sequential(name: &'static str) -> Self {
        Self {
            name,
            goals: &[Goal::First, Goal::All, Goal::Count],
            strategies: &[Strategy::Auto],
            tree_version: 1,
            resumes: false,
            shards: false,
            uses_threads: false,
            scoring: None,
        }
    }

    /// Whether `goal` visits the tree in a fixed order. The other goals may restart or keep a
    /// bound, so they never resume, shard or use threads.
    pub fn enumerates(goal: Goal) -> bool {
        matches!(goal, Goal::All | Goal::Count)
    }

    pub fn objective(&self, goal: Goal) -> Objective {
        match self.scoring.as_ref().map(|scoring| scoring.objective) {
            Some(Objective::Maximize) if goal != Goal::Best => Objective::Satisfy,
            objective => objective.unwrap_or_default(),
        }
    }

    pub fn score(&self, solution: &Solution) -> i64 {
        let scored = self.scoring.as_ref().zip(solution.kind.as_ref());
        scored.map_or(0, |(scoring, kind)| (scoring.score)(kind))
    }
}
