//! `n_queens`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::n_queens::{
    BitmaskFirstFail, LineFirstFail, MAX_SIDE, Placement, QueensBoard, QueensGoal, Textbook,
};
use crate::runtime::{Capabilities, Tree};
use crate::schema::{self, Goal, NQueens, NQueensSolution, Strategy, solution};

impl ProblemSpec for NQueens {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                ..Capabilities::resumable("n_queens")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let side = fields::in_range("n", self.n, 1..=MAX_SIDE)?;
        let placed = fields::cells("placed", &self.placed, side, side)?;
        let blocked = fields::cells("blocked", &self.blocked, side, side)?;
        let board = Arc::new(QueensBoard::new(side, placed, blocked)?);
        let drawing = context.draw(|| board.draw(&[]));
        if let Some(conflict) = board.conflict() {
            return Ok(Instance::infeasible(drawing, conflict));
        }

        let infeasibility = board.wiped_out_line();
        let tree: Arc<dyn Tree> = match (context.strategy, context.goal) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(board)),
            (_, Goal::All) if side <= BitmaskFirstFail::MAX_SIDE => {
                Arc::new(BitmaskFirstFail::new(board))
            }
            (_, Goal::All) => Arc::new(LineFirstFail::new(board, QueensGoal::All)),
            (_, Goal::Count) => {
                Arc::new(LineFirstFail::new(board, QueensGoal::Count { simd: context.simd }))
            }
            _ => Arc::new(LineFirstFail::new(board, QueensGoal::First { seed: context.seed })),
        };
        Ok(Instance { infeasibility, ..Instance::search(drawing, tree) })
    }
}

impl From<Placement> for solution::Kind {
    fn from(placement: Placement) -> Self {
        Self::NQueens(NQueensSolution { rows: schema::numbers(placement.rows) })
    }
}
