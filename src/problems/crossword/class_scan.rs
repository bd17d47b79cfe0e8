//! Tests and summarises the letter classes of many words, at up to eight positions at once.
//!
//! With AVX2, a word's eight class numbers become eight lanes with one bit each:
//!
//! ```text
//! classes       2     0     3  ...
//! 1 << class  0100  0001  1000 ...
//! ```
//!
//! One `AND` with the forbidden classes then tests the word, and one `OR` adds it to the supports.

#![allow(unsafe_code, reason = "the SIMD kernels")]

use super::word_index::{ClassSet, WordId};
use crate::search::Simd;

/// The positions of one scan.
pub const LANES: usize = 8;

/// A set of classes for each position of a scan.
pub type Lanes = [ClassSet; LANES];

#[derive(Clone, Copy)]
pub struct ClassScan {
    /// True only if the processor has AVX2.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "there is no kernel"))]
    uses_avx2: bool,
}

/// The classes of consecutive words, from some position on.
#[derive(Clone, Copy)]
pub struct ClassRows<'a> {
    pub first_word: WordId,
    pub word_length: usize,
    /// It is padded, so that even the last word has a class for every lane.
    pub classes: &'a [u8],
}

impl ClassRows<'_> {
    /// The lanes beyond the end of the word are meaningless.
    #[inline(always)]
    fn row(self, word: WordId) -> [u8; LANES] {
        let start = (word - self.first_word) as usize * self.word_length;
        self.classes[start..start + LANES].try_into().expect("it has that length")
    }
}

impl ClassScan {
    pub fn new(widest: Simd) -> Self {
        Self { uses_avx2: widest.min(Simd::detect()) >= Simd::Avx2 }
    }

    /// Moves the words that have no forbidden class to the front, in order, and returns their
    /// number. The lanes beyond the end of the words must be empty.
    pub fn retain(self, rows: ClassRows<'_>, forbidden: Lanes, mut words: &mut [WordId]) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.uses_avx2 {
            // SAFETY: `new` has checked the processor.
            return unsafe { avx2::retain(rows, forbidden, words) };
        }
        for (lane, set) in forbidden.into_iter().enumerate().filter(|&(_, set)| set != 0) {
            words = retain(words, |word| set >> rows.row(word)[lane] & 1 == 0);
        }
        words.len()
    }

    /// The classes that the words have. The lanes beyond their end are meaningless.
    pub fn supports(self, rows: ClassRows<'_>, words: &[WordId]) -> Lanes {
        #[cfg(target_arch = "x86_64")]
        if self.uses_avx2 {
            // SAFETY: `new` has checked the processor.
            return unsafe { avx2::supports(rows, words) };
        }
        let mut supports = Lanes::default();
        for row in words.iter().map(|&word| rows.row(word)) {
            supports.iter_mut().zip(row).for_each(|(support, class)| *support |= 1 << class);
        }
        supports
    }
}

/// Moves the words that pass to the front, in order. It is branchless, because the result of the
/// test is unpredictable.
#[inline(always)]
pub fn retain(words: &mut [WordId], passes: impl Fn(WordId) -> bool) -> &mut [WordId] {
    let mut retained = 0;
    for index in 0..words.len() {
        let word = words[index];
        words[retained] = word;
        retained += usize::from(passes(word));
    }
    &mut words[..retained]
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{ClassRows, Lanes, WordId};

    #[inline]
    #[target_feature(enable = "avx2")]
    fn one_hot(rows: ClassRows<'_>, word: WordId) -> __m256i {
        let classes = _mm_cvtsi64_si128(i64::from_le_bytes(rows.row(word)));
        _mm256_sllv_epi32(_mm256_set1_epi32(1), _mm256_cvtepu8_epi32(classes))
    }

    #[target_feature(enable = "avx2")]
    pub fn retain(rows: ClassRows<'_>, forbidden: Lanes, words: &mut [WordId]) -> usize {
        // SAFETY: both types are 32 bytes of integers.
        let forbidden = unsafe { transmute::<Lanes, __m256i>(forbidden) };
        super::retain(words, |word| _mm256_testz_si256(one_hot(rows, word), forbidden) != 0).len()
    }

    #[target_feature(enable = "avx2")]
    pub fn supports(rows: ClassRows<'_>, words: &[WordId]) -> Lanes {
        let mut supports = _mm256_setzero_si256();
        for &word in words {
            supports = _mm256_or_si256(supports, one_hot(rows, word));
        }
        // SAFETY: both types are 32 bytes of integers.
        unsafe { transmute::<__m256i, Lanes>(supports) }
    }
}
