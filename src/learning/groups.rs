//! Propagates the at-most-one and exactly-one constraints of a formula.
//!
//! An exactly-one group counts its literals that are not false. Watched literals would visit fewer
//! groups, but each visit has branches that cannot be predicted, so counting is faster.

use std::num::Wrapping;

use super::trail::{Conflict, Reason, Trail};
use super::{Formula, Literal};
use crate::rows::Rows;

/// The low half counts a group's literals that are not false, and the high half adds them up. When
/// one is left, the sum is that literal, so the group need not be read.
type Tally = Wrapping<u64>;

/// This is added to a group's count for each true literal, so that it never looks nearly empty.
const SATISFIED: Tally = Wrapping(1 << 30);

pub(super) struct Groups {
    members: Rows<Literal>,
    /// The groups that contain each literal.
    containing: Rows<u32>,
    /// The exactly-one groups of each variable, each with the variable's literal in it.
    counting: Rows<(u32, Literal)>,
    /// These reflect only the literals that have been propagated.
    tallies: Vec<Tally>,
}

impl Groups {
    pub fn new(formula: Formula) -> Self {
        let Formula { variables, groups: members, needs_one } = formula;
        let containing = {
            let mut entries = Vec::with_capacity(members.item_count());
            for group in 0..members.len() {
                entries.extend(members[group].iter().map(|member| (member.0, group as u32)));
            }
            Rows::grouped(2 * variables, &entries)
        };
        let mut entries = Vec::with_capacity(members.item_count());
        for group in (0..members.len()).filter(|&group| needs_one[group]) {
            let entry = |&member: &Literal| (member.variable() as u32, (group as u32, member));
            entries.extend(members[group].iter().map(entry));
        }
        let counting = Rows::grouped(variables, &entries);
        let tally = |group| members[group].iter().copied().map(tally_of).sum();
        let tallies = (0..members.len()).map(tally).collect();
        Self { members, containing, counting, tallies }
    }

    #[inline(always)]
    pub fn members(&self, group: u32) -> &[Literal] {
        &self.members[group as usize]
    }

    /// Propagates a literal that has become true. Even after a conflict, all its tallies are updated.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        literal: Literal,
        trail: &mut Trail,
        ticks: &mut u64,
    ) -> Result<(), Conflict> {
        let mut result = Ok(());
        for &(group, member) in &self.counting[literal.variable()] {
            let tally = &mut self.tallies[group as usize];
            *tally += change(member, literal);
            if tally.0 as u32 == 1 {
                *ticks += 20;
                let last = Literal((tally.0 >> 32) as u32);
                if trail.is_open(last) {
                    trail.assign(last, Reason::Group(group));
                } else if trail.is_false(last) {
                    result = Err(Conflict::Group(group));
                }
            }
        }
        result?;
        for &group in &self.containing[literal.index()] {
            *ticks += 15 + 2 * self.members(group).len() as u64;
            trail.exclude_others(self.members(group), literal)?;
        }
        Ok(())
    }

    /// Restores the tallies of a literal that was propagated.
    #[inline(always)]
    pub fn undo(&mut self, literal: Literal) {
        for &(group, member) in &self.counting[literal.variable()] {
            self.tallies[group as usize] -= change(member, literal);
        }
    }
}

#[inline(always)]
fn tally_of(member: Literal) -> Tally {
    Wrapping(u64::from(member.0) << 32 | 1)
}

/// What a group's tally gains when `literal`, which is `member` or its negation, becomes true.
#[inline(always)]
fn change(member: Literal, literal: Literal) -> Tally {
    std::hint::select_unpredictable(member == literal, SATISFIED, -tally_of(member))
}
