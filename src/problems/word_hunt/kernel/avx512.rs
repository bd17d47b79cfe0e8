//! The kernel's loops in AVX-512, with one path in each of 16 lanes. They mirror those in `scalar`.

use std::arch::x86_64::*;

use super::rounds::RoundLoops;
use super::scratch::{KernelScratch, PathStack};
use super::small_board::{BoardTables, MAX_CELLS};
use crate::problems::word_hunt::trie::TrieNode;
use crate::search::Simd;

const LANES: usize = 16;

/// A proof that the processor has the AVX-512 subsets that [`Simd::detect`] checks.
pub struct Avx512(());

impl Avx512 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx512).then_some(Self(()))
    }
}

impl RoundLoops for Avx512 {
    fn extend(&self, tables: &BoardTables, scratch: &mut KernelScratch, count: usize) {
        // SAFETY: `self` exists only if the processor has the required features.
        unsafe { extend(tables, scratch, count) }
    }

    fn filter_paths(&self, tables: &BoardTables, scratch: &mut KernelScratch, count: usize) {
        // SAFETY: `self` exists only if the processor has the required features.
        unsafe { filter_paths(tables, scratch, count) }
    }
}

#[target_feature(enable = "avx512f,avx512vpopcntdq,popcnt")]
fn extend(tables: &BoardTables, scratch: &mut KernelScratch, count: usize) {
    let KernelScratch { stack, height, new_paths, .. } = scratch;
    let first = *height - count;
    let mut next_slot = first;
    for new in (0..count).step_by(LANES) {
        let path = first + new;
        let (mask, first_child) = (load(&stack.masks[path..]), load(&stack.first_children[path..]));
        let (used, untried) = (load(&stack.used[path..]), load(&stack.untried[path..]));
        let minus_one = _mm512_sub_epi32(untried, _mm512_set1_epi32(1));
        let cell = _mm512_popcnt_epi32(_mm512_andnot_si512(untried, minus_one));
        let below = _mm512_popcnt_epi32(_mm512_and_si512(
            mask,
            lookup_by_cell(&tables.letters_below, cell),
        ));
        store(cell, &mut new_paths.cells[new..]);
        store(_mm512_add_epi32(first_child, below), &mut new_paths.node_ids[new..]);
        store(
            _mm512_or_si512(used, _mm512_andnot_si512(minus_one, untried)),
            &mut new_paths.used[new..],
        );

        let rest = _mm512_and_si512(untried, minus_one);
        next_slot +=
            push(stack, next_slot, [mask, first_child, used, rest], first_lanes(count - new));
    }
    *height = next_slot;
}

#[target_feature(enable = "avx512f,popcnt")]
fn filter_paths(tables: &BoardTables, scratch: &mut KernelScratch, count: usize) {
    let KernelScratch { stack, new_paths, words, .. } = scratch;
    let (mut height, mut word_count) = (scratch.height, scratch.word_count);
    for new in (0..count).step_by(LANES) {
        let lanes = first_lanes(count - new);
        let (mask, first_child) = load_nodes(&new_paths.nodes[new..]);
        // `ENDS_WORD` is the sign bit.
        let ends_word = _mm512_mask_cmplt_epi32_mask(lanes, mask, _mm512_setzero_si512());
        compress_store(load(&new_paths.node_ids[new..]), ends_word, &mut words[word_count..]);
        word_count += ends_word.count_ones() as usize;

        // The permutation reads only the low four bits of each lane.
        let (mut matching, mut letters) = (_mm512_setzero_si512(), mask);
        for table in &tables.cells_with {
            matching = _mm512_or_si512(matching, _mm512_permutexvar_epi32(letters, load(table)));
            letters = _mm512_srli_epi32(letters, 4);
        }
        let (used, neighbours) = (
            load(&new_paths.used[new..]),
            lookup_by_cell(&tables.neighbours, load(&new_paths.cells[new..])),
        );
        let untried = _mm512_andnot_si512(used, _mm512_and_si512(matching, neighbours));
        height += push(stack, height, [mask, first_child, used, untried], lanes);
    }
    (scratch.height, scratch.word_count) = (height, word_count);
}

/// Stores the paths in `lanes` that have an untried cell at `height`, and returns their number.
#[inline]
#[target_feature(enable = "avx512f,popcnt")]
fn push(stack: &mut PathStack, height: usize, paths: [__m512i; 4], lanes: __mmask16) -> usize {
    let [mask, first_child, used, untried] = paths;
    let alive = _mm512_mask_test_epi32_mask(lanes, untried, untried);
    compress_store(mask, alive, &mut stack.masks[height..]);
    compress_store(first_child, alive, &mut stack.first_children[height..]);
    compress_store(used, alive, &mut stack.used[height..]);
    compress_store(untried, alive, &mut stack.untried[height..]);
    alive.count_ones() as usize
}

fn first_lanes(count: usize) -> __mmask16 {
    ((1u32 << count.min(LANES)) - 1) as __mmask16
}

#[inline]
#[target_feature(enable = "avx512f")]
fn lookup_by_cell(table: &[u32; MAX_CELLS], cells: __m512i) -> __m512i {
    _mm512_permutex2var_epi32(load(table), cells, load(&table[LANES..]))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn compress_store(values: __m512i, lanes: __mmask16, to: &mut [u32]) {
    // Compressing straight to memory is microcoded on Zen 4, and many times slower.
    store(_mm512_mask_compress_epi32(values, lanes, values), to);
}

/// The masks and the first children of 16 nodes.
#[inline]
#[target_feature(enable = "avx512f")]
fn load_nodes(nodes: &[TrieNode]) -> (__m512i, __m512i) {
    // SAFETY: each slice has exactly 8 nodes, which are 16 `u32`s without padding, or one vector.
    let [low, high] = [&nodes[..8], &nodes[8..16]]
        .map(|half| unsafe { _mm512_loadu_si512(half.as_ptr().cast()) });
    let even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    let odd = _mm512_add_epi32(even, _mm512_set1_epi32(1));
    (_mm512_permutex2var_epi32(low, even, high), _mm512_permutex2var_epi32(low, odd, high))
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load(from: &[u32]) -> __m512i {
    // SAFETY: the bounds-checked slice has exactly the size of one vector.
    unsafe { _mm512_loadu_si512(from[..LANES].as_ptr().cast()) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store(values: __m512i, to: &mut [u32]) {
    // SAFETY: the bounds-checked slice has exactly the size of one vector.
    unsafe { _mm512_storeu_si512(to[..LANES].as_mut_ptr().cast(), values) }
}
