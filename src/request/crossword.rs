//! `crossword`, from and to the wire.

use std::sync::Arc;

use super::shelf::GivenList;
use super::{Context, Need, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::crossword::{
    Board, Catalogue, Census, Entry, Fill, Pattern, Puzzle, Quest, WordList,
};
use crate::runtime::Tree;
use crate::schema::{Crossword, CrosswordSolution, Goal, Strategy, crossword_solution, solution};

impl Question for Crossword {
    fn name(&self) -> &'static str {
        "crossword"
    }

    fn goals(&self) -> &'static [Goal] {
        &[Goal::First, Goal::All, Goal::Count, Goal::Best]
    }

    fn need(&self) -> Option<Need<'_>> {
        Need::of::<Catalogue>(self.word_list.as_ref(), self.matching.as_ref())
    }

    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let mut pattern = Pattern::read(&self.grid, fields::folding(self.matching.as_ref())?)?;
        pattern.keep_to(&fields::cells("region", &self.region, pattern.rows(), pattern.columns())?);
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(self.word_list.as_ref(), context.loan)?;

        let given = context.draw(|| pattern.drawing());
        let list = WordList::new(dictionary, (&words, &exclude), min_score, &pattern);
        Ok(match Puzzle::new(pattern, list, self.allow_repeats).and_then(Board::new) {
            Ok(board) => SetUp { given, tree: Some(tree(board, settings)), obstacle: None },
            Err(obstacle) => SetUp { given, tree: None, obstacle: Some(obstacle) },
        })
    }
}

fn tree(board: Board, settings: &Settings) -> Arc<dyn Tree> {
    let seed = if settings.strategy == Strategy::Auto { settings.seed } else { 0 };
    match settings.goal {
        Goal::First | Goal::Best => Arc::new(Quest::new(board, seed)),
        _ => Arc::new(Census::new(board)),
    }
}

impl From<Fill> for solution::Kind {
    fn from(Fill { grid, entries }: Fill) -> Self {
        let score = entries.iter().map(|entry| i64::from(entry.score)).sum();
        let entries = entries.into_iter().map(Into::into).collect();
        Self::Crossword(CrosswordSolution { grid, entries, score })
    }
}

impl From<Entry> for crossword_solution::Entry {
    fn from(Entry { start, down, word, score }: Entry) -> Self {
        Self { start: Some(start.into()), down, word, score }
    }
}
