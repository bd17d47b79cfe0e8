//! `chess_mate`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::formats;
use crate::input::InputError;
use crate::problems::chess_mate::{MAX_MATE_IN, Position, read_fen};
use crate::runtime::{Capabilities, MemoryEstimate};
use crate::schema::{ChessMate, ChessMateSolution, Goal, solution};
use crate::search::game::{Analysis, Query, Variation, max_table_bytes};

impl ProblemSpec for ChessMate {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities::sequential("chess_mate") }
    }

    fn extra_memory(&self, _: Goal, _: usize) -> MemoryEstimate {
        let plies = (2 * usize::try_from(self.mate_in).unwrap_or(0)).saturating_sub(1);
        MemoryEstimate { task: max_table_bytes(plies), ..MemoryEstimate::default() }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let position = formats::chess::parse(&self.fen).map_err(|error| error.in_field("fen"))?;
        let start = read_fen(&position.fen).map_err(|cause| InputError::new("fen", cause))?;
        let mate_in = fields::in_range("mate_in", self.mate_in, 1..=MAX_MATE_IN)?;
        let board = context.draw(|| start.draw());
        if let Some(infeasibility) = start.infeasibility() {
            return Ok(Instance::infeasible(board, infeasibility));
        }
        let analysis = Analysis { start, plies: 2 * mate_in - 1, query: Query::WinningMoves };
        Ok(Instance::search(board, Arc::new(analysis)))
    }
}

impl From<Variation<Position>> for solution::Kind {
    fn from(line: Variation<Position>) -> Self {
        let mate_in = line.moves.len().div_ceil(2) as i32;
        Self::ChessMate(ChessMateSolution { moves: line.moves, mate_in })
    }
}
