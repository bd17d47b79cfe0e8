//! The learned clauses: one arena, with each clause watched by its first two literals.

use super::Literal;
use super::trail::{Reason, Trail};

/// The index in the arena of a clause's first literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ClauseId(u32);

/// The words before a clause's literals, counted backward from them.
const LENGTH: usize = 1;
/// Where the last search for a new watch ended. Starting there keeps long clauses linear.
const POSITION: usize = 2;
/// The literal block distance (LBD): the number of decision levels in a learned clause.
const GLUE: usize = 3;
/// The number of conflicts at the time when the clause last took part in one.
const LAST_USED: usize = 4;
const HEADER: usize = 4;

/// Clauses with at most this glue are kept while memory allows.
const CORE_GLUE: u32 = 2;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. If it is true, the clause need not be read.
    blocker: Literal,
    clause: ClauseId,
}

pub(super) struct Clauses {
    /// The header words are stored as literals too.
    arena: Vec<Literal>,
    watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self { arena: Vec::new(), watches: vec![Vec::new(); 2 * variables] }
    }

    /// `literals` has at least two.
    pub fn add(&mut self, literals: &[Literal], glue: u32, now: u64) -> ClauseId {
        self.arena.extend([now as u32, glue, 2, literals.len() as u32].map(Literal));
        let clause = ClauseId(self.arena.len() as u32);
        self.arena.extend_from_slice(literals);
        self.watch(clause);
        clause
    }

    fn watch(&mut self, clause: ClauseId) {
        let (first, second) = (self.literals(clause)[0], self.literals(clause)[1]);
        self.watches[first.index()].push(Watch { blocker: second, clause });
        self.watches[second.index()].push(Watch { blocker: first, clause });
    }

    #[inline(always)]
    fn header(&self, clause: ClauseId, word: usize) -> u32 {
        self.arena[clause.0 as usize - word].0
    }

    #[inline(always)]
    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        &self.arena[clause.0 as usize..][..self.header(clause, LENGTH) as usize]
    }

    #[inline]
    pub fn mark_used(&mut self, clause: ClauseId, now: u64) {
        self.arena[clause.0 as usize - LAST_USED] = Literal(now as u32);
    }

    pub fn learned_words(&self) -> usize {
        self.arena.len()
    }

    /// Visits the clauses that watch a literal which has become false. An error is a clause whose
    /// literals are all false.
    #[inline(always)]
    pub fn propagate(
        &mut self,
        falsified: Literal,
        trail: &mut Trail,
        ticks: &mut u64,
    ) -> Result<(), ClauseId> {
        if self.watches[falsified.index()].is_empty() {
            return Ok(());
        }
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let (mut read, mut kept, mut result) = (0, 0, Ok(()));
        *ticks += 4 + 2 * watches.len() as u64;
        while let Some(&watch) = watches.get(read) {
            watches[kept] = watch;
            (read, kept) = (read + 1, kept + 1);
            if trail.is_true(watch.blocker) {
                continue;
            }
            *ticks += 15;
            let (header, rest) = self.arena.split_at_mut(watch.clause.0 as usize);
            let header = header.last_chunk_mut::<HEADER>().expect("a clause has a header");
            let literals = &mut rest[..header[HEADER - LENGTH].0 as usize];
            let other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
            if trail.is_true(other) {
                watches[kept - 1].blocker = other;
                continue;
            }
            let position = header[HEADER - POSITION].index();
            let is_not_false = |&at: &usize| !trail.is_false(literals[at]);
            let found = (position..literals.len()).find(is_not_false);
            match found.or_else(|| (2..position).find(is_not_false)) {
                Some(at) => {
                    header[HEADER - POSITION] = Literal(at as u32);
                    let replacement = literals[at];
                    if trail.is_true(replacement) {
                        watches[kept - 1].blocker = replacement;
                        continue;
                    }
                    (literals[0], literals[1], literals[at]) = (other, replacement, falsified);
                    self.watches[replacement.index()].push(Watch { blocker: other, ..watch });
                    kept -= 1;
                }
                None if trail.is_false(other) => {
                    result = Err(watch.clause);
                    break;
                }
                None => {
                    (literals[0], literals[1]) = (other, falsified);
                    trail.assign(other, Reason::Clause(watch.clause));
                }
            }
        }
        watches.drain(kept..read);
        self.watches[falsified.index()] = watches;
        result
    }

    /// Keeps at most `words` of the learned clauses: first those of low glue, and then those used
    /// most recently. The trail must be at level 0. Returns the ticks used.
    pub fn reduce(&mut self, words: usize, trail: &Trail) -> u64 {
        let ticks = (4 * self.learned_words() + 4 * self.watches.len()) as u64;
        let mut learned = Vec::new();
        let mut start = 0;
        while start < self.arena.len() {
            let clause = ClauseId((start + HEADER) as u32);
            start += HEADER + self.literals(clause).len();
            if !self.literals(clause).iter().any(|&literal| trail.is_true(literal)) {
                learned.push(clause);
            }
        }
        learned.sort_unstable_by_key(|&clause| {
            (self.header(clause, GLUE) > CORE_GLUE, !self.header(clause, LAST_USED), clause.0)
        });
        let mut total = 0;
        learned.retain(|&clause| {
            total += HEADER + self.literals(clause).len();
            total <= words
        });
        learned.sort_unstable_by_key(|clause| clause.0);

        for watches in &mut self.watches {
            watches.clear();
            watches.shrink_to(4);
        }
        let mut end = 0;
        for clause in learned {
            let (start, length) = (clause.0 as usize - HEADER, self.literals(clause).len());
            self.arena.copy_within(start..start + HEADER + length, end);
            self.watch(ClauseId((end + HEADER) as u32));
            end += HEADER + length;
        }
        self.arena.truncate(end);
        ticks
    }
}
