//! The analysis of `n_queens` and `region_queens`.

use std::collections::BTreeSet;

use super::{AnalyzeSpec, VALUE_BYTES, support_task};
use crate::analysis::supports::puzzles::{self, Queens};
use crate::analysis::supports::{EngineSearch, MAX_VALUES, Options};
use crate::grid::Cell;
use crate::input::InputError;
use crate::problems::region_queens;
use crate::request::{BuildContext, ProblemSpec, fields};
use crate::runtime::AnalysisTask;
use crate::schema::{self, AnalyzeRequest, AnalyzeResponse, CellOptions, NQueens, RegionQueens};

const MAX_SIDE: usize = MAX_VALUES.isqrt() as usize;

/// Each value has a whole `CellOptions`.
const CELL_BYTES: usize = 3 * VALUE_BYTES;

impl AnalyzeSpec for NQueens {
    fn analysis_bytes(&self) -> usize {
        CELL_BYTES * fields::in_range("n", self.n, 1..=MAX_SIDE).unwrap_or(0).pow(2)
    }

    fn analysis(
        &self,
        _: &AnalyzeRequest,
        _: &BuildContext<'_>,
    ) -> Result<AnalysisTask<AnalyzeResponse>, InputError> {
        let queens = fields::in_range("n", self.n, 1..=MAX_SIDE)
            .and_then(|side| read_queens(side, &self.placed, &self.blocked))
            .map_err(|error| self.locate(error))?;
        Ok(support_task(EngineSearch::new(queens), to_cells))
    }
}

impl AnalyzeSpec for RegionQueens {
    /// No cell takes less than a byte of the request.
    fn analysis_bytes(&self) -> usize {
        let bytes: usize = self.regions.iter().map(String::len).sum();
        CELL_BYTES * bytes.min(region_queens::MAX_SIDE.pow(2))
    }

    fn analysis(
        &self,
        _: &AnalyzeRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<AnalyzeResponse>, InputError> {
        let (regions, names) = region_queens::parse(&self.regions)
            .map_err(|error| self.locate(error.in_field("regions")))?;
        let queens = read_queens(names.rows(), &self.placed, &self.blocked)
            .map_err(|error| self.locate(error))?;
        let puzzle = puzzles::RegionQueens { regions, queens, simd: context.simd };
        Ok(support_task(EngineSearch::new(puzzle), to_cells))
    }
}

fn read_queens(
    side: usize,
    placed: &[schema::Cell],
    blocked: &[schema::Cell],
) -> Result<Queens, InputError> {
    // Each search is built from these lists, so they are put in order once.
    let read = |field, cells| {
        let mut cells = fields::cells(field, cells, side, side)?;
        cells.sort_unstable();
        cells.dedup();
        Ok::<_, InputError>(cells)
    };
    Ok(Queens { side, placed: read("placed", placed)?, blocked: read("blocked", blocked)? })
}

/// `columns` has the rows that each column's queen can be in.
fn to_cells(columns: &[Options]) -> Vec<CellOptions> {
    let cell = |row: usize, column: usize| {
        let Options { possible, undecided } = &columns[column];
        let queen =
            |rows: &BTreeSet<i64>| Vec::from_iter(rows.get(&(row as i64)).map(|_| "Q".into()));
        CellOptions {
            cell: Some(Cell::new(row, column).into()),
            label: String::new(),
            possible: queen(possible),
            undecided: queen(undecided),
        }
    };
    let side = columns.len();
    (0..side * side).map(|index| cell(index / side, index % side)).collect()
}
