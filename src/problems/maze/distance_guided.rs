//! Depth-first search ordered by distance to the goal, with flood fill as lookahead.
//!
//! The distances come from one breadth-first search of the empty maze. A route that only moves
//! closer to the goal never blocks itself, so the first route is a shortest one, and is found
//! without backtracking. Later routes can cut themselves off from the goal. A flood fill detects
//! that, at the nodes that a [`PruningBudget`] selects.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::MazeBoard;
use super::frontier;
use super::junctions::Residual;
use super::route::{PartialRoute, Route};
use crate::grid::Place;
use crate::search::coroutine::BoxedFuture;
use crate::search::frontier::{FrontierModel, Workspace};
use crate::search::{Assignment, Problem, PruningBudget};

const NODE_TICKS: u64 = 15;
const FLOOD_TICKS: u64 = 10;

#[derive(Clone)]
pub struct DistanceGuidedSearch {
    route: PartialRoute,
    pruning_budget: PruningBudget,
    /// The number of moves away from the goal. A route without any needs no flood fill.
    detours: usize,
    ticks: u64,
}

impl DistanceGuidedSearch {
    /// The maze must have a route.
    pub fn new(maze: Arc<MazeBoard>) -> Self {
        Self {
            route: PartialRoute::new(maze),
            pruning_budget: PruningBudget::new(),
            detours: 0,
            ticks: 0,
        }
    }

    fn distance(&self, place: Place) -> u32 {
        self.route.maze.distances[place as usize]
    }

    /// The free neighbours of `place`. Those nearer to the goal come first.
    fn exits(&self, place: Place) -> ArrayVec<Place, 4> {
        let PartialRoute { maze, free, .. } = &self.route;
        let exits = || maze.layout.neighbours(place).filter(|&exit| free.contains(exit));
        let is_nearer = |exit: &Place| self.distance(*exit) < self.distance(place);
        exits().filter(is_nearer).chain(exits().filter(|exit| !is_nearer(exit))).collect()
    }

    /// Flood fill from the head, which marks cells by removing them from `free` temporarily. Also
    /// returns the number of cells that it visited.
    fn can_reach_goal(&mut self) -> (bool, usize) {
        let goal = self.route.maze.goal;
        let (mut flooded, mut frontier) = (Vec::new(), vec![self.route.head()]);
        while let Some(place) = frontier.pop().filter(|_| self.route.free.contains(goal)) {
            for exit in self.exits(place).into_iter().rev() {
                self.route.free.remove(exit);
                flooded.push(exit);
                frontier.push(exit);
            }
        }
        let is_reached = !self.route.free.contains(goal);
        flooded.iter().for_each(|&place| self.route.free.insert(place));
        (is_reached, flooded.len())
    }
}

impl FrontierModel for PartialRoute {
    #[inline]
    fn setup_ticks(&self) -> u64 {
        frontier::setup_ticks(&self.maze, self.free_count())
    }

    fn count(&self, workspace: Workspace) -> BoxedFuture<'static, Option<u64>> {
        let (maze, free) = (self.maze.clone(), self.free.clone());
        let residual = Residual { maze, free, free_count: self.free_count(), head: self.head() };
        Box::pin(frontier::count(residual, workspace))
    }
}

impl Problem for DistanceGuidedSearch {
    /// Empty to save memory, since a route can have millions of cells. The exits are recomputed.
    type ChoicePoint = ();
    type Solution = Route;

    fn choice_point(&mut self) -> ((), u32) {
        self.ticks += NODE_TICKS;
        if self.is_solved() {
            self.pruning_budget.record_solution();
            return ((), 0);
        }
        ((), self.exits(self.route.head()).len() as u32)
    }

    fn choose(&mut self, (): &(), branch: u32) {
        let place = self.exits(self.route.head())[branch as usize];
        self.detours += usize::from(self.distance(place) > self.distance(self.route.head()));
        self.route.push(place);
    }

    fn unchoose(&mut self) {
        let place = self.route.pop();
        self.detours -= usize::from(self.distance(place) > self.distance(self.route.head()));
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

    fn is_infeasible(&mut self) -> bool {
        if self.detours == 0 || !self.pruning_budget.visit() {
            return false;
        }
        let (is_reached, cells) = self.can_reach_goal();
        let ticks = FLOOD_TICKS * (cells as u64 + 5);
        self.pruning_budget.record_check(ticks, !is_reached);
        self.ticks += ticks;
        !is_reached
    }

    #[inline]
    fn frontier_model(&self) -> Option<&dyn FrontierModel> {
        Some(&self.route)
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
