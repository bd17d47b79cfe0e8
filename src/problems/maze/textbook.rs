//! Textbook depth-first search: try down, up, right and left, in that order.

use std::sync::Arc;

use super::board::MazeBoard;
use super::route::{PartialRoute, Route};
use crate::grid::{CellSet, Place};
use crate::search::{Assignment, Problem, RejectReason, Rejection};

const STEP_TICKS: u64 = 10;

#[derive(Clone)]
pub struct Textbook {
    route: PartialRoute,
    /// The cells that the search has backtracked from. They are recorded only if one route is
    /// wanted: a cell that failed once will fail again, but further routes may pass through it.
    dead_ends: Option<CellSet>,
}

impl Textbook {
    pub fn new(maze: Arc<MazeBoard>, wants_one: bool) -> Self {
        let dead_ends = wants_one.then(|| CellSet::empty(&maze.layout));
        Self { route: PartialRoute::new(maze), dead_ends }
    }

    fn neighbours(&self) -> impl Iterator<Item = Place> {
        let layout = &self.route.maze.layout;
        layout.neighbours(self.route.head()).filter(|&place| layout.is_cell(place))
    }

    fn candidate(&self, branch: u32) -> Place {
        self.neighbours().nth(branch as usize).expect("each branch is a neighbour")
    }
}

impl Problem for Textbook {
    type ChoicePoint = ();
    type Solution = Route;

    fn choice_point(&mut self) -> ((), u32) {
        ((), if self.is_solved() { 0 } else { self.neighbours().count() as u32 })
    }

    fn rejection(&self, (): &(), branch: u32) -> Option<RejectReason> {
        let place = self.candidate(branch);
        if !self.route.maze.open.contains(place) {
            Some(RejectReason::Wall)
        } else if !self.route.free.contains(place) {
            Some(RejectReason::InUse)
        } else {
            self.dead_ends.as_ref()?.contains(place).then_some(RejectReason::DeadEnd)
        }
    }

    fn describe_rejection(&self, (): &(), branch: u32, emit: impl FnOnce(Rejection<'_>)) {
        let assignment = self.route.assignment(self.route.head(), self.candidate(branch));
        // A move conflicts with the earlier visit of the same cell.
        let visited =
            assignment.cell.filter(|_| self.rejection(&(), branch) == Some(RejectReason::InUse));
        emit(Rejection { assignment, causes: visited.as_slice() });
    }

    fn choose(&mut self, (): &(), branch: u32) {
        self.route.push(self.candidate(branch));
    }

    fn unchoose(&mut self) {
        let place = self.route.pop();
        if let Some(dead_ends) = &mut self.dead_ends {
            dead_ends.insert(place);
        }
    }

    fn assignments(&self, depth: usize, emit: impl FnMut(Assignment<'_>)) {
        self.route.assignment_at(depth).into_iter().for_each(emit);
    }

    fn is_solved(&self) -> bool {
        self.route.is_complete()
    }

    fn solution(&self) -> Route {
        self.route.to_route()
    }

    fn picture(&self) -> Vec<String> {
        self.route.picture()
    }

    fn take_ticks(&mut self) -> u64 {
        STEP_TICKS
    }
}
