//! `Explain` for `region_queens`.

use super::{ExplainSpec, messages};
use crate::analysis::region_queens::{Regions, Setup, explain};
use crate::analysis::{Explainer, Unexplainable};
use crate::input::{InputError, quote};
use crate::learning::Encodable;
use crate::problems::region_queens::{self, RegionMap};
use crate::request::{BuildContext, ProblemSpec, fields};
use crate::runtime::AnalysisTask;
use crate::schema::{ExplainRequest, ExplainResponse, RegionQueens};

const QUEEN: &str = "Q";

/// For each cell: its share of the search, the boards of a case analysis, and the deductions.
const BYTES_PER_CELL: usize = 4 << 10;

impl ExplainSpec for RegionQueens {
    fn explanation_bytes(&self) -> usize {
        // No cell takes less than a byte.
        BYTES_PER_CELL
            * self
                .regions
                .iter()
                .map(String::len)
                .sum::<usize>()
                .min(region_queens::MAX_SIDE.pow(2))
    }

    fn explanation(
        &self,
        request: &ExplainRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<ExplainResponse>, InputError> {
        let (mut map, setup) = read(self).map_err(|error| self.locate(error))?;
        let (question, simd) =
            (messages::read_question(request, setup.regions.side, QUEEN)?, context.simd);
        let explainer = Explainer::new(move |meter| async move {
            map.restrict(setup.placed.clone(), setup.blocked.clone())
                .or(Err(Unexplainable::NoSolution))?;
            explain(setup, map.into_search(simd).for_uniqueness(), question, &meter).await
        });
        Ok(messages::task(explainer, QUEEN))
    }
}

fn read(message: &RegionQueens) -> Result<(RegionMap, Setup), InputError> {
    let (map, tiles) =
        region_queens::parse(&message.regions).map_err(|error| error.in_field("regions"))?;
    let side = tiles.rows();
    let (mut regions, mut names) = (Regions::empty(side), Vec::new());
    for ((cell, name), &region) in tiles.tiles().zip(map.regions()) {
        regions.set(cell, Some(region.into()));
        // Regions are numbered in the order in which they first appear.
        if usize::from(region) == names.len() {
            let is_word = name.len() <= 16 && name.chars().all(char::is_alphanumeric);
            names.push(if is_word { name.to_owned() } else { quote(name) });
        }
    }
    let placed = fields::cells("placed", &message.placed, side, side)?;
    let blocked = fields::cells("blocked", &message.blocked, side, side)?;
    Ok((map, Setup { regions, names, placed, blocked }))
}
