//! Filters cells whose values are all different, by listing the sets of values that they can hold.

use super::sums;
use crate::analysis::bits::bits;
use crate::analysis::sudoku::Masks;

/// A sum with more partial combinations than this is filtered as if values could repeat. Side 9
/// never has as many.
const MAX_NODES: u64 = 1000;

#[derive(Default)]
pub struct Combinations {
    /// The values of each cell that occur in a combination that fits.
    supported: Masks,
    /// The values that are in every combination that fits, once there is one.
    common: Option<u32>,
    nodes: u64,
}

impl Combinations {
    pub fn filter_by_sum(&mut self, domains: &mut [u32], sum: u32) {
        self.supported = domains.iter().map(|_| 0).collect();
        let fixed = union(domains.iter().copied().filter(|domain| domain.is_power_of_two()));
        let missing = domains.len() as u32 - fixed.count_ones();
        if let Some(rest) = sum.checked_sub(total(fixed)) {
            self.extend(domains, fixed, union(domains.iter().copied()) & !fixed, missing, rest);
        }
        if self.nodes > MAX_NODES {
            self.common = None;
            return sums::filter_by_sum(domains, sum);
        }
        domains.copy_from_slice(&self.supported);
    }

    /// The values must be consecutive.
    pub fn filter_by_runs(&mut self, domains: &mut [u32], side: usize) {
        self.supported = domains.iter().map(|_| 0).collect();
        for lowest in 0..=side - domains.len() {
            self.add(domains, ((1 << domains.len()) - 1) << lowest);
        }
        domains.copy_from_slice(&self.supported);
    }

    pub fn required(&self) -> u32 {
        self.common.unwrap_or(0)
    }

    pub fn ticks(&self) -> u64 {
        20 * self.nodes
    }

    /// Adds `missing` of the `usable` values, which must add up to `sum`, from the highest down.
    fn extend(&mut self, domains: &[u32], chosen: u32, mut usable: u32, missing: u32, sum: u32) {
        self.nodes += 1;
        if missing == 0 {
            return if sum == 0 {
                self.add(domains, chosen)
            };
        }
        while usable.count_ones() >= missing && self.nodes <= MAX_NODES {
            let highest = usable.ilog2();
            if (highest + 1) * missing < sum + missing * (missing - 1) / 2 {
                return;
            }
            usable ^= 1 << highest;
            if let Some(rest) = sum.checked_sub(highest + 1) {
                self.extend(domains, chosen | 1 << highest, usable, missing - 1, rest);
            }
        }
    }

    fn add(&mut self, domains: &[u32], values: u32) {
        let mut within: Masks = domains.iter().map(|domain| domain & values).collect();
        if propagate_singles(&mut within, values) {
            self.supported.iter_mut().zip(within).for_each(|(all, domain)| *all |= domain);
            self.common = Some(self.common.unwrap_or(!0) & values);
        }
    }
}

/// Applies singles to cells that hold each of `values` once. Returns false if they cannot.
fn propagate_singles(domains: &mut [u32], values: u32) -> bool {
    loop {
        let (mut once, mut twice, mut fixed) = (0, 0, 0);
        for &domain in domains.iter() {
            if domain.count_ones() <= 1 {
                if domain & !fixed == 0 {
                    return false;
                }
                fixed |= domain;
            }
            (once, twice) = (once | domain, twice | once & domain);
        }
        if once != values {
            return false;
        }
        let mut has_changed = false;
        for domain in domains.iter_mut().filter(|domain| !domain.is_power_of_two()) {
            let hidden = *domain & !twice;
            let narrowed = if hidden == 0 { *domain & !fixed } else { hidden };
            if hidden.count_ones() > 1 {
                return false;
            }
            has_changed |= std::mem::replace(domain, narrowed) != narrowed;
        }
        if !has_changed {
            return true;
        }
    }
}

fn union(domains: impl Iterator<Item = u32>) -> u32 {
    domains.fold(0, |all, domain| all | domain)
}

fn total(values: u32) -> u32 {
    bits(values).map(|value| value as u32 + 1).sum()
}
