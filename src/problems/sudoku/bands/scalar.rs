//! The scalar version of the lane operations, with one value at a time.

use std::array::from_fn;

use super::propagation::{BandLanes, CandidateBoards};

#[derive(Clone, Copy)]
pub struct Scalar;

type Vector = [u32; 4];

impl BandLanes for Scalar {
    type Vector = Vector;
    const LOG2_VALUES: usize = 0;

    fn load(self, candidates: &CandidateBoards, index: usize) -> Vector {
        candidates.0[index]
    }

    fn store(self, vector: Vector, candidates: &mut CandidateBoards, index: usize) {
        candidates.0[index] = vector;
    }

    fn first_value(self, vector: Vector) -> [u32; 4] {
        vector
    }

    fn splat(self, bits: u32) -> Vector {
        [bits; 4]
    }

    fn and(self, one: Vector, other: Vector) -> Vector {
        from_fn(|lane| one[lane] & other[lane])
    }

    fn or(self, one: Vector, other: Vector) -> Vector {
        from_fn(|lane| one[lane] | other[lane])
    }

    fn without(self, one: Vector, other: Vector) -> Vector {
        from_fn(|lane| one[lane] & !other[lane])
    }

    fn add(self, one: Vector, other: Vector) -> Vector {
        from_fn(|lane| one[lane].wrapping_add(other[lane]))
    }

    fn subtract(self, one: Vector, other: Vector) -> Vector {
        from_fn(|lane| one[lane].wrapping_sub(other[lane]))
    }

    fn shift_left<const BITS: i32>(self, vector: Vector) -> Vector {
        vector.map(|lane| lane << BITS)
    }

    fn shift_right<const BITS: i32>(self, vector: Vector) -> Vector {
        vector.map(|lane| lane >> BITS)
    }

    fn next_band(self, [first, second, third, unused]: Vector) -> Vector {
        [second, third, first, unused]
    }

    fn swap_values(self, _: Vector, _: usize) -> Vector {
        unreachable!("a vector holds one value")
    }

    fn is_zero(self, vector: Vector) -> bool {
        vector == [0; 4]
    }
}
