//! The sets of integers that a model is written with.

/// No variable exceeds this in magnitude, so the product of two values fits in an `i128`, and so
/// does a value times any `i64` coefficient.
pub const MAX_VALUE: i64 = 1 << 62;

/// The initial values of a variable. It is empty if `min > max`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain {
    pub min: i64,
    pub max: i64,
    /// In ascending order. Empty if the domain has every value from `min` to `max`.
    values: Vec<i64>,
}

impl Domain {
    pub const BOOLEAN: Self = Self::range(0, 1);
    pub const UNBOUNDED: Self = Self::range(-MAX_VALUE, MAX_VALUE);

    pub const fn range(min: i64, max: i64) -> Self {
        Self { min, max, values: Vec::new() }
    }

    /// The values may be in any order, and may repeat.
    pub fn of_values(mut values: Vec<i64>) -> Self {
        values.sort_unstable();
        values.dedup();
        match (values.first(), values.last()) {
            (Some(&min), Some(&max)) if max.abs_diff(min) >= values.len() as u64 => {
                Self { min, max, values }
            }
            (Some(&min), Some(&max)) => Self::range(min, max),
            _ => Self::range(1, 0),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.min > self.max
    }

    /// The only value, if there is exactly one.
    pub fn value(&self) -> Option<i64> {
        (self.min == self.max).then_some(self.min)
    }

    /// The values, if there are gaps between them.
    pub fn sparse_values(&self) -> Option<&[i64]> {
        Some(&self.values[..]).filter(|values| !values.is_empty())
    }

    /// The domain must be within [`MAX_VALUE`].
    pub fn size(&self) -> u64 {
        match self.sparse_values() {
            Some(values) => values.len() as u64,
            None if self.is_empty() => 0,
            None => self.max.abs_diff(self.min) + 1,
        }
    }

    /// The value at `position` in ascending order.
    pub fn nth(&self, position: u64) -> i64 {
        let in_range = || self.min.wrapping_add_unsigned(position);
        self.sparse_values().map_or_else(in_range, |values| values[position as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> {
        (0..self.size()).map(|position| self.nth(position))
    }

    pub fn contains(&self, value: i64) -> bool {
        (self.min..=self.max).contains(&value)
            && self.sparse_values().is_none_or(|values| values.binary_search(&value).is_ok())
    }

    /// The largest absolute value.
    pub fn magnitude(&self) -> u64 {
        self.min.unsigned_abs().max(self.max.unsigned_abs())
    }

    /// The values `v` of this domain for which `other` contains `v + offset`.
    pub fn intersection(&self, other: &Self, offset: i64) -> Self {
        let min = self.min.max(other.min.saturating_sub(offset));
        let max = self.max.min(other.max.saturating_sub(offset));
        let candidates: Vec<i64> = match (self.sparse_values(), other.sparse_values()) {
            (None, None) => return Self::range(min, max),
            (Some(own), others) if others.is_none_or(|others| own.len() < others.len()) => {
                own.to_vec()
            }
            _ => other.values.iter().map(|value| value.saturating_sub(offset)).collect(),
        };
        let is_shared =
            |&value: &i64| self.contains(value) && other.contains(value.saturating_add(offset));
        Self::of_values(candidates.into_iter().filter(is_shared).collect())
    }
}

/// A constant set, as ascending inclusive ranges with gaps between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct IntegerSet {
    ranges: Vec<(i64, i64)>,
}

impl IntegerSet {
    pub fn range(min: i64, max: i64) -> Self {
        Self { ranges: if min <= max { vec![(min, max)] } else { Vec::new() } }
    }

    pub fn complement(&self) -> Self {
        let (mut ranges, mut next) = (Vec::new(), Some(i64::MIN));
        for &(min, max) in &self.ranges {
            ranges.extend(next.filter(|&next| next < min).map(|next| (next, min - 1)));
            next = max.checked_add(1);
        }
        ranges.extend(next.map(|next| (next, i64::MAX)));
        Self { ranges }
    }

    pub fn contains(&self, value: i64) -> bool {
        self.overlapping(value, value).next().is_some()
    }

    /// The parts of the set that lie from `min` to `max`.
    pub fn overlapping(&self, min: i64, max: i64) -> impl DoubleEndedIterator<Item = (i64, i64)> {
        let start = self.ranges.partition_point(|range| range.1 < min);
        let end = self.ranges.partition_point(|range| range.0 <= max);
        self.ranges[start..end].iter().map(move |range| (range.0.max(min), range.1.min(max)))
    }
}

impl From<&Domain> for IntegerSet {
    fn from(domain: &Domain) -> Self {
        let Some(values) = domain.sparse_values() else {
            return Self::range(domain.min, domain.max);
        };
        let runs = values.chunk_by(|&low, &high| low + 1 == high);
        Self { ranges: runs.map(|run| (run[0], run[run.len() - 1])).collect() }
    }
}
