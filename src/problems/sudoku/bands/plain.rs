//! One value at a time, in plain arithmetic.

use std::array::from_fn;

use super::rules::{Candidates, Lanes};

#[derive(Clone, Copy)]
pub struct Plain;

type Vector = [u32; 4];

impl Lanes for Plain {
    type Vector = Vector;
    const SWAPS: usize = 0;

    fn load(self, candidates: &Candidates, index: usize) -> Vector {
        candidates.0[index]
    }

    fn store(self, vector: Vector, candidates: &mut Candidates, index: usize) {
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

    fn left<const BITS: i32>(self, vector: Vector) -> Vector {
        vector.map(|lane| lane << BITS)
    }

    fn right<const BITS: i32>(self, vector: Vector) -> Vector {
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
