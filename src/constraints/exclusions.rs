//! Disequalities `x + c != y` between small variables, which need no propagator.
//!
//! When a variable is fixed, its value is removed from the others that it differs from. Those that
//! were fixed earlier have already removed theirs, so only the open ones are visited. To find these
//! at once, the others are grouped by their word in the bitset of open variables.

use arrayvec::ArrayVec;

use super::store::{Pruning, Store, Var, bits, require};
use crate::rows::Rows;

/// The most variables that one call of [`Disequalities::add`] takes.
pub const MAX_DIFFERENT_VARIABLES: usize = 64;

/// A group has a pattern for each id only if at least one in this many of them is used.
const MAX_SPARSENESS: u32 = 4;

/// The disequalities of a model that is being compiled, each under the id of one of its sides.
#[derive(Default)]
pub struct Disequalities(Vec<(u32, Disequality)>);

/// Each bit `b` of a variable excludes bit `b + distance` of the `others`.
#[derive(Clone, Copy)]
struct Disequality {
    word: u32,
    distance: i8,
    others: u64,
}

pub struct Exclusions {
    /// By the id of the fixed variable, in the order of their words.
    groups: Rows<Group>,
    patterns: Vec<Pattern>,
}

#[derive(Clone, Copy)]
struct Group {
    word: u32,
    others: u64,
    /// Those of the others that cannot take the same bit as the fixed variable.
    same_bit: u64,
    first_pattern: u32,
    /// If not, there is a pattern for each id from the first of the others to the last.
    has_one_pattern: bool,
}

/// The bits that bit 0 excludes, and those that bit 63 excludes. Any other bit shifts them.
#[derive(Clone, Copy, Default)]
struct Pattern {
    of_lowest: u64,
    of_highest: u64,
}

impl Disequalities {
    /// Adds that these small variables are all different.
    pub fn add(&mut self, variables: &[Var]) -> Pruning {
        // The variables that share an offset and a word, with a bit for each.
        let mut classes = ArrayVec::<(i64, u32, u64), MAX_DIFFERENT_VARIABLES>::new();
        for var in variables {
            let (key, bit) = ((var.offset, var.id / 64), 1 << (var.id % 64));
            match classes.iter_mut().find(|class| (class.0, class.1) == key) {
                Some((.., ids)) => {
                    require(*ids & bit == 0)?;
                    *ids |= bit;
                }
                None => classes.push((key.0, key.1, bit)),
            }
        }
        for var in variables {
            for &(offset, word, ids) in &classes {
                let others = ids & !(u64::from(word == var.id / 64) << (var.id % 64));
                if let (distance @ -63..=63, 1..) = (var.offset.saturating_sub(offset), others) {
                    self.0.push((var.id, Disequality { word, distance: distance as i8, others }));
                }
            }
        }
        Ok(())
    }
}

impl Exclusions {
    pub fn new(variable_count: usize, disequalities: &Disequalities) -> Self {
        let lists = Rows::grouped(variable_count, &disequalities.0);
        let mut exclusions = Self { groups: Rows::default(), patterns: Vec::new() };
        let (mut merged, mut groups) = (Vec::<Disequality>::new(), Vec::new());
        for id in 0..variable_count {
            lists[id].clone_into(&mut merged);
            merged.sort_unstable_by_key(|each| (each.word, each.distance));
            merged.dedup_by(|next, kept| {
                let is_same = (next.word, next.distance) == (kept.word, kept.distance);
                kept.others |= if is_same { next.others } else { 0 };
                is_same
            });
            for in_word in merged.chunk_by(|one, next| one.word == next.word) {
                let others = in_word.iter().fold(0, |all, each| all | each.others);
                let is_dense = span(others) <= MAX_SPARSENESS * others.count_ones();
                let shared = in_word.chunks(if is_dense { in_word.len() } else { 1 });
                groups.extend(shared.map(|shared| exclusions.add_group(shared)));
            }
            exclusions.groups.push(groups.drain(..));
        }
        exclusions
    }

    /// The disequalities must have the same word.
    fn add_group(&mut self, disequalities: &[Disequality]) -> Group {
        let others = disequalities.iter().fold(0, |all, each| all | each.others);
        let (first, has_one_pattern) = (self.patterns.len(), disequalities.len() == 1);
        if has_one_pattern {
            self.patterns.push(Pattern::default().with(disequalities[0].distance));
        } else {
            self.patterns.resize(first + span(others) as usize, Pattern::default());
            for each in disequalities {
                for position in bits(each.others >> others.trailing_zeros()) {
                    let pattern = &mut self.patterns[first + position as usize];
                    *pattern = pattern.with(each.distance);
                }
            }
        }
        let same_bit = disequalities.iter().find(|each| each.distance == 0);
        Group {
            word: disequalities[0].word,
            others,
            same_bit: same_bit.map_or(0, |each| each.others),
            first_pattern: first as u32,
            has_one_pattern,
        }
    }

    /// The words of a bitset of ids in which a variable has others that it differs from.
    pub fn words(&self, id: u32) -> impl ExactSizeIterator<Item = u32> {
        self.groups[id as usize].iter().map(|group| group.word)
    }

    /// One word of the bitset of the variables that cannot take the same bit as this one.
    pub fn differing_in_bit(&self, id: u32, word: u32) -> u64 {
        let groups = self.groups[id as usize].iter().filter(|group| group.word == word);
        groups.fold(0, |all, group| all | group.same_bit)
    }

    /// Applies the exclusions of a fixed variable to the `open` ones.
    #[inline(always)]
    pub fn apply(&self, id: u32, open: &[u64], store: &mut Store) {
        let (groups, bit) = (&self.groups[id as usize], store.mask(id).trailing_zeros() % 64);
        for group in groups {
            let others = group.others & open[group.word as usize];
            let patterns = &self.patterns[group.first_pattern as usize..];
            if group.has_one_pattern {
                let allowed = patterns[0].allowed_by(bit);
                store.intersect_each(group.word, others, |_| allowed);
            } else {
                let first = group.others.trailing_zeros();
                let allowed = |other: u32| patterns[(other - first) as usize].allowed_by(bit);
                store.intersect_each(group.word, others, allowed);
            }
        }
        store.ticks += 15 + 15 * groups.len() as u64;
    }
}

impl Pattern {
    fn with(self, distance: i8) -> Self {
        let distances = 1u128 << (64 + i32::from(distance));
        Self {
            of_lowest: self.of_lowest | (distances >> 64) as u64,
            of_highest: self.of_highest | (distances >> 1) as u64,
        }
    }

    #[inline(always)]
    fn allowed_by(self, bit: u32) -> u64 {
        !(self.of_lowest << bit | self.of_highest >> (63 - bit))
    }
}

/// The number of bits from the first set one to the last.
fn span(mask: u64) -> u32 {
    64 - mask.leading_zeros() - mask.trailing_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::Domain;

    #[test]
    fn a_fixed_variable_removes_exactly_the_values_that_it_excludes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let mut store = Store::new();
            let lows: Vec<_> = (0..150).map(|_| [0, 0, -40, 30][random.usize(..4)]).collect();
            let add = |&low: &i64| store.add_variable(&Domain::range(low, low + 63), &mut 0);
            let variables: Vec<_> = lows.iter().map(add).collect();
            let fixed = variables[random.usize(..variables.len())];
            let value = store.min(fixed) + random.i64(0..64);

            // Neighbouring ids make dense groups, and distant ones make sparse groups.
            let (mut disequalities, mut excluded) = (Disequalities::default(), Vec::new());
            for _ in 0..random.usize(1..5) {
                let (first, step) = (random.usize(..100), [1, 1, 9][random.usize(..3)]);
                let others = variables[first..].iter().step_by(step).take(random.usize(1..20));
                let mut views: Vec<_> = others.map(|var| var.plus(random.i64(-1..=1))).collect();
                views.retain(|view| view.id != fixed.id);
                excluded.extend(views.iter().map(|view| (view.id, value - view.offset)));
                views.push(fixed);
                disequalities.add(&views).unwrap();
            }
            store.assign(fixed, value).unwrap();
            let open = [(); 3].map(|()| random.u64(..) | random.u64(..));
            Exclusions::new(variables.len() + 1, &disequalities).apply(fixed.id, &open, &mut store);

            for var in variables.iter().filter(|var| var.id != fixed.id) {
                let is_open = open[var.id as usize / 64] >> (var.id % 64) & 1 == 1;
                let is_kept = |&bit: &i64| !is_open || !excluded.contains(&(var.id, bit));
                let kept: u64 = (0..64).filter(is_kept).map(|bit| 1 << bit).sum();
                assert_eq!(store.mask(var.id), kept);
            }
        }
    }
}
