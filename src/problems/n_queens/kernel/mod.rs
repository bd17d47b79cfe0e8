//! The counting kernel: forward checking in a static column order, for the last 16 or fewer columns
//! of a board of any size.
//!
//! The open rows are renumbered from 0, so a column's free squares are one 16-bit mask for any n.
//! Diagonals are not shifts under that numbering, so the rows that a queen attacks in a later
//! column come from a table. Placed queens and blocked squares only clear bits of the initial
//! masks.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod scalar;
#[cfg(target_arch = "x86_64")]
mod vector;

use crate::search::{Simd, Totals};

/// The largest number of open columns that the kernel accepts.
pub const MAX_COLUMNS: usize = 16;

/// The rows that a queen attacks in a column at a given distance. It is indexed by the
/// [`table_index`] of the queen's row.
type AttackTable = [u16; MAX_COLUMNS];

/// A de Bruijn sequence: the top four bits of its 16 left shifts are all different.
const DE_BRUIJN: u16 = 0x09AF;

/// A perfect hash from a mask with one bit set to `0..16`. Unlike a count of trailing zeros, it
/// needs only a multiplication, which every vector instruction set has.
fn table_index(bit: u16) -> usize {
    usize::from(bit.wrapping_mul(DE_BRUIJN) >> 12)
}

/// The open rows and columns of a board. One value is reused for every count, to avoid allocations.
#[derive(Clone, Default)]
pub struct QueensSubproblem {
    columns: usize,
    /// The free rows of each column, in the order in which the columns are filled.
    free: [u16; MAX_COLUMNS],
    /// One table for each distance between two open rows. The first table is for all other
    /// distances.
    attacks: Vec<AttackTable>,
    /// The index in `attacks` for each column and each later column.
    between: [[u8; MAX_COLUMNS]; MAX_COLUMNS],
    /// The index in `attacks` for each distance.
    at_distance: Vec<u8>,
}

impl QueensSubproblem {
    /// Loads a subproblem. There must be as many `rows` as `columns`, and the columns are filled in
    /// the given order.
    pub fn load(&mut self, rows: &[u16], columns: &[u16], is_free: impl Fn(u16, u16) -> bool) {
        assert!(rows.len() == columns.len() && rows.len() <= MAX_COLUMNS);
        self.columns = columns.len();
        let farthest = rows.iter().chain(columns).max().map_or(0, |&line| usize::from(line));
        self.at_distance.clear();
        self.at_distance.resize(farthest + 1, 0);

        let mut same_row = AttackTable::default();
        (0..MAX_COLUMNS).for_each(|row| same_row[table_index(1 << row)] = 1 << row);
        self.attacks.clear();
        self.attacks.push(same_row);
        for (one, &one_row) in rows.iter().enumerate() {
            for (other, &other_row) in rows[..one].iter().enumerate() {
                let table = &mut self.at_distance[usize::from(one_row.abs_diff(other_row))];
                if *table == 0 {
                    *table = self.attacks.len() as u8;
                    self.attacks.push(same_row);
                }
                let attacks = &mut self.attacks[usize::from(*table)];
                attacks[table_index(1 << one)] |= 1 << other;
                attacks[table_index(1 << other)] |= 1 << one;
            }
        }

        for (index, &column) in columns.iter().enumerate() {
            self.free[index] = (rows.iter().enumerate())
                .fold(0, |mask, (bit, &row)| mask | u16::from(is_free(row, column)) << bit);
            for (later, &other) in columns.iter().enumerate().skip(index + 1) {
                self.between[index][later] = self.at_distance[usize::from(column.abs_diff(other))];
            }
        }
    }

    /// Returns the totals, or `None` if they need more than `ticks`, and also the ticks used.
    pub fn count(&self, widest: Simd, ticks: u64) -> (Option<Totals>, u64) {
        #[cfg(target_arch = "x86_64")]
        if self.columns >= 2 {
            if let Some(lanes) = avx512::Avx512::detect(widest) {
                return vector::count(lanes, self, ticks);
            }
            if let Some(lanes) = avx2::Avx2::detect(widest) {
                return vector::count(lanes, self, ticks);
            }
        }
        let _ = widest;
        scalar::count(self, ticks)
    }

    fn attacks(&self, column: usize, later: usize) -> &AttackTable {
        &self.attacks[usize::from(self.between[column][later])]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::subsequence;

    use super::*;

    fn brute_force(rows: &[u16], columns: &[u16], free: &[(u16, u16)]) -> u64 {
        let Some((&column, later)) = columns.split_first() else { return 1 };
        let count_from = |&row: &u16| {
            let safe = |&(r, c): &(u16, u16)| r != row && r.abs_diff(row) != c.abs_diff(column);
            brute_force(rows, later, &free.iter().copied().filter(safe).collect::<Vec<_>>())
        };
        rows.iter().filter(|&&row| free.contains(&(row, column))).map(count_from).sum()
    }

    /// Random open rows, open columns and free squares. A larger subproblem has a smaller share of
    /// free squares, so that the brute force stays fast.
    fn subproblems() -> impl Strategy<Value = (Vec<u16>, Vec<u16>, Vec<(u16, u16)>)> {
        (0..=MAX_COLUMNS, 0..12u16, any::<u64>()).prop_flat_map(|(size, closed_lines, seed)| {
            let lines = || subsequence((0..size as u16 + closed_lines).collect::<Vec<_>>(), size);
            (lines(), lines().prop_shuffle()).prop_map(move |(rows, columns)| {
                let mut random = fastrand::Rng::with_seed(seed);
                let squares = rows.iter().flat_map(|&row| columns.iter().map(move |&c| (row, c)));
                let free = squares.filter(|_| random.usize(..size * size) < 88).collect();
                (rows, columns, free)
            })
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn every_kernel_matches_the_scalar_version_and_brute_force(
            (rows, columns, free) in subproblems(),
        ) {
            let mut subproblem = QueensSubproblem::default();
            subproblem.load(&rows, &columns, |row, column| free.contains(&(row, column)));
            let expected = scalar::count(&subproblem, u64::MAX).0.unwrap().solutions;
            prop_assert_eq!(expected, brute_force(&rows, &columns, &free));
            for simd in Simd::supported() {
                let (totals, _) = subproblem.count(simd, u64::MAX);
                prop_assert_eq!(totals.unwrap().solutions, expected, "{:?}", simd);
            }
        }
    }

    #[test]
    fn every_kernel_matches_the_scalar_version_with_full_stacks_and_after_exceeding_its_budget() {
        let lines: Vec<u16> = (0..12).collect();
        let mut subproblem = QueensSubproblem::default();
        subproblem.load(&lines, &lines, |_, _| true);
        let expected = scalar::count(&subproblem, u64::MAX).0.unwrap().solutions;
        for simd in Simd::supported() {
            assert_eq!(subproblem.count(simd, 1_000).0, None);
            assert_eq!(subproblem.count(simd, u64::MAX).0.unwrap().solutions, expected);
        }
    }
}
