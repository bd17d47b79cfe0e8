//! The textbook walk: down, up, right, left.

use std::sync::Arc;

use super::{Map, Route};
use crate::grid::{CellSet, Place};
use crate::search::{Assignment, Problem, RejectReason, Rejection};

#[derive(Clone)]
pub struct Textbook {
    map: Arc<Map>,
    /// Begins with the start.
    path: Vec<Place>,
    on_path: CellSet,
    /// The cells that the walk has backed out of. Only one route is wanted if there is such a set:
    /// whatever failed from a cell once will fail again, but other routes may lead through it.
    abandoned: Option<CellSet>,
}

impl Textbook {
    pub fn new(map: Arc<Map>, wants_one: bool) -> Self {
        let mut on_path = CellSet::empty(&map.layout);
        let abandoned = wants_one.then(|| on_path.clone());
        on_path.insert(map.start);
        Self { path: vec![map.start], on_path, abandoned, map }
    }

    fn head(&self) -> Place {
        self.path[self.path.len() - 1]
    }

    fn neighbours(&self) -> impl Iterator<Item = Place> {
        self.map.layout.neighbours(self.head()).filter(|&place| self.map.layout.is_cell(place))
    }

    fn candidate(&self, branch: u32) -> Place {
        self.neighbours().nth(branch as usize).expect("the branch was counted")
    }
}

impl Problem for Textbook {
    type ChoicePoint = ();
    type Solution = Route;

    fn choice_point(&mut self) -> ((), u32) {
        ((), if self.is_solved() { 0 } else { self.neighbours().count() as u32 })
    }

    fn rejection(&self, (): &(), branch: u32) -> Option<Rejection<'_>> {
        let place = self.candidate(branch);
        let reason = if !self.map.open.contains(place) {
            RejectReason::Wall
        } else if self.on_path.contains(place) {
            RejectReason::InUse
        } else if self.abandoned.as_ref()?.contains(place) {
            RejectReason::DeadEnd
        } else {
            return None;
        };
        Some(Rejection { assignment: self.map.assignment(self.head(), place), reason })
    }

    fn choose(&mut self, (): &(), branch: u32) {
        let place = self.candidate(branch);
        self.path.push(place);
        self.on_path.insert(place);
    }

    fn unchoose(&mut self) {
        let place = self.path.pop().expect("a choice stands");
        self.on_path.remove(place);
        if let Some(abandoned) = &mut self.abandoned {
            abandoned.insert(place);
        }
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
        self.map.draw(|place| self.on_path.contains(place)).lines
    }

    fn take_ticks(&mut self) -> u64 {
        10
    }
}
