//! Four values at a time, with AVX-512.

use std::arch::x86_64::*;

use super::rules::{self, Candidates, Lanes};
use super::{Outlook, outlook};
use crate::search::Simd;

/// Exists only on a processor with the AVX-512 subsets that [`Simd::detect`] asks for.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx512).then_some(Self(()))
    }

    pub(super) fn examine(self, candidates: &mut Candidates) -> Outlook {
        // SAFETY: `self` proves the instructions.
        unsafe { examine(self, candidates) }
    }
}

#[target_feature(enable = "avx512f,popcnt")]
fn examine(lanes: Avx512, candidates: &mut Candidates) -> Outlook {
    let census = rules::narrow::<_, 3>(lanes, candidates);
    outlook(candidates, census)
}

impl Lanes for Avx512 {
    type Vector = __m512i;
    const SWAPS: usize = 2;

    #[inline(always)]
    fn load(self, candidates: &Candidates, index: usize) -> __m512i {
        // SAFETY: `self` proves the instructions, and four values are one vector.
        unsafe { _mm512_loadu_si512(candidates.0[4 * index..][..4].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, candidates: &mut Candidates, index: usize) {
        // SAFETY: `self` proves the instructions, and four values are one vector.
        unsafe { _mm512_storeu_si512(candidates.0[4 * index..][..4].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn first_value(self, vector: __m512i) -> [u32; 4] {
        // SAFETY: a vector is only plain numbers.
        let values: [[u32; 4]; 4] = unsafe { std::mem::transmute(vector) };
        values[0]
    }

    #[inline(always)]
    fn splat(self, bits: u32) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_set1_epi32(bits as i32) }
    }

    #[inline(always)]
    fn and(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_and_si512(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_or_si512(one, other) }
    }

    #[inline(always)]
    fn without(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_andnot_si512(other, one) }
    }

    #[inline(always)]
    fn add(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_add_epi32(one, other) }
    }

    #[inline(always)]
    fn subtract(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_sub_epi32(one, other) }
    }

    #[inline(always)]
    fn left<const BITS: i32>(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_sllv_epi32(vector, _mm512_set1_epi32(BITS)) }
    }

    #[inline(always)]
    fn right<const BITS: i32>(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_srlv_epi32(vector, _mm512_set1_epi32(BITS)) }
    }

    #[inline(always)]
    fn next_band(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_shuffle_epi32::<0b11_00_10_01>(vector) }
    }

    #[inline(always)]
    fn swap_values(self, vector: __m512i, swap: usize) -> __m512i {
        // SAFETY: `self` proves the instructions.
        unsafe {
            match swap {
                0 => _mm512_shuffle_i32x4::<0b10_11_00_01>(vector, vector),
                _ => _mm512_shuffle_i32x4::<0b01_00_11_10>(vector, vector),
            }
        }
    }

    #[inline(always)]
    fn is_zero(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves the instructions.
        unsafe { _mm512_test_epi32_mask(vector, vector) == 0 }
    }
}
