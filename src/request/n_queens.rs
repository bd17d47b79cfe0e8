//! `n_queens`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::n_queens::{Aim, Auto, Board, MAX_SIDE, Placement, Small, Textbook};
use crate::runtime::Tree;
use crate::schema::{self, Goal, NQueens, NQueensSolution, Strategy, solution};

impl Question for NQueens {
    fn name(&self) -> &'static str {
        "n_queens"
    }

    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let side = fields::in_range("n", self.n, 1..=MAX_SIDE)?;
        let placed = fields::cells("placed", &self.placed, side, side)?;
        let blocked = fields::cells("blocked", &self.blocked, side, side)?;
        let board = Arc::new(Board::new(side, placed, blocked));
        let given = context.draw(|| board.draw(&[]));
        if let Some(clash) = board.clash() {
            return Ok(SetUp { given, tree: None, obstacle: Some(clash) });
        }

        let obstacle = board.dead_line();
        let tree: Arc<dyn Tree> = match (settings.strategy, settings.goal) {
            (Strategy::Textbook, _) => Arc::new(Textbook::new(board)),
            (_, Goal::All) if side <= Small::MAX_SIDE => Arc::new(Small::new(board)),
            (_, Goal::All) => Arc::new(Auto::new(board, Aim::All)),
            (_, Goal::Count) => Arc::new(Auto::new(board, Aim::Count { simd: context.simd })),
            _ => Arc::new(Auto::new(board, Aim::First { seed: settings.seed })),
        };
        Ok(SetUp { given, tree: Some(tree), obstacle })
    }
}

impl From<Placement> for solution::Kind {
    fn from(placement: Placement) -> Self {
        Self::NQueens(NQueensSolution { rows: schema::numbers(placement.rows) })
    }
}
