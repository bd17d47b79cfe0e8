//! Large neighbourhood search, alternating with complete search, for one good fill or the best.
//!
//! Each run between two restarts is one of three kinds:
//!
//! - A complete run searches the whole grid. Only such a run can end the search, so only it can
//!   prove that there is no fill, or no better one.
//! - A repair run, while there is no fill, fixes most letters of the previous run's largest partial
//!   fill, and searches the neighbourhood of the slot that failed.
//! - An improvement run fixes most letters of the incumbent, and searches the rest for a fill that
//!   scores at least as much.
//!
//! The last two assign the fixed letters as the root's only branch. Exhausting that branch proves
//! nothing, so they restart before the engine can close the root.
//!
//! All runs branch alike. Belief propagation estimates each letter's probability, and the search
//! tries the most probable letters first in the least uncertain square. As in dom/wdeg, slots that
//! have failed gain weight, but here the weights decay at each restart. The engine does the branch
//! and bound: this search only gives it an upper bound, and prunes words by its lower bound.

use super::belief_propagation::BeliefPropagation;
use super::guidance::Guidance;
use super::neighbourhood::{Incumbent, PartialFill};
use super::{Domains, Fill};
use crate::search::{Assignment, Problem, RestartPolicy, Rng};
use crate::words::Letter;

/// The failures allowed in the first complete run, and in each run on a neighbourhood.
const INITIAL_FAILURE_LIMIT: u64 = 100;
const NEIGHBOURHOOD_FAILURE_LIMIT: u64 = 100;

/// The next complete run starts once the choices without progress exceed its failure limit times
/// this factor. So neighbourhoods that make no progress delay a proof by at most a constant factor.
const REPAIR_STALL_FACTOR: u64 = 2;
const IMPROVEMENT_STALL_FACTOR: u64 = 8;

/// How strongly high scores are preferred once there is a fill.
const IMPROVEMENT_INVERSE_TEMPERATURE: f32 = 0.25;

/// Applied after each complete run that finds no fill, since a hard grid needs low-scoring words.
const INVERSE_TEMPERATURE_DECAY: f32 = 0.8;

/// A failure adds the increment to its slot's weight, and a restart multiplies all by the decay.
const FAILURE_WEIGHT_INCREMENT: f32 = 0.3;
const FAILURE_WEIGHT_DECAY: f32 = 0.9;

/// The time to rank one square, and one letter.
const SQUARE_TICKS: u64 = 4;
const LETTER_TICKS: u64 = 40;

#[derive(Clone)]
pub struct NeighbourhoodSearch {
    domains: Domains,
    beliefs: BeliefPropagation,
    rng: Rng,
    /// See [`Guidance::sampled_depth`].
    sampled_depth: usize,
    /// The restart policy for complete runs.
    restart_policy: RestartPolicy,
    /// For each slot, a decaying count of the times that it ran out of words.
    failure_weights: Vec<f32>,
    /// The largest failed assignment of the current run. Recorded only while there is no incumbent.
    partial_fill: Option<PartialFill>,
    /// The most squares that any run has assigned.
    max_assigned_count: usize,
    /// The last fill found. The lower bound ensures that no earlier one scored more.
    incumbent: Option<Incumbent>,
    /// The letters outside the current neighbourhood. Empty in a complete run.
    fixed_letters: Vec<(usize, Letter)>,
    /// The choices made since the last progress or the end of the last complete run.
    stalled_choices: u64,
}

pub enum ChoicePoint {
    /// One branch, which assigns all the letters outside the neighbourhood.
    FixedLetters,
    /// One branch for each letter.
    Square(usize, Vec<Letter>),
    Leaf,
}

impl NeighbourhoodSearch {
    pub fn new(domains: Domains, seed: u64) -> Self {
        let guidance = Guidance::for_seed(seed, domains.model.squares.len());
        Self::with_guidance(domains, seed, guidance)
    }

    pub fn ignoring_scores(domains: Domains) -> Self {
        Self::with_guidance(domains, 0, Guidance::ANY_FILL)
    }

    fn with_guidance(mut domains: Domains, seed: u64, guidance: Guidance) -> Self {
        let mut search = Self {
            beliefs: BeliefPropagation::new(&mut domains, guidance),
            rng: Rng::new(seed),
            sampled_depth: guidance.sampled_depth,
            restart_policy: RestartPolicy::new(INITIAL_FAILURE_LIMIT),
            failure_weights: vec![0.0; domains.slot_domains().len()],
            partial_fill: None,
            max_assigned_count: 0,
            incumbent: None,
            fixed_letters: Vec::new(),
            stalled_choices: 0,
            domains,
        };
        search.record_node();
        search
    }

    /// A search, with another seed, of only the fills that have these letters in these squares.
    /// `None` if propagation shows that there are none. This search must not have started.
    pub fn assuming(&self, letters: &[(usize, Letter)], seed: u64) -> Option<Self> {
        let known = self.domains.letters();
        if letters.iter().any(|&(square, letter)| known[square].is_some_and(|old| old != letter)) {
            return None;
        }
        let mut search = Self { rng: Rng::new(seed), ..self.clone() };
        // The copy should not be charged for building the original.
        search.domains.ticks = 0;
        search
            .domains
            .choose(letters.iter().copied().filter(|&(square, _)| known[square].is_none()));
        search.beliefs.choose(&mut search.domains);
        search.domains.commit();
        search.beliefs.commit();
        search.record_node();
        (!search.domains.is_failed()).then_some(search)
    }

    /// The letter of each square at the current node.
    pub fn letters(&self) -> &[Option<Letter>] {
        self.domains.letters()
    }

    fn is_complete_run(&self) -> bool {
        self.fixed_letters.is_empty()
    }

    /// Records the failure or the fill at the current node. Progress is a better fill, or more
    /// assigned squares than ever before.
    fn record_node(&mut self) {
        let assigned_count = self.domains.assigned_count();
        let mut is_progress = assigned_count > self.max_assigned_count;
        if let Some(slot) = self.domains.failed_slot() {
            self.failure_weights[slot] += FAILURE_WEIGHT_INCREMENT;
            let is_smaller = |old: &PartialFill| old.assigned_count < assigned_count;
            if self.incumbent.is_none() && self.partial_fill.as_ref().is_none_or(is_smaller) {
                self.partial_fill = Some(PartialFill::new(&self.domains, slot));
            }
        } else if self.domains.is_filled() {
            let fill = Incumbent::new(&self.domains);
            is_progress |= self.incumbent.as_ref().is_none_or(|old| old.score < fill.score);
            self.incumbent = Some(fill);
        }
        self.max_assigned_count = self.max_assigned_count.max(assigned_count);
        self.stalled_choices = if is_progress { 0 } else { self.stalled_choices + 1 };
    }

    /// Chooses the neighbourhood of the next run. No fixed letters means a complete run.
    fn next_fixed_letters(&mut self) -> Vec<(usize, Letter)> {
        let partial_fill = self.partial_fill.take();
        let stall_factor =
            if self.incumbent.is_some() { IMPROVEMENT_STALL_FACTOR } else { REPAIR_STALL_FACTOR };
        if self.restart_policy.should_restart(self.stalled_choices / stall_factor) {
            return Vec::new();
        }
        match (&self.incumbent, partial_fill) {
            (Some(incumbent), _) => incumbent.fixed_letters(&self.domains, &mut self.rng),
            (None, Some(partial_fill)) => partial_fill.fixed_letters(&self.domains, &mut self.rng),
            (None, None) => Vec::new(),
        }
    }

    /// The square where a guess is most likely to be right and cheapest to refute. Failure weights
    /// make the search fill a hard corner before the easy ones constrain it further.
    fn select_square(&self) -> Option<usize> {
        let key = |square: usize| {
            let slots = self.domains.model.squares[square].slots.into_iter().flatten();
            let failure_weight: f32 = slots.map(|slot| self.failure_weights[slot]).sum();
            let domain_size = self.domains.classes(square).count_ones() as f32;
            self.beliefs.uncertainty(square) * domain_size / (2.0 + failure_weight)
        };
        let keys = self.domains.empty_squares().map(|square| (key(square), square));
        keys.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, square)| square)
    }

    /// The square's letters, most probable first. Random noise may put a letter before one that is
    /// up to twice as probable, or near the root before any.
    fn order_letters(&mut self, square: usize) -> Vec<Letter> {
        let letters = self.domains.candidates(square).into_iter();
        let is_sampled = self.is_complete_run() && self.domains.depth() < self.sampled_depth;
        let noise =
            |fraction: f32| if is_sampled { 1.0 / (1.0 - fraction) } else { 1.0 + fraction };
        let key = |letter| self.beliefs.belief(square, letter) * noise(self.rng.fraction());
        let mut ranked: Vec<_> = letters.clone().map(key).zip(letters).collect();
        self.domains.ticks += LETTER_TICKS * ranked.len() as u64;
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        ranked.into_iter().map(|(_, letter)| letter).collect()
    }
}

impl Problem for NeighbourhoodSearch {
    type ChoicePoint = ChoicePoint;
    type Solution = Fill;

    fn choice_point(&mut self) -> (ChoicePoint, u32) {
        if self.domains.is_failed() || self.domains.is_filled() {
            return (ChoicePoint::Leaf, 0);
        }
        if self.domains.depth() == 0 && !self.is_complete_run() {
            return (ChoicePoint::FixedLetters, 1);
        }
        self.domains.ticks += SQUARE_TICKS * self.domains.model.squares.len() as u64;
        let square = self.select_square().expect("an unfilled grid has an empty square");
        let letters = self.order_letters(square);
        let width = letters.len() as u32;
        (ChoicePoint::Square(square, letters), width)
    }

    fn choose(&mut self, choice_point: &ChoicePoint, branch: u32) {
        match choice_point {
            ChoicePoint::FixedLetters => self.domains.choose(self.fixed_letters.iter().copied()),
            ChoicePoint::Square(square, letters) => {
                self.domains.choose([(*square, letters[branch as usize])]);
            }
            ChoicePoint::Leaf => unreachable!("a leaf has no branch"),
        }
        self.record_node();
        self.beliefs.choose(&mut self.domains);
    }

    fn unchoose(&mut self) {
        self.domains.unchoose();
        self.beliefs.unchoose();
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        self.domains.assignments(depth, emit);
    }

    fn is_solved(&self) -> bool {
        self.domains.is_filled()
    }

    fn solution(&self) -> Fill {
        self.domains.fill()
    }

    fn picture(&self) -> Vec<String> {
        self.domains.picture()
    }

    /// In a fill each slot has one word, so the upper bound is exact. Runs that were given in full
    /// add the same to every fill, and are not included.
    fn score(&self) -> i64 {
        self.domains.upper_bound()
    }

    fn upper_bound(&self) -> Option<i64> {
        Some(self.domains.upper_bound())
    }

    fn set_lower_bound(&mut self, lower_bound: i64) {
        self.domains.lower_bound = lower_bound;
    }

    /// A neighbourhood may be refilled for the same score, which opens new moves next to it.
    fn accepts_tie(&self) -> bool {
        !self.is_complete_run()
    }

    fn should_restart(&self, failures: u64) -> bool {
        if self.is_complete_run() {
            return self.restart_policy.should_restart(failures);
        }
        // The engine asks before it closes a node, and the node at depth 1 is the neighbourhood.
        let is_neighbourhood_exhausted = self.domains.depth() == 1;
        is_neighbourhood_exhausted || failures > NEIGHBOURHOOD_FAILURE_LIMIT
    }

    fn restart(&mut self) {
        let mut inverse_temperature = self.beliefs.inverse_temperature();
        if self.is_complete_run() {
            self.restart_policy.next_run();
            self.stalled_choices = 0;
            inverse_temperature *= INVERSE_TEMPERATURE_DECAY;
        }
        if self.incumbent.is_some() {
            inverse_temperature = IMPROVEMENT_INVERSE_TEMPERATURE;
        }
        self.failure_weights.iter_mut().for_each(|weight| *weight *= FAILURE_WEIGHT_DECAY);
        self.fixed_letters = self.next_fixed_letters();
        self.beliefs.set_inverse_temperature(&mut self.domains, inverse_temperature);
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.domains.ticks)
    }
}
