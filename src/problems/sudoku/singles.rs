//! First-fail search with propagation of naked and hidden singles, for a grid of any side.
//!
//! A naked single is a cell with one candidate, and a hidden single is a value with one possible
//! cell in a unit. After propagating both, the search branches on the cell with the fewest
//! candidates. A search for one solution also restarts, and uses dom/wdeg: it divides the number of
//! candidates by the failure weights of the cell's three units.
//!
//! Each node has its own copy of the candidates, so a choice is undone by dropping the copy.

use std::sync::Arc;

use super::{SolvedGrid, SudokuPuzzle, nth_value};
use crate::learning::{Encodable, Encoding};
use crate::search::{Assignment, Problem, RestartPolicy, Rng};

/// This bit is set in a cell's candidates once its value has been removed from its peers.
const PLACED: u32 = 1 << 31;

const FIRST_FAILURE_LIMIT: u64 = 100;

struct UnitIndex {
    puzzle: Arc<SudokuPuzzle>,
    units_of: Vec<[usize; 3]>,
    /// The same, with one bit for each unit.
    unit_bits: Vec<u128>,
    cells_of: Vec<Vec<usize>>,
}

#[derive(Clone)]
pub struct SinglesSearch {
    index: Arc<UnitIndex>,
    /// The candidates of each node on the path, with one bit per value.
    nodes: Vec<Vec<u32>>,
    /// The cells and values that have been placed on the current path.
    placed: Vec<(usize, usize)>,
    /// The index in `placed` at which each node's placements start.
    placed_marks: Vec<usize>,
    has_failed: bool,
    /// Present only in a search for one solution.
    restarts: Option<RestartState>,
    ticks: u64,
}

#[derive(Clone)]
struct RestartState {
    seed: u64,
    restart_policy: RestartPolicy,
    /// The dom/wdeg weight of each unit: one more than the number of failures that it has caused.
    failure_weights: Vec<u64>,
}

impl SinglesSearch {
    /// With a seed, the search randomises its value order and restarts, so it cannot be resumed.
    pub fn new(puzzle: Arc<SudokuPuzzle>, seed: Option<u64>) -> Self {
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
        let restarts = seed.map(|seed| RestartState {
            seed,
            restart_policy: RestartPolicy::new(FIRST_FAILURE_LIMIT),
            failure_weights: vec![1; cells_of.len()],
        });
        let givens = puzzle.given_cells().map(|(cell, _)| cell).collect();
        let to_bits = |units: &[usize; 3]| units.iter().fold(0, |bits, unit| bits | 1 << unit);
        let unit_bits = units_of.iter().map(to_bits).collect();
        let index = Arc::new(UnitIndex { puzzle, units_of, unit_bits, cells_of });
        let mut search = Self {
            index,
            nodes: Vec::new(),
            placed: Vec::new(),
            placed_marks: Vec::new(),
            has_failed: false,
            restarts,
            ticks: 0,
        };
        search.enter(root, givens);
        search.placed.retain(|&(cell, _)| search.index.puzzle.givens[cell].is_none());
        search
    }

    fn candidates(&self) -> &[u32] {
        &self.nodes[self.nodes.len() - 1]
    }

    /// Propagates `candidates` and pushes them as a new node. Each `forced` cell has one candidate.
    fn enter(&mut self, mut candidates: Vec<u32>, forced: Vec<usize>) {
        self.placed_marks.push(self.placed.len());
        let failed = self.propagate(&mut candidates, forced).err();
        if let (Some(unit), Some(restarts)) = (failed, &mut self.restarts) {
            restarts.failure_weights[unit] += 1;
        }
        self.has_failed = failed.is_some();
        self.nodes.push(candidates);
    }

    /// Places singles until a fixpoint is reached. An error is the unit that cannot be filled.
    fn propagate(&mut self, candidates: &mut [u32], mut forced: Vec<usize>) -> Result<(), usize> {
        let UnitIndex { puzzle, units_of, unit_bits, cells_of } = &*self.index;
        // One bit for each unit that has lost a candidate since it was last checked.
        let mut changed = 0u128;
        loop {
            while let Some(cell) = forced.pop() {
                let value = candidates[cell];
                // The value is left out for now, so that the cell is not taken for its own peer.
                candidates[cell] = PLACED;
                self.placed.push((cell, value.trailing_zeros() as usize));
                self.ticks += 6 * puzzle.side as u64;
                changed |= unit_bits[cell];
                for unit in units_of[cell] {
                    for peer in cells_with(value, &cells_of[unit], candidates) {
                        candidates[peer] &= !value;
                        changed |= unit_bits[peer];
                        match candidates[peer] & !PLACED {
                            0 => return Err(unit),
                            rest if rest.is_power_of_two() => forced.push(peer),
                            _ => {}
                        }
                    }
                }
                candidates[cell] |= value;
            }
            if changed == 0 {
                return Ok(());
            }
            let unit = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            self.ticks += puzzle.side as u64;
            assign_hidden_singles(&cells_of[unit], candidates, puzzle.all_values(), &mut forced)
                .ok_or(unit)?;
        }
    }

    fn branch_value(&self, cell: usize, branch: u32) -> usize {
        let random = self.restarts.as_ref().map(|RestartState { seed, restart_policy, .. }| {
            Rng::new(*seed).stream(0).stream(restart_policy.restarts()).value_at(cell as u64)
        });
        nth_value(self.candidates()[cell], branch, random)
    }
}

/// Those of `cells` that have one of `values` as a candidate. They are selected without a branch,
/// which could not be predicted.
fn cells_with<'a>(
    values: u32,
    cells: &'a [usize],
    candidates: &[u32],
) -> impl Iterator<Item = usize> + use<'a> {
    let add = |bits: u32, &cell: &usize| 2 * bits + u32::from(candidates[cell] & values != 0);
    let mut bits = cells.iter().rev().fold(0, add);
    std::iter::from_fn(move || {
        let cell = *cells.get(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(cell)
    })
}

/// Assigns the hidden singles of a unit, and adds their cells to `forced`. Returns `None` if the
/// unit cannot be filled.
fn assign_hidden_singles(
    cells: &[usize],
    candidates: &mut [u32],
    all_values: u32,
    forced: &mut Vec<usize>,
) -> Option<()> {
    let (mut once, mut twice, mut placed) = (0, 0, 0);
    for values in cells.iter().map(|&cell| candidates[cell]) {
        twice |= once & values;
        once |= values;
        placed |= values * u32::from(values & PLACED != 0);
    }
    let hidden = once & !twice & !placed;
    if hidden != 0 {
        for cell in cells_with(hidden, cells, candidates) {
            candidates[cell] =
                Some(candidates[cell] & hidden).filter(|own| own.is_power_of_two())?;
            forced.push(cell);
        }
    }
    (once & all_values == all_values).then_some(())
}

impl Problem for SinglesSearch {
    /// The cell to fill. Its branches are its candidates.
    type ChoicePoint = usize;
    type Solution = SolvedGrid;

    fn choice_point(&mut self) -> (usize, u32) {
        self.ticks += 4 * self.candidates().len() as u64;
        if self.has_failed {
            return (0, 0);
        }
        // No open cell has fewer than two candidates, so without weights the first such one wins.
        let is_bivalue = |&values: &u32| {
            (values & PLACED == 0) & (values & values.wrapping_sub(1)).is_power_of_two()
        };
        if self.restarts.is_none()
            && let Some(cell) = self.candidates().iter().position(is_bivalue)
        {
            return (cell, 2);
        }
        let open = self.candidates().iter().enumerate().filter(|&(_, values)| values & PLACED == 0);
        let most_constrained = open.min_by_key(|&(cell, values)| {
            let weight = |restarts: &RestartState| {
                self.index.units_of[cell].iter().map(|&unit| restarts.failure_weights[unit]).sum()
            };
            (u64::from(values.count_ones()) << 32) / self.restarts.as_ref().map_or(1, weight)
        });
        most_constrained.map_or((0, 0), |(cell, values)| (cell, values.count_ones()))
    }

    fn choose(&mut self, &cell: &usize, branch: u32) {
        let mut candidates = self.candidates().to_vec();
        candidates[cell] = 1 << self.branch_value(cell, branch);
        self.enter(candidates, vec![cell]);
    }

    fn unchoose(&mut self) {
        self.nodes.pop();
        self.placed.truncate(self.placed_marks.pop().expect("there is a choice to undo"));
        self.has_failed = false;
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        let end = self.placed_marks.get(depth + 1).copied().unwrap_or(self.placed.len());
        self.placed[self.placed_marks[depth]..end]
            .iter()
            .for_each(|&(cell, value)| emit(self.index.puzzle.assignment(cell, value)));
    }

    fn is_solved(&self) -> bool {
        !self.has_failed && self.candidates().iter().all(|values| values & PLACED != 0)
    }

    fn solution(&self) -> SolvedGrid {
        self.index.puzzle.solved_grid(|cell| self.candidates()[cell].trailing_zeros() as usize)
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

impl Encodable for SinglesSearch {
    fn encode(&self) -> Encoding {
        self.index.puzzle.encode(|cell| self.nodes[0][cell])
    }

    fn branch_key(&self, &cell: &usize, branch: u32) -> u32 {
        self.index.puzzle.key(cell, self.branch_value(cell, branch))
    }
}
