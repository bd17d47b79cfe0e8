//! Depth-first search with Warnsdorff's rule: try the cell with the fewest free neighbours first.
//!
//! The rule keeps a path close to the walls, so that it isolates few cells. Unlike the original
//! heuristic, this search backtracks. It starts from the end of the word that has fewer candidate
//! cells, and a search for one solution restarts from alternate ends with random tie-breaking.
//!
//! Failures are not memoised by cell and letter. That would be incorrect, because a failure also
//! depends on the cells that the path has used.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::lattice::SegmentLattice;
use super::lookahead::Lookahead;
use super::puzzle::{WordPath, WordSearchPuzzle};
use crate::grid::{Adjacency, CellSet, Place};
use crate::search::{Assignment, Problem, RestartPolicy, Rng};

const NODE_TICKS: u64 = 20;
const START_TICKS: u64 = 40;

/// The first run may have this many failures, plus one for each start cell.
const FIRST_FAILURE_LIMIT: u64 = 100;

#[derive(Clone)]
pub struct WarnsdorffSearch {
    puzzle: Arc<WordSearchPuzzle>,
    /// The word in the direction of the search.
    lattice: Arc<SegmentLattice>,
    is_reversed: bool,
    starts: Arc<[Place]>,
    path: Vec<Place>,
    /// The lattice boundary before each cell of the path, and after the last.
    boundaries: Vec<u32>,
    /// The usable cells that the path has not used.
    free: CellSet,
    lookahead: Lookahead,
    /// Only a search for one solution restarts.
    restart_policy: Option<RestartPolicy>,
    ticks: u64,
}

impl WarnsdorffSearch {
    /// With `wants_one`, the search may restart in another order, so it cannot be resumed.
    pub fn new(puzzle: Arc<WordSearchPuzzle>, wants_one: bool) -> Self {
        let cells = puzzle.class_sizes();
        let segments = puzzle.lattice.segments();
        let cells_at = |boundary| -> usize {
            let touching = segments
                .iter()
                .filter(|segment| segment.from == boundary || segment.to == boundary);
            touching.map(|segment| cells[segment.class as usize]).sum()
        };
        let is_end_rarer = cells_at(puzzle.lattice.end()) < cells_at(0);

        let mut search = Self {
            lattice: puzzle.lattice.clone(),
            is_reversed: false,
            starts: Arc::default(),
            path: Vec::new(),
            boundaries: vec![0],
            free: puzzle.usable.clone(),
            lookahead: Lookahead::new(),
            restart_policy: None,
            ticks: 0,
            puzzle,
        };
        if is_end_rarer {
            search.reverse();
        }
        search.list_starts();
        search.restart_policy =
            wants_one.then(|| RestartPolicy::new(FIRST_FAILURE_LIMIT + search.starts.len() as u64));
        search
    }

    fn reverse(&mut self) {
        self.is_reversed = !self.is_reversed;
        self.lattice = Arc::new(self.lattice.reversed());
        self.lookahead.reverse();
    }

    fn list_starts(&mut self) {
        let mut starts: Vec<_> =
            self.free.place_count().filter(|&place| self.fits(place)).collect();
        starts.sort_by_cached_key(|&place| self.sort_key(place));
        self.ticks += START_TICKS * starts.len() as u64;
        self.starts = starts.into();
    }

    fn boundary(&self) -> u32 {
        self.boundaries[self.path.len()]
    }

    #[inline]
    fn fits(&self, place: Place) -> bool {
        self.free.contains(place)
            && self.lattice.follow(self.boundary(), self.puzzle.class(place)).is_some()
    }

    /// Cells with lower keys are tried first. Each restart breaks the ties differently.
    #[inline]
    fn sort_key(&self, place: Place) -> u32 {
        let exits = self.puzzle.layout.neighbours(place).filter(|&exit| self.free.contains(exit));
        let tie_break = match self.restart_policy.map_or(0, |policy| policy.restarts()) {
            0 => 0,
            run => Rng::new(run << 32).value_at(place.into()) as u16,
        };
        (exits.count() as u32) << 16 | u32::from(tie_break)
    }
}

impl Problem for WarnsdorffSearch {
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
            self.lookahead.record_solution();
            return (places, 0);
        }
        places.extend(self.puzzle.layout.successors(&self.path).filter(|&place| self.fits(place)));
        if places.len() > 1 {
            let mut ranked: ArrayVec<_, 8> =
                places.iter().map(|&place| (self.sort_key(place), place)).collect();
            ranked.sort_unstable();
            places = ranked.iter().map(|&(_, place)| place).collect();
        }
        let width = places.len() as u32;
        (places, width)
    }

    fn choose(&mut self, neighbours: &Self::ChoicePoint, branch: u32) {
        let place =
            if self.path.is_empty() { &self.starts[..] } else { neighbours }[branch as usize];
        let boundary = self.lattice.follow(self.boundary(), self.puzzle.class(place));
        self.boundaries.push(boundary.expect("only cells that fit are listed"));
        self.path.push(place);
        self.free.remove(place);
    }

    fn unchoose(&mut self) {
        self.free.insert(self.path.pop().expect("there is a choice to undo"));
        self.boundaries.pop();
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(self.puzzle.assignment(self.path[depth - 1]));
        }
    }

    fn is_solved(&self) -> bool {
        self.boundary() == self.lattice.end()
    }

    fn solution(&self) -> WordPath {
        let mut found = self.puzzle.word_path(&self.path);
        if self.is_reversed {
            found.cells.reverse();
        }
        found
    }

    fn picture(&self) -> Vec<String> {
        self.puzzle.picture(&self.path)
    }

    fn is_infeasible(&mut self) -> bool {
        let Some(&head) = self.path.last() else { return false };
        let (puzzle, position) = (&*self.puzzle, (head, self.boundary()));
        // A straight line has no choices left to prune.
        puzzle.layout.adjacency() != Adjacency::Straight
            && self.lookahead.is_dead_end(
                puzzle,
                &self.lattice,
                position,
                &self.free,
                &mut self.ticks,
            )
    }

    fn should_restart(&self, failures: u64) -> bool {
        self.puzzle.layout.adjacency() != Adjacency::Straight
            && self.restart_policy.is_some_and(|policy| policy.should_restart(failures))
    }

    fn restart(&mut self) {
        if let Some(restart_policy) = &mut self.restart_policy {
            restart_policy.next_run();
        }
        // The rarer end is not always the easier one, so the runs alternate between the ends.
        self.reverse();
        self.list_starts();
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
