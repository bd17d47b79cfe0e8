//! Sudoku with one solution, at a chosen difficulty.
//!
//! Each attempt starts from a random solution, which is then hidden: by removing givens, or for a
//! killer by merging cages. The technique solver rates the result, as `Explain` would.

mod cages;
mod givens;
mod recipe;
mod symmetry;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use recipe::SudokuRecipe;
pub use symmetry::Symmetry;

use crate::analysis::Rating;
use crate::analysis::sudoku::Layout;
use crate::constraints::{ConstraintSearch, Network, SearchMode};
use crate::problems::Infeasibility;
use crate::problems::sudoku::{BandSearch, SolvedGrid, SudokuPuzzle, VariantSudoku};
use crate::search::blocking::first_solutions;
use crate::search::coroutine::{Coroutine, Meter};
use crate::search::{Rng, Simd};

#[derive(Debug, PartialEq, Eq)]
pub struct GeneratedSudoku {
    pub puzzle: VariantSudoku,
    pub solution: SolvedGrid,
    pub rating: Rating,
}

/// What all the puzzles of one recipe share.
pub struct SudokuFactory {
    recipe: SudokuRecipe,
    simd: Simd,
    /// The model of the rules. A classic 9x9 has none, and uses the SIMD solver.
    network: Option<Arc<Network>>,
    /// Built once a solution has shown that the rules can be obeyed.
    layout: std::sync::OnceLock<Layout>,
}

/// One attempt at a puzzle.
struct Attempt<'a> {
    factory: &'a SudokuFactory,
    solution: &'a [u8],
    rng: &'a mut Rng,
    meter: &'a Meter,
}

impl SudokuFactory {
    /// Fails if the recipe is evidently impossible.
    pub fn new(recipe: SudokuRecipe, simd: Simd) -> Result<Self, Infeasibility> {
        recipe.check_feasible()?;
        let compile = || Arc::new(Network::compile(recipe.rules.to_model()));
        let network = (recipe.rules.side != 9 || recipe.rules.to_classic().is_none()).then(compile);
        Ok(Self { recipe, simd, network, layout: std::sync::OnceLock::new() })
    }

    pub fn generator(
        self: Arc<Self>,
        mut rng: Rng,
    ) -> Coroutine<Result<GeneratedSudoku, Infeasibility>> {
        Coroutine::new(move |meter| async move {
            loop {
                let solution = self.random_solution(&mut rng, &meter).await.ok_or_else(|| {
                    Infeasibility::new("No grid obeys these rules and has these givens.", [])
                })?;
                let mut attempt = Attempt {
                    factory: &self,
                    solution: &solution.values,
                    rng: &mut rng,
                    meter: &meter,
                };
                let made = match self.recipe.is_killer {
                    true => attempt.merge_cages().await,
                    false => attempt.remove_givens().await,
                };
                if let Some((puzzle, rating)) = made {
                    return Ok(GeneratedSudoku { puzzle, solution, rating });
                }
            }
        })
    }

    /// `None` is a proof that there is no solution.
    async fn random_solution(&self, rng: &mut Rng, meter: &Meter) -> Option<SolvedGrid> {
        let (rules, seed) = (&self.recipe.rules, Some(rng.below(u32::MAX as usize) as u64));
        let Some(network) = &self.network else {
            let mut givens = rules.givens.clone();
            if givens.iter().all(Option::is_none) {
                fill_diagonal_boxes(&mut givens, rng);
            }
            let puzzle =
                SudokuPuzzle::new(9, givens).expect("the rules are those of a classic 9x9");
            return first_solutions(BandSearch::new(Arc::new(puzzle), self.simd, seed), 1, meter)
                .await
                .pop();
        };
        let mode = SearchMode::First { seed };
        let search = ConstraintSearch::new(network.clone(), Arc::new(rules.clone()), mode);
        first_solutions(search, 1, meter).await.pop()
    }
}

/// These boxes share no line, and any values in them can be completed. The search alone would
/// favour some grids, because it only rotates the order of the values.
fn fill_diagonal_boxes(givens: &mut [Option<u8>], rng: &mut Rng) {
    let mut values: Vec<u8> = (0..9).collect();
    for corner in [0, 30, 60] {
        rng.shuffle(&mut values);
        for (index, &value) in values.iter().enumerate() {
            givens[corner + index / 3 * 9 + index % 3] = Some(value);
        }
    }
}

#[cfg(test)]
pub fn generate(recipe: SudokuRecipe, seed: u64) -> GeneratedSudoku {
    let factory = Arc::new(SudokuFactory::new(recipe, Simd::detect()).unwrap());
    super::finish(factory.generator(Rng::new(seed)), crate::search::SLICE_TICKS).unwrap()
}
