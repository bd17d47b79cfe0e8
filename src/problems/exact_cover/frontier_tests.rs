use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::search::frontier::testing::*;
use crate::search::{Problem, Shard, Simd};

fn search(matrix: CoverMatrix) -> AlgorithmX<SubsetIndexes> {
    AlgorithmX::new(Arc::new(matrix), Arc::default(), Simd::detect())
}

/// Subsets of nearby primary items, with colours. Many instances have no solution. The secondary
/// items come in identical copies, so that some keys need several words.
fn random_cover(random: &mut Rng) -> AlgorithmX<SubsetIndexes> {
    let (primary, reach) = (random.usize(1..16), random.usize(2..8));
    let (secondary, copies, colours) = (random.usize(..5), random.usize(1..10), random.u32(..6));
    let mut numbers = Vec::from_iter(0..primary);
    random.shuffle(&mut numbers);
    let mut matrix = CoverMatrix::new(primary, secondary * copies);
    for _ in 0..random.usize(primary..=4 * primary) {
        let (nearby, size) = (numbers.iter().skip(random.usize(..primary)), random.usize(1..4));
        let items = random.choose_multiple(nearby.take(reach).copied(), size);
        let mut entries: Vec<_> = items.into_iter().map(ColouredItem::uncoloured).collect();
        for first in (primary as u32..).step_by(copies).take(secondary) {
            if random.u8(..4) == 0 {
                let colour = random.u32(..=colours);
                entries.extend((first..).take(copies).map(|item| ColouredItem { item, colour }));
            }
        }
        matrix.add_subset(&entries).unwrap();
    }
    search(matrix)
}

/// The cells and the dominoes are both in a random order.
fn dominoes(rows: usize, columns: usize, random: &mut Rng) -> AlgorithmX<SubsetIndexes> {
    let mut cells = Vec::from_iter(0..rows * columns);
    let across = (0..cells.len()).filter(|cell| cell % columns > 0).map(|cell| [cell - 1, cell]);
    let mut pairs = Vec::from_iter(across.chain((columns..cells.len()).map(|c| [c - columns, c])));
    random.shuffle(&mut cells);
    random.shuffle(&mut pairs);
    let mut matrix = CoverMatrix::new(cells.len(), 0);
    for pair in pairs {
        matrix.add_subset(&pair.map(|cell| ColouredItem::uncoloured(cells[cell]))).unwrap();
    }
    search(matrix)
}

#[test]
fn frontier_counts_match_listings() {
    check_against_listings(0..400, random_cover);
}

#[test]
#[ignore = "takes a minute"]
fn frontier_counts_match_listings_of_many_more_covers() {
    check_against_listings(400..40_000, random_cover);
}

#[test]
fn a_narrow_order_is_found_for_shuffled_tilings() {
    let mut random = Rng::with_seed(1);
    for (rows, columns, tilings) in
        [(12, 12, 53_060_477_521_960_000), (2, 80, 37_889_062_373_143_906)]
    {
        for _ in 0..5 {
            let search = dominoes(rows, columns, &mut random);
            assert_eq!(count_node(search.frontier_model().unwrap(), 200 << 10), Some(tilings));
        }
    }
}

#[test]
fn shards_of_a_large_count_add_up_without_spare_memory() {
    let mut random = Rng::with_seed(2);
    let search = dominoes(10, 10, &mut random);
    let shard =
        |index| count_with_interruptions(&search, Shard { index, count: 2 }, 0, &mut random);
    assert_eq!((0..2).map(shard).sum::<u64>(), 258_584_046_368);
}
