//! Symmetry breaking for a count on an empty board, with lex-leader representatives.
//!
//! Take two rows in the middle of the board, and the two columns with the same numbers. The eight
//! rotations and reflections of the board map these four lines onto each other, and every solution
//! has a queen on each line. The placements on these lines therefore fall into orbits of up to
//! eight. It is enough to search the lexicographically least placement of each orbit, and to
//! multiply its count by the size of the orbit.
//!
//! Any four such lines would do. Queens in the middle attack the most squares, so the search has
//! half as many nodes as with the four edges of the board.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::board::attacks;
use crate::grid::Cell;

/// Smaller boards have no four such lines, and a count on a larger one would never finish.
const SIDES: std::ops::RangeInclusive<usize> = 4..=32;

/// A set of placements on the four middle lines that are symmetric to each other.
pub struct Orbit {
    /// The representative. It has four queens, or three if one is where two of the lines cross.
    pub queens: ArrayVec<Cell, 4>,
    pub size: u64,
}

/// The rows of the queens in the two middle columns, and then the columns of the queens in the two
/// middle rows.
type MiddlePositions = [u32; 4];

/// The orbits are cached for each side, because listing them takes as long as a small shard.
pub fn orbits(side: usize) -> &'static [Orbit] {
    static BY_SIDE: [OnceLock<Vec<Orbit>>; *SIDES.end() + 1] = [const { OnceLock::new() }; _];
    if SIDES.contains(&side) { BY_SIDE[side].get_or_init(|| list_orbits(side)) } else { &[] }
}

fn list_orbits(side: usize) -> Vec<Orbit> {
    let last = side as u32 - 1;
    let first_line = side as u32 / 2 - 1;
    let lines = [first_line, last - first_line];

    let mut orbits = Vec::new();
    // The least placement of an orbit starts with the position that is nearest to an edge.
    for a in 0..=last / 2 {
        let inside = || a..=last - a;
        for (b, c) in inside().flat_map(|b| inside().map(move |c| (b, c))) {
            orbits.extend(inside().filter_map(|d| orbit([a, b, c, d], lines, last)));
        }
    }
    interleave(orbits, last)
}

/// Spreads large and small subtrees evenly over the list, so that any range of it, and any shard,
/// is a representative sample. That keeps progress steady and shards balanced.
fn interleave(mut orbits: Vec<Orbit>, last: u32) -> Vec<Orbit> {
    // A subtree is larger if it starts with fewer queens, or with queens nearer to an edge.
    let from_edge =
        |queen: &Cell| queen.row.min(queen.column).min(last - queen.row.max(queen.column));
    orbits
        .sort_by_key(|orbit| (orbit.queens.len(), orbit.queens.iter().map(from_edge).sum::<u32>()));

    // The fractional parts of the multiples of the square root of 2 are a low-discrepancy sequence.
    // It is independent of the golden-ratio sequence that assigns nodes to shards.
    const ROOT_TWO: u64 = 0x6A09_E667_F3BC_C908;
    let mut places: Vec<u64> = (0..orbits.len() as u64).collect();
    places.sort_by_key(|place| place.wrapping_mul(ROOT_TWO));
    let mut placed: Vec<_> = places.into_iter().zip(orbits).collect();
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, orbit)| orbit).collect()
}

/// The orbit that `positions` represents. `None` if two of the queens attack each other, or if the
/// orbit has a lexicographically smaller placement.
fn orbit(positions: MiddlePositions, lines: [u32; 2], last: u32) -> Option<Orbit> {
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

    let flipped = |[a, b, c, d]: MiddlePositions| [last - a, last - b, d, c];
    let transposed = |[a, b, c, d]: MiddlePositions| [c, d, a, b];
    let (mut image, mut stabiliser_size) = (positions, 0);
    // Alternating the two reflections visits all eight images, and ends at the original.
    for step in 0..8 {
        image = if step % 2 == 0 { flipped(image) } else { transposed(image) };
        if image < positions {
            return None;
        }
        stabiliser_size += u64::from(image == positions);
    }
    Some(Orbit { queens, size: 8 / stabiliser_size })
}
