//! `exact_cover`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec};
use crate::input::{InputError, MAX_LABEL_BYTES};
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
        if let Some(index) =
            self.subsets.iter().position(|subset| subset.name.len() > MAX_LABEL_BYTES)
        {
            return Err(InputError::new(
                format!("subsets[{index}].name"),
                format!("has more than {MAX_LABEL_BYTES} bytes"),
            ));
        }
        let named = self
            .subsets
            .iter()
            .rposition(|subset| !subset.name.is_empty())
            .map_or(0, |last| last + 1);
        let names = self.subsets[..named].iter().map(|subset| subset.name.clone()).collect();
        let search =
            AlgorithmX::new(Arc::new(matrix), Arc::new(SubsetIndexes { names }), context.simd);
        Ok(Instance { infeasibility, ..Instance::search(Drawing::default(), Arc::new(search)) })
    }
}

impl From<ChosenSubsets> for solution::Kind {
    fn from(ChosenSubsets(subsets): ChosenSubsets) -> Self {
        Self::ExactCover(ExactCoverSolution { subsets: schema::numbers(subsets) })
    }
}
