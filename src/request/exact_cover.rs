//! `exact_cover`: its capabilities, and the conversion of its messages.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::learning::{self, GUIDED_TREE_VERSION, MAX_GUIDANCE_TICKS};
use super::{BuildContext, Instance, ProblemSpec};
use crate::input::{InputError, MAX_LABEL_BYTES};
use crate::problems::Drawing;
use crate::problems::exact_cover::{self, AlgorithmX, ChosenSubsets, SubsetIndexes};
use crate::runtime::Capabilities;
use crate::schema::{self, ExactCover, ExactCoverSolution, solution};
use crate::search::OracleSettings;

/// With fewer primary items, the fixed order reaches its first solution quickly. With more, the guide
/// would crowd a token.
const GUIDED_ITEMS: RangeInclusive<usize> = 80..=10_000;

/// Clause learning is slow on many covers, so it gets little time to find a guiding solution.
const GUIDANCE_TICKS_PER_ENTRY: u64 = 2_000;

impl ProblemSpec for ExactCover {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                tree_version: GUIDED_TREE_VERSION,
                ..Capabilities::resumable("exact_cover")
            }
        }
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
        let entries: usize = self.subsets.iter().map(|subset| subset.items.len()).sum();
        let guidance_ticks = match self.primary.len() {
            items if GUIDED_ITEMS.contains(&items) => {
                MAX_GUIDANCE_TICKS.min(GUIDANCE_TICKS_PER_ENTRY * entries as u64)
            }
            _ => 0,
        };
        let tree = learning::build(search, OracleSettings::CAUTIOUS, guidance_ticks, context);
        Ok(Instance { infeasibility, ..Instance::search(Drawing::default(), tree) })
    }
}

impl From<ChosenSubsets> for solution::Kind {
    fn from(ChosenSubsets(subsets): ChosenSubsets) -> Self {
        Self::ExactCover(ExactCoverSolution { subsets: schema::numbers(subsets) })
    }
}
