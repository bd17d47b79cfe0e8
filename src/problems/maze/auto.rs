//! The fast search: go first to the neighbour that is nearest the goal.
//!
//! The distances are those of the empty maze, and a path that only gets nearer never blocks itself.
//! So the first route is a shortest one, and is found without a step back. Later paths can cut
//! themselves off from the goal, which a flood finds out where that pays.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::{Map, Route};
use crate::grid::{CellSet, Place};
use crate::search::{Assignment, Problem, PruningBudget};

const NODE_TICKS: u64 = 15;
const FLOOD_TICKS: u64 = 10;

#[derive(Clone)]
pub struct Auto {
    map: Arc<Map>,
    /// Begins with the start.
    path: Vec<Place>,
    /// The open cells that are not on the path.
    free: CellSet,
    pruning_budget: PruningBudget,
    /// A path that has only got nearer needs no flood.
    detours: usize,
    ticks: u64,
}

impl Auto {
    /// The maze must have a route.
    pub fn new(map: Arc<Map>) -> Self {
        let mut free = map.open.clone();
        free.remove(map.start);
        Self {
            path: vec![map.start],
            free,
            pruning_budget: PruningBudget::new(),
            detours: 0,
            ticks: 0,
            map,
        }
    }

    fn head(&self) -> Place {
        self.path[self.path.len() - 1]
    }

    fn distance(&self, place: Place) -> u32 {
        self.map.distances[place as usize]
    }

    /// The free neighbours of `place`, those nearer the goal first.
    fn exits(&self, place: Place) -> ArrayVec<Place, 4> {
        let free = || self.map.layout.neighbours(place).filter(|&exit| self.free.contains(exit));
        let is_nearer = |exit: &Place| self.distance(*exit) < self.distance(place);
        free().filter(is_nearer).chain(free().filter(|exit| !is_nearer(exit))).collect()
    }

    /// Floods toward the goal, taking cells out of `free` meanwhile. Also says how many it took.
    fn can_reach_goal(&mut self) -> (bool, usize) {
        let (mut flooded, mut frontier) = (Vec::new(), vec![self.head()]);
        while let Some(place) = frontier.pop().filter(|_| self.free.contains(self.map.goal)) {
            for exit in self.exits(place).into_iter().rev() {
                self.free.remove(exit);
                flooded.push(exit);
                frontier.push(exit);
            }
        }
        let is_reached = !self.free.contains(self.map.goal);
        flooded.iter().for_each(|&place| self.free.insert(place));
        (is_reached, flooded.len())
    }
}

impl Problem for Auto {
    /// Nothing, since a path can have millions of nodes. The exits are listed again when needed.
    type ChoicePoint = ();
    type Solution = Route;

    fn choice_point(&mut self) -> ((), u32) {
        self.ticks += NODE_TICKS;
        if self.is_solved() {
            self.pruning_budget.record_solution();
            return ((), 0);
        }
        ((), self.exits(self.head()).len() as u32)
    }

    fn choose(&mut self, (): &(), branch: u32) {
        let place = self.exits(self.head())[branch as usize];
        self.detours += usize::from(self.distance(place) > self.distance(self.head()));
        self.path.push(place);
        self.free.remove(place);
    }

    fn unchoose(&mut self) {
        let place = self.path.pop().expect("a choice stands");
        self.free.insert(place);
        self.detours -= usize::from(self.distance(place) > self.distance(self.head()));
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(self.map.assignment(self.path[depth - 1], self.path[depth]));
        }
    }

    fn is_solved(&self) -> bool {
        self.head() == self.map.goal
    }

    fn solution(&self) -> Route {
        self.map.route(&self.path)
    }

    fn picture(&self) -> Vec<String> {
        self.map.draw(|place| !self.free.contains(place)).lines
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

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
