//! `word_hunt`, from and to the wire.

use std::any::Any;
use std::sync::Arc;

use super::shelf::GivenList;
use super::{Context, Need, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::word_hunt::{Board, FoundWord, Hunt, SmallBoard, Trie, WordList};
use crate::schema::{self, Goal, WordHunt, WordHuntSolution, solution};
use crate::search::Tally;
use crate::words::{Grid, MAX_BOARD_CELLS};

impl Question for WordHunt {
    fn name(&self) -> &'static str {
        "word_hunt"
    }

    fn goals(&self) -> &'static [Goal] {
        &[Goal::All, Goal::First, Goal::Count]
    }

    fn is_resumable(&self) -> bool {
        false
    }

    fn need(&self) -> Option<Need<'_>> {
        Need::of::<Trie>(self.word_list.as_ref(), self.matching.as_ref())
    }

    fn set_up(&self, _: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let grid = Grid::read(&self.board, MAX_BOARD_CELLS)
            .map_err(|cause| InputError::new("board", cause))?;
        let adjacency = fields::adjacency(self.adjacency)?;
        let folding = fields::folding(self.matching.as_ref())?;
        let min_length = fields::limit("min_length", self.min_length.into())?.unwrap_or(0) as usize;
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(self.word_list.as_ref(), context.loan)?;

        let list = WordList::new(dictionary, (&words, &exclude), folding, (min_score, min_length));
        let given = context.draw(|| Drawing::of_grid(&grid, |_| true));
        let hunt = Hunt::new(Arc::new(Board::new(grid, adjacency, list)), context.simd);
        Ok(SetUp { given, tree: Some(Arc::new(hunt)), obstacle: None })
    }

    fn count_outright(&self, context: &Context<'_>, ticks: u64) -> Option<Tally> {
        let (list, index) = (self.word_list.as_ref()?, context.loan?.index.as_deref()?);
        let trie: &Trie = (index as &dyn Any).downcast_ref()?;
        let takes_every_word = list.words.is_empty()
            && list.exclude.is_empty()
            && (0..=trie.lowest_score()).contains(&list.min_score);
        let words = (trie, usize::try_from(self.min_length).ok().filter(|_| takes_every_word)?);
        let adjacency = fields::adjacency(self.adjacency).ok()?;
        SmallBoard::of_plain_rows(&self.board, adjacency, words)?.count(context.simd, ticks)
    }
}

impl From<FoundWord> for solution::Kind {
    fn from(FoundWord { word, cells, points }: FoundWord) -> Self {
        Self::WordHunt(WordHuntSolution {
            word,
            cells: schema::cells(cells),
            points: points as i32,
        })
    }
}
