//! A Hamiltonian circuit, given by the successor of each node.
//!
//! The cheap propagator joins fixed arcs into paths, and forbids the arc that would close a path
//! too early. The expensive one looks at the whole graph: a node with one possible predecessor gets
//! it, and every node must still be reachable from node 0 and reach it.

use super::{Progress, Propagator, all_different};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, bits, require};
use crate::rows::Rows;

/// A graph with more arcs is not examined as a whole, which would take longer than a slice.
const MAX_ARCS: u64 = 200_000;

struct NoSubtour {
    successors: Vec<Var>,
    /// The bitset of the nodes whose arc has not been joined to a path.
    pending: usize,
    /// For a node at either end of a path, the node at the other end.
    other_ends: usize,
    /// For the first node of a path, the number of its nodes.
    lengths: usize,
}

struct Connectivity {
    successors: Vec<Var>,
}

pub fn post(builder: &mut Builder, variables: Vec<Var>, first: i64) -> Pruning {
    let (store, count) = (&mut builder.store, variables.len());
    for (node, &var) in (first..).zip(&variables) {
        store.set_bounds(var, first, first + count as i64 - 1)?;
        if count > 1 {
            store.remove(var, node)?;
        }
    }
    let successors: Vec<_> = variables.iter().map(|var| var.plus(-first)).collect();
    let no_subtour = NoSubtour {
        successors: successors.clone(),
        pending: store.add_full_bitset(count),
        other_ends: store.add_words(0..count as u64),
        lengths: store.add_words(std::iter::repeat_n(1, count)),
    };
    all_different::post_elimination(builder, successors.clone());
    builder.post(no_subtour, Cost::Cheap, on(Event::Fixed, &successors));
    let connectivity = Connectivity { successors: successors.clone() };
    builder.post(connectivity, Cost::Expensive, on(Event::Domain, &successors));
    builder.circuits.push(successors);
    Ok(())
}

impl NoSubtour {
    /// `tail` ends a path. If `head` does not start one, all-different fails on its own.
    fn join(&self, store: &mut Store, tail: usize, head: usize) -> Pruning {
        let [first, last] = [tail, head].map(|node| store.word(self.other_ends + node) as usize);
        let count = self.successors.len() as u64;
        if first == head {
            return require(store.word(self.lengths + first) == count);
        }
        let length =
            store.word(self.lengths + first).saturating_add(store.word(self.lengths + head));
        store.set_word(self.other_ends + first, last as u64);
        store.set_word(self.other_ends + last, first as u64);
        store.set_word(self.lengths + first, length);
        if length < count { store.remove(self.successors[last], first as i64) } else { Ok(()) }
    }
}

impl Propagator for NoSubtour {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        for word in 0..self.successors.len().div_ceil(64) {
            for bit in bits(store.word(self.pending + word)) {
                let tail = 64 * word + bit as usize;
                if let Some(head) = store.value(self.successors[tail]) {
                    store.set_word(
                        self.pending + word,
                        store.word(self.pending + word) & !(1 << bit),
                    );
                    self.join(store, tail, head as usize)?;
                }
            }
        }
        Ok(Progress::Partial)
    }
}

/// The arcs that are still possible, as `(tail, head)`, unless there are too many.
pub fn arcs(store: &Store, successors: &[Var]) -> Option<Vec<(u32, u32)>> {
    let count: u64 = successors.iter().map(|&var| store.size(var)).sum();
    let from = |(tail, &var)| store.values(var).map(move |head| (tail, head as u32));
    (count <= MAX_ARCS).then(|| (0..).zip(successors).flat_map(from).collect())
}

fn reaches_all(neighbours: &Rows<u32>) -> bool {
    let (mut is_reached, mut reached) = (vec![false; neighbours.len()], vec![0]);
    is_reached[0] = true;
    let mut next = 0;
    while let Some(&node) = reached.get(next) {
        next += 1;
        let is_new = |&&other: &&u32| !std::mem::replace(&mut is_reached[other as usize], true);
        reached.extend(neighbours[node as usize].iter().filter(is_new));
    }
    reached.len() == neighbours.len()
}

impl Propagator for Connectivity {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let count = self.successors.len();
        let Some(arcs) = arcs(store, &self.successors).filter(|_| count > 1) else {
            return Ok(Progress::Fixpoint);
        };
        store.ticks += 25 * arcs.len() as u64;
        let reversed: Vec<_> = arcs.iter().map(|&(tail, head)| (head, tail)).collect();
        let predecessors = Rows::grouped(count, &reversed);
        for head in 0..count {
            if let [tail] = predecessors[head] {
                store.assign(self.successors[tail as usize], head as i64)?;
            }
        }
        require(reaches_all(&predecessors) && reaches_all(&Rows::grouped(count, &arcs)))?;
        Ok(Progress::Partial)
    }
}
