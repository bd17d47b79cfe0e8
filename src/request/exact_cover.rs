//! `exact_cover`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec};
use crate::input::InputError;
use crate::problems::exact_cover::{ChosenSubsets, Cover, Named};
use crate::runtime::Capabilities;
use crate::schema::{self, ExactCover, ExactCoverSolution, solution};

impl ProblemSpec for ExactCover {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities::resumable("exact_cover") }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let subsets = self.subsets.iter().map(|subset| subset.items.as_slice());
        let (matrix, infeasibility) = Named::read(&self.primary, &self.secondary, subsets)?;
        let cover = Cover::new(Arc::new(matrix), Arc::new(Named), context.simd);
        Ok(Instance { tree: Some(Arc::new(cover)), infeasibility, ..Instance::default() })
    }
}

impl From<ChosenSubsets> for solution::Kind {
    fn from(ChosenSubsets(subsets): ChosenSubsets) -> Self {
        Self::ExactCover(ExactCoverSolution { subsets: schema::numbers(subsets) })
    }
}
