//! How hard a deduction or a puzzle is.

use std::ops::RangeInclusive;

/// A rating in tenths, so that it compares exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating(u8);

impl Rating {
    pub const MAX: Self = Self(u8::MAX);

    pub const fn from_tenths(tenths: u8) -> Self {
        Self(tenths)
    }

    pub fn plus(self, tenths: u8) -> Self {
        Self(self.0 + tenths)
    }

    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 10.0
    }

    pub fn difficulty(self) -> Difficulty {
        let levels = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];
        levels
            .into_iter()
            .find(|level| level.ratings().contains(&self))
            .unwrap_or(Difficulty::Expert)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
    Expert,
}

impl Difficulty {
    pub fn ratings(self) -> RangeInclusive<Rating> {
        match self {
            Self::Easy => Rating(0)..=Rating(14),
            Self::Medium => Rating(15)..=Rating(24),
            Self::Hard => Rating(25)..=Rating(49),
            Self::Expert => Rating(50)..=Rating::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Technique {
    HiddenSingle,
    NakedSingle,
    Pointing,
    Claiming,
    NakedSubset,
    HiddenSubset,
    Fish,
    TurbotFish,
    XyWing,
    XyzWing,
    WxyzWing,
    UniqueRectangle,
    Chain,
    VariantRule,
    Blocking,
}

/// The hardest deduction of a solution path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grade {
    pub rating: Rating,
    /// `None` if two techniques share the highest rating.
    pub technique: Option<Technique>,
}

impl Grade {
    pub fn include(&mut self, technique: Technique, rating: Rating) {
        if rating > self.rating {
            *self = Self { rating, technique: Some(technique) };
        } else if rating == self.rating && self.technique != Some(technique) {
            self.technique = None;
        }
    }
}
