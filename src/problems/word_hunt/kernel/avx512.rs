//! The kernel's loops, 16 paths at a time. Each line has its twin in `plain`.

use std::arch::x86_64::*;

use super::{Loops, MAX_CELLS, Scratch, Stack, Tables};
use crate::problems::word_hunt::trie::Node;
use crate::search::Simd;

const LANES: usize = 16;

/// Exists only on a processor with the AVX-512 subsets that [`Simd::detect`] asks for.
pub struct Avx512(());

impl Avx512 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx512).then_some(Self(()))
    }
}

impl Loops for Avx512 {
    fn extend(&self, tables: &Tables, scratch: &mut Scratch, count: usize) {
        // SAFETY: `self` proves the instructions.
        unsafe { extend(tables, scratch, count) }
    }

    fn sift(&self, tables: &Tables, scratch: &mut Scratch, count: usize) {
        // SAFETY: `self` proves the instructions.
        unsafe { sift(tables, scratch, count) }
    }
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,popcnt")]
fn extend(tables: &Tables, scratch: &mut Scratch, count: usize) {
    let Scratch { stack, height, fresh, .. } = scratch;
    let first = *height - count;
    let mut kept = first;
    for new in (0..count).step_by(LANES) {
        let path = first + new;
        let (mask, first_child) = (load(&stack.masks[path..]), load(&stack.first_children[path..]));
        let (used, untried) = (load(&stack.used[path..]), load(&stack.untried[path..]));
        let less_one = _mm512_sub_epi32(untried, _mm512_set1_epi32(1));
        let cell = _mm512_popcnt_epi32(_mm512_andnot_si512(untried, less_one));
        let below =
            _mm512_popcnt_epi32(_mm512_and_si512(mask, by_cell(&tables.letters_below, cell)));
        store(cell, &mut fresh.cells[new..]);
        store(_mm512_add_epi32(first_child, below), &mut fresh.node_ids[new..]);
        store(
            _mm512_or_si512(used, _mm512_andnot_si512(less_one, untried)),
            &mut fresh.used[new..],
        );

        let rest = _mm512_and_si512(untried, less_one);
        kept += push(stack, kept, [mask, first_child, used, rest], first_lanes(count - new));
    }
    *height = kept;
}

#[target_feature(enable = "avx512f,popcnt")]
fn sift(tables: &Tables, scratch: &mut Scratch, count: usize) {
    let Scratch { stack, fresh, words, .. } = scratch;
    let (mut height, mut word_count) = (scratch.height, scratch.word_count);
    for new in (0..count).step_by(LANES) {
        let lanes = first_lanes(count - new);
        let (mask, first_child) = load_nodes(&fresh.nodes[new..]);
        // The bit that ends a word is the sign.
        let ends_word = _mm512_mask_cmplt_epi32_mask(lanes, mask, _mm512_setzero_si512());
        pack(load(&fresh.node_ids[new..]), ends_word, &mut words[word_count..]);
        word_count += ends_word.count_ones() as usize;

        // The permutation reads only the low four bits of each lane.
        let (mut fitting, mut letters) = (_mm512_setzero_si512(), mask);
        for table in &tables.cells_with {
            fitting = _mm512_or_si512(fitting, _mm512_permutexvar_epi32(letters, load(table)));
            letters = _mm512_srli_epi32(letters, 4);
        }
        let (used, neighbours) =
            (load(&fresh.used[new..]), by_cell(&tables.neighbours, load(&fresh.cells[new..])));
        let untried = _mm512_andnot_si512(used, _mm512_and_si512(fitting, neighbours));
        height += push(stack, height, [mask, first_child, used, untried], lanes);
    }
    (scratch.height, scratch.word_count) = (height, word_count);
}

/// Stores at `height` those of `lanes` that have a cell to try, and says how many.
#[inline]
#[target_feature(enable = "avx512f,popcnt")]
fn push(stack: &mut Stack, height: usize, paths: [__m512i; 4], lanes: __mmask16) -> usize {
    let [mask, first_child, used, untried] = paths;
    let alive = _mm512_mask_test_epi32_mask(lanes, untried, untried);
    pack(mask, alive, &mut stack.masks[height..]);
    pack(first_child, alive, &mut stack.first_children[height..]);
    pack(used, alive, &mut stack.used[height..]);
    pack(untried, alive, &mut stack.untried[height..]);
    alive.count_ones() as usize
}

fn first_lanes(count: usize) -> __mmask16 {
    ((1u32 << count.min(LANES)) - 1) as __mmask16
}

#[inline]
#[target_feature(enable = "avx512f")]
fn by_cell(table: &[u32; MAX_CELLS], cells: __m512i) -> __m512i {
    _mm512_permutex2var_epi32(load(table), cells, load(&table[LANES..]))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn pack(values: __m512i, lanes: __mmask16, to: &mut [u32]) {
    // Compressing straight to memory is microcoded on Zen 4, and many times slower.
    store(_mm512_mask_compress_epi32(values, lanes, values), to);
}

/// The masks and the first children of 16 nodes.
#[inline]
#[target_feature(enable = "avx512f")]
fn load_nodes(nodes: &[Node]) -> (__m512i, __m512i) {
    // SAFETY: each slice is cut to 8 nodes, which are 16 plain numbers and so one vector.
    let [low, high] = [&nodes[..8], &nodes[8..16]]
        .map(|half| unsafe { _mm512_loadu_si512(half.as_ptr().cast()) });
    let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    let odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
    (_mm512_permutex2var_epi32(low, even, high), _mm512_permutex2var_epi32(low, odd, high))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load(from: &[u32]) -> __m512i {
    // SAFETY: the slice is cut to one vector.
    unsafe { _mm512_loadu_si512(from[..LANES].as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store(values: __m512i, to: &mut [u32]) {
    // SAFETY: the slice is cut to one vector.
    unsafe { _mm512_storeu_si512(to[..LANES].as_mut_ptr().cast(), values) }
}
