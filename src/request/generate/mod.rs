//! Validates a `Generate` request. Each recipe has a file here, and a line in [`recipe_spec`].

mod crossword;
mod maze;
mod region_queens;
mod sudoku;
mod word_search;

use prost::Message;
use tonic::Status;

use super::{BuildContext, IndexRequest, Planner, fields};
use crate::analysis::Rating;
use crate::input::InputError;
use crate::runtime::{MemoryEstimate, Recipe};
use crate::schema::{Difficulty, GenerateRequest, Puzzle, WordList, generate_request};

const MAX_COUNT: usize = 1_000_000;

/// A recipe as a request specifies it.
trait RecipeSpec {
    fn word_list(&self) -> Option<&WordList> {
        None
    }

    /// The dictionary index to resolve before [`build`](Self::build), if the recipe names one.
    fn index_request(&self) -> Option<IndexRequest<'_>> {
        None
    }

    /// The memory needed beyond what the size of the message accounts for. A task is the generator
    /// of one puzzle. `index_bytes` is the size of an index of the whole word list.
    fn extra_memory(&self, _index_bytes: usize) -> MemoryEstimate {
        MemoryEstimate::default()
    }

    /// Validates the message. An error names a field of this message.
    fn build(&self, context: &BuildContext<'_>) -> Result<Recipe, InputError>;
}

/// The recipe and its field name.
fn recipe_spec(request: &GenerateRequest) -> Result<(&'static str, &dyn RecipeSpec), InputError> {
    use generate_request::Recipe as Kind;
    Ok(match &request.recipe {
        Some(Kind::Sudoku(recipe)) => ("sudoku", recipe),
        Some(Kind::RegionQueens(recipe)) => ("region_queens", recipe),
        Some(Kind::Maze(recipe)) => ("maze", recipe),
        Some(Kind::WordSearch(recipe)) => ("word_search", recipe),
        Some(Kind::Crossword(recipe)) => ("crossword", recipe),
        None => {
            let cause = "is empty, or of a kind that this daemon does not know";
            return Err(InputError::new("recipe", cause));
        }
    })
}

fn rated(puzzle: Puzzle, rating: Rating) -> Puzzle {
    let difficulty = Difficulty::from(rating.difficulty()).into();
    Puzzle { rating: rating.to_f64(), difficulty, ..puzzle }
}

impl GenerateRequest {
    pub fn puzzle_count(&self) -> Result<usize, InputError> {
        Ok(fields::in_range("count", self.count, 0..=MAX_COUNT)?.max(1))
    }

    /// The dictionary index that must be resolved before the recipe is built.
    pub fn index_request(&self) -> Option<IndexRequest<'_>> {
        recipe_spec(self).ok()?.1.index_request()
    }
}

impl Planner {
    pub fn estimate_recipe_memory(&self, request: &GenerateRequest) -> MemoryEstimate {
        let Ok((_, spec)) = recipe_spec(request) else { return MemoryEstimate::default() };
        let extra_memory = |index_bytes| spec.extra_memory(index_bytes);
        self.estimate(request.encoded_len(), spec.word_list(), request.count > 1, extra_memory)
    }

    /// Also returns the recipe's field name. This should run on a worker.
    pub fn build_recipe(
        &self,
        request: &GenerateRequest,
    ) -> Result<(&'static str, Recipe), Status> {
        let (name, spec) = recipe_spec(request)?;
        let context = self.puzzle_context(spec.index_request())?;
        Ok((name, spec.build(&context).map_err(|error| error.within(name))?))
    }
}
