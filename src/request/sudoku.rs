//! `sudoku`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::learning::{self, MAX_GUIDANCE_TICKS};
use super::{BuildContext, Instance, ProblemSpec, constraint_search, sudoku_variants};
use crate::constraints::Network;
use crate::formats;
use crate::input::InputError;
use crate::problems::sudoku::{BandSearch, SinglesSearch, SolvedGrid, Textbook};
use crate::runtime::{Capabilities, MemoryEstimate, Tree};
use crate::schema::{Goal, Strategy, Sudoku, SudokuSolution, solution};
use crate::search::OracleSettings;

/// The bitboards solve the hardest valid puzzles in under a thousand nodes, and faster than clause
/// learning would.
const BAND_ORACLE: OracleSettings = OracleSettings { turn_ticks: 250_000, share: 1.0 };

impl ProblemSpec for Sudoku {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                tree_version: 2,
                ..Capabilities::resumable("sudoku")
            }
        }
    }

    fn extra_memory(&self, _: Goal, _: usize) -> MemoryEstimate {
        if !sudoku_variants::has_rules(self) {
            return MemoryEstimate::default();
        }
        // The side is not known yet, but no cell takes less than a byte.
        let bytes: usize = self.grid.iter().chain(&self.regions).map(String::len).sum();
        let cells = (bytes + self.candidates.len()).clamp(81, 625);
        let rule_cells = sudoku_variants::rule_cells(self) + cells.isqrt() * self.renbans.len();
        MemoryEstimate { problem: 5_000 * (cells + rule_cells), task: 600 * cells, output: 0 }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        if sudoku_variants::has_rules(self) {
            return build_variant(self, context);
        }
        let puzzle = formats::sudoku::parse_request(&self.grid, context.reader_version())
            .map_err(|error| error.in_field("grid"))?;
        let puzzle = Arc::new(puzzle);
        let board = context.draw(|| puzzle.draw());
        if let Some(conflict) = puzzle.conflict() {
            return Ok(Instance::infeasible(board, conflict));
        }
        let infeasibility = puzzle.wiped_out_cell();
        let seed = (context.goal == Goal::First).then_some(context.seed);
        let tree: Arc<dyn Tree> = match (context.strategy, puzzle.side) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(puzzle)),
            (_, 9) => learning::build(
                BandSearch::new(puzzle, context.simd, seed),
                BAND_ORACLE,
                0,
                context,
            ),
            (_, side) => {
                let guidance_ticks = if side == 25 { MAX_GUIDANCE_TICKS } else { 0 };
                learning::build(
                    SinglesSearch::new(puzzle, seed),
                    OracleSettings::EAGER,
                    guidance_ticks,
                    context,
                )
            }
        };
        Ok(Instance { infeasibility, ..Instance::search(board, tree) })
    }
}

fn build_variant(sudoku: &Sudoku, context: &BuildContext<'_>) -> Result<Instance, InputError> {
    let variant = sudoku_variants::read(sudoku)?;
    let board = context.draw(|| variant.draw());
    if let Some(conflict) = variant.conflict() {
        return Ok(Instance::infeasible(board, conflict));
    }
    let model = if context.strategy == Strategy::Textbook {
        variant.to_plain_model()
    } else {
        variant.to_model()
    };
    let (network, variant) = (Arc::new(Network::compile(model)), Arc::new(variant));
    let (tree, culprit) = constraint_search::build(&network, variant.clone(), context);
    let infeasibility = culprit.map(|culprit| variant.explain(culprit, &network.model));
    Ok(Instance { infeasibility, ..Instance::search(board, tree) })
}

impl From<SolvedGrid> for solution::Kind {
    fn from(solved_grid: SolvedGrid) -> Self {
        Self::Sudoku(SudokuSolution { grid: solved_grid.rows() })
    }
}
