//! `Explain` for a `sudoku`.

use super::{ExplainSpec, messages};
use crate::analysis::{Explainer, sudoku};
use crate::formats;
use crate::input::InputError;
use crate::problems::sudoku::{SYMBOLS, VariantSudoku};
use crate::request::{BuildContext, ProblemSpec, sudoku_variants};
use crate::runtime::AnalysisTask;
use crate::schema::{ExplainRequest, ExplainResponse, Goal, Sudoku};

/// For each cell: its share of the model, the layout, a trial's boards, and the deductions.
const BYTES_PER_CELL: usize = 24 << 10;

impl ExplainSpec for Sudoku {
    fn explanation_bytes(&self) -> usize {
        // The side is not known yet, but no cell takes less than a byte.
        let bytes: usize = self.grid.iter().chain(&self.regions).map(String::len).sum();
        let search = self.extra_memory(Goal::All, 0);
        search.problem
            + search.task
            + BYTES_PER_CELL * (bytes + self.candidates.len()).clamp(81, 625)
    }

    fn explanation(
        &self,
        request: &ExplainRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<ExplainResponse>, InputError> {
        let puzzle = read(self, context).map_err(|error| self.locate(error))?;
        let (symbols, simd) = (&SYMBOLS[..puzzle.side], context.simd);
        let question = messages::read_question(request, puzzle.side, symbols)?;
        let explain =
            move |meter| async move { sudoku::explain(puzzle, question, simd, &meter).await };
        Ok(messages::task(Explainer::new(explain), symbols))
    }
}

fn read(sudoku: &Sudoku, context: &BuildContext<'_>) -> Result<VariantSudoku, InputError> {
    if sudoku_variants::has_rules(sudoku) {
        return sudoku_variants::read(sudoku);
    }
    let puzzle = formats::sudoku::parse_request(&sudoku.grid, context.reader_version())
        .map_err(|error| error.in_field("grid"))?;
    let empty = VariantSudoku::with_boxes(puzzle.side, VariantSudoku::usual_box_rows(puzzle.side));
    Ok(VariantSudoku { givens: puzzle.givens, ..empty })
}
