//! Alternating inference chains, of which X-chains are those that use one value.
//!
//! Two candidates are weakly linked if they cannot both be true, and strongly linked if they cannot
//! both be false. A candidate is false if a chain of weak and strong links by turns leads from its
//! being true to its being false.
//!
//! The search for the shortest chain is breadth-first from 128 candidates at once, with one bit for
//! each. Only the chain that is chosen is searched again to recover its links.

use crate::analysis::bits::only_bit;
use crate::analysis::sudoku::{Board, Candidate, Finding, Pattern};
use crate::analysis::{Rating, Technique};
use crate::search::coroutine::Meter;

type Sources = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    OneValue,
    All,
}

pub async fn find(
    board: &Board<'_>,
    lowest: Rating,
    links: Links,
    meter: &Meter,
) -> Option<Finding> {
    let graph = LinkGraph::new(board, links);
    meter.spend(10 * graph.weak.targets.len() as u64).await;
    let (source, length) = graph.shortest(meter).await?;
    let (start, forced) = graph.chain_from(source);
    let end = *forced.last()?;
    let conflicts = |one: Candidate, other: Candidate| match one.cell == other.cell {
        true => one.value != other.value,
        false => one.value == other.value && board.layout.sees(one.cell, other.cell),
    };
    let eliminations = board.candidates().filter(|&c| conflicts(c, start) && conflicts(c, end));
    // The steps lengthen as Sudoku Explainer's do, and stay below the next technique.
    let surcharge = [2, 3, 5, 7].iter().filter(|&&limit| length > limit).count() as u8;
    let rating =
        lowest.plus(if links == Links::All { surcharge } else { surcharge.saturating_sub(1) });
    let pattern = || Pattern::Chain { start, forced };
    Finding::eliminating(Technique::Chain, rating, eliminations.collect(), pattern)
}

/// The neighbours of each node, in one allocation.
#[derive(Default)]
struct Adjacency {
    targets: Vec<u16>,
    ends: Vec<usize>,
}

impl Adjacency {
    fn of(&self, node: usize) -> impl Iterator<Item = usize> {
        let start = node.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        self.targets[start..self.ends[node]].iter().map(|&target| target.into())
    }

    /// Moves the sources in `frontier` along the links, into `next`, unless they have `reached` it.
    fn advance(&self, frontier: &mut [Sources], next: &mut [Sources], reached: &mut [Sources]) {
        for (node, sources) in frontier.iter_mut().enumerate().filter(|(_, sources)| **sources != 0)
        {
            self.of(node).for_each(|target| next[target] |= *sources);
            *sources = 0;
        }
        for (next, reached) in next.iter_mut().zip(reached) {
            *next &= !*reached;
            *reached |= *next;
        }
    }
}

struct LinkGraph {
    nodes: Vec<Candidate>,
    weak: Adjacency,
    strong: Adjacency,
}

impl LinkGraph {
    fn new(board: &Board, links: Links) -> Self {
        let (layout, nodes) = (board.layout, board.candidates().collect::<Vec<_>>());
        let mut numbers = vec![0; layout.cells.len() * layout.side];
        (0..).zip(&nodes).for_each(|(node, c)| numbers[c.cell * layout.side + c.value] = node);
        let number = |c: Candidate| numbers[c.cell * layout.side + c.value];
        let (mut weak, mut strong) = (Adjacency::default(), Adjacency::default());
        for &Candidate { cell, value } in &nodes {
            if links == Links::All {
                weak.targets.extend(board.candidates_in(cell, !(1 << value)).map(number));
                let other = only_bit(board.marks(cell) & !(1 << value));
                strong.targets.extend(other.map(|value| number(Candidate { cell, value })));
            }
            for (unit, position) in layout.units_of(cell) {
                let others = board.positions(unit, value) & !(1 << position);
                weak.targets.extend(board.candidates_at(unit, others, value).map(number));
                if others.is_power_of_two() {
                    strong.targets.extend(weak.targets.last());
                }
            }
            let extra = layout.cells[cell].extra_peers.iter();
            let extra = extra.map(|&(cell, _)| Candidate { cell, value });
            weak.targets.extend(extra.filter(|&peer| board.has(peer)).map(number));
            weak.ends.push(weak.targets.len());
            strong.ends.push(strong.targets.len());
        }
        Self { nodes, weak, strong }
    }

    /// The node that is refuted with the fewest strong links, and their number.
    async fn shortest(&self, meter: &Meter) -> Option<(usize, usize)> {
        let count = self.nodes.len();
        let mut best = None;
        for first in (0..count).step_by(Sources::BITS as usize) {
            let sources = (first..count).zip(0..Sources::BITS);
            let (mut newly_true, mut newly_false) = (vec![0; count], vec![0; count]);
            sources.clone().for_each(|(node, bit)| newly_true[node] = 1 << bit);
            let (mut all_true, mut all_false) = (newly_true.clone(), newly_false.clone());
            for length in 0..best.map_or(usize::MAX, |(_, length)| length) {
                self.weak.advance(&mut newly_true, &mut newly_false, &mut all_false);
                let refuted =
                    sources.clone().find(|&(node, bit)| newly_false[node] >> bit & 1 == 1);
                if let Some((node, _)) = refuted {
                    best = Some((node, length));
                    break;
                }
                self.strong.advance(&mut newly_false, &mut newly_true, &mut all_true);
                meter.spend((4 * count + self.weak.targets.len()) as u64).await;
                if newly_true.iter().all(|&sources| sources == 0) {
                    break;
                }
            }
        }
        best
    }

    /// The shortest chain that refutes `source`: the first candidate that it makes false, and those
    /// that are then true.
    fn chain_from(&self, source: usize) -> (Candidate, Vec<Candidate>) {
        // For each true node, the true node before it and the false one between them.
        let mut parents = vec![None; self.nodes.len()];
        let (mut queue, mut head) = (vec![source], 0);
        while self.weak.of(queue[head]).all(|target| target != source) {
            let node = queue[head];
            for excluded in self.weak.of(node) {
                for forced in self.strong.of(excluded).filter(|&forced| forced != source) {
                    if parents[forced].is_none() {
                        parents[forced] = Some((node, excluded));
                        queue.push(forced);
                    }
                }
            }
            head += 1;
        }
        let (mut node, mut start, mut forced) = (queue[head], source, Vec::new());
        while let Some((parent, excluded)) = parents[node] {
            forced.push(self.nodes[node]);
            (node, start) = (parent, excluded);
        }
        forced.reverse();
        (self.nodes[start], forced)
    }
}
