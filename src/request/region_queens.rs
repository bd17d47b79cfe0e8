//! `region_queens`: its capabilities, and the conversion of its messages.

use super::learning::{self, GUIDED_TREE_VERSION, MAX_GUIDANCE_TICKS};
use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::region_queens::{self, RegionPlacement};
use crate::runtime::Capabilities;
use crate::schema::{self, RegionQueens, RegionQueensSolution, solution};
use crate::search::OracleSettings;

/// On a smaller board, the fixed order reaches its first solution quickly.
const GUIDED_SIDE: usize = 20;

impl ProblemSpec for RegionQueens {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                tree_version: GUIDED_TREE_VERSION,
                ..Capabilities::resumable("region_queens")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let (mut regions, names) =
            region_queens::parse(&self.regions).map_err(|error| error.in_field("regions"))?;
        let board = context.draw(|| Drawing::of_grid(&names, |_| true));
        let cells = |field, cells| fields::cells(field, cells, names.rows(), names.columns());
        if let Err(conflict) =
            regions.restrict(cells("placed", &self.placed)?, cells("blocked", &self.blocked)?)
        {
            return Ok(Instance::infeasible(board, conflict));
        }
        let guidance_ticks = if names.rows() < GUIDED_SIDE { 0 } else { MAX_GUIDANCE_TICKS };
        let search = regions.into_search(context.simd);
        Ok(Instance::search(
            board,
            learning::build(search, OracleSettings::EAGER, guidance_ticks, context),
        ))
    }
}

impl From<RegionPlacement> for solution::Kind {
    fn from(placement: RegionPlacement) -> Self {
        Self::RegionQueens(RegionQueensSolution { rows: schema::numbers(placement.rows) })
    }
}
