//! The lane operations for AVX-512, with 32 boards per vector.

use std::arch::x86_64::*;

use super::vector::{self, PassState, QueensLanes};
use super::{AttackTable, DE_BRUIJN};
use crate::search::Simd;

/// Proof that the processor supports the AVX-512 subsets that [`Simd::detect`] checks.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx512).then_some(Self(()))
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,avx512bitalg,popcnt")]
fn pass<const COLUMNS: usize>(lanes: Avx512, state: PassState<'_>) -> (usize, usize) {
    vector::pass::<_, COLUMNS>(lanes, state)
}

impl QueensLanes for Avx512 {
    const COUNT: usize = 32;
    const TICKS: u64 = 2;
    type Vector = __m512i;
    type TableIndexes = __m512i;
    type Selection = __mmask32;

    #[inline(always)]
    fn load(self, from: &[u16]) -> __m512i {
        // SAFETY: `self` proves AVX-512 support, and the slice is exactly one vector.
        unsafe { _mm512_loadu_si512(from[..Self::COUNT].as_ptr().cast()) }
    }

    #[inline(always)]
    fn lowest_bit(self, masks: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_and_si512(masks, _mm512_sub_epi16(_mm512_setzero_si512(), masks)) }
    }

    #[inline(always)]
    fn without(self, masks: __m512i, bits: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_andnot_si512(bits, masks) }
    }

    #[inline(always)]
    fn union(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_or_si512(one, other) }
    }

    #[inline(always)]
    fn min(self, one: __m512i, other: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { _mm512_min_epu16(one, other) }
    }

    #[inline(always)]
    fn indexes(self, bits: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe {
            _mm512_srli_epi16(_mm512_mullo_epi16(bits, _mm512_set1_epi16(DE_BRUIJN as i16)), 12)
        }
    }

    #[inline(always)]
    fn look_up(self, table: &AttackTable, indexes: __m512i) -> __m512i {
        // SAFETY: `self` proves AVX-512 support, and a table is exactly half a vector.
        unsafe {
            let table = _mm512_zextsi256_si512(_mm256_loadu_si256(table.as_ptr().cast()));
            _mm512_permutexvar_epi16(indexes, table)
        }
    }

    #[inline(always)]
    fn keep_if_popcount(self, values: __m512i, masks: __m512i, bits: usize) -> __m512i {
        // SAFETY: `self` proves AVX-512 support.
        unsafe {
            let wanted = _mm512_set1_epi16(bits as i16);
            _mm512_maskz_mov_epi16(
                _mm512_cmpeq_epi16_mask(_mm512_popcnt_epi16(masks), wanted),
                values,
            )
        }
    }

    #[inline(always)]
    fn select(self, values: __m512i) -> (__mmask32, usize) {
        // SAFETY: `self` proves AVX-512 support.
        let selection = unsafe { _mm512_test_epi16_mask(values, values) };
        (selection, selection.count_ones() as usize)
    }

    #[inline(always)]
    fn pack(self, values: __m512i, selection: __mmask32, to: &mut [u16]) {
        // Compressing straight to memory is microcoded on Zen 4, and many times slower. Merging
        // into `values` rather than zeroing avoids a false dependency on the old register.
        // SAFETY: `self` proves AVX-512 support, and the slice is exactly one vector.
        unsafe {
            let packed = _mm512_mask_compress_epi16(values, selection, values);
            _mm512_storeu_si512(to[..Self::COUNT].as_mut_ptr().cast(), packed);
        }
    }

    fn pass<const COLUMNS: usize>(self, state: PassState<'_>) -> (usize, usize) {
        // SAFETY: `self` proves AVX-512 support.
        unsafe { pass::<COLUMNS>(self, state) }
    }
}
