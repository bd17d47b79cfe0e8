//! Makes a killer. Every cell starts as a cage of its own, and adjacent cages are merged, the
//! smallest first, while the technique solver can still fill them.

use super::Attempt;
use crate::analysis::Rating;
use crate::analysis::sudoku::Layout;
use crate::problems::sudoku::{Cage, VariantSudoku};

/// Larger cages have too many combinations for a player.
const MAX_CAGE_CELLS: usize = 5;

/// The cage of each cell, which is named by one of its cells.
type Partition = Vec<usize>;

impl Attempt<'_> {
    pub(super) async fn merge_cages(&mut self) -> Option<(VariantSudoku, Rating)> {
        let (recipe, side) = (&self.factory.recipe, self.factory.recipe.rules.side);
        let mut partition: Partition = (0..side * side).collect();
        let across = (0..side * side).filter(|cell| cell % side > 0).map(|cell| [cell - 1, cell]);
        let mut borders: Vec<_> =
            across.chain((side..side * side).map(|cell| [cell - side, cell])).collect();
        self.rng.shuffle(&mut borders);
        while let Some(border) = take_smallest(&mut borders, &partition) {
            let Some((merged, cells)) = self.merged(&partition, border) else { continue };
            let puzzle = self.killer(&merged);
            self.meter.spend(200 * side.pow(3) as u64).await;
            if self.proves(&Layout::new(&puzzle), &puzzle, &cells).await {
                partition = merged;
            }
        }
        let puzzle = self.killer(&partition);
        // That is 36 cages for side 9.
        if 9 * puzzle.cages.len() > 4 * partition.len() {
            return None;
        }
        let grade = self.grade(&Layout::new(&puzzle), &puzzle).await?;
        recipe.accepts(grade).then_some((puzzle, grade.rating))
    }

    /// Removes a border and its symmetric images. Also returns the cells of the cages that changed.
    /// `None` if a cage would be too large, or would repeat a value.
    fn merged(
        &self,
        partition: &Partition,
        mut border: [usize; 2],
    ) -> Option<(Partition, Vec<usize>)> {
        let recipe = &self.factory.recipe;
        let (mut merged, mut changed) = (partition.clone(), Vec::new());
        while let [kept, gone] = border.map(|cell| merged[cell])
            && kept != gone
        {
            let cells: Vec<_> =
                (0..merged.len()).filter(|&cell| [kept, gone].contains(&merged[cell])).collect();
            let values = cells.iter().fold(0u32, |values, &cell| values | 1 << self.solution[cell]);
            if cells.len() > MAX_CAGE_CELLS || values.count_ones() as usize != cells.len() {
                return None;
            }
            cells.iter().for_each(|&cell| merged[cell] = kept);
            changed.extend(cells);
            border = border.map(|cell| recipe.symmetry.image(cell, recipe.rules.side));
        }
        Some((merged, changed))
    }

    /// The cages are in the reading order of their first cells.
    fn killer(&self, partition: &Partition) -> VariantSudoku {
        let mut groups = vec![Vec::new(); partition.len()];
        partition.iter().enumerate().for_each(|(cell, &cage)| groups[cage].push(cell));
        groups.retain(|cells| !cells.is_empty());
        groups.sort_unstable();
        let cage = |cells: Vec<usize>| {
            let sum = cells.iter().map(|&cell| u32::from(self.solution[cell]) + 1).sum();
            Cage { cells, sum: Some(sum) }
        };
        VariantSudoku {
            cages: groups.into_iter().map(cage).collect(),
            ..self.factory.recipe.rules.clone()
        }
    }
}

/// Takes a border of the smallest cage that has one left.
fn take_smallest(borders: &mut Vec<[usize; 2]>, partition: &Partition) -> Option<[usize; 2]> {
    borders.retain(|&[one, other]| partition[one] != partition[other]);
    let mut sizes = vec![0; partition.len()];
    partition.iter().for_each(|&cage| sizes[cage] += 1);
    let smaller =
        |&index: &usize| borders[index].map(|cell| sizes[partition[cell]]).into_iter().min();
    let index = (0..borders.len()).min_by_key(smaller)?;
    Some(borders.remove(index))
}
