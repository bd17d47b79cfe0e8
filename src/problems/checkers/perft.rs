//! Every line of so many plies. Nobody plays to win here, so this is a plain problem.

use super::Position;
use super::moves::Move;
use crate::search::game::{Game, Line, Score};
use crate::search::{Assignment, KernelBudget, Problem, SubtreeCount, Totals};

/// What it costs to list a position's moves, and for the kernel to visit one.
const FORK_TICKS: u64 = 60;
const KERNEL_TICKS: u64 = 15;

#[derive(Clone)]
pub struct Perft {
    start: Position,
    plies: usize,
    /// The standing moves, each with the position that it leads to.
    path: Vec<(Move, Position)>,
    ticks: u64,
}

impl Perft {
    pub fn new(start: Position, plies: usize) -> Self {
        Self { start, plies, path: Vec::new(), ticks: 0 }
    }

    fn position(&self) -> &Position {
        self.path.last().map_or(&self.start, |(_, position)| position)
    }
}

impl Problem for Perft {
    type ChoicePoint = Vec<Move>;
    type Solution = Line<Position>;

    fn choice_point(&mut self) -> (Vec<Move>, u32) {
        let mut moves = Vec::new();
        if !self.is_solved() {
            self.position().for_each_move(|play| moves.push(play));
            self.ticks += FORK_TICKS;
        }
        let width = moves.len() as u32;
        (moves, width)
    }

    fn choose(&mut self, moves: &Vec<Move>, branch: u32) {
        let play = moves[branch as usize];
        self.path.push((play, self.position().after(play)));
    }

    fn unchoose(&mut self) {
        self.path.pop();
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(Assignment { cell: None, value: &self.path[depth - 1].0.to_string() });
        }
    }

    fn is_solved(&self) -> bool {
        self.path.len() == self.plies
    }

    fn solution(&self) -> Line<Position> {
        Line::new(&self.start, self.path.iter().map(|&(play, _)| play), Score::EVEN)
    }

    fn picture(&self) -> Vec<String> {
        self.position().picture()
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        let mut kernel = Kernel { budget, ticks: 0, totals: Totals::default() };
        kernel.count(self.position(), self.plies - self.path.len());
        self.ticks += kernel.ticks;
        if kernel.has_given_up() {
            SubtreeCount::OverBudget
        } else {
            SubtreeCount::Counted(kernel.totals)
        }
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}

/// Plain recursion, which counts the last ply's moves without making them.
struct Kernel {
    budget: KernelBudget,
    ticks: u64,
    totals: Totals,
}

impl Kernel {
    /// `plies` is at least 1.
    fn count(&mut self, position: &Position, plies: usize) {
        self.ticks += KERNEL_TICKS;
        if plies == 1 {
            let moves = u64::from(position.count_moves());
            self.totals.solutions += moves;
            self.totals.nodes += moves;
        } else if !self.has_given_up() && self.totals.solutions < self.budget.solutions {
            position.for_each_move(|play| {
                self.totals.nodes += 1;
                self.count(&position.after(play), plies - 1);
            });
        }
    }

    fn has_given_up(&self) -> bool {
        self.ticks > self.budget.ticks
    }
}
