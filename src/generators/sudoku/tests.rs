//! The promises of each recipe are tested through the service, in `tests/service`.

use super::*;
use crate::analysis::Difficulty;
use crate::generators::finish;

#[test]
fn a_puzzle_depends_neither_on_the_slices_nor_on_the_kernel() {
    for (side, box_rows, is_killer) in [(9, 3, false), (6, 2, false), (6, 2, true)] {
        let rules = VariantSudoku::with_boxes(side, box_rows);
        let recipe = SudokuRecipe {
            rules,
            difficulty: Some(Difficulty::Medium),
            is_killer,
            ..Default::default()
        };
        let expected = generate(recipe.clone(), 5);
        for simd in Simd::supported() {
            let factory = Arc::new(SudokuFactory::new(recipe.clone(), simd).unwrap());
            assert_eq!(finish(factory.generator(Rng::new(5)), 100).unwrap(), expected);
        }
    }
}

#[test]
fn the_orbits_of_each_symmetry_cover_the_grid_once() {
    use Symmetry::*;
    for (symmetry, count) in [(None, 81), (Rotate180, 41), (Rotate90, 21), (Mirror, 45)] {
        let orbits = symmetry.orbits(9);
        let mut cells = orbits.concat();
        cells.sort_unstable();
        assert_eq!((orbits.len(), cells), (count, (0..81).collect()));
    }
}
