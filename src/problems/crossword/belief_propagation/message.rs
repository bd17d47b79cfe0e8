//! Arithmetic on messages, written so that the compiler vectorises it.
//!
//! It uses only operations that all processors round identically, so searches are reproducible.

use std::array;

use crate::problems::crossword::word_index::CLASSES;

/// A weight for each letter class.
pub type Message = [f32; CLASSES];

/// Scales weights so that the largest is about 1, and none is below `minimum`.
#[inline]
pub fn normalise(weights: Message, minimum: f32) -> Message {
    let largest = fold(weights, |one, other| if one > other { one } else { other });
    let scale = 1.0 / largest.max(f32::MIN_POSITIVE);
    weights.map(|weight| weight * scale + minimum)
}

/// The product of a square's two messages, scaled to sum to 1.
#[inline]
pub fn marginal([one, other]: &[Message; 2]) -> Message {
    let product: Message = array::from_fn(|class| one[class] * other[class]);
    let scale = 1.0 / sum(product);
    product.map(|weight| weight * scale)
}

/// The effective number of classes (the inverse Simpson index). It is n if n classes are equally
/// probable.
#[inline]
pub fn uncertainty(marginal: Message) -> f32 {
    1.0 / sum(marginal.map(|probability| probability * probability))
}

/// The L1 distance: 0 for equal distributions, and 2 for disjoint ones.
#[inline]
pub fn distance(one: Message, other: Message) -> f32 {
    sum(array::from_fn(|class| (one[class] - other[class]).abs()))
}

#[inline]
fn sum(values: Message) -> f32 {
    fold(values, |one, other| one + other)
}

/// A pairwise reduction, since the compiler may not reorder a sequential loop over floats.
#[inline(always)]
fn fold(values: Message, combine: impl Fn(f32, f32) -> f32) -> f32 {
    let half: [f32; 16] = array::from_fn(|lane| combine(values[lane], values[lane + 16]));
    let quarter: [f32; 8] = array::from_fn(|lane| combine(half[lane], half[lane + 8]));
    let eighth: [f32; 4] = array::from_fn(|lane| combine(quarter[lane], quarter[lane + 4]));
    combine(combine(eighth[0], eighth[2]), combine(eighth[1], eighth[3]))
}
