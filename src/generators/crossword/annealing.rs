//! Designs a block pattern around a skeleton, by simulated annealing.
//!
//! A move toggles a cell and its opposite, or moves a block by one cell. The cost is the difficulty
//! of the slots, plus what setters dislike: three-letter words, blocks, and above all cheaters,
//! which are blocks that add no word. Broken rules are allowed, at a penalty that rises as the
//! temperature falls. The result is the best valid pattern visited.

use std::task::Poll;

use arrayvec::ArrayVec;

use super::skeleton::{BlockPattern, Skeleton, SkeletonCell};
use super::slot_costs::{SlotCosts, log2};
use crate::problems::crossword::Vocabulary;
use crate::search::Rng;

/// In the unit of the slots' costs, in which an open slot of seven letters costs about 16.
/// They were tuned on themed 15x15 grids with a SCOWL list.
const BLOCK_COST: f32 = 10.0;
const CHEATER_COST: f32 = 30.0;
const THREE_LETTER_COST: f32 = 8.0;

/// The temperature falls geometrically from about 40 to 2, in stages of one move for each cell.
const STAGES: usize = 150;
const INITIAL_TEMPERATURE: f32 = 40.0;
const COOLING: f32 = 0.98;

/// The penalty for one violation is this, divided by the temperature.
const PENALTY_SCALE: f32 = 1_200.0;

/// The time to score one cell of a line.
const CELL_TICKS: u64 = 6;

pub struct Annealing {
    skeleton: Skeleton,
    slot_costs: SlotCosts,
    /// Scales the costs that are only a matter of taste.
    style_weight: f32,
    rng: Rng,
    free_cells: Vec<usize>,
    is_block: Vec<bool>,
    /// Indexed by line.
    line_scores: Vec<Score>,
    total: Score,
    stage: usize,
    temperature: f32,
    /// The cost and the blocks of the best valid pattern.
    best: Option<(f32, Vec<bool>)>,
}

/// The sums for one line, or for all.
#[derive(Clone, Copy, Default)]
struct Score {
    cost: f32,
    words: isize,
    /// Only rows count their blocks.
    blocks: isize,
    /// The runs that are too short, or match no word.
    bad_runs: isize,
}

impl Annealing {
    pub fn new(skeleton: Skeleton, vocabulary: &Vocabulary, style_weight: f32, rng: Rng) -> Self {
        let cells = || skeleton.cells.iter().copied();
        let free = cells().enumerate().filter(|&(_, cell)| cell == SkeletonCell::Free);
        let mut annealing = Self {
            slot_costs: SlotCosts::new(&skeleton),
            style_weight,
            rng,
            free_cells: free.map(|(index, _)| index).collect(),
            is_block: cells().map(|cell| cell == SkeletonCell::Block).collect(),
            line_scores: vec![Score::default(); skeleton.rules.line_count()],
            total: Score::default(),
            stage: 0,
            temperature: INITIAL_TEMPERATURE,
            best: None,
            skeleton,
        };
        (0..annealing.line_scores.len()).for_each(|line| annealing.rescore(line, vocabulary));
        annealing.total.cost += annealing.cheater_cost(0..annealing.is_block.len());
        annealing.record_if_best();
        annealing
    }

    /// Runs one stage, and subtracts its ticks. The result is `None` if no pattern was valid.
    pub fn advance(
        &mut self,
        vocabulary: &Vocabulary,
        ticks: &mut u64,
    ) -> Poll<Option<BlockPattern>> {
        (0..self.free_cells.len()).for_each(|_| self.try_move(vocabulary));
        *ticks = ticks.saturating_sub(std::mem::take(&mut self.slot_costs.ticks));
        self.stage += 1;
        self.temperature *= COOLING;
        if self.stage < STAGES {
            return Poll::Pending;
        }
        let pattern =
            |(cost, is_block)| BlockPattern { skeleton: self.skeleton.clone(), is_block, cost };
        Poll::Ready(self.best.take().map(pattern))
    }

    /// Makes a random move, and undoes it unless the Metropolis criterion accepts it.
    fn try_move(&mut self, vocabulary: &Vocabulary) {
        let (cells, rules) = (self.random_move(), self.skeleton.rules);
        let (old_total, old_energy) = (self.total, self.energy());
        let mut old_scores = ArrayVec::<(usize, Score), 8>::new();
        let mut nearby = ArrayVec::<usize, 20>::new();
        for cell in cells.iter().flat_map(|&cell| rules.neighbours(cell).chain([cell])) {
            nearby.extend(Some(cell).filter(|cell| !nearby.contains(cell)));
        }
        self.total.cost -= self.cheater_cost(nearby.iter().copied());
        cells.iter().for_each(|&cell| self.is_block[cell] ^= true);
        self.total.cost += self.cheater_cost(nearby.into_iter());
        for line in cells.iter().flat_map(|&cell| rules.lines_through(cell)) {
            if old_scores.iter().all(|&(other, _)| other != line) {
                old_scores.push((line, self.line_scores[line]));
                self.rescore(line, vocabulary);
            }
        }
        if self.energy() - old_energy < -self.temperature * log2(1.0 - self.rng.fraction()) {
            return self.record_if_best();
        }
        cells.iter().for_each(|&cell| self.is_block[cell] ^= true);
        old_scores.into_iter().for_each(|(line, score)| self.line_scores[line] = score);
        self.total = old_total;
    }

    /// The distinct cells to toggle.
    fn random_move(&mut self) -> ArrayVec<usize, 4> {
        let rules = self.skeleton.rules;
        let cell = self.free_cells[self.rng.below(self.free_cells.len())];
        let swapped = rules.neighbours(cell).nth(self.rng.below(6)).filter(|&other| {
            self.skeleton.cells[other] == SkeletonCell::Free
                && self.is_block[other] != self.is_block[cell]
        });
        let mut cells = ArrayVec::new();
        for cell in std::iter::once(cell).chain(swapped) {
            cells.push(cell);
            cells.extend(Some(rules.opposite(cell)).filter(|&opposite| opposite != cell));
        }
        cells
    }

    fn rescore(&mut self, number: usize, vocabulary: &Vocabulary) {
        let rules = self.skeleton.rules;
        let (line, mut score, mut white) = (rules.line(number), Score::default(), 0);
        for run @ (_, length) in line.runs(|cell| self.is_block[cell]) {
            let cost = (length >= rules.min_length)
                .then(|| self.slot_costs.get((&self.skeleton, vocabulary), number, run));
            match cost.flatten() {
                Some(cost) if length <= 3 => {
                    score.cost += cost + self.style_weight * THREE_LETTER_COST
                }
                Some(cost) => score.cost += cost,
                None => score.bad_runs += length.div_ceil(rules.min_length).pow(2) as isize,
            }
            score.words += 1;
            white += length;
        }
        score.blocks = if number < rules.rows { (line.len - white) as isize } else { 0 };
        score.cost += self.style_weight * BLOCK_COST * score.blocks as f32;
        self.slot_costs.ticks += CELL_TICKS * line.len as u64;

        let old = std::mem::replace(&mut self.line_scores[number], score);
        self.total.cost += score.cost - old.cost;
        self.total.words += score.words - old.words;
        self.total.blocks += score.blocks - old.blocks;
        self.total.bad_runs += score.bad_runs - old.bad_runs;
    }

    /// The cost of the blocks among `cells` that are not between two words.
    fn cheater_cost(&self, cells: impl Iterator<Item = usize>) -> f32 {
        let is_white = |side: Option<usize>| side.is_some_and(|cell| !self.is_block[cell]);
        let separates = |cell| {
            self.skeleton.rules.sides(cell).map(|pair| pair.map(is_white)).contains(&[true; 2])
        };
        let cheaters = cells.filter(|&cell| self.is_block[cell] && !separates(cell));
        self.style_weight * CHEATER_COST * cheaters.count() as f32
    }

    fn violations(&self) -> isize {
        let (rules, total) = (self.skeleton.rules, self.total);
        total.bad_runs
            + (total.words - rules.max_words as isize).max(0)
            + (total.blocks - rules.max_blocks() as isize).max(0)
    }

    fn energy(&self) -> f32 {
        self.total.cost + PENALTY_SCALE / self.temperature * self.violations() as f32
    }

    fn record_if_best(&mut self) {
        let is_better = self.best.as_ref().is_none_or(|&(cost, _)| self.total.cost < cost);
        if is_better && self.violations() == 0 && self.is_connected() {
            self.best = Some((self.total.cost, self.is_block.clone()));
        }
    }

    fn is_connected(&self) -> bool {
        let mut is_closed = self.is_block.clone();
        let mut stack = Vec::from_iter(is_closed.iter().position(|&is_block| !is_block));
        while let Some(cell) = stack.pop() {
            if !std::mem::replace(&mut is_closed[cell], true) {
                stack.extend(self.skeleton.rules.neighbours(cell));
            }
        }
        !is_closed.contains(&false)
    }
}
