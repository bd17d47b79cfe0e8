//! The CDCL search under assumptions, as a value that can be paused.
//!
//! Assumption `i` is the decision of level `i + 1`, so every learned clause follows from the
//! formula alone, and is kept for later questions.

use super::analysis::Analysis;
use super::clauses::Clauses;
use super::groups::Groups;
use super::trail::{Conflict, Reason, Trail};
use super::vsids::Vsids;
use super::{Formula, Literal};
use crate::memory::Reservation;
use crate::search::Rng;

/// The most words of learned clauses. Reducing that many takes a few slices.
const MAX_LEARNED_WORDS: usize = 1 << 20;

/// The bytes for each word of learned clauses, with spare capacity and watches.
const BYTES_PER_WORD: usize = 16;

/// These only affect the speed. They were tuned on Sudoku of sides 16 and 25 and on region queens.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The conflicts in the shortest run between restarts.
    pub restart_unit: u32,
    /// The words of learned clauses at the first reduction.
    pub learned_words: usize,
}

impl Schedule {
    pub const DEFAULT: Self = Self { restart_unit: 100, learned_words: 30_000 };
}

pub(super) struct Solver {
    groups: Groups,
    clauses: Clauses,
    trail: Trail,
    vsids: Vsids,
    analysis: Analysis,
    assumptions: Vec<Literal>,
    /// Whether there is no solution even without assumptions.
    is_unsatisfiable: bool,
    conflicts: u64,
    next_restart: u64,
    restarts: u64,
    schedule: Schedule,
    /// Grows with `schedule.learned_words`.
    memory: Reservation,
    fixed_bytes: usize,
    pub ticks: u64,
}

impl Solver {
    /// Returns `None` if there is not enough free memory.
    pub fn new(
        formula: Formula,
        rng: Rng,
        schedule: Schedule,
        mut memory: Reservation,
    ) -> Option<Self> {
        let variables = formula.variables;
        let literals = formula.groups.item_count();
        let fixed_bytes = 160 * variables + 28 * literals;
        if !memory.try_resize(fixed_bytes + BYTES_PER_WORD * schedule.learned_words) {
            return None;
        }
        let (mut trail, mut is_unsatisfiable) = (Trail::new(variables), false);
        for group in (0..formula.groups.len()).filter(|&group| formula.needs_one[group]) {
            match formula.groups[group] {
                [] => is_unsatisfiable = true,
                [only] if trail.is_open(only) => trail.assign(only, Reason::None),
                [only] => is_unsatisfiable |= trail.is_false(only),
                _ => {}
            }
        }
        Some(Self {
            groups: Groups::new(formula),
            clauses: Clauses::new(variables),
            trail,
            vsids: Vsids::new(variables, rng),
            analysis: Analysis::new(variables),
            assumptions: Vec::new(),
            is_unsatisfiable,
            conflicts: 0,
            next_restart: schedule.restart_unit.into(),
            restarts: 0,
            schedule,
            memory,
            fixed_bytes,
            ticks: (40 * variables + 10 * literals) as u64,
        })
    }

    /// Abandons the current question. The levels that the two questions share are kept.
    pub fn assume(&mut self, assumptions: Vec<Literal>) {
        let shared = self.assumptions.iter().zip(&assumptions).take_while(|(old, new)| old == new);
        self.backjump(shared.count() as u32);
        self.assumptions = assumptions;
    }

    /// The value of a literal in the solution that was just found.
    pub fn is_true(&self, literal: Literal) -> bool {
        self.trail.is_true(literal)
    }

    /// Returns whether a solution satisfies the assumptions, or `None` if the ticks ran out first.
    pub fn search(&mut self, ticks: u64) -> Option<bool> {
        let deadline = self.ticks + ticks;
        while !self.is_unsatisfiable {
            if self.ticks >= deadline {
                return None;
            } else if let Err(conflict) = self.propagate() {
                self.learn(conflict);
            } else if self.clauses.learned_words() > self.schedule.learned_words {
                self.reduce();
            } else if self.conflicts >= self.next_restart {
                self.restart();
            } else if let Some(&assumption) = self.assumptions.get(self.trail.level() as usize) {
                if self.trail.is_false(assumption) {
                    break;
                }
                self.decide(assumption);
            } else if let Some(literal) = self.next_decision() {
                self.decide(literal);
            } else {
                return Some(true);
            }
        }
        Some(false)
    }

    fn next_decision(&mut self) -> Option<Literal> {
        while !self.trail.is_complete() {
            self.ticks += 40;
            let literal = Literal::positive(self.vsids.pop()?);
            if self.trail.is_open(literal) {
                return Some(literal);
            }
        }
        None
    }

    /// An assumption that is already true gets an empty level.
    fn decide(&mut self, literal: Literal) {
        self.ticks += 10;
        self.trail.open_level();
        if self.trail.is_open(literal) {
            self.trail.assign(literal, Reason::None);
        }
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        let Self { groups, clauses, trail, ticks, .. } = self;
        while let Some(&literal) = trail.literals.get(trail.propagated) {
            trail.propagated += 1;
            *ticks += 16;
            groups.propagate(literal, trail, ticks)?;
            clauses.propagate(!literal, trail, ticks).map_err(Conflict::Clause)?;
        }
        Ok(())
    }

    fn learn(&mut self, conflict: Conflict) {
        if self.trail.level() == 0 {
            self.is_unsatisfiable = true;
            return;
        }
        self.conflicts += 1;
        let Self { analysis, trail, groups, clauses, vsids, conflicts, ticks, .. } = self;
        *ticks += analysis.analyse(conflict, *conflicts, trail, (groups, clauses), vsids);
        vsids.decay();
        self.backjump(self.analysis.backjump_level);
        let Analysis { clause, glue, .. } = &self.analysis;
        let reason = match clause.len() {
            1 => Reason::None,
            _ => Reason::Clause(self.clauses.add(clause, *glue, self.conflicts)),
        };
        self.trail.assign(clause[0], reason);
    }

    fn restart(&mut self) {
        self.restarts += 1;
        self.next_restart =
            self.conflicts + luby(self.restarts + 1) * u64::from(self.schedule.restart_unit);
        self.backjump(self.assumptions.len() as u32);
    }

    /// Deletes half of the learned clauses, and allows a tenth more if there is memory for them.
    fn reduce(&mut self) {
        // Clauses move, so none may be a reason that analysis will read.
        self.backjump(0);
        let words = self.schedule.learned_words;
        self.ticks += self.clauses.reduce(words / 2, &self.trail);
        let words = MAX_LEARNED_WORDS.min(words + words.div_ceil(10));
        if self.memory.try_resize(self.fixed_bytes + BYTES_PER_WORD * words) {
            self.schedule.learned_words = words;
        }
    }

    fn backjump(&mut self, level: u32) {
        self.trail.backjump(level, |literal, was_propagated| {
            self.vsids.insert(literal.variable());
            if was_propagated {
                self.groups.undo(literal);
            }
        });
    }
}

/// The term at `index`, from 1, of Luby's sequence 1, 1, 2, 1, 1, 2, 4, 1, …
pub(super) fn luby(index: u64) -> u64 {
    let half = 1 << index.ilog2();
    if index + 1 == 2 * half { half } else { luby(index + 1 - half) }
}
