//! What a generated Sudoku must be like.

use std::ops::RangeInclusive;

use super::Symmetry;
use crate::analysis::sudoku::ratings_of;
use crate::analysis::{Difficulty, Grade, Rating, Technique};
use crate::problems::Infeasibility;
use crate::problems::sudoku::VariantSudoku;

const MAX_GIVENS_OF_SIDE_9: usize = 40;

/// No puzzle needs nested chains, which are slow to rate and no pleasure to solve.
const HIGHEST_RATING: Rating = Rating::from_tenths(89);
const HIGHEST_WITHOUT_FORCING_CHAINS: Rating = Rating::from_tenths(74);

#[derive(Clone, Debug, Default)]
pub struct SudokuRecipe {
    /// The rules, and the givens to keep. A killer has neither givens nor cages here.
    pub rules: VariantSudoku,
    pub difficulty: Option<Difficulty>,
    pub technique: Option<Technique>,
    pub symmetry: Symmetry,
    pub is_killer: bool,
}

impl SudokuRecipe {
    /// The ratings that the difficulty and the technique both allow.
    pub(super) fn ratings(&self) -> RangeInclusive<Rating> {
        let limits =
            [self.difficulty.map(Difficulty::ratings), self.technique.and_then(ratings_of)];
        limits.into_iter().flatten().fold(Rating::default()..=HIGHEST_RATING, |all, limit| {
            *all.start().max(limit.start())..=*all.end().min(limit.end())
        })
    }

    pub(super) fn accepts(&self, grade: Grade) -> bool {
        self.ratings().contains(&grade.rating)
            && self.technique.is_none_or(|wanted| grade.technique == Some(wanted))
    }

    /// The hardest technique that may be used to prove that a puzzle is still unique.
    pub(super) fn proof_ceiling(&self) -> Rating {
        match (self.difficulty, self.technique) {
            (None, None) => *Difficulty::Hard.ratings().end(),
            // A proof cannot assume uniqueness, so it needs chains where the player has a rectangle.
            (_, Some(Technique::UniqueRectangle)) => HIGHEST_WITHOUT_FORCING_CHAINS,
            _ => HIGHEST_WITHOUT_FORCING_CHAINS.min(*self.ratings().end()),
        }
    }

    pub(super) fn max_givens(&self) -> usize {
        if self.rules.side == 9 { MAX_GIVENS_OF_SIDE_9 } else { self.rules.givens.len() - 1 }
    }

    /// The orbits of the symmetry that contain no given to keep.
    pub(super) fn removable_orbits(&self) -> Vec<Vec<usize>> {
        let mut orbits = self.symmetry.orbits(self.rules.side);
        orbits.retain(|orbit| orbit.iter().all(|&cell| self.rules.givens[cell].is_none()));
        orbits
    }

    pub(super) fn check_feasible(&self) -> Result<(), Infeasibility> {
        if let Some(conflict) = self.rules.conflict() {
            return Err(conflict);
        }
        let kept = self.rules.givens.len() - self.removable_orbits().concat().len();
        let reason = if kept > self.max_givens() {
            format!("{kept} givens must be kept, but a puzzle has at most {}.", self.max_givens())
        } else if let Some(ratings) = self.technique.and_then(ratings_of)
            && self.ratings().is_empty()
        {
            let [lowest, highest] = [ratings.start(), ratings.end()].map(|rating| rating.to_f64());
            format!(
                "The technique is rated from {lowest:.1} to {highest:.1}, which is outside that difficulty."
            )
        } else if self.technique == Some(Technique::VariantRule)
            && !self.is_killer
            && !self.rules.has_extra_rules()
        {
            "The technique needs a variant rule, but there is none.".to_owned()
        } else if self.technique == Some(Technique::UniqueRectangle) && self.is_killer {
            "Unique rectangles are not used in cages, and a killer has every cell in one."
                .to_owned()
        } else {
            return Ok(());
        };
        Err(Infeasibility::new(reason, []))
    }
}
