//! The analysis of a `sudoku`.

use super::{AnalyzeSpec, support_task};
use crate::analysis::supports::puzzles::ClassicSudoku;
use crate::analysis::supports::{EngineSearch, ModelSearch, Options};
use crate::formats;
use crate::grid::Cell;
use crate::input::InputError;
use crate::learning::Encodable;
use crate::problems::sudoku::{BandSearch, SYMBOLS, SinglesSearch};
use crate::request::{BuildContext, ProblemSpec, sudoku_variants};
use crate::runtime::AnalysisTask;
use crate::schema::{AnalyzeRequest, AnalyzeResponse, CellOptions, Sudoku};

impl AnalyzeSpec for Sudoku {
    /// Enough for the largest side, since the side is not known yet.
    fn analysis_bytes(&self) -> usize {
        super::VALUE_BYTES * SYMBOLS.len().pow(3)
    }

    fn analysis(
        &self,
        _: &AnalyzeRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<AnalyzeResponse>, InputError> {
        if sudoku_variants::has_rules(self) {
            let variant = sudoku_variants::read(self).map_err(|error| self.locate(error))?;
            let search = ModelSearch::new(variant.to_model(), variant.givens.len());
            return Ok(support_task(search, to_cells));
        }
        let puzzle = formats::sudoku::parse_request(&self.grid, context.reader_version())
            .map_err(|error| self.locate(error.in_field("grid")))?;
        let simd = context.simd;
        Ok(if puzzle.side == 9 {
            let search = move |puzzle, seed| BandSearch::new(puzzle, simd, Some(seed));
            support_task(EngineSearch::new(ClassicSudoku { puzzle, search }), to_cells)
        } else {
            let search =
                |puzzle, seed| SinglesSearch::new(puzzle, Some(seed)).for_one_solution(seed);
            support_task(EngineSearch::new(ClassicSudoku { puzzle, search }), to_cells)
        })
    }
}

fn to_cells(options: &[Options]) -> Vec<CellOptions> {
    let side = options.len().isqrt();
    let symbol = |value: i64| SYMBOLS[value as usize - 1..][..1].to_owned();
    let cell = |(index, options)| {
        CellOptions::new(Some(Cell::new(index / side, index % side)), options, symbol)
    };
    options.iter().enumerate().map(cell).collect()
}
