//! What a technique finds: the changes to the board, and the pattern that justifies them.
//!
//! A finding holds no text. The generator rates thousands of puzzles and reads none of it.

use super::board::Candidate;
use super::layout::PeerRule;
use super::trial::Proof;
use crate::analysis::{Rating, Technique};

pub struct Finding {
    pub technique: Technique,
    pub rating: Rating,
    pub pattern: Pattern,
    pub eliminations: Vec<Candidate>,
    pub placement: Option<Candidate>,
}

/// Sets of values and of positions are masks. Units and rules are indexes into the layout.
pub enum Pattern {
    LastCell {
        unit: usize,
    },
    HiddenSingle {
        unit: usize,
    },
    NakedSingle,
    Locked {
        value: usize,
        base: usize,
        cover: usize,
    },
    NakedSubset {
        unit: usize,
        positions: u32,
        values: u32,
    },
    HiddenSubset {
        unit: usize,
        positions: u32,
        values: u32,
    },
    Fish {
        value: usize,
        bases: Vec<usize>,
        covers: Vec<usize>,
    },
    /// The `far` ends of the two links see each other.
    TurbotFish {
        value: usize,
        links: [StrongLink; 2],
    },
    /// One of the `cells` holds `value`.
    Wing {
        cells: Vec<usize>,
        value: usize,
    },
    UniqueLoop {
        cells: Vec<usize>,
        values: u32,
        escape: Escape,
    },
    /// If `start` is false, each of `forced` is true in turn.
    Chain {
        start: Candidate,
        forced: Vec<Candidate>,
    },
    Contradiction(Proof),
    ExtraPeers {
        rule: PeerRule,
        sources: Vec<usize>,
    },
    Rule {
        rule: usize,
    },
    RequiredValue {
        rule: usize,
        value: usize,
    },
}

/// Two groups of positions in a unit, of which one must hold a value.
#[derive(Clone, Copy)]
pub struct StrongLink {
    pub unit: usize,
    pub near: u32,
    pub far: u32,
}

/// How a unique rectangle or loop avoids having two solutions.
pub enum Escape {
    /// Type 1: only one cell has other candidates.
    OneCell,
    /// Type 2: there is only one other value.
    OneValue,
    /// Type 3: the other values form a naked subset with these cells.
    Subset { unit: usize, cells: Vec<usize>, values: u32 },
    /// Type 4: in this unit, one of the two values is confined to the loop.
    Confined { unit: usize, value: usize },
}

impl Finding {
    /// `None` if the pattern eliminates nothing.
    pub fn eliminating(
        technique: Technique,
        rating: Rating,
        eliminations: Vec<Candidate>,
        pattern: impl FnOnce() -> Pattern,
    ) -> Option<Self> {
        (!eliminations.is_empty()).then(|| Self {
            technique,
            rating,
            pattern: pattern(),
            eliminations,
            placement: None,
        })
    }

    pub fn placing(self, placement: Candidate) -> Self {
        Self { placement: Some(placement), ..self }
    }
}
