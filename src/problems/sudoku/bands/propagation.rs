//! Constraint propagation on bitboards, for all values and cells at once: naked singles, hidden
//! singles and locked candidates.
//!
//! A band is three rows. The candidate cells of one value in one band are one 32-bit lane. A guard
//! bit after each row lets one addition or subtraction act on the three rows independently:
//!
//! ```text
//! bit  29 28 ....... 20  19 18 ....... 10   9 8 ........ 0
//!       -  third row      -  second row     -  first row
//! ```
//!
//! Each value has four lanes, of which the last is unused. A vector holds one or more values.
//!
//! A triad is the three cells where a row crosses a box. Within a band, a value occurs once in each
//! row and once in each box, so its three triads form a permutation of the boxes. A triad that is
//! in no possible permutation can be cleared. The same holds for the columns of a box and the three
//! bands. These two rules subsume hidden singles and locked candidates, and need no branch or
//! lookup table.

const ROW_STARTS: u32 = 1 | 1 << 10 | 1 << 20;
const GUARD_BITS: u32 = ROW_STARTS << 9;
const CELLS: u32 = GUARD_BITS - ROW_STARTS;

/// The first cell of each box in one row.
const BOX_STARTS: u32 = 0b001_001_001;
/// The first cell of each triad in a band.
const TRIAD_STARTS: u32 = BOX_STARTS * ROW_STARTS;

/// The candidate cells of each value, by band. Three empty values pad the last vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CandidateBoards(pub [[u32; 4]; 12]);

/// A cell, encoded as `32 * band + bit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BandCell(pub u8);

/// The cells with at least two and at least three candidates, with one bit per [`BandCell`].
pub struct CandidateCounts {
    pub two_or_more: u128,
    pub three_or_more: u128,
}

impl BandCell {
    pub fn from_index(cell: usize) -> Self {
        Self((cell / 27 * 32 + cell / 9 % 3 * 10 + cell % 9) as u8)
    }

    pub fn index(self) -> usize {
        self.band() * 27 + (self.bit() / 10 * 9 + self.bit() % 10) as usize
    }

    #[inline(always)]
    pub fn iter_bits(mut cells: u128) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let band_cell = (cells != 0).then(|| Self(cells.trailing_zeros() as u8));
            cells &= cells.wrapping_sub(1);
            band_cell
        })
    }

    #[inline(always)]
    fn band(self) -> usize {
        usize::from(self.0 / 32 % 4)
    }

    #[inline(always)]
    fn bit(self) -> u32 {
        u32::from(self.0 % 32)
    }
}

/// For each [`BandCell`], the cells in its row, column and box, laid out like a value's four lanes.
static PEERS: [u128; 96] = {
    let (mut peers, mut band_cell) = ([0; 96], 0);
    while band_cell < 96 {
        let (band, row, column) =
            (band_cell / 32, band_cell % 32 / 10 % 3, band_cell % 32 % 10 % 9);
        let in_band = 0x1FF << (10 * row) | (0b111 * ROW_STARTS) << (column / 3 * 3);
        peers[band_cell] = (in_band as u128) << (32 * band)
            | ((ROW_STARTS << column) as u128 * (1 | 1 << 32 | 1 << 64));
        band_cell += 1;
    }
    peers
};

impl CandidateBoards {
    pub const ALL: Self = {
        let mut all = [[CELLS, CELLS, CELLS, 0]; 12];
        [all[9], all[10], all[11]] = [[0; 4]; 3];
        Self(all)
    };

    /// The candidates of a cell, with one bit per value.
    #[inline(always)]
    pub fn values(&self, band_cell: BandCell) -> u32 {
        (0..9).fold(0, |values, value| {
            values | (self.0[value][band_cell.band()] >> band_cell.bit() & 1) << value
        })
    }

    /// The value of each cell that has one candidate, in row-major order.
    pub fn fixed_values(&self) -> [Option<u8>; 81] {
        std::array::from_fn(|cell| {
            let values = self.values(BandCell::from_index(cell));
            values.is_power_of_two().then_some(values.trailing_zeros() as u8)
        })
    }

    pub fn eliminate(&mut self, band_cell: BandCell, value: usize) {
        self.0[value][band_cell.band()] &= !(1 << band_cell.bit());
    }

    /// Counts the `cells` in the row, column and box of `band_cell` that have `value` as a
    /// candidate.
    #[inline(always)]
    pub fn count_peers(&self, band_cell: BandCell, value: usize, cells: u128) -> u32 {
        (join(self.0[value]) & PEERS[usize::from(band_cell.0)] & cells).count_ones()
    }

    /// Removes `value` from the rest of the cell's row, and every other value from the cell.
    pub fn assign(&mut self, band_cell: BandCell, value: usize) {
        let (cell, row) = (1 << band_cell.bit(), 0x1FF << (band_cell.bit() / 10 * 10));
        let retained = self.0[value][band_cell.band()] & (cell | !row);
        self.0.iter_mut().for_each(|boards| boards[band_cell.band()] &= !cell);
        self.0[value][band_cell.band()] = retained;
    }
}

#[inline(always)]
fn join(bands: [u32; 4]) -> u128 {
    bands.iter().rev().fold(0, |all, &band| all << 32 | u128::from(band))
}

/// Operations on 32-bit lanes. A value of this type proves that the processor supports them.
pub trait BandLanes: Copy {
    type Vector: Copy;
    /// The base-2 logarithm of the number of values in a vector.
    const LOG2_VALUES: usize;

    fn load(self, candidates: &CandidateBoards, index: usize) -> Self::Vector;
    fn store(self, vector: Self::Vector, candidates: &mut CandidateBoards, index: usize);
    fn first_value(self, vector: Self::Vector) -> [u32; 4];
    fn splat(self, bits: u32) -> Self::Vector;
    fn and(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn or(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn without(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn add(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn subtract(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn shift_left<const BITS: i32>(self, vector: Self::Vector) -> Self::Vector;
    fn shift_right<const BITS: i32>(self, vector: Self::Vector) -> Self::Vector;
    /// Rotates each value's lanes, so that each band gets the lane of the next band.
    fn next_band(self, vector: Self::Vector) -> Self::Vector;
    /// Swap 0 exchanges adjacent values, and swap 1 exchanges adjacent pairs of values.
    fn swap_values(self, vector: Self::Vector, swap: usize) -> Self::Vector;
    fn is_zero(self, vector: Self::Vector) -> bool;
}

/// Propagates to a fixpoint. Returns `None` if the grid cannot be filled.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a closure would lack the target features")]
pub fn propagate<L: BandLanes, const VECTORS: usize>(
    lanes: L,
    candidates: &mut CandidateBoards,
) -> Option<CandidateCounts> {
    let zero = lanes.splat(0);
    let all_cells = lanes.load(&CandidateBoards::ALL, 0);
    let mut boards = [zero; VECTORS];
    for index in 0..VECTORS {
        boards[index] = lanes.load(candidates, index);
    }
    let mut counts = count(lanes, &boards);
    loop {
        let (before, mut row_singles, mut all_row_singles, mut is_missing) =
            (boards, boards, zero, zero);
        for index in 0..VECTORS {
            let naked_singles = lanes.without(boards[index], counts[1]);
            boards[index] = keep_supported_triads(
                lanes,
                keep_first_in_row(lanes, boards[index], naked_singles),
            );
            row_singles[index] =
                lanes.without(boards[index], rows_with(lanes, all_but_first(lanes, boards[index])));
            all_row_singles = lanes.or(all_row_singles, row_singles[index]);
            let missing = lanes
                .without(lanes.load(&CandidateBoards::ALL, index), rows_with(lanes, boards[index]));
            is_missing = lanes.or(is_missing, missing);
        }
        // A cell that is the only one for a value in its row cannot hold another value.
        for swap in 0..L::LOG2_VALUES {
            all_row_singles = lanes.or(all_row_singles, lanes.swap_values(all_row_singles, swap));
        }
        let mut removed = zero;
        for index in 0..VECTORS {
            boards[index] =
                lanes.or(lanes.without(boards[index], all_row_singles), row_singles[index]);
            removed = lanes.or(removed, lanes.without(before[index], boards[index]));
        }

        counts = count(lanes, &boards);
        let is_empty_or_shared =
            lanes.or(lanes.without(all_cells, counts[0]), lanes.and(all_row_singles, counts[1]));
        if !lanes.is_zero(lanes.or(is_missing, is_empty_or_shared)) {
            return None;
        }
        if lanes.is_zero(removed) {
            for index in 0..VECTORS {
                lanes.store(boards[index], candidates, index);
            }
            return Some(CandidateCounts {
                two_or_more: join(lanes.first_value(counts[1])),
                three_or_more: join(lanes.first_value(counts[2])),
            });
        }
    }
}

/// The cells with at least one, two and three candidates, repeated in each value's lanes.
#[inline(always)]
fn count<L: BandLanes>(lanes: L, boards: &[L::Vector]) -> [L::Vector; 3] {
    let [mut one, mut two, mut three] = [lanes.splat(0); 3];
    for &cells in boards {
        three = lanes.or(three, lanes.and(two, cells));
        two = lanes.or(two, lanes.and(one, cells));
        one = lanes.or(one, cells);
    }
    for swap in 0..L::LOG2_VALUES {
        let (other_one, other_two) = (lanes.swap_values(one, swap), lanes.swap_values(two, swap));
        let mixed = lanes.or(lanes.and(one, other_two), lanes.and(two, other_one));
        three = lanes.or(lanes.or(three, lanes.swap_values(three, swap)), mixed);
        two = lanes.or(lanes.or(two, other_two), lanes.and(one, other_one));
        one = lanes.or(one, other_one);
    }
    [one, two, three]
}

/// All the cells of each row that contains one of `cells`.
#[inline(always)]
fn rows_with<L: BandLanes>(lanes: L, cells: L::Vector) -> L::Vector {
    let carries = lanes.and(lanes.add(cells, lanes.splat(CELLS)), lanes.splat(GUARD_BITS));
    lanes.subtract(carries, lanes.shift_right::<9>(carries))
}

/// Clears the first of `cells` in each row. Adding `CELLS` subtracts one from each row, and carries
/// into its guard bit unless the row is empty.
#[inline(always)]
fn all_but_first<L: BandLanes>(lanes: L, cells: L::Vector) -> L::Vector {
    lanes.and(cells, lanes.add(cells, lanes.splat(CELLS)))
}

/// In each row that contains `forced` cells, keeps only the first of them. A second one is left
/// with no candidate, which the caller detects as a failure.
#[inline(always)]
fn keep_first_in_row<L: BandLanes>(lanes: L, boards: L::Vector, forced: L::Vector) -> L::Vector {
    let first = lanes.without(forced, all_but_first(lanes, forced));
    lanes.or(lanes.without(boards, rows_with(lanes, forced)), first)
}

#[inline(always)]
fn keep_supported_triads<L: BandLanes>(lanes: L, boards: L::Vector) -> L::Vector {
    // Each triad has one bit, at its first cell. A triad is supported if the other two rows can use
    // the other two boxes, in either order.
    let triads =
        lanes.or(boards, lanes.or(lanes.shift_right::<1>(boards), lanes.shift_right::<2>(boards)));
    let triads = lanes.and(triads, lanes.splat(TRIAD_STARTS));
    let (below, above) = (lanes.shift_right::<10>(triads), lanes.shift_right::<20>(triads));
    let (next_row, last_row) = (
        lanes.or(below, lanes.shift_left::<20>(triads)),
        lanes.or(above, lanes.shift_left::<10>(triads)),
    );
    // Find the pairs in adjacent boxes, and then move each pair to the box that it leaves free.
    let pairs = lanes.or(
        lanes.and(next_row, next_box(lanes, last_row)),
        lanes.and(last_row, next_box(lanes, next_row)),
    );
    let supported = lanes.and(next_box(lanes, pairs), lanes.splat(TRIAD_STARTS));
    let by_rows = lanes.subtract(lanes.shift_left::<3>(supported), supported);

    // Each column of a band has one bit. It is supported if the other two bands can use the other
    // two columns of its box.
    let columns = lanes
        .or(boards, lanes.or(lanes.shift_right::<10>(boards), lanes.shift_right::<20>(boards)));
    let next_band = lanes.next_band(lanes.and(columns, lanes.splat(0x1FF)));
    let pairs = lanes.and(next_band, next_column(lanes, lanes.next_band(next_band)));
    let pairs =
        lanes.or(pairs, lanes.and(lanes.next_band(next_band), next_column(lanes, next_band)));
    let supported = next_column(lanes, pairs);
    let by_columns = lanes.or(
        supported,
        lanes.or(lanes.shift_left::<10>(supported), lanes.shift_left::<20>(supported)),
    );
    lanes.and(boards, lanes.and(by_rows, by_columns))
}

/// Gives each triad the bit of the next box in its row. The bits between triads are arbitrary.
#[inline(always)]
fn next_box<L: BandLanes>(lanes: L, triads: L::Vector) -> L::Vector {
    lanes.or(
        lanes.shift_right::<3>(triads),
        lanes.shift_left::<6>(lanes.and(triads, lanes.splat(ROW_STARTS))),
    )
}

/// Gives each column the bit of the next column in its box.
#[inline(always)]
fn next_column<L: BandLanes>(lanes: L, columns: L::Vector) -> L::Vector {
    let firsts = lanes.splat(BOX_STARTS);
    lanes.or(
        lanes.shift_right::<1>(lanes.without(columns, firsts)),
        lanes.shift_left::<2>(lanes.and(columns, firsts)),
    )
}
