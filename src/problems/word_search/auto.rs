//! The fast search: start from the word's rarer end, and go to the cell with the fewest exits.
//!
//! Taking such cells first (Warnsdorff's rule) keeps a path along the walls, so that it strands
//! few cells. Remembering that a cell failed at some letter would be wrong: failure depends on the
//! cells that the path has used.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::lookout::Lookout;
use super::spelling::Spelling;
use super::{Puzzle, WordPath};
use crate::grid::{Adjacency, CellSet, Place};
use crate::search::{Assignment, Problem, RestartPolicy, Rng};

const NODE_TICKS: u64 = 20;
const START_TICKS: u64 = 40;

/// The dead ends allowed in the first attempt at one solution, beyond one for each start cell.
const FIRST_FAILURE_LIMIT: u64 = 100;

#[derive(Clone)]
pub struct Auto {
    puzzle: Arc<Puzzle>,
    /// The word in the direction of the search.
    spelling: Arc<Spelling>,
    backward: bool,
    starts: Arc<[Place]>,
    path: Vec<Place>,
    /// The joint before each cell of the path, and after the last.
    joints: Vec<u32>,
    /// The useful cells that the path has not used.
    free: CellSet,
    lookout: Lookout,
    /// Only a search for one solution restarts.
    restart_policy: Option<RestartPolicy>,
    ticks: u64,
}

impl Auto {
    /// With `wants_one` it may restart in another order, and so cannot be resumed.
    pub fn new(puzzle: Arc<Puzzle>, wants_one: bool) -> Self {
        let cells = puzzle.cells_of_each_kind();
        let pieces = puzzle.spelling.pieces();
        let cells_at = |joint| -> usize {
            let touching = pieces.iter().filter(|piece| piece.from == joint || piece.to == joint);
            touching.map(|piece| cells[piece.kind as usize]).sum()
        };
        let ends_rarer = cells_at(puzzle.spelling.end()) < cells_at(0);

        let mut search = Self {
            spelling: puzzle.spelling.clone(),
            backward: false,
            starts: Arc::default(),
            path: Vec::new(),
            joints: vec![0],
            free: puzzle.useful.clone(),
            lookout: Lookout::new(),
            restart_policy: None,
            ticks: 0,
            puzzle,
        };
        if ends_rarer {
            search.turn();
        }
        search.list_starts();
        search.restart_policy =
            wants_one.then(|| RestartPolicy::new(FIRST_FAILURE_LIMIT + search.starts.len() as u64));
        search
    }

    fn turn(&mut self) {
        self.backward = !self.backward;
        self.spelling = Arc::new(self.spelling.reversed());
        self.lookout.turn();
    }

    fn list_starts(&mut self) {
        let mut starts: Vec<_> = self.free.places().filter(|&place| self.fits(place)).collect();
        starts.sort_by_cached_key(|&place| self.rank(place));
        self.ticks += START_TICKS * starts.len() as u64;
        self.starts = starts.into();
    }

    fn joint(&self) -> u32 {
        self.joints[self.path.len()]
    }

    #[inline]
    fn fits(&self, place: Place) -> bool {
        self.free.contains(place)
            && self.spelling.follow(self.joint(), self.puzzle.kind(place)).is_some()
    }

    /// Lower is tried sooner. Each restart breaks the ties in another way.
    #[inline]
    fn rank(&self, place: Place) -> u32 {
        let exits = self.puzzle.layout.neighbours(place).filter(|&exit| self.free.contains(exit));
        let tie_break =
            match self.restart_policy.map_or(0, |restart_policy| restart_policy.restarts()) {
                0 => 0,
                attempt => Rng::new(attempt << 32).value_at(place.into()) as u16,
            };
        (exits.count() as u32) << 16 | u32::from(tie_break)
    }
}

impl Problem for Auto {
    /// The neighbours that fit. The root's branches are `starts` instead.
    type ChoicePoint = ArrayVec<Place, 8>;
    type Solution = WordPath;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        self.ticks += NODE_TICKS;
        let mut places = ArrayVec::new();
        if self.path.is_empty() {
            return (places, self.starts.len() as u32);
        }
        if self.is_solved() {
            self.lookout.record_solution();
            return (places, 0);
        }
        places.extend(self.puzzle.layout.onward(&self.path).filter(|&place| self.fits(place)));
        if places.len() > 1 {
            let mut ranked: ArrayVec<_, 8> =
                places.iter().map(|&place| (self.rank(place), place)).collect();
            ranked.sort_unstable();
            places = ranked.iter().map(|&(_, place)| place).collect();
        }
        let width = places.len() as u32;
        (places, width)
    }

    fn choose(&mut self, neighbours: &Self::ChoicePoint, branch: u32) {
        let place =
            if self.path.is_empty() { &self.starts[..] } else { neighbours }[branch as usize];
        let joint = self.spelling.follow(self.joint(), self.puzzle.kind(place));
        self.joints.push(joint.expect("only cells that fit are listed"));
        self.path.push(place);
        self.free.remove(place);
    }

    fn unchoose(&mut self) {
        self.free.insert(self.path.pop().expect("a choice stands"));
        self.joints.pop();
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(self.puzzle.assignment(self.path[depth - 1]));
        }
    }

    fn is_solved(&self) -> bool {
        self.joint() == self.spelling.end()
    }

    fn solution(&self) -> WordPath {
        let mut found = self.puzzle.word_path(&self.path);
        if self.backward {
            found.cells.reverse();
        }
        found
    }

    fn picture(&self) -> Vec<String> {
        self.puzzle.picture(&self.path)
    }

    fn is_infeasible(&mut self) -> bool {
        let Some(&head) = self.path.last() else { return false };
        let (word, position) = ((&*self.puzzle, &self.spelling), (head, self.joint()));
        // A straight line has no choices left to prune.
        self.puzzle.layout.adjacency() != Adjacency::Straight
            && self.lookout.sees_dead_end(word, position, &self.free, &mut self.ticks)
    }

    fn should_restart(&self, failures: u64) -> bool {
        self.puzzle.layout.adjacency() != Adjacency::Straight
            && self
                .restart_policy
                .is_some_and(|restart_policy| restart_policy.should_restart(failures))
    }

    fn restart(&mut self) {
        if let Some(restart_policy) = &mut self.restart_policy {
            restart_policy.next_run();
        }
        // Which end is easier is only a guess, so the attempts take turns.
        self.turn();
        self.list_starts();
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
