//! Perft: enumerates every line of a given length. There is no opponent to outplay, so this is an
//! ordinary problem for the engine, and its kernel uses bulk counting at the last ply.

use super::Position;
use super::moves::Move;
use crate::search::game::{Game, Score, Variation};
use crate::search::{Assignment, KernelBudget, Problem, SubtreeCount, Totals};

/// The costs of listing a position's moves, and of one position in the kernel.
const MOVE_LIST_TICKS: u64 = 60;
const KERNEL_TICKS: u64 = 15;

#[derive(Clone)]
pub struct Perft {
    start: Position,
    plies: usize,
    /// The moves of the current path, each with the position that it leads to.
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
    type Solution = Variation<Position>;

    fn choice_point(&mut self) -> (Vec<Move>, u32) {
        let mut moves = Vec::new();
        if !self.is_solved() {
            self.position().for_each_move(|play| moves.push(play));
            self.ticks += MOVE_LIST_TICKS;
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
            emit(Assignment::of_value(&self.path[depth - 1].0.to_string()));
        }
    }

    fn is_solved(&self) -> bool {
        self.path.len() == self.plies
    }

    fn solution(&self) -> Variation<Position> {
        Variation::new(&self.start, self.path.iter().map(|&(play, _)| play), Score::EVEN)
    }

    fn picture(&self) -> Vec<String> {
        self.position().picture()
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        let mut kernel = PerftKernel { budget, ticks: 0, totals: Totals::default() };
        kernel.count(self.position(), self.plies - self.path.len());
        self.ticks += kernel.ticks;
        if kernel.is_over_budget() {
            SubtreeCount::OverBudget
        } else {
            SubtreeCount::Counted(kernel.totals)
        }
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}

/// Recursive perft with bulk counting: the moves of the last ply are counted but not made.
struct PerftKernel {
    budget: KernelBudget,
    ticks: u64,
    totals: Totals,
}

impl PerftKernel {
    /// `plies` is at least 1.
    fn count(&mut self, position: &Position, plies: usize) {
        self.ticks += KERNEL_TICKS;
        if plies == 1 {
            let moves = u64::from(position.count_moves());
            self.totals.solutions += moves;
            self.totals.nodes += moves;
        } else if !self.is_over_budget() && self.totals.solutions < self.budget.solutions {
            position.for_each_move(|play| {
                self.totals.nodes += 1;
                self.count(&position.after(play), plies - 1);
            });
        }
    }

    fn is_over_budget(&self) -> bool {
        self.ticks > self.budget.ticks
    }
}

#[cfg(test)]
mod tests {
    use super::super::bitboard::{Side, square_range};
    use super::*;
    use crate::search::{Budget, Objective, blocking};

    #[test]
    fn a_position_built_from_bitboards_has_the_known_perft() {
        let position = |white| Position::new(Side::Black, square_range(1, 12), white, 0);
        let perft = Perft::new(position(square_range(21, 32)).unwrap(), 5);
        let counted = blocking::count(perft, Objective::Satisfy, Budget::UNLIMITED);
        assert_eq!(counted.totals.solutions, 7_361);
        assert_eq!(position(square_range(12, 13)).unwrap_err(), "square 12 holds two pieces");
    }
}
