//! Sudoku's rules on bitboards, for all values and cells at once.
//!
//! A band is three rows. The places of one value in one band are one lane of 32 bits, with a spare
//! bit after each row so that rows can be subtracted from side by side:
//!
//! ```text
//! bit  29 28 ....... 20  19 18 ....... 10   9 8 ........ 0
//!       -  third row      -  second row     -  first row
//! ```
//!
//! A value has four lanes, the last unused, and a vector holds one value or several.
//!
//! Within a band, a value takes each row once and each box once. So of the nine stretches where a
//! row meets a box, it takes three that form a permutation, and a stretch that is in no possible
//! permutation can be cleared. The same holds for columns and bands. Those two rules take in
//! hidden singles and locked candidates, with no branch and no table.

const ROW_STARTS: u32 = 1 | 1 << 10 | 1 << 20;
const SPARE_BITS: u32 = ROW_STARTS << 9;
const CELLS: u32 = SPARE_BITS - ROW_STARTS;

/// The first cell of each box, in one row and in all three.
const BOX_STARTS: u32 = 0b001_001_001;
const STRETCHES: u32 = BOX_STARTS * ROW_STARTS;

/// Three more values, with no places, fill the last vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Candidates(pub [[u32; 4]; 12]);

/// A cell, as its band and its bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot(pub u8);

/// Which cells have how many candidates, a bit a [`Spot`].
pub struct Census {
    pub two_or_more: u128,
    pub three_or_more: u128,
}

impl Spot {
    pub fn of(cell: usize) -> Self {
        Self((cell / 27 * 32 + cell / 9 % 3 * 10 + cell % 9) as u8)
    }

    pub fn cell(self) -> usize {
        self.band() * 27 + (self.bit() / 10 * 9 + self.bit() % 10) as usize
    }

    #[inline(always)]
    pub fn among(mut cells: u128) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let spot = (cells != 0).then(|| Self(cells.trailing_zeros() as u8));
            cells &= cells.wrapping_sub(1);
            spot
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

/// The row, column and box of each spot, in its value's four lanes.
static PEERS: [u128; 96] = {
    let (mut peers, mut spot) = ([0; 96], 0);
    while spot < 96 {
        let (band, row, column) = (spot / 32, spot % 32 / 10 % 3, spot % 32 % 10 % 9);
        let in_band = 0x1FF << (10 * row) | (0b111 * ROW_STARTS) << (column / 3 * 3);
        peers[spot] = (in_band as u128) << (32 * band)
            | ((ROW_STARTS << column) as u128 * (1 | 1 << 32 | 1 << 64));
        spot += 1;
    }
    peers
};

impl Candidates {
    pub const ALL: Self = {
        let mut all = [[CELLS, CELLS, CELLS, 0]; 12];
        [all[9], all[10], all[11]] = [[0; 4]; 3];
        Self(all)
    };

    /// The values of a cell, a bit each.
    #[inline(always)]
    pub fn values(&self, spot: Spot) -> u32 {
        (0..9).fold(0, |values, value| {
            values | (self.0[value][spot.band()] >> spot.bit() & 1) << value
        })
    }

    /// How many of `cells` in the spot's row, column and box may hold `value`.
    #[inline(always)]
    pub fn rivals(&self, spot: Spot, value: usize, cells: u128) -> u32 {
        (join(self.0[value]) & PEERS[usize::from(spot.0)] & cells).count_ones()
    }

    /// Leaves `value` no other place in the cell's row, and the cell no other value.
    pub fn keep_only(&mut self, spot: Spot, value: usize) {
        let (cell, row) = (1 << spot.bit(), 0x1FF << (spot.bit() / 10 * 10));
        let own = self.0[value][spot.band()] & (cell | !row);
        self.0.iter_mut().for_each(|places| places[spot.band()] &= !cell);
        self.0[value][spot.band()] = own;
    }
}

#[inline(always)]
fn join(bands: [u32; 4]) -> u128 {
    bands.iter().rev().fold(0, |all, &band| all << 32 | u128::from(band))
}

/// Operations on the lanes of some values. A value of this type proves that the processor has them.
pub trait Lanes: Copy {
    type Vector: Copy;
    /// The logarithm of how many values a vector holds.
    const SWAPS: usize;

    fn load(self, candidates: &Candidates, index: usize) -> Self::Vector;
    fn store(self, vector: Self::Vector, candidates: &mut Candidates, index: usize);
    fn first_value(self, vector: Self::Vector) -> [u32; 4];
    fn splat(self, bits: u32) -> Self::Vector;
    fn and(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn or(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn without(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn add(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn subtract(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn left<const BITS: i32>(self, vector: Self::Vector) -> Self::Vector;
    fn right<const BITS: i32>(self, vector: Self::Vector) -> Self::Vector;
    /// Gives each band the next one's lane.
    fn next_band(self, vector: Self::Vector) -> Self::Vector;
    /// Swap 0 exchanges neighbouring values, and swap 1 neighbouring pairs of them.
    fn swap_values(self, vector: Self::Vector, swap: usize) -> Self::Vector;
    fn is_zero(self, vector: Self::Vector) -> bool;
}

/// Applies the rules until they take out nothing more. `None` if the grid cannot be filled.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "a closure would not be compiled for the lanes")]
pub fn narrow<L: Lanes, const VECTORS: usize>(
    lanes: L,
    candidates: &mut Candidates,
) -> Option<Census> {
    let zero = lanes.splat(0);
    let all_cells = lanes.load(&Candidates::ALL, 0);
    let mut places = [zero; VECTORS];
    for index in 0..VECTORS {
        places[index] = lanes.load(candidates, index);
    }
    let mut counts = count(lanes, &places);
    loop {
        let (before, mut alone, mut all_alone, mut is_missing) = (places, places, zero, zero);
        for index in 0..VECTORS {
            let own_cells = lanes.without(places[index], counts[1]);
            places[index] =
                keep_permutations(lanes, keep_first_in_row(lanes, places[index], own_cells));
            alone[index] =
                lanes.without(places[index], rows_with(lanes, all_but_first(lanes, places[index])));
            all_alone = lanes.or(all_alone, alone[index]);
            let missing =
                lanes.without(lanes.load(&Candidates::ALL, index), rows_with(lanes, places[index]));
            is_missing = lanes.or(is_missing, missing);
        }
        // A value's last place in a row is no place for any other.
        for swap in 0..L::SWAPS {
            all_alone = lanes.or(all_alone, lanes.swap_values(all_alone, swap));
        }
        let mut lost = zero;
        for index in 0..VECTORS {
            places[index] = lanes.or(lanes.without(places[index], all_alone), alone[index]);
            lost = lanes.or(lost, lanes.without(before[index], places[index]));
        }

        counts = count(lanes, &places);
        let is_empty_or_shared =
            lanes.or(lanes.without(all_cells, counts[0]), lanes.and(all_alone, counts[1]));
        if !lanes.is_zero(lanes.or(is_missing, is_empty_or_shared)) {
            return None;
        }
        if lanes.is_zero(lost) {
            for index in 0..VECTORS {
                lanes.store(places[index], candidates, index);
            }
            return Some(Census {
                two_or_more: join(lanes.first_value(counts[1])),
                three_or_more: join(lanes.first_value(counts[2])),
            });
        }
    }
}

/// The cells with at least one, two and three candidates, the same in each value's lanes.
#[inline(always)]
fn count<L: Lanes>(lanes: L, places: &[L::Vector]) -> [L::Vector; 3] {
    let [mut one, mut two, mut three] = [lanes.splat(0); 3];
    for &cells in places {
        three = lanes.or(three, lanes.and(two, cells));
        two = lanes.or(two, lanes.and(one, cells));
        one = lanes.or(one, cells);
    }
    for swap in 0..L::SWAPS {
        let (other_one, other_two) = (lanes.swap_values(one, swap), lanes.swap_values(two, swap));
        let mixed = lanes.or(lanes.and(one, other_two), lanes.and(two, other_one));
        three = lanes.or(lanes.or(three, lanes.swap_values(three, swap)), mixed);
        two = lanes.or(lanes.or(two, other_two), lanes.and(one, other_one));
        one = lanes.or(one, other_one);
    }
    [one, two, three]
}

/// Every cell of each row that has one of `cells`.
#[inline(always)]
fn rows_with<L: Lanes>(lanes: L, cells: L::Vector) -> L::Vector {
    let carries = lanes.and(lanes.add(cells, lanes.splat(CELLS)), lanes.splat(SPARE_BITS));
    lanes.subtract(carries, lanes.right::<9>(carries))
}

/// Adding `CELLS` takes one from each row, and carries into its spare bit unless it is empty.
#[inline(always)]
fn all_but_first<L: Lanes>(lanes: L, cells: L::Vector) -> L::Vector {
    lanes.and(cells, lanes.add(cells, lanes.splat(CELLS)))
}

/// Where a row has some of `forced`, keeps only the first. A second is left with no candidate.
#[inline(always)]
fn keep_first_in_row<L: Lanes>(lanes: L, places: L::Vector, forced: L::Vector) -> L::Vector {
    let first = lanes.without(forced, all_but_first(lanes, forced));
    lanes.or(lanes.without(places, rows_with(lanes, forced)), first)
}

#[inline(always)]
fn keep_permutations<L: Lanes>(lanes: L, places: L::Vector) -> L::Vector {
    // A bit for each stretch, at its first cell. It stays if the other two rows can take the other
    // two boxes, in one order or the other.
    let stretches = lanes.or(places, lanes.or(lanes.right::<1>(places), lanes.right::<2>(places)));
    let stretches = lanes.and(stretches, lanes.splat(STRETCHES));
    let (below, above) = (lanes.right::<10>(stretches), lanes.right::<20>(stretches));
    let (next_row, last_row) = (
        lanes.or(below, lanes.left::<20>(stretches)),
        lanes.or(above, lanes.left::<10>(stretches)),
    );
    // The pairs in neighbouring boxes are found first, and then moved to the box that they leave.
    let pairs = lanes.or(
        lanes.and(next_row, next_box(lanes, last_row)),
        lanes.and(last_row, next_box(lanes, next_row)),
    );
    let kept = lanes.and(next_box(lanes, pairs), lanes.splat(STRETCHES));
    let by_rows = lanes.subtract(lanes.left::<3>(kept), kept);

    // Likewise a bit for each column of a band, against the other bands and the box's other columns.
    let columns = lanes.or(places, lanes.or(lanes.right::<10>(places), lanes.right::<20>(places)));
    let next_band = lanes.next_band(lanes.and(columns, lanes.splat(0x1FF)));
    let pairs = lanes.and(next_band, next_column(lanes, lanes.next_band(next_band)));
    let pairs =
        lanes.or(pairs, lanes.and(lanes.next_band(next_band), next_column(lanes, next_band)));
    let kept = next_column(lanes, pairs);
    let by_columns = lanes.or(kept, lanes.or(lanes.left::<10>(kept), lanes.left::<20>(kept)));
    lanes.and(places, lanes.and(by_rows, by_columns))
}

/// Gives each stretch the bit of the next box in its row, and leaves stray bits between them.
#[inline(always)]
fn next_box<L: Lanes>(lanes: L, stretches: L::Vector) -> L::Vector {
    lanes.or(
        lanes.right::<3>(stretches),
        lanes.left::<6>(lanes.and(stretches, lanes.splat(ROW_STARTS))),
    )
}

/// Gives each column the bit of the next one in its box.
#[inline(always)]
fn next_column<L: Lanes>(lanes: L, columns: L::Vector) -> L::Vector {
    let firsts = lanes.splat(BOX_STARTS);
    lanes.or(
        lanes.right::<1>(lanes.without(columns, firsts)),
        lanes.left::<2>(lanes.and(columns, firsts)),
    )
}
