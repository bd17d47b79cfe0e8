//! `n_queens`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::n_queens::{Aim, Auto, Board, MAX_SIDE, Placement, Small, Textbook};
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
        let board = Arc::new(Board::new(side, placed, blocked));
        let drawing = context.draw(|| board.draw(&[]));
        if let Some(clash) = board.clash() {
            return Ok(Instance::infeasible(drawing, clash));
        }

        let infeasibility = board.dead_line();
        let tree: Arc<dyn Tree> = match (context.strategy, context.goal) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(board)),
            (_, Goal::All) if side <= Small::MAX_SIDE => Arc::new(Small::new(board)),
            (_, Goal::All) => Arc::new(Auto::new(board, Aim::All)),
            (_, Goal::Count) => Arc::new(Auto::new(board, Aim::Count { simd: context.simd })),
            _ => Arc::new(Auto::new(board, Aim::First { seed: context.seed })),
        };
        Ok(Instance { board: drawing, tree: Some(tree), infeasibility, count: None })
    }
}

impl From<Placement> for solution::Kind {
    fn from(placement: Placement) -> Self {
        Self::NQueens(NQueensSolution { rows: schema::numbers(placement.rows) })
    }
}
