//! The `region_queens` recipe.

use super::RecipeSpec;
use crate::generators::region_queens::{self, GeneratedQueens, MAX_SIDE};
use crate::input::InputError;
use crate::problems::region_queens::RegionPlacement;
use crate::request::{BuildContext, fields};
use crate::runtime::Recipe;
use crate::schema::{Difficulty, Puzzle, RegionQueens, RegionQueensRecipe, problem};

impl RecipeSpec for RegionQueensRecipe {
    fn build(&self, _: &BuildContext<'_>) -> Result<Recipe, InputError> {
        let side = fields::in_range("n", self.n, 1..=MAX_SIDE)?;
        let difficulty = fields::enumeration::<Difficulty>("difficulty", self.difficulty)?.into();
        Ok(Recipe::new(move |rng| region_queens::generator(side, difficulty, rng)))
    }
}

impl From<GeneratedQueens> for Puzzle {
    fn from(GeneratedQueens { regions, rows, rating }: GeneratedQueens) -> Self {
        let problem =
            problem::Kind::RegionQueens(RegionQueens { regions, ..RegionQueens::default() });
        super::rated(Self::new(problem, [RegionPlacement { rows }.into()]), rating)
    }
}
