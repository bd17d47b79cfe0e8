//! The `sudoku` recipe.

use std::sync::Arc;

use super::RecipeSpec;
use crate::analysis::sudoku::ratings_of;
use crate::generators::sudoku::{self, GeneratedSudoku, SudokuFactory};
use crate::input::InputError;
use crate::problems::sudoku::{SIDES, SYMBOLS, VARIANT_SIDES, VariantSudoku};
use crate::request::{BuildContext, fields, sudoku_variants};
use crate::runtime::{MemoryEstimate, Recipe};
use crate::schema::{
    self, Cage, Difficulty, Puzzle, Sudoku, SudokuRecipe, Symmetry, Technique, problem,
};

/// For each cell of the grid or of a rule: the model and the layout, and a generator's solvers.
const PROBLEM_BYTES_PER_CELL: usize = 6 << 10;
const TASK_BYTES_PER_CELL: usize = 3 << 10;

impl RecipeSpec for SudokuRecipe {
    fn extra_memory(&self, _: usize) -> MemoryEstimate {
        let cells = read_rules(self).map_or(0, |(message, rules)| {
            rules.givens.len()
                + sudoku_variants::rule_cells(&message)
                + rules.side * rules.renbans.len()
        });
        MemoryEstimate {
            problem: PROBLEM_BYTES_PER_CELL * cells,
            task: TASK_BYTES_PER_CELL * cells,
            output: 0,
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Recipe, InputError> {
        let (message, rules) = read_rules(self)?;
        let technique: Option<_> =
            fields::enumeration::<Technique>("technique", self.technique)?.into();
        if technique.is_some_and(|technique| ratings_of(technique).is_none()) {
            return Err(InputError::new(
                "technique",
                "is a technique of region queens, not of Sudoku",
            ));
        }
        let recipe = sudoku::SudokuRecipe {
            rules,
            difficulty: fields::enumeration::<Difficulty>("difficulty", self.difficulty)?.into(),
            technique,
            symmetry: match fields::enumeration("symmetry", self.symmetry)? {
                Symmetry::Unspecified | Symmetry::None => sudoku::Symmetry::None,
                Symmetry::Rotate180 => sudoku::Symmetry::Rotate180,
                Symmetry::Rotate90 => sudoku::Symmetry::Rotate90,
                Symmetry::Mirror => sudoku::Symmetry::Mirror,
            },
            is_killer: self.killer,
        };
        let factory = match SudokuFactory::new(recipe, context.simd) {
            Ok(factory) => Arc::new(factory),
            Err(proof) => return Ok(Recipe::infeasible(proof)),
        };
        let message = Arc::new(message);
        Ok(Recipe::with_conversion(
            move |rng| factory.clone().generator(rng),
            move |made| puzzle(made, &message),
        ))
    }
}

/// The rules, both as each puzzle's message repeats them and as the generator needs them.
fn read_rules(recipe: &SudokuRecipe) -> Result<(Sudoku, VariantSudoku), InputError> {
    let mut message = recipe.rules.clone().unwrap_or_default();
    let side = (recipe.side != 0)
        .then(|| fields::in_range("side", recipe.side, VARIANT_SIDES))
        .transpose()?;
    if let Some(side) = side.filter(|_| message.regions.is_empty()) {
        if message.grid.is_empty() {
            message.grid = vec![".".repeat(side); side];
        }
        if message.box_rows == 0 && !SIDES.contains(&side) {
            message.box_rows = VariantSudoku::usual_box_rows(side) as i32;
            if message.box_rows == 1 {
                return Err(InputError::new(
                    "side",
                    format!("is {side}, which has no boxes: set rules.regions"),
                ));
            }
        }
    }
    let rules = sudoku_variants::read(&message).map_err(|error| error.within("rules"))?;
    if let Some(side) = side.filter(|&side| side != rules.side) {
        return Err(InputError::new(
            "side",
            format!("is {side}, but the rules are for side {}", rules.side),
        ));
    }
    if recipe.killer && rules.givens.iter().any(Option::is_some) {
        return Err(InputError::new("rules.grid", "has givens, but a killer has none"));
    }
    if recipe.killer && !rules.cages.is_empty() {
        return Err(InputError::new(
            "rules.cages",
            "must be empty, because a killer makes its own",
        ));
    }
    Ok((message, rules))
}

fn puzzle(GeneratedSudoku { puzzle, solution, rating }: GeneratedSudoku, rules: &Sudoku) -> Puzzle {
    let symbol = |given: &Option<u8>| {
        given.map_or('.', |value| SYMBOLS.as_bytes()[usize::from(value)].into())
    };
    let grid = puzzle.givens.chunks(puzzle.side).map(|row| row.iter().map(symbol).collect());
    let cages = puzzle.cages.iter().map(|cage| Cage {
        cells: schema::cells(cage.cells.iter().map(|&cell| puzzle.position(cell))),
        sum: cage.sum.unwrap_or(0) as i32,
    });
    let message = Sudoku { grid: grid.collect(), cages: cages.collect(), ..rules.clone() };
    super::rated(Puzzle::new(problem::Kind::Sudoku(message), [solution.into()]), rating)
}
