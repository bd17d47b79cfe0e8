//! One good fill, or ever better ones.
//!
//! The search writes the likeliest letter of the square that is least in doubt, and starts over
//! when it meets too many dead ends. Most attempts keep, as their first choice, all but a patch of
//! what an earlier one wrote: a fill to improve, or until there is one, a part to mend. Those prove
//! nothing, so they restart before the root can run out. Only an attempt on the whole grid, for a
//! score above the best, ends the search.

use super::draft::{Draft, Impasse};
use super::forecast::Forecast;
use super::{Board, Fill};
use crate::search::{Assignment, Problem, RestartPolicy, Rng};
use crate::words::Letter;

/// The dead ends allowed in the first attempt on the whole grid, and in each on a patch.
const FIRST_DEAD_ENDS: u64 = 100;
const PATCH_DEAD_ENDS: u64 = 100;

/// The whole grid is tried again once patches have made this many choices in vain for each dead end
/// that it may meet. So a proof is put off by a constant factor at most.
const MENDING_PATIENCE: u64 = 2;
const POLISHING_PATIENCE: u64 = 8;

/// How much more a word weighs than one a grade below it: at first, and once there is a fill.
const FIRST_GREED: f32 = 0.1;
const POLISHING_GREED: f32 = 0.25;

/// What is left of the greed when the whole grid has failed. A hard one needs poor words too.
const GREED_KEPT: f32 = 0.8;

/// What a dead end adds to its slot's blame, and what is left of that after a restart.
const BLAME: f32 = 0.3;
const BLAME_KEPT: f32 = 0.9;

const SQUARE_TICKS: u64 = 4;

#[derive(Clone)]
pub struct Quest {
    board: Board,
    forecast: Forecast,
    rng: Rng,
    /// Those on the whole grid.
    restart_policy: RestartPolicy,
    /// By slot: how often it has lately run out of words.
    blame: Vec<f32>,
    /// The furthest that this attempt has got, while there is no fill.
    impasse: Option<Impasse>,
    /// The most squares that any attempt has written.
    reach: usize,
    /// The last fill found. It scores as much as any before it.
    draft: Option<Draft>,
    /// The letters that this attempt keeps. Empty if it is on the whole grid.
    kept: Vec<(usize, Letter)>,
    /// The choices made in patches since the last progress, or an attempt on the whole grid.
    choices_in_vain: u64,
}

pub enum ChoicePoint {
    /// One branch, which writes the kept letters.
    Keep,
    /// A branch for each letter.
    Square(usize, Vec<Letter>),
    Leaf,
}

impl Quest {
    pub fn new(mut board: Board, seed: u64) -> Self {
        let mut quest = Self {
            forecast: Forecast::new(&mut board, FIRST_GREED),
            rng: Rng::new(seed),
            restart_policy: RestartPolicy::new(FIRST_DEAD_ENDS),
            blame: vec![0.0; board.domains().len()],
            impasse: None,
            reach: 0,
            draft: None,
            kept: Vec::new(),
            choices_in_vain: 0,
            board,
        };
        quest.learn_from_node();
        quest
    }

    fn learn_from_node(&mut self) {
        let mut is_better = false;
        if let Some(slot) = self.board.dead_slot() {
            self.blame[slot] += BLAME;
            let reach = self.board.written_count();
            if self.draft.is_none() && self.impasse.as_ref().is_none_or(|old| old.reach < reach) {
                self.impasse = Some(Impasse::of(&self.board, slot));
            }
        } else if self.board.is_filled() {
            let fill = Draft::of(&self.board);
            is_better = self.draft.as_ref().is_none_or(|draft| draft.score < fill.score);
            self.draft = Some(fill);
        }
        let is_progress = is_better || self.board.written_count() > self.reach;
        self.reach = self.reach.max(self.board.written_count());
        self.choices_in_vain = if is_progress { 0 } else { self.choices_in_vain + 1 };
    }

    fn letters_to_keep(&mut self) -> Vec<(usize, Letter)> {
        let impasse = self.impasse.take();
        let patience = if self.draft.is_some() { POLISHING_PATIENCE } else { MENDING_PATIENCE };
        if self.restart_policy.should_restart(self.choices_in_vain / patience) {
            return Vec::new();
        }
        match (&self.draft, impasse) {
            (Some(draft), _) => draft.kept(&self.board, &mut self.rng),
            (None, Some(impasse)) => impasse.kept(&self.board, &mut self.rng),
            (None, None) => Vec::new(),
        }
    }

    /// The square where a guess is the likeliest to be right and the cheapest to refute. Blame
    /// draws the search to a hard corner before easy ones have hemmed it in.
    fn surest_square(&self) -> Option<usize> {
        let risk = |square: usize| {
            let slots = self.board.puzzle.squares[square].slots.into_iter().flatten();
            let blame: f32 = slots.map(|slot| self.blame[slot]).sum();
            let letters = self.board.classes(square).count_ones() as f32;
            self.forecast.doubt(square) * letters / (2.0 + blame)
        };
        let risks = self.board.empty_squares().map(|square| (risk(square), square));
        risks.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, square)| square)
    }

    /// The seed may put a letter ahead of one that is up to twice as likely.
    fn likeliest_first(&mut self, square: usize) -> Vec<Letter> {
        let letters = self.board.candidates(square).into_iter();
        let luck = |letter| self.forecast.odds(square, letter) * (1.0 + self.rng.fraction());
        let mut ranked: Vec<_> = letters.clone().map(luck).zip(letters).collect();
        self.board.ticks += 40 * ranked.len() as u64;
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        ranked.into_iter().map(|(_, letter)| letter).collect()
    }
}

impl Problem for Quest {
    type ChoicePoint = ChoicePoint;
    type Solution = Fill;

    fn choice_point(&mut self) -> (ChoicePoint, u32) {
        if !self.board.is_alive() || self.board.is_filled() {
            return (ChoicePoint::Leaf, 0);
        }
        if self.board.depth() == 0 && !self.kept.is_empty() {
            return (ChoicePoint::Keep, 1);
        }
        self.board.ticks += SQUARE_TICKS * self.board.puzzle.squares.len() as u64;
        let square = self.surest_square().expect("the board is not filled");
        let letters = self.likeliest_first(square);
        let width = letters.len() as u32;
        (ChoicePoint::Square(square, letters), width)
    }

    fn choose(&mut self, choice_point: &ChoicePoint, branch: u32) {
        match choice_point {
            ChoicePoint::Keep => self.board.choose(self.kept.iter().copied()),
            ChoicePoint::Square(square, letters) => {
                self.board.choose([(*square, letters[branch as usize])]);
            }
            ChoicePoint::Leaf => unreachable!("a leaf has no branch"),
        }
        self.learn_from_node();
        self.forecast.choose(&mut self.board);
    }

    fn unchoose(&mut self) {
        self.board.unchoose();
        self.forecast.unchoose();
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        self.board.assignments(depth, emit);
    }

    fn is_solved(&self) -> bool {
        self.board.is_filled()
    }

    fn score(&self) -> i64 {
        self.board.ceiling()
    }

    fn upper_bound(&self) -> Option<i64> {
        Some(self.board.ceiling())
    }

    fn set_lower_bound(&mut self, lower_bound: i64) {
        self.board.floor = lower_bound;
    }

    /// A neighbourhood may be refilled for the same score, which opens new moves next to it.
    fn accepts_tie(&self) -> bool {
        !self.kept.is_empty()
    }

    fn solution(&self) -> Fill {
        self.board.fill()
    }

    fn picture(&self) -> Vec<String> {
        self.board.picture()
    }

    fn should_restart(&self, failures: u64) -> bool {
        match self.kept.is_empty() {
            true => self.restart_policy.should_restart(failures),
            false => self.board.depth() == 1 || failures > PATCH_DEAD_ENDS,
        }
    }

    fn restart(&mut self) {
        let mut greed = self.forecast.greed();
        if self.kept.is_empty() {
            self.restart_policy.next_run();
            self.choices_in_vain = 0;
            greed *= GREED_KEPT;
        }
        self.blame.iter_mut().for_each(|blame| *blame *= BLAME_KEPT);
        self.kept = self.letters_to_keep();
        if self.draft.is_some() {
            greed = POLISHING_GREED;
        }
        self.forecast.set_greed(&mut self.board, greed);
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.board.ticks)
    }
}
