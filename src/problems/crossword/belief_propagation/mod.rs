//! Loopy belief propagation (sum-product), which estimates how probable each letter is in each
//! square of a good fill.
//!
//! Each slot sends a message to each of its empty squares: for each letter, the total weight of the
//! slot's words that have it there. A word's weight is its score prior times the messages that the
//! crossing slots send for its other letters. If the grid had no cycles, the product of a square's
//! two messages would be proportional to the exact marginal of each letter.
//!
//! The result only orders the search, so it may be rough. Ours does not iterate to convergence: it
//! updates a slot only when its residual is large, samples large domains, and limits the work for
//! each choice. Messages are trailed, so each node starts from those of its parent.

mod message;
mod score_prior;

use std::array;
use std::collections::VecDeque;

use self::message::Message;
use self::score_prior::ScorePrior;
use super::Domains;
use super::guidance::Guidance;
use super::word_index::{CLASSES, class_of};
use crate::words::Letter;

/// A slot with more words than this is sampled. With 512, the noise cost more time than it saved.
const SAMPLED_WORDS: usize = 2_048;

/// A message never rules out a letter. The minimum is higher for a sample, which may have missed
/// the letter's words.
const MIN_WEIGHT: f32 = 1e-5;
const MIN_SAMPLED_WEIGHT: f32 = 2e-3;

/// A slot's messages are recomputed once its residual reaches this threshold. It rises with the
/// number of words, as the cost of the update does.
const RESIDUAL_THRESHOLD: f32 = 0.6;
const RESIDUAL_THRESHOLD_PER_WORD: f32 = 0.001;

/// Messages may circulate without converging, so these limit the work for one choice: the number of
/// updates beyond one for each changed slot, and their total cost.
const MAX_EXTRA_UPDATES: usize = 30;
const COST_LIMIT: usize = 1_500_000;

/// The cost of one message, and of each word that it sums. These decide which fill a seed gives, so
/// they are separate from the ticks, which may be tuned freely.
const MESSAGE_COST: usize = 100;
const WORD_COST: usize = 2;

const MESSAGE_TICKS: usize = 100;
const WORD_TICKS: usize = 2;

/// The trail's limit, about 35 MiB. Changes beyond it are not undone on backtracking.
const MAX_TRAIL: usize = 1 << 17;

#[derive(Clone)]
pub struct BeliefPropagation {
    prior: ScorePrior,
    /// See [`Guidance::residual_scale`].
    residual_scale: f32,
    /// Indexed by square.
    beliefs: Vec<SquareBelief>,
    trail: Vec<(usize, SquareBelief)>,
    /// The length of the trail when each level was opened.
    levels: Vec<usize>,
    /// For each slot, how much its squares' marginals have changed since it left the queue. The
    /// slots with a nonzero residual are in the queue.
    residuals: Vec<f32>,
    queue: VecDeque<usize>,
}

#[derive(Clone, Copy)]
struct SquareBelief {
    /// From the across slot, and from the down slot.
    messages: [Message; 2],
    uncertainty: f32,
}

/// The sums for one empty square of the slot that is being updated.
struct MessageSums {
    position: usize,
    /// The message from the crossing slot.
    incoming: Message,
    sums: Message,
}

impl BeliefPropagation {
    /// `root` must have no open choice.
    pub fn new(root: &mut Domains, guidance: Guidance) -> Self {
        let uniform = SquareBelief { messages: [[1.0; CLASSES]; 2], uncertainty: CLASSES as f32 };
        let mut propagation = Self {
            prior: ScorePrior::new(&root.model.vocabulary.tables, guidance),
            beliefs: vec![uniform; root.model.squares.len()],
            trail: Vec::new(),
            residual_scale: guidance.residual_scale,
            levels: Vec::new(),
            residuals: vec![0.0; root.slot_domains().len()],
            queue: VecDeque::new(),
        };
        propagation.initialise(root);
        propagation
    }

    pub fn inverse_temperature(&self) -> f32 {
        self.prior.inverse_temperature
    }

    /// `root` must have no open choice.
    pub fn set_inverse_temperature(&mut self, root: &mut Domains, inverse_temperature: f32) {
        if inverse_temperature != self.prior.inverse_temperature {
            self.prior.set_inverse_temperature(inverse_temperature);
            self.initialise(root);
        }
    }

    /// Slots of one length start with the same messages, so only those that have lost words are
    /// updated individually.
    fn initialise(&mut self, root: &mut Domains) {
        let model = root.model.clone();
        let tables = &model.vocabulary.tables;
        let mut messages_by_table = vec![None; tables.len()];
        for slot in &model.slots {
            let messages = messages_by_table[slot.table].get_or_insert_with(|| {
                let (messages, ticks) = self.prior.initial_messages(tables, slot.table);
                root.ticks += ticks;
                messages
            });
            for (&square, &initial) in slot.squares.iter().zip(&*messages) {
                if let Some(belief) = self.beliefs.get_mut(square) {
                    belief.messages[slot.direction] = initial;
                    belief.uncertainty = message::uncertainty(message::marginal(&belief.messages));
                }
            }
        }
        root.ticks += (MESSAGE_TICKS * self.beliefs.len()) as u64;
        self.propagate(root);
        self.trail.clear();
    }

    /// Opens a level, and updates the messages for the choice that `domains` has just made.
    pub fn choose(&mut self, domains: &mut Domains) {
        self.levels.push(self.trail.len());
        if !domains.is_failed() && !domains.is_filled() {
            self.propagate(domains);
        }
    }

    /// Makes the open levels part of the root.
    pub fn commit(&mut self) {
        self.levels.clear();
        self.trail.clear();
    }

    pub fn unchoose(&mut self) {
        let level = self.levels.pop().expect("a level is open");
        for (square, belief) in self.trail.drain(level..).rev() {
            self.beliefs[square] = belief;
        }
    }

    /// The effective number of letters that an empty square may take.
    pub fn uncertainty(&self, square: usize) -> f32 {
        self.beliefs[square].uncertainty
    }

    /// A letter's unnormalised probability, which is comparable only within one square.
    pub fn belief(&self, square: usize, letter: Letter) -> f32 {
        self.beliefs[square].messages.iter().map(|message| message[class_of(letter)]).product()
    }

    /// Updates the slots whose domains changed at the current level, and then those whose residuals
    /// become large.
    fn propagate(&mut self, domains: &mut Domains) {
        domains.changed_slots().for_each(|slot| self.add_residual(slot, f32::INFINITY));
        let (mut updates_left, mut cost) = (self.queue.len() + MAX_EXTRA_UPDATES, 0);
        while let Some(slot) = self.queue.pop_front() {
            let residual = std::mem::take(&mut self.residuals[slot]);
            let domain = domains.slot_domains()[slot];
            let threshold = RESIDUAL_THRESHOLD + RESIDUAL_THRESHOLD_PER_WORD * domain.count as f32;
            let is_within_limits = updates_left > 0 && cost < COST_LIMIT;
            if residual >= self.residual_scale * threshold
                && domain.word.is_none()
                && is_within_limits
            {
                let (messages, words) = self.update_messages(domains, slot);
                cost += messages * (MESSAGE_COST + WORD_COST * words);
                domains.ticks += (messages * (MESSAGE_TICKS + WORD_TICKS * words)) as u64;
                updates_left -= 1;
            }
        }
    }

    fn add_residual(&mut self, slot: usize, residual: f32) {
        if self.residuals[slot] == 0.0 && residual > 0.0 {
            self.queue.push_back(slot);
        }
        self.residuals[slot] += residual;
    }

    /// Recomputes the messages from a slot to its empty squares. Returns the number of messages and
    /// the number of words read.
    fn update_messages(&mut self, domains: &Domains, index: usize) -> (usize, usize) {
        let slot = &domains.model.slots[index];
        let (own, other) = (slot.direction, 1 - slot.direction);
        let mut outgoing = Vec::with_capacity(slot.squares.len());
        for (position, &square) in slot.squares.iter().enumerate() {
            if domains.is_empty(square) {
                let incoming = self.beliefs[square].messages[other];
                outgoing.push(MessageSums { position, incoming, sums: [0.0; CLASSES] });
            }
        }

        let (table, words) = (domains.model.table(slot), domains.words(index, SAMPLED_WORDS));
        let work = (outgoing.len(), words.len());
        let is_sample = words.len() < domains.slot_domains()[index].count as usize;
        let is_usable = domains.usable_words(slot);
        for word in words.filter(|&word| is_usable[word as usize]) {
            add_word(&mut outgoing, self.prior.weight(slot.table, word), table.classes(word));
        }

        for MessageSums { position, incoming, sums } in outgoing {
            let square = slot.squares[position];
            let belief = &mut self.beliefs[square];
            if self.trail.len() < MAX_TRAIL {
                self.trail.push((square, *belief));
            }
            let before = message::marginal(&belief.messages);
            // Divide out the crossing slot's own message, or it would be counted twice.
            belief.messages[own] = message::normalise(
                array::from_fn(|class| sums[class] / incoming[class]),
                if is_sample { MIN_SAMPLED_WEIGHT } else { MIN_WEIGHT },
            );
            let after = message::marginal(&belief.messages);
            belief.uncertainty = message::uncertainty(after);
            if let Some(crossing_slot) = domains.model.squares[square].slots[other] {
                self.add_residual(crossing_slot, message::distance(before, after));
            }
        }
        work
    }
}

/// Multiplies a word's prior weight by the incoming messages, and adds it to each square's sums.
#[inline(always)]
fn add_word(outgoing: &mut [MessageSums], mut weight: f32, classes: &[u8]) {
    // The modulo changes no value, but removes a bounds check.
    let class = |square: &MessageSums| usize::from(classes[square.position]) % CLASSES;
    outgoing.iter().for_each(|square| weight *= square.incoming[class(square)]);
    outgoing.iter_mut().for_each(|square| square.sums[class(square)] += weight);
}
