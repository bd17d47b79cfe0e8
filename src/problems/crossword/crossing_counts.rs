//! The branching rule of tree version 3: the crossing with the fewest pairs of words that agree.
//!
//! For an empty square, that is the sum over letters of the across words with the letter there,
//! times the down words with it. Orca calls it the *sum of crossing domain products*. Unlike
//! first-fail, it sees that a letter narrows two slots at once, and that most of a square's letters
//! may be rare. Here the sum is divided by the square root of the smaller domain's size, which did
//! slightly better on open grids of 6x6 to 8x8.
//!
//! The letters of a slot are counted again only after its domain has changed.

use super::Domains;
use super::word_index::CLASSES;

/// A larger domain is estimated from an evenly spaced sample. Frozen as part of tree version 3.
const SAMPLED_WORDS: usize = 256;

/// The time to rank one square, and to count one letter of a word.
const SQUARE_TICKS: u64 = 6;
const LETTER_TICKS: u64 = 1;

/// For one position of a slot, how many of the sampled words have each letter class there.
type Histogram = [u16; CLASSES];

#[derive(Clone)]
pub struct CrossingCounts {
    /// For each slot, its counts, unless its domain has changed since.
    current: Vec<Option<Counted>>,
    stack: Vec<Histogram>,
    trail: Vec<(usize, Option<Counted>)>,
    /// The lengths of the stack and the trail when each level was opened.
    levels: Vec<(usize, usize)>,
    /// For each square and direction, its position in the slot.
    positions: Vec<[usize; 2]>,
}

#[derive(Clone, Copy)]
struct Counted {
    /// Where the slot's histograms start on the stack. There is one for each position.
    start: usize,
    /// The number of words that each sampled word stands for.
    scale: f64,
    /// The square root of the number of words.
    root: f64,
}

impl CrossingCounts {
    pub fn new(domains: &Domains) -> Self {
        let model = &domains.model;
        let mut positions = vec![[0; 2]; model.given.len()];
        for slot in &model.slots {
            for (position, &square) in slot.squares.iter().enumerate() {
                positions[square][slot.direction] = position;
            }
        }
        let current = vec![None; model.slots.len()];
        Self { current, stack: Vec::new(), trail: Vec::new(), levels: Vec::new(), positions }
    }

    /// Call it after each choice of `domains`.
    pub fn choose(&mut self, domains: &Domains) {
        self.levels.push((self.stack.len(), self.trail.len()));
        if !domains.is_failed() {
            domains.changed_slots().for_each(|slot| self.set(slot, None));
        }
    }

    pub fn unchoose(&mut self) {
        let (stack, trail) = self.levels.pop().expect("a level is open");
        self.stack.truncate(stack);
        for (slot, counted) in self.trail.drain(trail..).rev() {
            self.current[slot] = counted;
        }
    }

    /// The first of the best empty crossings, if there is one. Deferred ones come after all others.
    pub fn select_square(
        &mut self,
        domains: &mut Domains,
        is_deferred: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let (mut best, mut ticks) = (None, 0);
        for square in domains.empty_squares() {
            let [Some(across), Some(down)] = domains.model.squares[square].slots else { continue };
            let [across, down] = [across, down].map(|slot| self.counted(domains, slot, &mut ticks));
            let [column, row] = self.positions[square];
            let counts =
                self.stack[across.start + column].iter().zip(&self.stack[down.start + row]);
            let pairs: u32 = counts.map(|(&one, &other)| u32::from(one) * u32::from(other)).sum();
            // These operations are exactly rounded, so every machine builds the same tree.
            let cost = f64::from(pairs) * across.scale * down.scale / across.root.min(down.root);
            let key = (is_deferred(square), cost);
            if best.is_none_or(|(least, _)| key < least) {
                best = Some((key, square));
            }
            ticks += SQUARE_TICKS;
        }
        domains.ticks += ticks;
        best.map(|(_, square)| square)
    }

    fn counted(&mut self, domains: &Domains, index: usize, ticks: &mut u64) -> Counted {
        if let Some(counted) = self.current[index] {
            return counted;
        }
        let (slot, start) = (&domains.model.slots[index], self.stack.len());
        let (table, words) = (domains.model.table(slot), domains.words(index, SAMPLED_WORDS));
        let count = f64::from(domains.slot_domains()[index].count);
        let counted = Counted { start, scale: count / words.len() as f64, root: count.sqrt() };
        *ticks += LETTER_TICKS * (words.len() * slot.squares.len()) as u64;

        self.stack.resize(start + slot.squares.len(), [0; CLASSES]);
        let histograms = &mut self.stack[start..];
        for word in words {
            for (histogram, &class) in histograms.iter_mut().zip(table.classes(word)) {
                histogram[usize::from(class) % CLASSES] += 1;
            }
        }
        self.set(index, Some(counted));
        counted
    }

    fn set(&mut self, slot: usize, counted: Option<Counted>) {
        self.trail.push((slot, std::mem::replace(&mut self.current[slot], counted)));
    }
}
