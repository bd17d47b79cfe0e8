//! Arithmetic on a number for each class of letters, in forms that compile to vector code.
//!
//! It keeps to the operations that every processor rounds alike, so that a search repeats exactly.

use std::array;

use crate::problems::crossword::catalogue::CLASSES;

/// By class.
pub type Odds = [f32; CLASSES];

/// Scales weights so that the greatest is about 1, and none is under `least`.
#[inline]
pub fn scaled(weights: Odds, least: f32) -> Odds {
    let greatest = fold(weights, |one, other| if one > other { one } else { other });
    let scale = 1.0 / greatest.max(f32::MIN_POSITIVE);
    weights.map(|weight| weight * scale + least)
}

/// Each class's share of the product of two odds.
#[inline]
pub fn shares([one, other]: &[Odds; 2]) -> Odds {
    let product: Odds = array::from_fn(|class| one[class] * other[class]);
    let scale = 1.0 / sum(product);
    product.map(|part| part * scale)
}

/// About how many classes have a real chance: exactly that, if their shares are equal.
#[inline]
pub fn doubt(shares: Odds) -> f32 {
    1.0 / sum(shares.map(|share| share * share))
}

/// From 0 for equal shares to 2 for those with no class in common.
#[inline]
pub fn distance(one: Odds, other: Odds) -> f32 {
    sum(array::from_fn(|class| (one[class] - other[class]).abs()))
}

#[inline]
fn sum(values: Odds) -> f32 {
    fold(values, |one, other| one + other)
}

/// Combines halves, since a compiler may not reorder a plain loop over floats.
#[inline(always)]
fn fold(values: Odds, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let half: [f32; 16] = array::from_fn(|lane| combine(values[lane], values[lane + 16]));
    let quarter: [f32; 8] = array::from_fn(|lane| combine(half[lane], half[lane + 8]));
    let eighth: [f32; 4] = array::from_fn(|lane| combine(quarter[lane], quarter[lane + 4]));
    combine(combine(eighth[0], eighth[2]), combine(eighth[1], eighth[3]))
}
