//! The `regular` constraint, on the layered graph of its automaton.
//!
//! Each layer is a bitset of states. A forward pass marks those that can be reached, and a backward
//! pass keeps those that lead to an accepting state. A value is supported if it labels a transition
//! between two states that are kept.

use std::sync::Arc;

use super::{Progress, Propagator};
use crate::constraints::Automaton;
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, bits, require};

struct Regular {
    variables: Vec<Var>,
    automaton: Arc<Automaton>,
    layer_words: usize,
}

pub fn post(builder: &mut Builder, variables: Vec<Var>, automaton: Arc<Automaton>) -> Pruning {
    let layer_words = automaton.is_accepting.len().div_ceil(64);
    let regular = Regular { variables: variables.clone(), automaton, layer_words };
    builder.post(regular, Cost::Expensive, on(Event::Domain, &variables));
    Ok(())
}

fn states(layer: &[u64]) -> impl Iterator<Item = usize> {
    (0..).zip(layer).flat_map(|(word, &set)| bits(set).map(move |bit| 64 * word + bit as usize))
}

impl Regular {
    fn mark_reachable(&self, store: &mut Store, layers: &mut [u64]) {
        layers[0] = 1;
        for (position, &var) in self.variables.iter().enumerate() {
            let (layer, next) =
                layers[position * self.layer_words..].split_at_mut(self.layer_words);
            for state in states(layer) {
                let transitions = &self.automaton.transitions[state];
                store.ticks += 6 * transitions.len() as u64;
                for &(value, to) in transitions {
                    next[to as usize / 64] |= u64::from(store.contains(var, value)) << (to % 64);
                }
            }
        }
    }

    /// Keeps the states of `layer` that have a transition into `next`, and prunes `var` to match.
    fn prune_layer(&self, store: &mut Store, var: Var, layer: &mut [u64], next: &[u64]) -> Pruning {
        let (mut small_values, mut wide_values) = (0, Vec::new());
        for (word, set) in layer.iter_mut().enumerate() {
            for bit in bits(std::mem::take(set)) {
                for &(value, to) in &self.automaton.transitions[64 * word + bit as usize] {
                    if next[to as usize / 64] >> (to % 64) & 1 == 1 && store.contains(var, value) {
                        *set |= 1 << bit;
                        match var.is_small() {
                            true => small_values |= var.bit(value),
                            false => wide_values.push(value),
                        }
                    }
                }
            }
        }
        if var.is_small() {
            return store.keep(var.id, small_values);
        }
        wide_values.sort_unstable();
        let (&min, &max) = wide_values.first().zip(wide_values.last()).ok_or(Conflict)?;
        store.set_bounds(var, min, max)?;
        store.retain(var, |_, value| wide_values.binary_search(&value).is_ok())
    }

    fn prune(&self, store: &mut Store, layers: &mut [u64]) -> Pruning {
        self.mark_reachable(store, layers);
        let last = &mut layers[self.variables.len() * self.layer_words..];
        for (word, set) in last.iter_mut().enumerate() {
            let is_accepting = |&bit: &u32| self.automaton.is_accepting[64 * word + bit as usize];
            *set = bits(*set).filter(is_accepting).map(|bit| 1 << bit).sum();
        }
        require(last.iter().any(|&set| set != 0))?;
        for (position, &var) in self.variables.iter().enumerate().rev() {
            let (layer, next) =
                layers[position * self.layer_words..].split_at_mut(self.layer_words);
            self.prune_layer(store, var, layer, next)?;
        }
        Ok(())
    }
}

impl Propagator for Regular {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let mut layers = std::mem::take(&mut store.scratch);
        layers.clear();
        layers.resize((self.variables.len() + 1) * self.layer_words, 0);
        store.ticks += layers.len() as u64;
        let pruned = self.prune(store, &mut layers);
        store.scratch = layers;
        pruned.map(|()| Progress::Fixpoint)
    }
}
