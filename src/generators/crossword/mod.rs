//! From a theme to a filled crossword, by generate and test.
//!
//! A design places the [`theme`], and chooses the blocks around it by [`annealing`]. Each attempt
//! makes several designs, and gives the best of them a limited time to be filled. Most patterns
//! that can be filled are filled quickly, so a new attempt is a better use of time than a longer
//! search. Each failure relaxes the preferences about the theme's rows and the pattern's style, and
//! raises the limit. The first fill is then improved.

mod annealing;
mod skeleton;
mod slot_costs;
#[cfg(test)]
mod tests;
mod theme;

use std::sync::Arc;
use std::task::Poll;

use self::annealing::Annealing;
pub use self::skeleton::GridRules;
use self::skeleton::{BlockPattern, SkeletonCell};
use super::Generator;
use crate::problems::Infeasibility;
use crate::problems::crossword::{
    AttemptOutcome, Bars, CrosswordModel, CrosswordPattern, Domains, Fill, FillAttempt, FillRules,
    NeighbourhoodSearch, PatternCell, Vocabulary, format_rows,
};
use crate::search::{Rng, SLICE_TICKS};
use crate::words::{Folding, Letter};

/// The ticks for the first fill, for each cell of the grid.
const FILL_TICKS: u64 = 150_000;

/// The ticks for improving it, for each pair of cells. With more, all seeds would lead a small grid
/// to the same optimum.
const IMPROVEMENT_TICKS: u64 = 2_500;

const DESIGNS_PER_ATTEMPT: u32 = 4;

/// The relaxation grows by 1 with this many designs.
const DESIGNS_PER_RELAXATION: f32 = 24.0;

/// Each failed attempt adds this to the divisor of the costs of style.
const STYLE_DECAY: f32 = 0.25;

/// How many placements [`CrosswordRecipe::check_theme`] tries.
const PLACEMENT_TRIALS: u8 = 32;

pub struct CrosswordRecipe {
    pub grid: GridRules,
    /// Each entry must be at least as long as the shortest slot, and fit in a row.
    pub theme: Vec<Vec<Letter>>,
    /// It must have a table for each length that a slot may have.
    pub vocabulary: Vocabulary,
    pub rules: FillRules,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratedCrossword {
    /// The rows, with the blocks and the theme.
    pub grid: Vec<String>,
    pub fill: Fill,
}

pub struct CrosswordGenerator {
    recipe: Arc<CrosswordRecipe>,
    rng: Rng,
    /// The number of designs that are finished, with or without a pattern.
    designs: u32,
    /// The best pattern of the current attempt.
    best: Option<BlockPattern>,
    phase: Phase,
}

enum Phase {
    PlacingTheme,
    DesigningBlocks(Box<Annealing>),
    /// With the rows of the pattern.
    Filling(Vec<String>, Box<FillAttempt>),
}

impl CrosswordRecipe {
    /// Fails if the list has fewer words than the smallest number of slots, beside the theme.
    pub fn check_words(&self) -> Result<(), Infeasibility> {
        let GridRules { rows, columns, min_length, .. } = self.grid;
        let lengths = min_length..=rows.max(columns);
        let words: usize =
            lengths.map(|length| self.vocabulary.table(length).allowed_count()).sum();
        // At most one fifth of the rows, and of the columns, can consist of blocks.
        let needed = (rows - rows / 5 + columns - columns / 5).saturating_sub(self.theme.len());
        if words >= needed {
            return Ok(());
        }
        let explanation = format!(
            "the grid needs at least {needed} words, but the list has only {words} that could fit"
        );
        Err(Infeasibility::new(explanation, []))
    }

    /// Fails with the index of an entry if no trial finds room for the whole theme.
    pub fn check_theme(&self) -> Result<(), usize> {
        let mut rng = Rng::new(0);
        let mut place = |trial: u8| theme::place(&self.theme, self.grid, trial.into(), &mut rng);
        let first = place(0).map(drop);
        first.or_else(|entry| {
            (1..PLACEMENT_TRIALS).any(|trial| place(trial).is_ok()).then_some(()).ok_or(entry)
        })
    }
}

impl CrosswordGenerator {
    pub fn new(recipe: Arc<CrosswordRecipe>, rng: Rng) -> Self {
        Self { recipe, rng, designs: 0, best: None, phase: Phase::PlacingTheme }
    }

    fn relaxation(&self) -> f32 {
        self.designs as f32 / DESIGNS_PER_RELAXATION
    }

    fn start_design(&mut self) -> Option<Phase> {
        let recipe = &self.recipe;
        let placed = theme::place(&recipe.theme, recipe.grid, self.relaxation(), &mut self.rng);
        let Ok(skeleton) = placed else { return self.finish_design(None) };
        // The designs of one attempt have the same weight, so that their costs are comparable.
        let attempts = self.designs / DESIGNS_PER_ATTEMPT;
        let style_weight = 1.0 / (1.0 + STYLE_DECAY * attempts as f32);
        let rng = self.rng.stream(self.designs.into());
        let annealing = Annealing::new(skeleton, &recipe.vocabulary, style_weight, rng);
        Some(Phase::DesigningBlocks(Box::new(annealing)))
    }

    fn finish_design(&mut self, pattern: Option<BlockPattern>) -> Option<Phase> {
        self.designs += 1;
        let patterns = self.best.take().into_iter().chain(pattern);
        self.best = patterns.min_by(|one, other| one.cost.total_cmp(&other.cost));
        let best = self.best.take_if(|_| self.designs.is_multiple_of(DESIGNS_PER_ATTEMPT))?;
        self.start_fill(best)
    }

    fn start_fill(&self, BlockPattern { skeleton, is_block, .. }: BlockPattern) -> Option<Phase> {
        let CrosswordRecipe { grid, vocabulary, rules, .. } = &*self.recipe;
        let (cells, tiles): (Vec<_>, Vec<_>) = (skeleton.cells.iter().zip(is_block))
            .map(|cell| match cell {
                (_, true) => (PatternCell::Block, "#"),
                (&SkeletonCell::Theme(letter), _) => {
                    let tile = vocabulary.display_text(letter);
                    (PatternCell::Fixed(tile), tile)
                }
                _ => (PatternCell::Open, "."),
            })
            .unzip();
        let (bars, folding) = (Bars::default(), Folding::default());
        let pattern =
            CrosswordPattern::from_cells(grid.rows, grid.columns, cells, bars, folding).ok()?;
        let root = Domains::new(CrosswordModel::new(pattern, vocabulary.clone(), *rules)).ok()?;
        let search = NeighbourhoodSearch::new(root, self.rng.value_at(self.designs.into()));
        let size = grid.cell_count() as u64;
        let tick_limit = ((size * FILL_TICKS) as f32 * (1.0 + self.relaxation())) as u64;
        let attempt = FillAttempt::new(search, tick_limit, size * size * IMPROVEMENT_TICKS);
        Some(Phase::Filling(format_rows(&tiles, grid.columns), Box::new(attempt)))
    }
}

impl Generator for CrosswordGenerator {
    type Puzzle = GeneratedCrossword;

    fn advance(&mut self, mut ticks: u64) -> Poll<Result<GeneratedCrossword, Infeasibility>> {
        while ticks > 0 {
            let next = match std::mem::replace(&mut self.phase, Phase::PlacingTheme) {
                Phase::PlacingTheme => {
                    ticks = ticks.saturating_sub(SLICE_TICKS);
                    self.start_design()
                }
                Phase::DesigningBlocks(mut annealing) => {
                    match annealing.advance(&self.recipe.vocabulary, &mut ticks) {
                        Poll::Pending => Some(Phase::DesigningBlocks(annealing)),
                        Poll::Ready(pattern) => {
                            ticks = ticks.saturating_sub(SLICE_TICKS);
                            self.finish_design(pattern)
                        }
                    }
                }
                Phase::Filling(grid, mut attempt) => match attempt.advance(&mut ticks) {
                    Poll::Pending => Some(Phase::Filling(grid, attempt)),
                    Poll::Ready(AttemptOutcome::Filled(fill, _)) => {
                        return Poll::Ready(Ok(GeneratedCrossword { grid, fill }));
                    }
                    Poll::Ready(_) => None,
                },
            };
            self.phase = next.unwrap_or(Phase::PlacingTheme);
        }
        Poll::Pending
    }
}
