//! `checkers`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::checkers::{MAX_PLIES, Perft, Position, read_fen};
use crate::runtime::{Capabilities, MemoryEstimate, Tree};
use crate::schema::{Checkers, CheckersSolution, Goal, solution};
use crate::search::game::{Analysis, Query, Variation, max_table_bytes};

impl ProblemSpec for Checkers {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                goals: &[Goal::Best, Goal::First, Goal::All, Goal::Count],
                ..Capabilities::sequential("checkers")
            }
        }
    }

    fn extra_memory(&self, goal: Goal, _: usize) -> MemoryEstimate {
        let plies =
            if Capabilities::enumerates(goal) { 0 } else { self.plies.try_into().unwrap_or(0) };
        MemoryEstimate { task: max_table_bytes(plies), ..MemoryEstimate::default() }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let start = read_fen(&self.fen).map_err(|cause| InputError::new("fen", cause))?;
        let plies = fields::in_range("plies", self.plies, 1..=MAX_PLIES)?;
        let board = context.draw(|| start.draw());
        if let Some(infeasibility) = start.infeasibility() {
            return Ok(Instance::infeasible(board, infeasibility));
        }
        let tree: Arc<dyn Tree> = match context.goal {
            Goal::Best => Arc::new(Analysis { start, plies, query: Query::EveryBestLine }),
            Goal::First => Arc::new(Analysis { start, plies, query: Query::LastBestLine }),
            _ => Arc::new(Perft::new(start, plies)),
        };
        Ok(Instance::search(board, tree))
    }
}

impl From<Variation<Position>> for solution::Kind {
    fn from(line: Variation<Position>) -> Self {
        Self::Checkers(CheckersSolution {
            moves: line.moves,
            score: line.score.points().into(),
            forced_win: line.score.is_win(),
        })
    }
}
