//! Hidden singles, for different variables that have no value to spare: each value must be taken,
//! so a value that only one variable can take is assigned to it.
//!
//! Two masks count the variables of 64 values at once: `once` and `twice` have the values that are
//! in at least one and at least two domains.

use super::{Progress, Propagator};
use crate::constraints::builder::{AlignedVar, Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, is_single, require};

/// The most variables times windows of 64 values that a run may visit.
const MAX_WINDOWS: u64 = 50_000;

/// For small variables whose values lie in one window.
struct OneWordPermutation {
    members: Vec<AlignedVar>,
    values: u64,
}

struct Permutation {
    variables: Vec<Var>,
    /// The first value of each window, and the values in it that must be taken.
    windows: Vec<(i64, u64)>,
}

/// The variables must be different by other means. Adds nothing if they have values to spare.
pub fn post(builder: &mut Builder, variables: &[Var]) -> Pruning {
    let store = &builder.store;
    let low = variables.iter().map(|&var| store.min(var)).min().unwrap_or(0);
    let high = variables.iter().map(|&var| store.max(var)).max().unwrap_or(0);
    if (high.abs_diff(low) / 64 + 1).saturating_mul(variables.len() as u64) > MAX_WINDOWS {
        return Ok(());
    }
    // Most short all-different constraints have values to spare, and are recognised here.
    if variables.iter().any(|&var| store.size(var) > variables.len() as u64) {
        return Ok(());
    }
    let union = |start| variables.iter().fold(0, |all, &var| all | store.window(var, start));
    let windows: Vec<_> = (low..=high).step_by(64).map(|start| (start, union(start))).collect();
    let value_count: usize = windows.iter().map(|window| window.1.count_ones() as usize).sum();
    require(value_count >= variables.len())?;
    // Value elimination already finds the hidden single among two variables.
    if value_count > variables.len() || variables.len() < 3 {
        return Ok(());
    }

    let events = on(Event::Domain, variables);
    if let [(_, values)] = windows[..]
        && variables.iter().all(|var| var.is_small())
    {
        let members: Vec<_> = variables.iter().map(|&var| AlignedVar::new(var, low)).collect();
        builder.permutations.push(members.clone());
        builder.post(OneWordPermutation { members, values }, Cost::Cheap, events);
    } else {
        let cost = if windows.len() == 1 { Cost::Cheap } else { Cost::Expensive };
        builder.post(Permutation { variables: variables.to_vec(), windows }, cost, events);
    }
    Ok(())
}

impl Propagator for OneWordPermutation {
    fn is_implied(&self) -> bool {
        true
    }

    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let (mut once, mut twice, mut fixed) = (0, 0, 0);
        for member in &self.members {
            let mask = member.window(store);
            twice |= once & mask;
            once |= mask;
            fixed |= if is_single(mask) { mask } else { 0 };
        }
        require(once == self.values)?;
        let hidden = once & !twice & !fixed;
        if hidden != 0 {
            for member in &self.members {
                let own = member.window(store) & hidden;
                if own != 0 {
                    require(is_single(own))?;
                    store.intersect(member.id, own.rotate_right(member.rotation));
                }
            }
        }
        Ok(Progress::Partial)
    }
}

impl Propagator for Permutation {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        store.ticks += 4 * (self.windows.len() * self.variables.len()) as u64;
        for &(start, values) in &self.windows {
            let (mut once, mut twice, mut fixed) = (0, 0, 0);
            for &var in &self.variables {
                let mask = store.window(var, start);
                twice |= once & mask;
                once |= mask;
                fixed |= if store.is_fixed(var) { mask } else { 0 };
            }
            require(once == values)?;
            let hidden = once & !twice & !fixed;
            if hidden == 0 {
                continue;
            }
            for &var in &self.variables {
                let own = store.window(var, start) & hidden;
                if own != 0 {
                    store.assign(var, start + i64::from(own.trailing_zeros()))?;
                }
            }
        }
        Ok(Progress::Partial)
    }
}
