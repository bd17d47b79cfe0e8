//! The current partial assignment, in the order in which it was made.

use super::Literal;
use super::clauses::ClauseId;

/// Why a literal is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// It is a decision, or holds at level 0.
    None,
    /// It forms a binary clause with this false literal.
    Binary(Literal),
    /// It is the first literal of this clause, and the others are false.
    Clause(ClauseId),
    /// The other literals of this exactly-one group are false.
    Group(u32),
}

/// A clause whose literals are all false.
#[derive(Clone, Copy, Debug)]
pub(super) enum Conflict {
    Binary(Literal, Literal),
    Clause(ClauseId),
    Group(u32),
}

pub(super) struct Trail {
    /// For each literal: 1 if it is true, -1 if it is false, and otherwise 0.
    values: Vec<i8>,
    /// The decision level and the reason of each assigned variable.
    origins: Vec<(u32, Reason)>,
    pub literals: Vec<Literal>,
    /// The index in `literals` of each decision.
    level_starts: Vec<usize>,
    /// The literals before this index have been propagated.
    pub propagated: usize,
}

impl Trail {
    pub fn new(variables: usize) -> Self {
        Self {
            values: vec![0; 2 * variables],
            origins: vec![(0, Reason::None); variables],
            literals: Vec::with_capacity(variables),
            level_starts: Vec::new(),
            propagated: 0,
        }
    }

    #[inline(always)]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.values[literal.index()] > 0
    }

    #[inline(always)]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.values[literal.index()] < 0
    }

    #[inline(always)]
    pub fn is_open(&self, literal: Literal) -> bool {
        self.values[literal.index()] == 0
    }

    pub fn is_complete(&self) -> bool {
        self.literals.len() == self.origins.len()
    }

    #[inline(always)]
    pub fn level(&self) -> u32 {
        self.level_starts.len() as u32
    }

    #[inline(always)]
    pub fn level_of(&self, literal: Literal) -> u32 {
        self.origins[literal.variable()].0
    }

    #[inline(always)]
    pub fn reason_of(&self, literal: Literal) -> Reason {
        self.origins[literal.variable()].1
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        self.values[literal.index()] = 1;
        self.values[(!literal).index()] = -1;
        self.origins[literal.variable()] = (self.level(), reason);
        self.literals.push(literal);
    }

    /// Makes every literal of an at-most-one group false, except `chosen`, which is true.
    #[inline(always)]
    pub fn exclude_others(&mut self, group: &[Literal], chosen: Literal) -> Result<(), Conflict> {
        let origin = (self.level(), Reason::Binary(!chosen));
        let (values, origins) = (&mut self.values[..], &mut self.origins[..]);
        for chunk in group.chunks(u64::BITS as usize) {
            // The literals are selected without a branch, which could not be predicted.
            let add = |bits: u64, &literal: &Literal| {
                2 * bits + u64::from((values[literal.index()] >= 0) & (literal != chosen))
            };
            let mut not_false = chunk.iter().rev().fold(0, add);
            while not_false != 0 {
                let excluded = !chunk[not_false.trailing_zeros() as usize];
                not_false &= not_false - 1;
                if values[excluded.index()] < 0 {
                    return Err(Conflict::Binary(!chosen, excluded));
                }
                (values[excluded.index()], values[(!excluded).index()]) = (1, -1);
                origins[excluded.variable()] = origin;
                self.literals.push(excluded);
            }
        }
        Ok(())
    }

    pub fn open_level(&mut self) {
        self.level_starts.push(self.literals.len());
    }

    /// Undoes every level above `level`, and reports each literal that was true, and whether it had
    /// been propagated.
    #[inline]
    pub fn backjump(&mut self, level: u32, mut on_unassign: impl FnMut(Literal, bool)) {
        let Some(&start) = self.level_starts.get(level as usize) else { return };
        self.level_starts.truncate(level as usize);
        for (index, literal) in (start..).zip(self.literals.drain(start..)) {
            self.values[literal.index()] = 0;
            self.values[(!literal).index()] = 0;
            on_unassign(literal, index < self.propagated);
        }
        self.propagated = self.propagated.min(start);
    }
}
