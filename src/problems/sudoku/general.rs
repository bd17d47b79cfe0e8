//! The fast search for any side: fill in what is forced, then try the cell with the fewest values.
//!
//! Each node has its own copy of the candidates, so a choice is undone by dropping the copy. A
//! value is forced where it is a cell's last, or a cell is its last place in a unit.

use std::sync::Arc;

use super::{Filled, Puzzle, nth_value};
use crate::search::{Assignment, Problem, RestartPolicy, Rng};

/// Set in a cell's candidates once its value has been taken from its peers.
const PLACED: u32 = 1 << 31;

const FIRST_FAILURE_LIMIT: u64 = 100;

struct Shape {
    puzzle: Arc<Puzzle>,
    units_of: Vec<[usize; 3]>,
    cells_of: Vec<Vec<usize>>,
}

#[derive(Clone)]
pub struct General {
    shape: Arc<Shape>,
    /// The candidates of each node on the path, a bit a value.
    nodes: Vec<Vec<u32>>,
    /// What each node placed, and where in `placed` it began.
    placed: Vec<(usize, usize)>,
    marks: Vec<usize>,
    is_broken: bool,
    /// Only in a search for one solution.
    restarts: Option<Restarts>,
    ticks: u64,
}

#[derive(Clone)]
struct Restarts {
    seed: u64,
    restart_policy: RestartPolicy,
    /// How often each unit has ended a branch. Its cells are tried sooner for it.
    failures: Vec<u64>,
}

impl General {
    /// With a seed it may restart in another order, and so cannot be resumed.
    pub fn new(puzzle: Arc<Puzzle>, seed: Option<u64>) -> Self {
        let units_of: Vec<_> = (0..puzzle.givens.len()).map(|cell| puzzle.units(cell)).collect();
        let mut cells_of = vec![Vec::new(); 3 * puzzle.side];
        for (cell, units) in units_of.iter().enumerate() {
            units.iter().for_each(|&unit| cells_of[unit].push(cell));
        }
        let root = puzzle
            .givens
            .iter()
            .map(|given| given.map_or(puzzle.all_values(), |value| 1 << value))
            .collect();
        let restarts = seed.map(|seed| Restarts {
            seed,
            restart_policy: RestartPolicy::new(FIRST_FAILURE_LIMIT),
            failures: vec![1; cells_of.len()],
        });
        let givens = puzzle.given_cells().map(|(cell, _)| cell).collect();
        let shape = Arc::new(Shape { puzzle, units_of, cells_of });
        let mut search = Self {
            shape,
            nodes: Vec::new(),
            placed: Vec::new(),
            marks: Vec::new(),
            is_broken: false,
            restarts,
            ticks: 0,
        };
        search.enter(root, givens);
        search.placed.retain(|&(cell, _)| search.shape.puzzle.givens[cell].is_none());
        search
    }

    fn candidates(&self) -> &[u32] {
        &self.nodes[self.nodes.len() - 1]
    }

    /// Makes a node of `candidates`, in which the `forced` cells have one value left.
    fn enter(&mut self, mut candidates: Vec<u32>, forced: Vec<usize>) {
        self.marks.push(self.placed.len());
        let failed = self.propagate(&mut candidates, forced).err();
        if let (Some(unit), Some(restarts)) = (failed, &mut self.restarts) {
            restarts.failures[unit] += 1;
        }
        self.is_broken = failed.is_some();
        self.nodes.push(candidates);
    }

    /// Places what is forced until nothing is. An error is the unit that cannot be filled.
    fn propagate(&mut self, candidates: &mut [u32], mut forced: Vec<usize>) -> Result<(), usize> {
        let Shape { puzzle, units_of, cells_of } = &*self.shape;
        // The units that have lost a candidate since they were last looked at, a bit each.
        let mut changed = 0u128;
        let units_bits =
            |cell: usize| units_of[cell].iter().fold(0, |bits, unit| bits | 1u128 << unit);
        loop {
            while let Some(cell) = forced.pop() {
                let value = candidates[cell];
                candidates[cell] |= PLACED;
                self.placed.push((cell, value.trailing_zeros() as usize));
                self.ticks += 6 * puzzle.side as u64;
                changed |= units_bits(cell);
                for (&unit, &peer) in units_of[cell]
                    .iter()
                    .flat_map(|unit| cells_of[*unit].iter().map(move |peer| (unit, peer)))
                {
                    if peer != cell && candidates[peer] & value != 0 {
                        candidates[peer] &= !value;
                        changed |= units_bits(peer);
                        match candidates[peer] & !PLACED {
                            0 => return Err(unit),
                            rest if rest.is_power_of_two() => forced.push(peer),
                            _ => {}
                        }
                    }
                }
            }
            if changed == 0 {
                return Ok(());
            }
            let unit = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            self.ticks += puzzle.side as u64;
            keep_last_places(&cells_of[unit], candidates, puzzle.all_values(), &mut forced)
                .ok_or(unit)?;
        }
    }

    fn salt(&self, cell: usize) -> Option<u64> {
        let Restarts { seed, restart_policy, .. } = self.restarts.as_ref()?;
        Some(Rng::new(*seed).stream(0).stream(restart_policy.restarts()).value_at(cell as u64))
    }
}

/// Forces each value that has one place left in a unit. `None` if the unit cannot be filled.
fn keep_last_places(
    cells: &[usize],
    candidates: &mut [u32],
    all_values: u32,
    forced: &mut Vec<usize>,
) -> Option<()> {
    let count = |(once, twice): (u32, u32), &cell: &usize| {
        (once | candidates[cell], twice | once & candidates[cell])
    };
    let (once, twice) = cells.iter().fold((0, 0), count);
    for &cell in cells {
        let own = candidates[cell] & !twice;
        if candidates[cell] & PLACED == 0 && own != 0 {
            candidates[cell] = Some(own).filter(|own| own.is_power_of_two())?;
            forced.push(cell);
        }
    }
    (once & all_values == all_values).then_some(())
}

impl Problem for General {
    /// The cell to fill. Its branches are its candidates.
    type ChoicePoint = usize;
    type Solution = Filled;

    fn choice_point(&mut self) -> (usize, u32) {
        self.ticks += 4 * self.candidates().len() as u64;
        let open = self
            .candidates()
            .iter()
            .enumerate()
            .filter(|&(_, values)| values & PLACED == 0 && !self.is_broken);
        let tightest = open.min_by_key(|&(cell, values)| {
            let failures = |restarts: &Restarts| {
                self.shape.units_of[cell].iter().map(|&unit| restarts.failures[unit]).sum()
            };
            (u64::from(values.count_ones()) << 32) / self.restarts.as_ref().map_or(1, failures)
        });
        tightest.map_or((0, 0), |(cell, values)| (cell, values.count_ones()))
    }

    fn choose(&mut self, &cell: &usize, branch: u32) {
        let mut candidates = self.candidates().to_vec();
        candidates[cell] = 1 << nth_value(candidates[cell], branch, self.salt(cell));
        self.enter(candidates, vec![cell]);
    }

    fn unchoose(&mut self) {
        self.nodes.pop();
        self.placed.truncate(self.marks.pop().expect("a choice stands"));
        self.is_broken = false;
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let end = self.marks.get(depth + 1).copied().unwrap_or(self.placed.len());
        self.placed[self.marks[depth]..end]
            .iter()
            .for_each(|&(cell, value)| emit(self.shape.puzzle.assignment(cell, value)));
    }

    fn is_solved(&self) -> bool {
        !self.is_broken && self.candidates().iter().all(|values| values & PLACED != 0)
    }

    fn solution(&self) -> Filled {
        self.shape.puzzle.filled(|cell| self.candidates()[cell].trailing_zeros() as usize)
    }

    fn picture(&self) -> Vec<String> {
        self.solution().picture()
    }

    fn should_restart(&self, failures: u64) -> bool {
        self.restarts
            .as_ref()
            .is_some_and(|restarts| restarts.restart_policy.should_restart(failures))
    }

    fn restart(&mut self) {
        self.restarts.iter_mut().for_each(|restarts| restarts.restart_policy.next_run());
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
