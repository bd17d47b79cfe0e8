//! `region_queens`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::region_queens::{RegionPlacement, Regions};
use crate::schema::{self, RegionQueens, RegionQueensSolution, solution};

impl Question for RegionQueens {
    fn name(&self) -> &'static str {
        "region_queens"
    }

    fn set_up(&self, _: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let regions =
            Regions::read(&self.regions).map_err(|cause| InputError::new("regions", cause))?;
        let given = context.draw(|| Drawing::of_grid(&regions.grid, |_| true));
        Ok(SetUp { given, tree: Some(Arc::new(regions.into_search(context.simd))), obstacle: None })
    }
}

impl From<RegionPlacement> for solution::Kind {
    fn from(placement: RegionPlacement) -> Self {
        Self::RegionQueens(RegionQueensSolution { rows: schema::numbers(placement.rows) })
    }
}
