//! The `crossword` recipe.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::RecipeSpec;
use crate::generators::crossword::{self, CrosswordGenerator, GeneratedCrossword, GridRules};
use crate::input::{InputError, ReaderVersion, quote};
use crate::problems::crossword::{Vocabulary, WordIndex, fold};
use crate::request::crossword::{fill_memory, fill_rules};
use crate::request::indexes::GivenList;
use crate::request::{BuildContext, IndexRequest, fields};
use crate::runtime::{MemoryEstimate, Recipe};
use crate::schema::{Crossword, CrosswordRecipe, Puzzle, WordList, problem};
use crate::text::letters;
use crate::words::{Folding, Letter};

const SIDES: RangeInclusive<usize> = 3..=25;
const DEFAULT_SIDE: usize = 15;
const DEFAULT_MIN_LENGTH: usize = 3;
const MAX_THEME_ENTRIES: usize = 25;

/// Each puzzle repeats the request's words. Decoded, they take this many times their encoded size.
const WORD_LIST_FACTOR: usize = 8;

impl RecipeSpec for CrosswordRecipe {
    fn word_list(&self) -> Option<&WordList> {
        self.word_list.as_ref()
    }

    fn index_request(&self) -> Option<IndexRequest<'_>> {
        IndexRequest::of::<WordIndex>(self.word_list.as_ref(), None, ReaderVersion::CURRENT)
    }

    fn extra_memory(&self, index_bytes: usize) -> MemoryEstimate {
        let cells = grid_rules(self).map_or(0, |rules| rules.cell_count());
        let MemoryEstimate { problem, task, .. } = fill_memory(cells, index_bytes);
        let output = WORD_LIST_FACTOR * prost::Message::encoded_len(self);
        // Each task builds its own model.
        MemoryEstimate { problem, task: problem + task + output, output }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Recipe, InputError> {
        let (grid, rules) = (grid_rules(self)?, fill_rules(false, self.max_shared_substring)?);
        let theme = fold_theme(&self.theme, grid)?;
        let GivenList { dictionary, words, exclude, min_score } =
            GivenList::read(self.word_list.as_ref(), context)?;
        let (lengths, folding) =
            (grid.min_length..=grid.rows.max(grid.columns), Folding::default());
        let vocabulary = Vocabulary::with_lengths(
            dictionary,
            (&words, &exclude),
            min_score,
            lengths.collect(),
            folding,
        );
        // Without the dictionary the time has run out, and no generator will be started.
        let theme = match context.has_all_words() {
            true => encode_theme(&self.theme, &theme, &vocabulary)?,
            false => Vec::new(),
        };
        let recipe = Arc::new(crossword::CrosswordRecipe { grid, theme, vocabulary, rules });
        recipe.check_theme().map_err(|index| no_room(&self.theme, index, grid))?;
        if let Err(proof) = recipe.check_words()
            && context.has_all_words()
        {
            return Ok(Recipe::infeasible(proof));
        }

        let template = Arc::new(Crossword {
            word_list: self.word_list.clone(),
            max_shared_substring: self.max_shared_substring,
            ..Crossword::default()
        });
        let convert = move |GeneratedCrossword { grid, fill }| {
            let problem = Crossword { grid, ..Crossword::clone(&template) };
            Puzzle::new(problem::Kind::Crossword(problem), [fill.into()])
        };
        Ok(Recipe::with_conversion(
            move |rng| CrosswordGenerator::new(recipe.clone(), rng),
            convert,
        ))
    }
}

fn grid_rules(recipe: &CrosswordRecipe) -> Result<GridRules, InputError> {
    let read = |field, value, default, range| match value {
        0 => Ok(default),
        _ => fields::in_range(field, value, range),
    };
    let rows = read("rows", recipe.rows, DEFAULT_SIDE, SIDES)?;
    let columns = read("columns", recipe.columns, DEFAULT_SIDE, SIDES)?;
    let min_length =
        read("min_length", recipe.min_length, DEFAULT_MIN_LENGTH, 2..=rows.min(columns))?;
    let max_words = fields::limit("max_words", recipe.max_words.into())?
        .map_or(GridRules::usual_max_words(rows, columns), |max_words| max_words as usize);
    if max_words < rows + columns {
        let cause = format!(
            "is {max_words}, but a grid of {rows} by {columns} has at least {} words",
            rows + columns
        );
        return Err(InputError::new("max_words", cause));
    }
    Ok(GridRules { rows, columns, min_length, max_words })
}

/// Folds the entries, and checks that each has the length of a slot.
fn fold_theme(theme: &[String], grid: GridRules) -> Result<Vec<String>, InputError> {
    if theme.len() > MAX_THEME_ENTRIES {
        let cause = format!("has {} entries, but the limit is {MAX_THEME_ENTRIES}", theme.len());
        return Err(InputError::new("theme", cause));
    }
    let folded: Vec<_> = theme.iter().map(|entry| fold(Folding::default(), entry)).collect();
    for (index, entry) in folded.iter().enumerate() {
        let cause = match letters(entry).count() {
            length if length > grid.columns => {
                format!("has {length} letters, but the grid has only {} columns", grid.columns)
            }
            length if length < grid.min_length => {
                format!("has {length} letters, but a slot has at least {}", grid.min_length)
            }
            _ => continue,
        };
        return Err(entry_error(theme, index, &cause));
    }
    Ok(folded)
}

/// Numbers the letters, and checks that the entries differ. As in a printed crossword, a letter
/// loses its accent if no word has it.
fn encode_theme(
    theme: &[String],
    folded: &[String],
    vocabulary: &Vocabulary,
) -> Result<Vec<Vec<Letter>>, InputError> {
    let (unaccented, mut encoded) = (Folding::new(false, true, "")?, Vec::new());
    for (index, entry) in folded.iter().enumerate() {
        let number = |letter| {
            let found = vocabulary.letter(letter);
            found.or_else(|| vocabulary.letter(&unaccented.fold(letter))).ok_or_else(|| {
                entry_error(
                    theme,
                    index,
                    &format!("has {}, which no word could cross", quote(letter)),
                )
            })
        };
        let numbers: Vec<_> = letters(entry).map(number).collect::<Result<_, _>>()?;
        if encoded.contains(&numbers) {
            return Err(entry_error(theme, index, "is given twice"));
        }
        encoded.push(numbers);
    }
    Ok(encoded)
}

fn no_room(
    theme: &[String],
    index: usize,
    GridRules { rows, columns, .. }: GridRules,
) -> InputError {
    let others = if theme.len() > 1 { " with the other entries" } else { "" };
    let cause = format!(
        "could not be placed{others} in a symmetric {rows} by {columns} grid that is at most one \
         fifth blocks"
    );
    entry_error(theme, index, &cause)
}

fn entry_error(theme: &[String], index: usize, cause: &str) -> InputError {
    InputError::new(format!("theme[{index}]"), format!("{} {cause}", quote(&theme[index])))
}
