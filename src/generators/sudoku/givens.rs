//! Removes givens from a full grid, in random order, while the solution stays unique.
//!
//! A classic 9x9 is checked by the SIMD solver. Any other is checked by the technique solver, whose
//! filling the emptied cells proves that they have no other values. That proof is quick even where
//! a search is not, and keeps the puzzle within the wanted difficulty.

use super::Attempt;
use crate::analysis::sudoku::{Board, Layout, TechniqueSolver};
use crate::analysis::{Grade, Rating};
use crate::problems::sudoku::{VariantSudoku, has_other_solution};

impl Attempt<'_> {
    pub(super) async fn remove_givens(&mut self) -> Option<(VariantSudoku, Rating)> {
        let recipe = &self.factory.recipe;
        let givens = self.solution.iter().copied().map(Some).collect();
        let mut puzzle = VariantSudoku { givens, ..recipe.rules.clone() };
        let (mut orbits, mut removed) = (recipe.removable_orbits(), Vec::new());
        self.rng.shuffle(&mut orbits);
        for orbit in orbits {
            clear(&mut puzzle, &orbit);
            match self.stays_unique(&puzzle, &orbit).await {
                true => removed.push(orbit),
                false => self.restore(&mut puzzle, &orbit),
            }
        }
        let rating = self.ease(&mut puzzle, removed).await?;
        (puzzle.givens.iter().flatten().count() <= recipe.max_givens()).then_some((puzzle, rating))
    }

    /// The puzzle was unique before the `cleared` cells were emptied.
    async fn stays_unique(&self, puzzle: &VariantSudoku, cleared: &[usize]) -> bool {
        if self.factory.network.is_some() {
            return self.proves(self.layout(), puzzle, cleared).await;
        }
        let (simd, mut ticks) = (self.factory.simd, 0);
        let is_ambiguous =
            has_other_solution(&puzzle.givens, self.solution, cleared, simd, &mut ticks);
        self.meter.spend(ticks).await;
        !is_ambiguous
    }

    /// While the puzzle is too hard, puts back givens that do not make it too easy. That is much
    /// quicker than starting again.
    async fn ease(
        &mut self,
        puzzle: &mut VariantSudoku,
        mut removed: Vec<Vec<usize>>,
    ) -> Option<Rating> {
        let recipe = &self.factory.recipe;
        let mut is_unsolved = vec![true; puzzle.givens.len()];
        let is_too_hard = |grade: &Grade| grade.rating > *recipe.ratings().end();
        let mut grade = self.grade_and_mark(puzzle, &mut is_unsolved).await;
        if grade.as_ref().is_none_or(is_too_hard) {
            self.rng.shuffle(&mut removed);
            while grade.is_none_or(|grade| !recipe.accepts(grade)) {
                let orbit = removed.pop()?;
                // A given that the techniques find by themselves would not get them any further.
                if !orbit.iter().any(|&cell| is_unsolved[cell]) {
                    continue;
                }
                self.restore(puzzle, &orbit);
                grade = self.grade_and_mark(puzzle, &mut is_unsolved).await;
                if grade.is_some_and(|grade| !is_too_hard(&grade) && !recipe.accepts(grade)) {
                    clear(puzzle, &orbit);
                }
            }
        }
        grade.filter(|&grade| recipe.accepts(grade)).map(|grade| grade.rating)
    }

    /// Like [`grade`](Self::grade). If the techniques get stuck, it marks the cells that remain.
    async fn grade_and_mark(
        &self,
        puzzle: &VariantSudoku,
        is_unsolved: &mut [bool],
    ) -> Option<Grade> {
        let ceiling = *self.factory.recipe.ratings().end();
        let mut solver = self.solver(self.layout(), puzzle, ceiling).await;
        let grade = solver.grade(self.meter).await;
        if grade.is_none() {
            for (cell, is_unsolved) in is_unsolved.iter_mut().enumerate() {
                *is_unsolved = solver.board.value(cell).is_none();
            }
        }
        grade
    }

    fn restore(&self, puzzle: &mut VariantSudoku, cells: &[usize]) {
        cells.iter().for_each(|&cell| puzzle.givens[cell] = Some(self.solution[cell]));
    }

    fn layout(&self) -> &Layout {
        self.factory.layout.get_or_init(|| Layout::new(&self.factory.recipe.rules))
    }

    /// Whether the techniques show that `cells` have the same values in every solution.
    pub(super) async fn proves(
        &self,
        layout: &Layout,
        puzzle: &VariantSudoku,
        cells: &[usize],
    ) -> bool {
        let solver = self.solver(layout, puzzle, self.factory.recipe.proof_ceiling()).await;
        solver.without_uniqueness().fills(cells, self.meter).await
    }

    /// `None` if the puzzle needs a technique that is harder than the recipe allows.
    pub(super) async fn grade(&self, layout: &Layout, puzzle: &VariantSudoku) -> Option<Grade> {
        let mut solver = self.solver(layout, puzzle, *self.factory.recipe.ratings().end()).await;
        solver.grade(self.meter).await
    }

    async fn solver<'b>(
        &'b self,
        layout: &'b Layout,
        puzzle: &VariantSudoku,
        ceiling: Rating,
    ) -> TechniqueSolver<'b> {
        self.meter.spend(20 * puzzle.givens.len() as u64).await;
        TechniqueSolver::new(Board::new(layout, puzzle), self.solution, ceiling)
    }
}

fn clear(puzzle: &mut VariantSudoku, cells: &[usize]) {
    cells.iter().for_each(|&cell| puzzle.givens[cell] = None);
}
