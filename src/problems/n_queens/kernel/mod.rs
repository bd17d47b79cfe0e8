//! Counts the ways to fill the last 16 columns, or fewer, of a board of any size.
//!
//! The open rows are renumbered from 0, so a column's free squares are one 16-bit mask whatever
//! n is. Diagonals no longer line up under that numbering, so what a queen attacks in a later
//! column is looked up, not shifted. Placed and blocked squares are just bits that start clear.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod plain;
#[cfg(target_arch = "x86_64")]
mod wide;

use crate::search::{Simd, Totals};

/// The most open columns that the kernel takes.
pub const MAX_COLUMNS: usize = 16;

/// For a queen in each row, by [`slot`]: the rows that she attacks some distance away.
type Attacks = [u16; MAX_COLUMNS];

/// A de Bruijn sequence: each of its 16 left shifts starts with another four bits.
const DE_BRUIJN: u16 = 0x09AF;

/// Numbers a mask of one bit from 0 to 15, by a multiplication that any vector unit has.
fn slot(bit: u16) -> usize {
    usize::from(bit.wrapping_mul(DE_BRUIJN) >> 12)
}

/// What is left of a board. It is refilled for each count, to spare the allocations.
#[derive(Clone, Default)]
pub struct Remainder {
    columns: usize,
    /// The free rows of each column, in the order that the columns are filled.
    free: [u16; MAX_COLUMNS],
    /// One for each distance that parts two open rows. The first is for all other distances.
    attacks: Vec<Attacks>,
    /// Which of `attacks` holds between a column and a later one.
    between: [[u8; MAX_COLUMNS]; MAX_COLUMNS],
    /// Which of `attacks` holds at each distance.
    at_distance: Vec<u8>,
}

impl Remainder {
    /// Takes equally many open `rows` and `columns`, the columns in the order to fill them.
    pub fn fill(&mut self, rows: &[u16], columns: &[u16], is_free: impl Fn(u16, u16) -> bool) {
        assert!(rows.len() == columns.len() && rows.len() <= MAX_COLUMNS);
        self.columns = columns.len();
        let farthest = rows.iter().chain(columns).max().map_or(0, |&line| usize::from(line));
        self.at_distance.clear();
        self.at_distance.resize(farthest + 1, 0);

        let mut same_row = Attacks::default();
        (0..MAX_COLUMNS).for_each(|row| same_row[slot(1 << row)] = 1 << row);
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
                attacks[slot(1 << one)] |= 1 << other;
                attacks[slot(1 << other)] |= 1 << one;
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

    /// Counts the solutions, or gives up once `ticks` are spent. Returns the ticks spent too.
    pub fn count(&self, widest: Simd, ticks: u64) -> (Option<Totals>, u64) {
        #[cfg(target_arch = "x86_64")]
        if self.columns >= 2 {
            if let Some(lanes) = avx512::Avx512::detect(widest) {
                return wide::count(lanes, self, ticks);
            }
            if let Some(lanes) = avx2::Avx2::detect(widest) {
                return wide::count(lanes, self, ticks);
            }
        }
        let _ = widest;
        plain::count(self, ticks)
    }

    fn attacks(&self, column: usize, later: usize) -> &Attacks {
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

    /// Open rows and columns of a larger board, and its free squares: fewer on a larger remainder.
    fn remainders() -> impl Strategy<Value = (Vec<u16>, Vec<u16>, Vec<(u16, u16)>)> {
        (0..=MAX_COLUMNS, 0..12u16, any::<u64>()).prop_flat_map(|(size, spare, seed)| {
            let lines = || subsequence((0..size as u16 + spare).collect::<Vec<_>>(), size);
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

        // A kernel that the processor lacks falls back on a narrower one, so only a processor
        // with AVX-512 puts all three to the test.
        #[test]
        fn every_kernel_counts_like_brute_force((rows, columns, free) in remainders()) {
            let mut remainder = Remainder::default();
            remainder.fill(&rows, &columns, |row, column| free.contains(&(row, column)));
            let expected = brute_force(&rows, &columns, &free);
            for simd in [Simd::Off, Simd::Avx2, Simd::Avx512] {
                let (totals, _) = remainder.count(simd, u64::MAX);
                prop_assert_eq!(totals.unwrap().solutions, expected, "{:?}", simd);
            }
        }
    }

    #[test]
    fn kernels_agree_with_full_buffers_and_after_giving_up() {
        let lines: Vec<u16> = (0..12).collect();
        let mut remainder = Remainder::default();
        remainder.fill(&lines, &lines, |_, _| true);
        let expected = remainder.count(Simd::Off, u64::MAX).0.unwrap().solutions;
        for simd in [Simd::Off, Simd::Avx2, Simd::Avx512] {
            assert_eq!(remainder.count(simd, 1_000).0, None);
            assert_eq!(remainder.count(simd, u64::MAX).0.unwrap().solutions, expected);
        }
    }
}
