//! Filters the rules that relate each cell of a line to the next. One pass in each direction makes
//! a line arc consistent.

use crate::analysis::bits::bits;

pub fn filter_thermometer(domains: &mut [u32]) {
    filter_line(domains, |value, next| value < next);
}

pub fn filter_whisper(domains: &mut [u32], side: usize) {
    filter_line(domains, |value, next| value.abs_diff(next) >= side.div_ceil(2));
}

pub fn filter_dot(domains: &mut [u32], is_black: bool) {
    filter_line(domains, |value, next| {
        let (low, high) = (value.min(next), value.max(next));
        high == if is_black { 2 * low } else { low + 1 }
    });
}

/// `allows` is given two values as they are written, from 1.
fn filter_line(domains: &mut [u32], allows: impl Fn(usize, usize) -> bool) {
    for index in 1..domains.len() {
        domains[index] =
            supported(domains[index], domains[index - 1], |own, other| allows(other, own));
    }
    for index in (1..domains.len()).rev() {
        domains[index - 1] = supported(domains[index - 1], domains[index], &allows);
    }
}

fn supported(domain: u32, neighbour: u32, allows: impl Fn(usize, usize) -> bool) -> u32 {
    let has_support = |&own: &usize| bits(neighbour).any(|other| allows(own + 1, other + 1));
    bits(domain).filter(has_support).fold(0, |kept, value| kept | 1 << value)
}
