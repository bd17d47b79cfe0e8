//! `region_queens`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::region_queens::{self, RegionPlacement};
use crate::runtime::Capabilities;
use crate::schema::{self, RegionQueens, RegionQueensSolution, solution};

impl ProblemSpec for RegionQueens {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities::resumable("region_queens") }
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
        Ok(Instance::search(board, Arc::new(regions.into_search(context.simd))))
    }
}

impl From<RegionPlacement> for solution::Kind {
    fn from(placement: RegionPlacement) -> Self {
        Self::RegionQueens(RegionQueensSolution { rows: schema::numbers(placement.rows) })
    }
}
