//! Finds colouring arguments, such as the one for the mutilated chessboard, by Gaussian elimination.
//!
//! Write each subset as a 0-1 vector over the primary items. The subsets of an exact cover add up to
//! the vector of ones, so that vector lies in their span, also modulo a prime. If it does not, there
//! is no cover. Clause learning needs exponential time for such proofs.

use super::CoverMatrix;

/// A product of two residues, plus a third, fits in 16 bits.
const PRIME: u16 = 251;

/// The rows are dense, so they take the square of this in words.
const MAX_ITEMS: usize = 1_024;

/// The elimination gives up after about two slices.
const MAX_TICKS: usize = 2_000_000;

/// A basis in row echelon form.
struct Basis {
    /// For each item, the row that starts there with a 1, without its leading zeros.
    rows: Vec<Option<Vec<u16>>>,
    ticks: usize,
}

impl Basis {
    /// Returns the first item at which `vector` cannot be cancelled, if it is not in the span.
    fn reduce(&mut self, vector: &mut [u16]) -> Option<usize> {
        let mut item = 0;
        self.ticks += vector.len() / 2;
        loop {
            item += vector[item..].iter().position(|&value| value != 0)?;
            let Some(row) = &self.rows[item] else { return Some(item) };
            let factor = PRIME - vector[item];
            for (value, term) in vector[item..].iter_mut().zip(row) {
                *value = (*value + factor * term) % PRIME;
            }
            self.ticks += 10 + row.len() / 6;
        }
    }

    fn insert(&mut self, vector: &mut [u16]) {
        let Some(item) = self.reduce(vector) else { return };
        let inverse = (1..PRIME).find(|inverse| inverse * vector[item] % PRIME == 1);
        let inverse = inverse.expect("a residue other than 0 has an inverse");
        let last = vector.iter().rposition(|&value| value != 0).unwrap_or(item);
        self.rows[item] = Some(vector[item..=last].iter().map(|v| v * inverse % PRIME).collect());
    }
}

impl CoverMatrix {
    /// True only if there is provably no cover.
    pub(super) fn is_linearly_infeasible(&self) -> bool {
        if self.primary > MAX_ITEMS || self.subset_count() * self.primary / 2 > MAX_TICKS {
            return false;
        }
        let mut basis = Basis { rows: vec![None; self.primary], ticks: 0 };
        for subset in 0..self.subset_count() as u32 {
            let mut vector = vec![0; self.primary];
            for entry in self.entries(subset).iter().filter(|e| (e.item as usize) < self.primary) {
                vector[entry.item as usize] = 1;
            }
            basis.insert(&mut vector);
            if basis.ticks > MAX_TICKS {
                return false;
            }
        }
        basis.reduce(&mut vec![1; self.primary]).is_some()
    }
}
