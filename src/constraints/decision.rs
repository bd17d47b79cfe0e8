//! The branches of one node: the values of a variable, or a few ranges of a large domain.

use super::ValueOrder;
use super::store::{Store, Var, bits};

/// A larger domain is split into ranges, so that one failure can rule out many values.
const MAX_LISTED_VALUES: u64 = 64;

/// Restricts a variable to a range, which is usually one value.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub var: Var,
    pub min: i64,
    pub max: i64,
}

/// The choices partition the solutions of their node.
#[derive(Clone, Debug, Default)]
pub enum Decision {
    #[default]
    Leaf,
    /// The bits of a small domain, upward from bit `first` and wrapping around.
    Ascending {
        var: Var,
        mask: u64,
        first: u32,
    },
    Listed(Vec<Choice>),
}

impl Choice {
    pub fn of_value(var: Var, value: i64) -> Self {
        Self { var, min: value, max: value }
    }
}

impl Decision {
    /// `var` must be open. `random` is used by [`ValueOrder::Random`].
    #[inline]
    pub fn on_variable(store: &Store, var: Var, order: ValueOrder, random: u64) -> Self {
        let ((min, max), size) = (store.bounds(var), store.size(var));
        let middle = min.midpoint(max).min(max - 1);
        let nth = |position: u64| match store.is_interval(var) {
            true => min.wrapping_add_unsigned(position),
            false => store.values(var).nth(position as usize).unwrap_or(min),
        };
        let first = match order {
            ValueOrder::Min if var.is_small() => {
                return Self::Ascending { var, mask: store.mask(var.id), first: 0 };
            }
            ValueOrder::Split => return Self::of_ranges(var, [(min, middle), (middle + 1, max)]),
            ValueOrder::ReverseSplit => {
                return Self::of_ranges(var, [(middle + 1, max), (min, middle)]);
            }
            ValueOrder::Min => min,
            ValueOrder::Max => max,
            ValueOrder::Random => nth(random % size),
            ValueOrder::Median => nth((size - 1) / 2),
            ValueOrder::Middle if size > MAX_LISTED_VALUES => {
                store.next(var, middle).unwrap_or(max)
            }
            ValueOrder::Middle => {
                let distance = |&value: &i64| value.abs_diff(min).abs_diff(value.abs_diff(max));
                store.values(var).min_by_key(distance).unwrap_or(min)
            }
        };
        Self::starting_at(store, var, first)
    }

    /// Tries `first`, which must be in the domain, and then the values above it and below it. If it
    /// is the maximum, the others follow in descending order.
    pub fn starting_at(store: &Store, var: Var, first: i64) -> Self {
        let (min, max) = store.bounds(var);
        if var.is_small() && first != max {
            let first = (first - var.offset) as u32;
            return Self::Ascending { var, mask: store.mask(var.id), first };
        }
        if store.size(var) <= MAX_LISTED_VALUES {
            let mut choices: Vec<_> =
                store.values(var).map(|value| Choice::of_value(var, value)).collect();
            let position = choices.partition_point(|choice| choice.min < first);
            if first == max {
                choices.reverse()
            } else {
                choices.rotate_left(position)
            }
            return Self::Listed(choices);
        }
        // Halving the rest keeps the depth logarithmic, even if every value is visited.
        let middle = min.midpoint(max);
        let rest = match first {
            _ if first == min => [(min + 1, middle), (middle + 1, max)],
            _ if first == max => [(middle, max - 1), (min, middle - 1)],
            _ => [(first + 1, max), (min, first - 1)],
        };
        Self::of_ranges(var, [(first, first), rest[0], rest[1]])
    }

    fn of_ranges<const N: usize>(var: Var, ranges: [(i64, i64); N]) -> Self {
        Self::Listed(ranges.map(|(min, max)| Choice { var, min, max }).into())
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        match self {
            Self::Leaf => 0,
            Self::Ascending { mask, .. } => mask.count_ones(),
            Self::Listed(choices) => choices.len() as u32,
        }
    }

    #[inline(always)]
    pub fn choice(&self, branch: u32) -> Choice {
        match *self {
            Self::Ascending { var, mask, first } => {
                let bit = bits(mask.rotate_right(first)).nth(branch as usize).unwrap_or(0);
                Choice::of_value(var, var.offset + i64::from((bit + first) % 64))
            }
            Self::Listed(ref choices) => choices[branch as usize],
            Self::Leaf => unreachable!("a leaf has no branch"),
        }
    }
}
