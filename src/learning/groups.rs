//! Propagates the at-most-one and exactly-one constraints of a formula.
//!
//! An exactly-one group counts its literals that are not false. Watched literals would visit fewer
//! groups, but each visit has branches that cannot be predicted, so counting is faster.

use super::trail::{Conflict, Reason, Trail};
use super::{Formula, Literal};
use crate::rows::Rows;

/// This is added to a group's count for each true literal, so that it never looks nearly empty.
const SATISFIED: u64 = 1 << 32;

pub(super) struct Groups {
    members: Rows<Literal>,
    /// The groups that contain each literal.
    containing: Rows<u32>,
    /// The same for the exactly-one groups alone.
    counting: Rows<u32>,
    /// The counts reflect only the literals that have been propagated.
    counts: Vec<u64>,
}

impl Groups {
    pub fn new(formula: Formula) -> Self {
        let Formula { variables, groups: members, needs_one } = formula;
        let mut entries = Vec::with_capacity(members.item_count());
        for group in 0..members.len() {
            entries.extend(members[group].iter().map(|literal| (literal.0, group as u32)));
        }
        let containing = Rows::grouped(2 * variables, &entries);
        entries.retain(|&(_, group)| needs_one[group as usize]);
        let counting = Rows::grouped(2 * variables, &entries);
        let counts = (0..members.len()).map(|group| members[group].len() as u64).collect();
        Self { members, containing, counting, counts }
    }

    #[inline(always)]
    pub fn members(&self, group: u32) -> &[Literal] {
        &self.members[group as usize]
    }

    /// Propagates a literal that has become true. Even after a conflict, all its counts are updated.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
        ticks: &mut u64,
    ) -> Result<(), Conflict> {
        let mut result = Ok(());
        for &group in &self.counting[(!literal).index()] {
            self.counts[group as usize] -= 1;
            if self.counts[group as usize] == 1 {
                let members = &self.members[group as usize];
                *ticks += 15 + members.len() as u64;
                match members.iter().find(|&&member| !trail.is_false(member)) {
                    Some(&last) if trail.is_open(last) => trail.assign(last, Reason::Group(group)),
                    Some(_) => {}
                    None => result = Err(Conflict::Group(group)),
                }
            }
        }
        let containing = &self.containing[literal.index()];
        if containing.is_empty() {
            return result;
        }
        for &group in &self.counting[literal.index()] {
            self.counts[group as usize] += SATISFIED;
        }
        result?;
        for &group in containing {
            *ticks += 15 + 2 * self.members(group).len() as u64;
            trail.exclude_others(self.members(group), literal)?;
        }
        Ok(())
    }

    /// Restores the counts of a literal that was propagated.
    #[inline(always)]
    pub fn undo(&mut self, literal: Literal) {
        for &group in &self.counting[(!literal).index()] {
            self.counts[group as usize] += 1;
        }
        for &group in &self.counting[literal.index()] {
            self.counts[group as usize] -= SATISFIED;
        }
    }
}
