//! Sets of small numbers as bit masks.

/// The positions of the set bits, in ascending order.
#[inline]
pub fn bits(mask: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut rest = mask.into();
    std::iter::from_fn(move || {
        let position = (rest != 0).then(|| rest.trailing_zeros() as usize);
        rest &= rest.wrapping_sub(1);
        position
    })
}

/// The position of the only set bit, if there is exactly one.
#[inline]
pub fn only_bit(mask: impl Into<u64>) -> Option<usize> {
    let mask = mask.into();
    (mask != 0 && mask & (mask - 1) == 0).then(|| mask.trailing_zeros() as usize)
}
