//! The lane operations for AVX2, with two values per vector.

use std::arch::x86_64::*;

use super::propagation::{self, BandLanes, CandidateBoards};
use super::{NodeStatus, select_cell};
use crate::search::Simd;

/// Proof that the processor supports AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx2).then_some(Self(()))
    }

    pub(super) fn propagate_and_select(self, candidates: &mut CandidateBoards) -> NodeStatus {
        // SAFETY: `self` proves AVX2 support.
        unsafe { propagate_and_select(self, candidates) }
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn propagate_and_select(lanes: Avx2, candidates: &mut CandidateBoards) -> NodeStatus {
    let counts = propagation::propagate::<_, 5>(lanes, candidates);
    select_cell(candidates, counts)
}

impl BandLanes for Avx2 {
    type Vector = __m256i;
    const LOG2_VALUES: usize = 1;

    #[inline(always)]
    fn load(self, candidates: &CandidateBoards, index: usize) -> __m256i {
        // SAFETY: `self` proves AVX2 support, and two values are one vector.
        unsafe { _mm256_loadu_si256(candidates.0[2 * index..][..2].as_ptr().cast()) }
    }

    #[inline(always)]
    fn store(self, vector: __m256i, candidates: &mut CandidateBoards, index: usize) {
        // SAFETY: `self` proves AVX2 support, and two values are one vector.
        unsafe { _mm256_storeu_si256(candidates.0[2 * index..][..2].as_mut_ptr().cast(), vector) }
    }

    #[inline(always)]
    fn first_value(self, vector: __m256i) -> [u32; 4] {
        // SAFETY: both types have the same size, and every bit pattern is valid for both.
        let values: [[u32; 4]; 2] = unsafe { std::mem::transmute(vector) };
        values[0]
    }

    #[inline(always)]
    fn splat(self, bits: u32) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_set1_epi32(bits as i32) }
    }

    #[inline(always)]
    fn and(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_and_si256(one, other) }
    }

    #[inline(always)]
    fn or(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_or_si256(one, other) }
    }

    #[inline(always)]
    fn without(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_andnot_si256(other, one) }
    }

    #[inline(always)]
    fn add(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_add_epi32(one, other) }
    }

    #[inline(always)]
    fn subtract(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_sub_epi32(one, other) }
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self, vector: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_slli_epi32::<BITS>(vector) }
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self, vector: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_srli_epi32::<BITS>(vector) }
    }

    #[inline(always)]
    fn next_band(self, vector: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_shuffle_epi32::<0b11_00_10_01>(vector) }
    }

    #[inline(always)]
    fn swap_values(self, vector: __m256i, _: usize) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_permute2x128_si256::<1>(vector, vector) }
    }

    #[inline(always)]
    fn is_zero(self, vector: __m256i) -> bool {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_testz_si256(vector, vector) == 1 }
    }
}
