//! Conflict analysis: derives the first-UIP clause of a conflict, and minimises it recursively.

use super::Literal;
use super::clauses::Clauses;
use super::groups::Groups;
use super::trail::{Conflict, Reason, Trail};
use super::vsids::Vsids;

/// Minimisation follows reasons to at most this depth.
const MAX_DEPTH: u32 = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// The literal is in the clause, or follows from those that are.
    Implied,
    NotImplied,
}

pub(super) struct Analysis {
    /// The asserting literal comes first, and one of the highest level among the others second.
    pub clause: Vec<Literal>,
    /// The number of decision levels in `clause`.
    pub glue: u32,
    pub backjump_level: u32,
    ticks: u64,
    marks: Vec<Mark>,
    marked: Vec<Literal>,
    /// For each decision level, the last conflict whose clause had a literal of that level.
    level_stamps: Vec<u64>,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        Self {
            clause: Vec::new(),
            glue: 0,
            backjump_level: 0,
            ticks: 0,
            marks: vec![Mark::None; variables],
            marked: Vec::new(),
            level_stamps: Vec::new(),
        }
    }

    /// `now` is the number of this conflict, from 1. The conflict must be above level 0. Returns the
    /// ticks used.
    pub fn analyse(
        &mut self,
        conflict: Conflict,
        now: u64,
        trail: &Trail,
        (groups, clauses): (&Groups, &mut Clauses),
        vsids: &mut Vsids,
    ) -> u64 {
        self.clause.clear();
        let mut unresolved = match conflict {
            Conflict::Binary(first, second) => self.add(&[first, second], trail, vsids),
            Conflict::Group(group) => self.add(groups.members(group), trail, vsids),
            Conflict::Clause(clause) => {
                clauses.mark_used(clause, now);
                self.add(clauses.literals(clause), trail, vsids)
            }
        };
        for &literal in trail.literals.iter().rev() {
            if self.marks[literal.variable()] == Mark::None {
                continue;
            }
            if unresolved == 1 {
                self.clause.insert(0, !literal);
                break;
            }
            let reason = trail.reason_of(literal);
            if let Reason::Clause(clause) = reason {
                clauses.mark_used(clause, now);
            }
            // The literal itself has been visited, so it is not added again.
            unresolved += self.add(reason_literals(&reason, (groups, clauses)), trail, vsids);
            unresolved -= 1;
        }
        self.minimise(now, trail, (groups, clauses));
        self.marked.drain(..).for_each(|literal| self.marks[literal.variable()] = Mark::None);

        let highest = (1..self.clause.len()).max_by_key(|&at| trail.level_of(self.clause[at]));
        self.backjump_level = highest.map_or(0, |at| {
            self.clause.swap(1, at);
            trail.level_of(self.clause[1])
        });
        std::mem::take(&mut self.ticks)
    }

    /// Adds false literals to the clause. Returns the number of new ones at the conflict's level,
    /// which remain to be resolved.
    #[inline]
    fn add(&mut self, literals: &[Literal], trail: &Trail, vsids: &mut Vsids) -> usize {
        self.ticks += 20 * literals.len() as u64;
        let mut unresolved = 0;
        for &literal in literals {
            if !self.visit(literal, trail, vsids) {
                continue;
            }
            match trail.reason_of(literal) {
                _ if trail.level_of(literal) == trail.level() => unresolved += 1,
                // Many excluded subsets share one cause. On Sudoku, naming the cause instead makes
                // clauses a third as long, and halves the time.
                Reason::Binary(cause) if self.visit(cause, trail, vsids) => self.clause.push(cause),
                Reason::Binary(_) => {}
                _ => self.clause.push(literal),
            }
        }
        unresolved
    }

    /// Returns false for a literal that holds at level 0, or has been visited.
    #[inline(always)]
    fn visit(&mut self, literal: Literal, trail: &Trail, vsids: &mut Vsids) -> bool {
        let is_new = self.marks[literal.variable()] == Mark::None && trail.level_of(literal) > 0;
        if is_new {
            self.mark(literal, Mark::Implied);
            vsids.bump(literal.variable());
        }
        is_new
    }

    #[inline(always)]
    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.variable()] = mark;
        self.marked.push(literal);
    }

    /// Removes the literals that follow from the others.
    fn minimise(&mut self, now: u64, trail: &Trail, constraints: (&Groups, &Clauses)) {
        self.level_stamps.resize(self.level_stamps.len().max(trail.level() as usize + 1), 0);
        self.glue = 0;
        for &literal in &self.clause {
            let stamp = &mut self.level_stamps[trail.level_of(literal) as usize];
            self.glue += u32::from(std::mem::replace(stamp, now) != now);
        }
        let mut kept = 1;
        for at in 1..self.clause.len() {
            let literal = self.clause[at];
            if !self.is_reason_implied(literal, 0, now, trail, constraints) {
                self.clause[kept] = literal;
                kept += 1;
            }
        }
        self.clause.truncate(kept);
    }

    fn is_reason_implied(
        &mut self,
        literal: Literal,
        depth: u32,
        now: u64,
        trail: &Trail,
        constraints: (&Groups, &Clauses),
    ) -> bool {
        let reason = trail.reason_of(literal);
        let antecedents = reason_literals(&reason, constraints).iter();
        let mut antecedents = antecedents.filter(|other| other.variable() != literal.variable());
        reason != Reason::None
            && antecedents.all(|&antecedent| {
                self.ticks += 6;
                let level = trail.level_of(antecedent);
                match self.marks[antecedent.variable()] {
                    Mark::Implied => true,
                    Mark::NotImplied => false,
                    Mark::None if level == 0 => true,
                    // Its level's decision is not implied, unless that level is in the clause.
                    Mark::None
                        if self.level_stamps[level as usize] != now || depth == MAX_DEPTH =>
                    {
                        false
                    }
                    Mark::None => {
                        let is_implied =
                            self.is_reason_implied(antecedent, depth + 1, now, trail, constraints);
                        self.mark(
                            antecedent,
                            if is_implied { Mark::Implied } else { Mark::NotImplied },
                        );
                        is_implied
                    }
                }
            })
    }
}

/// The false literals that imply an assignment. The assigned literal may be among them too.
#[inline(always)]
fn reason_literals<'a>(
    reason: &'a Reason,
    (groups, clauses): (&'a Groups, &'a Clauses),
) -> &'a [Literal] {
    match reason {
        Reason::None => &[],
        Reason::Binary(other) => std::slice::from_ref(other),
        Reason::Clause(clause) => clauses.literals(*clause),
        Reason::Group(group) => groups.members(*group),
    }
}
