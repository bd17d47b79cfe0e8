//! The lane operations for AVX2, with 16 boards per vector. AVX2 cannot permute 16-bit lanes, so
//! this shuffles bytes within each half of a vector instead.

use std::arch::x86_64::*;

use super::vector::{self, PassState, QueensLanes};
use super::{AttackTable, DE_BRUIJN};
use crate::search::Simd;

/// Proof that the processor supports AVX2.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx2).then_some(Self(()))
    }
}

/// For each subset of eight lanes, the byte shuffle that moves them to the front.
static PACK_SHUFFLES: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut selection = 0;
    while selection < 256 {
        let (mut lanes, mut byte) = (selection as u8, 0);
        while lanes != 0 {
            shuffles[selection][byte] = 2 * lanes.trailing_zeros() as u8;
            shuffles[selection][byte + 1] = shuffles[selection][byte] + 1;
            lanes &= lanes - 1;
            byte += 2;
        }
        selection += 1;
    }
    shuffles
};

#[target_feature(enable = "avx2,popcnt")]
fn pass<const COLUMNS: usize>(lanes: Avx2, state: PassState<'_>) -> (usize, usize) {
    vector::pass::<_, COLUMNS>(lanes, state)
}

impl QueensLanes for Avx2 {
    const COUNT: usize = 16;
    const TICKS: u64 = 2;
    type Vector = __m256i;
    /// The shuffles for the two halves of a table. Each gives 0 for an index in the other half.
    type TableIndexes = [__m256i; 2];
    /// The shuffle for both halves, and the number of selected lanes in the first half.
    type Selection = (__m256i, usize);

    #[inline(always)]
    fn load(self, from: &[u16]) -> __m256i {
        // SAFETY: `self` proves AVX2 support, and the slice is exactly one vector.
        unsafe { _mm256_loadu_si256(from[..Self::COUNT].as_ptr().cast()) }
    }

    #[inline(always)]
    fn lowest_bit(self, masks: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_and_si256(masks, _mm256_sub_epi16(_mm256_setzero_si256(), masks)) }
    }

    #[inline(always)]
    fn without(self, masks: __m256i, bits: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_andnot_si256(bits, masks) }
    }

    #[inline(always)]
    fn union(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_or_si256(one, other) }
    }

    #[inline(always)]
    fn min(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe { _mm256_min_epu16(one, other) }
    }

    #[inline(always)]
    fn indexes(self, bits: __m256i) -> [__m256i; 2] {
        // SAFETY: `self` proves AVX2 support.
        unsafe {
            let indexes = _mm256_mullo_epi16(bits, _mm256_set1_epi16(DE_BRUIJN as i16));
            let doubled =
                _mm256_mullo_epi16(_mm256_srli_epi16(indexes, 12), _mm256_set1_epi16(0x0202));
            // Adding 0x70 sets the top bit of byte indexes from 16 up, so the shuffle gives 0 for
            // them.
            let first_half = _mm256_add_epi16(doubled, _mm256_set1_epi16(0x7170));
            [first_half, _mm256_xor_si256(first_half, _mm256_set1_epi8(i8::MIN))]
        }
    }

    #[inline(always)]
    fn look_up(self, table: &AttackTable, indexes: [__m256i; 2]) -> __m256i {
        // SAFETY: `self` proves AVX2 support, and each half of a table is 128 bits.
        unsafe {
            let first = _mm256_broadcastsi128_si256(_mm_loadu_si128(table[..8].as_ptr().cast()));
            let second = _mm256_broadcastsi128_si256(_mm_loadu_si128(table[8..].as_ptr().cast()));
            _mm256_or_si256(
                _mm256_shuffle_epi8(first, indexes[0]),
                _mm256_shuffle_epi8(second, indexes[1]),
            )
        }
    }

    #[inline(always)]
    fn keep_if_popcount(self, values: __m256i, masks: __m256i, bits: usize) -> __m256i {
        // SAFETY: `self` proves AVX2 support.
        unsafe {
            let bits_in_nibble = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let table = _mm256_broadcastsi128_si256(bits_in_nibble);
            let nibble = _mm256_set1_epi8(0x0F);
            let low = _mm256_shuffle_epi8(table, _mm256_and_si256(masks, nibble));
            let high =
                _mm256_shuffle_epi8(table, _mm256_and_si256(_mm256_srli_epi16(masks, 4), nibble));
            let counts = _mm256_maddubs_epi16(_mm256_add_epi8(low, high), _mm256_set1_epi8(1));
            _mm256_and_si256(values, _mm256_cmpeq_epi16(counts, _mm256_set1_epi16(bits as i16)))
        }
    }

    #[inline(always)]
    fn select(self, values: __m256i) -> ((__m256i, usize), usize) {
        // SAFETY: `self` proves AVX2 support, and each shuffle is 128 bits.
        unsafe {
            let zero = _mm256_cmpeq_epi16(values, _mm256_setzero_si256());
            let [first, _, second, _] =
                (!_mm256_movemask_epi8(_mm256_packs_epi16(zero, zero))).to_le_bytes();
            let shuffle = _mm256_loadu2_m128i(
                PACK_SHUFFLES[usize::from(second)].as_ptr().cast(),
                PACK_SHUFFLES[usize::from(first)].as_ptr().cast(),
            );
            let first_count = first.count_ones() as usize;
            ((shuffle, first_count), first_count + second.count_ones() as usize)
        }
    }

    #[inline(always)]
    fn pack(self, values: __m256i, (shuffle, first_count): (__m256i, usize), to: &mut [u16]) {
        let to = &mut to[..Self::COUNT];
        // SAFETY: `self` proves AVX2 support, and each slice is exactly 128 bits.
        unsafe {
            let packed = _mm256_shuffle_epi8(values, shuffle);
            _mm_storeu_si128(to[..8].as_mut_ptr().cast(), _mm256_castsi256_si128(packed));
            let second = _mm256_extracti128_si256(packed, 1);
            _mm_storeu_si128(to[first_count..][..8].as_mut_ptr().cast(), second);
        }
    }

    fn pass<const COLUMNS: usize>(self, state: PassState<'_>) -> (usize, usize) {
        // SAFETY: `self` proves AVX2 support.
        unsafe { pass::<COLUMNS>(self, state) }
    }
}
