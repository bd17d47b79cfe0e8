//! `chess_mate`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::chess_mate::{MAX_MATE_IN, Position};
use crate::schema::{ChessMate, ChessMateSolution, solution};
use crate::search::game::{Analysis, Line, Wanted};

impl Question for ChessMate {
    fn name(&self) -> &'static str {
        "chess_mate"
    }

    fn is_resumable(&self) -> bool {
        false
    }

    fn set_up(&self, _: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let start = Position::from_fen(&self.fen)?;
        let mate_in = fields::in_range("mate_in", self.mate_in, 1..=MAX_MATE_IN)?;
        let (given, obstacle) = (context.draw(|| start.draw()), start.obstacle());
        if obstacle.is_some() {
            return Ok(SetUp { given, tree: None, obstacle });
        }
        let analysis = Analysis { start, plies: 2 * mate_in - 1, wanted: Wanted::WinningMoves };
        Ok(SetUp { given, tree: Some(Arc::new(analysis)), obstacle: None })
    }
}

impl From<Line<Position>> for solution::Kind {
    fn from(line: Line<Position>) -> Self {
        let mate_in = line.moves.len().div_ceil(2) as i32;
        Self::ChessMate(ChessMateSolution { moves: line.moves, mate_in })
    }
}
