//! Assumes a candidate, follows singles and rules from it, and records why each step was forced.
//!
//! Steps are taken breadth-first, so that a contradiction is reached by a short route. The proof
//! then keeps only the steps that the contradiction depends on.

use std::collections::VecDeque;

use super::board::{Board, Candidate};
use super::rules::Filtered;
use crate::analysis::bits::only_bit;
use crate::search::coroutine::{BoxedFuture, Meter};

const REMOVAL_TICKS: u64 = 15;

/// How far a trial may make assumptions of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    None,
    /// It may eliminate any candidate that a plain trial refutes.
    Once,
    /// It splits into cases as deeply as needed, and so refutes every false candidate.
    Unlimited,
}

/// Something that must hold. It can force a step, or be contradicted.
#[derive(Clone, Copy, Debug)]
pub enum Requirement {
    CellHasValue { cell: usize },
    UnitHasValue { unit: usize, value: usize },
    Rule { rule: usize },
}

#[derive(Clone, Copy, Debug)]
pub enum Consequence {
    Placed(Candidate),
    Refuted(Candidate),
    Narrowed { rule: usize },
}

pub struct Proof {
    pub assumption: Candidate,
    pub consequences: Vec<Consequence>,
    pub contradicted: Requirement,
    /// The number of consequences, with those of nested proofs.
    pub length: usize,
    /// The steps of the enclosing trials that this proof uses.
    premises: Vec<usize>,
}

enum Step {
    Assumed,
    Forced(Consequence, Requirement),
    Refuted(Proof),
}

pub struct Trial<'a> {
    root: &'a Board<'a>,
    /// A cell that the trial has filled keeps its one candidate.
    board: Board<'a>,
    /// Copies of the board that are free for reuse.
    spare_boards: Vec<Board<'a>>,
    steps: Vec<Step>,
    /// For each candidate that the trial has removed, the step that did so.
    removed_by: Vec<usize>,
    singles: VecDeque<(Candidate, Requirement)>,
    changed_rules: VecDeque<usize>,
    is_queued: Vec<bool>,
    filtered: Filtered,
    ticks: u64,
}

impl<'a> Trial<'a> {
    /// No single and no rule may apply to `root`.
    pub fn new(root: &'a Board<'a>) -> Self {
        Self {
            root,
            board: root.clone(),
            spare_boards: Vec::new(),
            steps: Vec::new(),
            removed_by: vec![0; root.cells().len() * root.layout.side],
            singles: VecDeque::new(),
            changed_rules: VecDeque::new(),
            is_queued: vec![false; root.layout.rules.len()],
            filtered: Filtered::default(),
            ticks: 0,
        }
    }

    /// Tries to derive a contradiction from `assumption`, and then undoes the attempt.
    pub fn refute<'b>(
        &'b mut self,
        assumption: Candidate,
        nesting: Nesting,
        meter: &'b Meter,
    ) -> BoxedFuture<'b, Option<Proof>> {
        Box::pin(async move {
            let mut saved = self.spare_boards.pop().unwrap_or_else(|| self.root.clone());
            saved.copy_from(&self.board);
            let first = self.steps.len();
            let contradicted = self.explore(assumption, nesting, meter).await.err();
            let proof = contradicted.map(|broken| self.proof(assumption, broken, first));
            self.steps.truncate(first);
            self.singles.clear();
            self.changed_rules.drain(..).for_each(|rule| self.is_queued[rule] = false);
            self.spare_boards.push(std::mem::replace(&mut self.board, saved));
            meter.spend(std::mem::take(&mut self.ticks) + 2 * self.root.cells().len() as u64).await;
            proof
        })
    }

    async fn explore(
        &mut self,
        assumption: Candidate,
        nesting: Nesting,
        meter: &Meter,
    ) -> Result<(), Requirement> {
        self.steps.push(Step::Assumed);
        self.place(assumption)?;
        self.propagate(meter).await?;
        let inner = if nesting == Nesting::Once { Nesting::None } else { nesting };
        loop {
            let before = self.steps.len();
            for candidate in self.inner_assumptions(nesting) {
                if self.board.has(candidate)
                    && self.board.value(candidate.cell).is_none()
                    && let Some(proof) = self.refute(candidate, inner, meter).await
                {
                    self.steps.push(Step::Refuted(proof));
                    self.remove(candidate)?;
                    self.propagate(meter).await?;
                }
            }
            if self.steps.len() == before {
                return Ok(());
            }
        }
    }

    /// The candidates to assume next, from the cells that have the fewest.
    fn inner_assumptions(&mut self, nesting: Nesting) -> Vec<Candidate> {
        if nesting == Nesting::None {
            return Vec::new();
        }
        self.ticks += 10 * self.board.cells().len() as u64;
        let board = &self.board;
        let mut cells: Vec<_> = board.cells().filter(|&cell| board.value(cell).is_none()).collect();
        cells.sort_by_key(|&cell| board.marks(cell).count_ones());
        let candidates = cells.into_iter().flat_map(|cell| board.candidates_in(cell, !0));
        candidates.take(if nesting == Nesting::Once { usize::MAX } else { 1 }).collect()
    }

    async fn propagate(&mut self, meter: &Meter) -> Result<(), Requirement> {
        loop {
            while let Some((single, requirement)) = self.singles.pop_front() {
                if self.board.value(single.cell).is_none() {
                    self.steps.push(Step::Forced(Consequence::Placed(single), requirement));
                    self.place(single)?;
                }
            }
            let Some(rule) = self.changed_rules.pop_front() else { return Ok(()) };
            self.is_queued[rule] = false;
            self.apply_rule(rule)?;
            meter.spend(std::mem::take(&mut self.ticks)).await;
        }
    }

    fn place(&mut self, placement: Candidate) -> Result<(), Requirement> {
        let (Candidate { cell, value }, layout) = (placement, self.board.layout);
        self.board.set_value(placement);
        self.board.candidates_in(cell, !(1 << value)).try_for_each(|other| self.remove(other))?;
        for (unit, position) in layout.units_of(cell) {
            let mut peers = self.board.candidates_at(unit, !(1 << position), value);
            peers.try_for_each(|peer| self.remove(peer))?;
        }
        for &(cell, _) in &layout.cells[cell].extra_peers {
            self.board.candidates_in(cell, 1 << value).try_for_each(|peer| self.remove(peer))?;
        }
        Ok(())
    }

    fn apply_rule(&mut self, rule: usize) -> Result<(), Requirement> {
        let (requirement, stated) = (Requirement::Rule { rule }, &self.board.layout.rules[rule]);
        self.ticks += self.filtered.update(stated, &self.board);
        if self.filtered.domains.contains(&0) {
            return Err(requirement);
        }
        if self.filtered.narrows {
            self.steps.push(Step::Forced(Consequence::Narrowed { rule }, requirement));
            for (index, &cell) in stated.cells.iter().enumerate() {
                let mut misfits = self.board.candidates_in(cell, !self.filtered.domains[index]);
                misfits.try_for_each(|misfit| self.remove(misfit))?;
            }
        }
        Ok(())
    }

    /// Removes a candidate on behalf of the last step, and queues what follows from that.
    fn remove(&mut self, removed: Candidate) -> Result<(), Requirement> {
        let (Candidate { cell, value }, layout) = (removed, self.board.layout);
        self.board.eliminate(removed);
        self.removed_by[cell * layout.side + value] = self.steps.len() - 1;
        self.ticks += REMOVAL_TICKS;
        let (marks, requirement) = (self.board.marks(cell), Requirement::CellHasValue { cell });
        if marks == 0 {
            return Err(requirement);
        } else if let Some(value) = only_bit(marks) {
            self.singles.push_back((Candidate { cell, value }, requirement));
        }
        for (unit, _) in layout.units_of(cell) {
            let places = self.board.positions(unit, value);
            let requirement = Requirement::UnitHasValue { unit, value };
            if places == 0 {
                return Err(requirement);
            } else if let Some(position) = only_bit(places) {
                let cell = layout.units[unit].cells[position];
                self.singles.push_back((Candidate { cell, value }, requirement));
            }
        }
        for &rule in &layout.cells[cell].rules {
            if !std::mem::replace(&mut self.is_queued[rule], true) {
                self.changed_rules.push_back(rule);
            }
        }
        Ok(())
    }

    /// Works back from the contradiction to the assumption, which is step `first`.
    fn proof(&mut self, assumption: Candidate, contradicted: Requirement, first: usize) -> Proof {
        let mut is_needed = vec![false; self.steps.len()];
        self.mark_premises(contradicted, &mut is_needed);
        let (mut consequences, mut length) = (Vec::new(), 0);
        for index in (first..self.steps.len()).rev() {
            let consequence = match &self.steps[index] {
                Step::Forced(consequence, requirement) if is_needed[index] => {
                    self.mark_premises(*requirement, &mut is_needed);
                    *consequence
                }
                Step::Refuted(inner) if is_needed[index] => {
                    inner.premises.iter().for_each(|&premise| is_needed[premise] = true);
                    length += inner.length;
                    Consequence::Refuted(inner.assumption)
                }
                _ => continue,
            };
            consequences.push(consequence);
        }
        consequences.reverse();
        length += consequences.len();
        self.ticks += 50 * consequences.len() as u64;
        let premises = (0..first).filter(|&index| is_needed[index]).collect();
        Proof { assumption, consequences, contradicted, length, premises }
    }

    /// Marks the steps that removed the other ways to meet `requirement`.
    fn mark_premises(&self, requirement: Requirement, is_needed: &mut [bool]) {
        let (root, layout) = (self.root, self.root.layout);
        let mut mark = |candidate: Candidate| {
            if !self.board.has(candidate) {
                is_needed[self.removed_by[candidate.cell * layout.side + candidate.value]] = true;
            }
        };
        match requirement {
            Requirement::CellHasValue { cell } => root.candidates_in(cell, !0).for_each(mark),
            Requirement::UnitHasValue { unit, value } => {
                root.candidates_at(unit, !0, value).for_each(mark);
            }
            Requirement::Rule { rule } => {
                for &cell in &layout.rules[rule].cells {
                    root.candidates_in(cell, !0).for_each(&mut mark);
                }
            }
        }
    }
}
