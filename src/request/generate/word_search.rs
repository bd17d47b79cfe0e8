//! The `word_search` recipe.

use std::sync::Arc;

use super::RecipeSpec;
use crate::generators::word_search::{
    Direction, GeneratedWordSearch, MAX_SIDE, PlacedWord, WordSearchGenerator, WordSearchModel,
    WordSearchRules,
};
use crate::input::InputError;
use crate::problems::word_hunt::{FoundWord, points};
use crate::request::{BuildContext, fields};
use crate::runtime::{MemoryEstimate, Recipe};
use crate::schema::{
    self, Adjacency, Matching, Puzzle, WordHunt, WordList, WordSearchRecipe, problem,
};

/// Two boards with their lists of words, and the filler's stack.
const CELL_BYTES: usize = 256;

impl RecipeSpec for WordSearchRecipe {
    fn extra_memory(&self, _: usize) -> MemoryEstimate {
        let side = |side: i32| side.clamp(0, MAX_SIDE as i32) as usize;
        let task = CELL_BYTES * side(self.rows) * side(self.columns);
        MemoryEstimate { task, ..MemoryEstimate::default() }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Recipe, InputError> {
        let model = Arc::new(WordSearchModel::new(WordSearchRules {
            rows: fields::in_range("rows", self.rows, 1..=MAX_SIDE)?,
            columns: fields::in_range("columns", self.columns, 1..=MAX_SIDE)?,
            words: &self.words,
            forbidden: &self.forbidden,
            alphabet: &self.alphabet,
            directions: self
                .directions
                .iter()
                .enumerate()
                .map(direction)
                .collect::<Result<_, _>>()?,
            folding: fields::folding(self.matching.as_ref(), context.reader_version())?,
        })?);
        if let Some(proof) = model.infeasibility() {
            return Ok(Recipe::infeasible(proof));
        }
        let matching = Arc::new(self.matching.clone());
        Ok(Recipe::with_conversion(
            move |rng| WordSearchGenerator::new(&model, rng),
            move |generated| to_puzzle(generated, Option::clone(&matching)),
        ))
    }
}

fn direction((index, &value): (usize, &i32)) -> Result<Direction, InputError> {
    let field = format!("directions[{index}]");
    let (down, right) = match fields::enumeration(&field, value)? {
        schema::Direction::Unspecified => return Err(InputError::new(field, "is not set")),
        schema::Direction::Right => (0, 1),
        schema::Direction::Down => (1, 0),
        schema::Direction::Left => (0, -1),
        schema::Direction::Up => (-1, 0),
        schema::Direction::DownRight => (1, 1),
        schema::Direction::DownLeft => (1, -1),
        schema::Direction::UpRight => (-1, 1),
        schema::Direction::UpLeft => (-1, -1),
    };
    Ok(Direction { down, right })
}

fn to_puzzle(generated: GeneratedWordSearch, matching: Option<Matching>) -> Puzzle {
    let words = generated.words.iter().map(|word| word.spelling.clone()).collect();
    let hunt = WordHunt {
        board: generated.rows,
        word_list: Some(WordList { words, ..WordList::default() }),
        adjacency: Adjacency::Straight.into(),
        matching,
        min_length: 0,
    };
    let solution = |PlacedWord { spelling, cells }| {
        FoundWord { word: spelling, points: points(cells.len()), cells }.into()
    };
    Puzzle::new(problem::Kind::WordHunt(hunt), generated.words.into_iter().map(solution))
}
