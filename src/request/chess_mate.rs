//! `chess_mate`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::chess_mate::{MAX_MATE_IN, Position};
use crate::runtime::Capabilities;
use crate::schema::{ChessMate, ChessMateSolution, solution};
use crate::search::game::{Analysis, Line, Wanted};

impl ProblemSpec for ChessMate {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities::sequential("chess_mate") }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let start = Position::from_fen(&self.fen)?;
        let mate_in = fields::in_range("mate_in", self.mate_in, 1..=MAX_MATE_IN)?;
        let (board, infeasibility) = (context.draw(|| start.draw()), start.infeasibility());
        if let Some(infeasibility) = infeasibility {
            return Ok(Instance::infeasible(board, infeasibility));
        }
        let analysis = Analysis { start, plies: 2 * mate_in - 1, wanted: Wanted::WinningMoves };
        Ok(Instance::search(board, Arc::new(analysis)))
    }
}

impl From<Line<Position>> for solution::Kind {
    fn from(line: Line<Position>) -> Self {
        let mate_in = line.moves.len().div_ceil(2) as i32;
        Self::ChessMate(ChessMateSolution { moves: line.moves, mate_in })
    }
}
