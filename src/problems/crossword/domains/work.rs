//! Counts the operations of one propagation, and prices them in two independent ways.
//!
//! The cost decides where propagation stops, and so which nodes the enumerator's tree has. Resume
//! tokens and shards refer to those nodes, so the cost model and its limits are frozen as part of
//! the tree versions. The ticks only tell the engine when a slice is over, and may be tuned freely.

/// The cost at which propagation stops revising slots after a choice. Frozen.
pub const CHOICE_COST_LIMIT: u64 = 2_000_000;

/// The same limit at the root. Frozen.
pub const ROOT_COST_LIMIT: u64 = 30_000_000;

const SLOT_TICKS: u64 = 300;
const FILTERED_WORD_TICKS: u64 = 2;

/// What is counted here is part of the cost model too. To meter another operation, add a field
/// that only [`ticks`](Self::ticks) reads.
#[derive(Clone, Copy, Default)]
pub struct PropagationWork {
    /// The queue entries that were compared to pick the next slot.
    pub queue_entries: u64,
    /// The slots that were taken from the queue.
    pub slots: u64,
    /// The total length of those slots.
    pub squares: u64,
    /// The words that were tested, once for each filtering pass.
    pub filtered_words: u64,
    /// The words that were read to find supports, once for each square.
    pub scanned_words: u64,
    /// The words of each `ClassScan`, whether or not it used vectors. Only in tree version 3.
    pub vector_words: u64,
}

impl PropagationWork {
    /// Counts a slot of this length that was taken from the queue.
    pub fn add_slot(&mut self, squares: usize) {
        self.slots += 1;
        self.squares += squares as u64;
    }

    /// The cost after [`add_slot`](Self::add_slot).
    pub fn cost_with_slot(mut self, squares: usize) -> u64 {
        self.add_slot(squares);
        self.cost()
    }

    /// The cost model. Frozen.
    fn cost(&self) -> u64 {
        self.queue_entries
            + 300 * self.slots
            + self.squares
            + 2 * self.filtered_words
            + self.scanned_words
            + self.vector_words
    }

    /// An estimate of the time taken.
    pub fn ticks(&self) -> u64 {
        self.queue_entries
            + SLOT_TICKS * self.slots
            + self.squares
            + FILTERED_WORD_TICKS * self.filtered_words
            + self.scanned_words
            + self.vector_words
    }
}
