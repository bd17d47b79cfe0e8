//! The lane operations for AVX-512, with four values per vector.

use std::arch::x86_64::*;

use super::propagation::{self, BandLanes, CandidateBoards};
use super::{NodeStatus, select_cell};
use crate::search::Simd;

/// Proof that the processor supports the AVX-512 subsets that [`Simd::detect`] checks.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx512).then_some(Self(()))
    }

    pub(super) fn propagate_and_select(self, candidates: &mut CandidateBoards) -> NodeStatus {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { propagate_and_select(self, candidates) }
    }
}

#[target_feature(enable = "avx512f,popcnt")]
fn propagate_and_select(lanes: Avx512, candidates: &mut CandidateBoards) -> NodeStatus {
    let counts = propagation::propagate::<_, 3>(lanes, candidates);
    select_cell(candidates, counts)
}

impl BandLanes for Avx512 {
    type Vector = __m512i;
    const LOG2_VALUES: usize = 2;

    #[inline(always)]
    fn load(self, candidates: &CandidateBoards, index: usize) -> __m512i {
        // SAFETY: `self` proves AVX-512 support, and four values are one vector.
        unsafe { _mm512_loadu_si512(candidates.0[4 * index..][..4].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i, candidates: &mut CandidateBoards, index: usize) {
        // SAFETY: `self` proves AVX-512 support, and four values are one vector.
        unsafe { _mm512_storeu_si512(candidates.0[4 * index..][..4].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn first_value(self, vector: __m512i) -> [u32; 4] {
        // SAFETY: both types have the same size, and every bit pattern is valid for both.
        let values: [[u32; 4]; 4] = unsafe { std::mem::transmute(vector) };
        values[0]
    }

    #[inline(always)]
    fn splat(self, bits: u32) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_set1_epi32(bits as i32) }
    }

    #[inline(always)]
    fn and(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_and_si512(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_or_si512(one, other) }
    }

    #[inline(always)]
    fn without(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_andnot_si512(other, one) }
    }

    #[inline(always)]
    fn add(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_add_epi32(one, other) }
    }

    #[inline(always)]
    fn subtract(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_sub_epi32(one, other) }
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_sllv_epi32(vector, _mm512_set1_epi32(BITS)) }
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_srlv_epi32(vector, _mm512_set1_epi32(BITS)) }
    }

    #[inline(always)]
    fn next_band(self, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_shuffle_epi32::<0b11_00_10_01>(vector) }
    }

    #[inline(always)]
    fn swap_values(self, vector: __m512i, swap: usize) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe {
            match swap {
                0 => _mm512_shuffle_i32x4::<0b10_11_00_01>(vector, vector),
                _ => _mm512_shuffle_i32x4::<0b01_00_11_10>(vector, vector),
            }
        }
    }

    #[inline(always)]
    fn is_zero(self, vector: __m512i) -> bool {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_test_epi32_mask(vector, vector) == 0 }
    }
}
