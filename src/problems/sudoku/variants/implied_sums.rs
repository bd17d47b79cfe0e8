//! The "innies and outies" of a killer Sudoku: sums that follow from the cages and the units.
//!
//! An area that consists of whole units has a known total. Subtracting the cages that lie in it
//! leaves a sum of the remaining cells. A cage that crosses its border contributes either its cells
//! inside, or its total minus its cells outside, whichever are fewer.

use arrayvec::ArrayVec;

use super::VariantSudoku;

/// A sum that is longer than the largest cage rarely prunes enough to pay for its set-up. The
/// limit stays within these, which were tuned on random 9x9 killers.
const MIN_TERM_LIMIT: usize = 4;
const MAX_TERMS: usize = 6;

/// The signed cells, and their total.
pub type ImpliedSum = (ArrayVec<(i64, usize), MAX_TERMS>, i64);

pub fn derive(sudoku: &VariantSudoku) -> Vec<ImpliedSum> {
    // The subtraction is valid only for cages that do not overlap, so later ones that do are left out.
    let (mut cages, mut is_caged) = (Vec::new(), vec![false; sudoku.givens.len()]);
    for cage in &sudoku.cages {
        if let Some(sum) = cage.sum.filter(|_| cage.cells.iter().all(|&cell| !is_caged[cell])) {
            cage.cells.iter().for_each(|&cell| is_caged[cell] = true);
            cages.push((&cage.cells[..], i64::from(sum)));
        }
    }
    let Some(largest) = cages.iter().map(|cage| cage.0.len()).max() else { return Vec::new() };
    let term_limit = largest.clamp(MIN_TERM_LIMIT, MAX_TERMS);
    let side = sudoku.side;
    let uncaged: Vec<_> = (0..is_caged.len()).filter(|&cell| !is_caged[cell]).collect();
    let rows: Vec<u8> = (0..side * side).map(|cell| (cell / side) as u8).collect();
    let columns: Vec<u8> = (0..side * side).map(|cell| (cell % side) as u8).collect();
    let runs: Vec<u32> = (0..side)
        .flat_map(|first| (first + 1..=side).map(move |end| (1 << end) - (1 << first)))
        .collect();
    let region_areas = region_areas(sudoku);

    let (mut sums, mut crossing) = (Vec::new(), Vec::new());
    for (unit_of, areas) in [(&rows, &runs), (&columns, &runs), (&sudoku.regions, &region_areas)] {
        let unit_bit = |cell: usize| 1u32 << unit_of[cell];
        let units_of_cages: Vec<u32> = cages
            .iter()
            .map(|cage| cage.0.iter().fold(0, |all, &cell| all | unit_bit(cell)))
            .collect();
        for &area in areas {
            let is_inside = |cell: &usize| area & unit_bit(*cell) != 0;
            let mut total = i64::from(area.count_ones()) * (side * (side + 1) / 2) as i64;
            crossing.clear();
            for (&cage, units) in cages.iter().zip(&units_of_cages) {
                total -= if units & !area == 0 { cage.1 } else { 0 };
                crossing.extend((units & area != 0 && units & !area != 0).then_some(cage));
            }
            for allows_outside in [false, true].into_iter().filter(|_| crossing.len() <= term_limit)
            {
                let sum = remainder(total, &uncaged, &crossing, is_inside, allows_outside);
                sums.extend(sum.filter(|sum| sum.0.len() <= term_limit));
            }
        }
    }
    sums.sort_unstable();
    sums.dedup();
    sums
}

/// Each region, and each pair of regions that share a cage, with a bit for each region.
fn region_areas(sudoku: &VariantSudoku) -> Vec<u32> {
    let bit = |&cell: &usize| 1u32 << sudoku.regions[cell];
    let pairs = sudoku
        .cages
        .iter()
        .flat_map(|cage| cage.cells.windows(2))
        .map(|pair| bit(&pair[0]) | bit(&pair[1]));
    let mut areas: Vec<u32> = (0..sudoku.side).map(|region| 1 << region).chain(pairs).collect();
    areas.sort_unstable();
    areas.dedup();
    areas
}

/// The sum that remains of an area's `total` after its whole cages, if it is short.
fn remainder(
    mut total: i64,
    uncaged: &[usize],
    crossing: &[(&[usize], i64)],
    is_inside: impl Fn(&usize) -> bool + Copy,
    allows_outside: bool,
) -> Option<ImpliedSum> {
    let mut terms = ArrayVec::<(i64, usize), MAX_TERMS>::new();
    uncaged
        .iter()
        .copied()
        .filter(is_inside)
        .try_for_each(|cell| terms.try_push((1, cell)).ok())?;
    for &(cells, sum) in crossing {
        let uses_outside =
            allows_outside && 2 * cells.iter().copied().filter(is_inside).count() > cells.len();
        total -= if uses_outside { sum } else { 0 };
        for &cell in cells.iter().filter(|cell| is_inside(cell) != uses_outside) {
            terms.try_push((if uses_outside { -1 } else { 1 }, cell)).ok()?;
        }
    }
    terms.sort_unstable_by_key(|term| term.1);
    // An area and its complement give the same sum, with opposite signs.
    let sign = terms.first().map_or(1, |term| term.0);
    let signed = terms.iter().map(|&(own, cell)| (sign * own, cell));
    (total != 0 || !terms.is_empty()).then(|| (signed.collect(), sign * total))
}
