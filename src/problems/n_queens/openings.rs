//! The openings of a count on a plain board, one for each symmetry class.
//!
//! Take two rows at the middle of the board, and the same two columns. Turning or mirroring the
//! board maps these four lines onto each other, and every solution has a queen on each. So it is
//! enough to search one way of filling them out of each set of up to eight images, and to count
//! its solutions once for each image.
//!
//! Any four such lines would do. Queens in the middle attack the most squares, which leaves half
//! the nodes that the board's outer ring leaves.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::board::attacks;
use crate::grid::Cell;

/// Smaller boards have no four such lines. Larger ones will never be counted to the end.
const SIDES: std::ops::RangeInclusive<usize> = 4..=32;

pub struct Opening {
    /// Four, or three if one stands where two of the lines cross.
    pub queens: ArrayVec<Cell, 4>,
    pub images: u64,
}

/// The rows of the queens in the first and second column, then the columns of those in the rows.
type Positions = [u32; 4];

/// Listing them takes as long as a small shard does, so each side's are kept.
pub fn openings(side: usize) -> &'static [Opening] {
    static BY_SIDE: [OnceLock<Vec<Opening>>; *SIDES.end() + 1] = [const { OnceLock::new() }; _];
    if SIDES.contains(&side) { BY_SIDE[side].get_or_init(|| list(side)) } else { &[] }
}

fn list(side: usize) -> Vec<Opening> {
    let last = side as u32 - 1;
    let first_line = side as u32 / 2 - 1;
    let lines = [first_line, last - first_line];

    let mut openings = Vec::new();
    // The least image starts with the position nearest to an edge.
    for a in 0..=last / 2 {
        let inside = || a..=last - a;
        for (b, c) in inside().flat_map(|b| inside().map(move |c| (b, c))) {
            openings.extend(inside().filter_map(|d| opening([a, b, c, d], lines, last)));
        }
    }
    mix(openings, last)
}

/// Spreads large and small openings evenly over the list, so that every stretch of it, and every
/// shard's pick of it, is a fair sample. That keeps progress steady and shards even.
fn mix(mut openings: Vec<Opening>, last: u32) -> Vec<Opening> {
    // Fewer queens, and queens nearer the edge, leave more to search.
    let from_edge =
        |queen: &Cell| queen.row.min(queen.column).min(last - queen.row.max(queen.column));
    openings.sort_by_key(|opening| {
        (opening.queens.len(), opening.queens.iter().map(from_edge).sum::<u32>())
    });

    // The multiples of the square root of 2, less their whole part, spread evenly, and do so
    // independently of the golden ratio that shards are dealt by.
    const ROOT_TWO: u64 = 0x6A09_E667_F3BC_C908;
    let mut places: Vec<u64> = (0..openings.len() as u64).collect();
    places.sort_by_key(|place| place.wrapping_mul(ROOT_TWO));
    let mut placed: Vec<_> = places.into_iter().zip(openings).collect();
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, opening)| opening).collect()
}

/// The opening with queens at `positions`, if they are at peace and the least of their images.
fn opening(positions: Positions, lines: [u32; 2], last: u32) -> Option<Opening> {
    let [a, b, c, d] = positions;
    let mut queens = ArrayVec::new();
    for (row, column) in [(a, lines[0]), (b, lines[1]), (lines[0], c), (lines[1], d)] {
        let queen = Cell { row, column };
        if queens.contains(&queen) {
            continue;
        }
        if queens.iter().any(|&other| attacks(other, queen)) {
            return None;
        }
        queens.push(queen);
    }

    let upside_down = |[a, b, c, d]: Positions| [last - a, last - b, d, c];
    let transposed = |[a, b, c, d]: Positions| [c, d, a, b];
    let (mut image, mut same) = (positions, 0);
    // The two reflections in turn lead through all eight images and back.
    for turn in 0..8 {
        image = if turn % 2 == 0 { upside_down(image) } else { transposed(image) };
        if image < positions {
            return None;
        }
        same += u64::from(image == positions);
    }
    Some(Opening { queens, images: 8 / same })
}
