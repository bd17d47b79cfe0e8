//! `exact_cover`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings};
use crate::input::InputError;
use crate::problems::exact_cover::{ChosenSubsets, Cover, Named};
use crate::schema::{self, ExactCover, ExactCoverSolution, solution};

impl Question for ExactCover {
    fn name(&self) -> &'static str {
        "exact_cover"
    }

    fn set_up(&self, _: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let subsets = self.subsets.iter().map(|subset| subset.items.as_slice());
        let (matrix, obstacle) = Named::read(&self.primary, &self.secondary, subsets)?;
        let cover = Cover::new(Arc::new(matrix), Arc::new(Named), context.simd);
        Ok(SetUp { tree: Some(Arc::new(cover)), obstacle, ..SetUp::default() })
    }
}

impl From<ChosenSubsets> for solution::Kind {
    fn from(ChosenSubsets(subsets): ChosenSubsets) -> Self {
        Self::ExactCover(ExactCoverSolution { subsets: schema::numbers(subsets) })
    }
}
