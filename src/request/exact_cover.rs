//! `exact_cover`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::exact_cover::{self, AlgorithmX, ChosenSubsets, SubsetIndexes};
use crate::runtime::Capabilities;
use crate::schema::{self, ExactCover, ExactCoverSolution, solution};

impl ProblemSpec for ExactCover {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities::resumable("exact_cover") }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let subsets = self.subsets.iter().map(|subset| subset.items.as_slice());
        let (matrix, infeasibility) = exact_cover::parse(&self.primary, &self.secondary, subsets)?;
        let search = AlgorithmX::new(Arc::new(matrix), Arc::new(SubsetIndexes), context.simd);
        Ok(Instance { infeasibility, ..Instance::search(Drawing::default(), Arc::new(search)) })
    }
}

impl From<ChosenSubsets> for solution::Kind {
    fn from(ChosenSubsets(subsets): ChosenSubsets) -> Self {
        Self::ExactCover(ExactCoverSolution { subsets: schema::numbers(subsets) })
    }
}
