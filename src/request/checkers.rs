//! `checkers`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::checkers::{MAX_PLIES, Perft, Position};
use crate::runtime::Tree;
use crate::schema::{Checkers, CheckersSolution, Goal, solution};
use crate::search::game::{Analysis, Line, Wanted};

impl Question for Checkers {
    fn name(&self) -> &'static str {
        "checkers"
    }

    fn goals(&self) -> &'static [Goal] {
        &[Goal::Best, Goal::First, Goal::All, Goal::Count]
    }

    fn is_resumable(&self) -> bool {
        false
    }

    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let start = Position::from_fen(&self.fen)?;
        let plies = fields::in_range("plies", self.plies, 1..=MAX_PLIES)?;
        let (given, obstacle) = (context.draw(|| start.draw()), start.obstacle());
        if obstacle.is_some() {
            return Ok(SetUp { given, tree: None, obstacle });
        }
        let tree: Arc<dyn Tree> = match settings.goal {
            Goal::Best => Arc::new(Analysis { start, plies, wanted: Wanted::EveryBestLine }),
            Goal::First => Arc::new(Analysis { start, plies, wanted: Wanted::LastBestLine }),
            _ => Arc::new(Perft::new(start, plies)),
        };
        Ok(SetUp { given, tree: Some(tree), obstacle: None })
    }
}

impl From<Line<Position>> for solution::Kind {
    fn from(line: Line<Position>) -> Self {
        Self::Checkers(CheckersSolution {
            moves: line.moves,
            score: line.score.points().into(),
            forced_win: line.score.is_win(),
        })
    }
}
