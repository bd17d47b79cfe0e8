//! Filters cells that have a sum and may repeat a value, by dynamic programming over partial sums.
//!
//! A set of sums is a mask, in which bit N stands for the sum N.

use crate::analysis::bits::bits;

pub fn filter_by_sum(domains: &mut [u32], sum: u32) {
    match 1u128.checked_shl(sum) {
        Some(totals) => _ = filter_by_totals(domains, totals),
        None => filter_by_bounds(domains, sum),
    }
}

/// The first cell is the sum of the others.
pub fn filter_arrow(domains: &mut [u32]) {
    if let [circle, shaft @ ..] = domains {
        *circle = (filter_by_totals(shaft, u128::from(*circle) << 1) >> 1) as u32;
    }
}

/// Keeps the values that are part of one of the `totals`. Returns the totals that can be made.
fn filter_by_totals(domains: &mut [u32], totals: u128) -> u128 {
    let mut prefixes = vec![1u128];
    for (index, &domain) in domains.iter().enumerate() {
        prefixes.push(bits(domain).fold(0, |sums, value| sums | prefixes[index] << (value + 1)));
    }
    let mut wanted = totals;
    for (index, domain) in domains.iter_mut().enumerate().rev() {
        let fits = |&value: &usize| prefixes[index] & wanted >> (value + 1) != 0;
        *domain = bits(*domain).filter(fits).fold(0, |kept, value| kept | 1 << value);
        wanted = bits(*domain).fold(0, |sums, value| sums | wanted >> (value + 1));
    }
    prefixes[domains.len()] & totals
}

fn filter_by_bounds(domains: &mut [u32], sum: u32) {
    let ends = |domain: u32| (domain.trailing_zeros() + 1, u32::BITS - domain.leading_zeros());
    let least: u32 = domains.iter().map(|&domain| ends(domain).0).sum();
    let most: u32 = domains.iter().map(|&domain| ends(domain).1).sum();
    for domain in domains {
        let (low, high) = ends(*domain);
        let totals = |value: usize| least - low + value as u32 + 1..=most - high + value as u32 + 1;
        let fitting = bits(*domain).filter(|&value| totals(value).contains(&sum));
        *domain = fitting.fold(0, |kept, value| kept | 1 << value);
    }
}
