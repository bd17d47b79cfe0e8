//! `chess_mate`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::formats;
use crate::input::InputError;
use crate::problems::chess_mate::{MAX_MATE_IN, MateProblem, Position, RESERVED_BYTES, read_fen};
use crate::runtime::{Capabilities, MemoryEstimate, Tree};
use crate::schema::{ChessMate, ChessMateSolution, Goal, solution};
use crate::search::game::{Analysis, Query, Variation};

impl ProblemSpec for ChessMate {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities { tree_version: 2, ..Capabilities::sequential("chess_mate") } }
    }

    fn extra_memory(&self, _: Goal, _: usize) -> MemoryEstimate {
        MemoryEstimate { task: RESERVED_BYTES, ..MemoryEstimate::default() }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let position = formats::chess::parse(&self.fen).map_err(|error| error.in_field("fen"))?;
        let start = read_fen(&position.fen).map_err(|cause| InputError::new("fen", cause))?;
        let mate_in = fields::in_range("mate_in", self.mate_in, 1..=MAX_MATE_IN)?;
        let board = context.draw(|| start.draw());
        if let Some(infeasibility) = start.infeasibility() {
            return Ok(Instance::infeasible(board, infeasibility));
        }
        let tree: Arc<dyn Tree> = if context.tree_version == 1 {
            Arc::new(Analysis { start, plies: 2 * mate_in - 1, query: Query::WinningMoves })
        } else {
            let wants_one_key = context.goal == Goal::First;
            Arc::new(MateProblem { start, mate_in: mate_in as u8, wants_one_key })
        };
        Ok(Instance::search(board, tree))
    }
}

impl From<Variation<Position>> for solution::Kind {
    fn from(line: Variation<Position>) -> Self {
        let mate_in = line.moves.len().div_ceil(2) as i32;
        Self::ChessMate(ChessMateSolution { moves: line.moves, mate_in })
    }
}
