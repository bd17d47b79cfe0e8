//! A validated word-search recipe, which all its puzzles share.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::letters::{Letter, LetterTable};
use super::patterns::Patterns;
use crate::grid::{Adjacency, Cell, Layout, Place};
use crate::input::InputError;
use crate::problems::Infeasibility;
use crate::words::Folding;

pub const MAX_SIDE: usize = 100;
const MAX_WORDS: usize = 1_000;
const MAX_FORBIDDEN_WORDS: usize = 10_000;
const MAX_ALPHABET_LETTERS: usize = 1_000;

/// The rows and the columns that each letter of a word moves by: -1, 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction {
    pub down: i32,
    pub right: i32,
}

impl Direction {
    pub fn all() -> impl Iterator<Item = Self> {
        let steps = (-1..=1).flat_map(|down| (-1..=1).map(move |right| Self { down, right }));
        steps.filter(|step| (step.down, step.right) != (0, 0))
    }
}

/// A recipe before it is validated.
pub struct WordSearchRules<'a> {
    pub rows: usize,
    pub columns: usize,
    pub words: &'a [String],
    pub forbidden: &'a [String],
    /// Empty for the default.
    pub alphabet: &'a str,
    /// Empty for all eight.
    pub directions: Vec<Direction>,
    pub folding: Folding,
}

pub(super) struct Word {
    pub spelling: String,
    pub letters: Vec<Letter>,
}

/// Where a word lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Placement {
    pub start: Place,
    /// The offset from each letter to the next.
    pub step: i32,
    /// An index into the allowed directions.
    pub direction: usize,
}

impl Placement {
    /// The places of the letters, without end.
    pub fn places(self) -> impl Iterator<Item = Place> {
        (0..).map(move |index| self.start.wrapping_add_signed(index * self.step))
    }
}

pub struct WordSearchModel {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) layout: Layout,
    pub(super) directions: Vec<Direction>,
    /// No two have the same letters.
    pub(super) words: Vec<Word>,
    pub(super) letters: LetterTable,
    /// The filler letters, each as often as its share.
    pub(super) filler: Vec<Letter>,
    pub(super) distinct_filler: Vec<Letter>,
    pub(super) patterns: Patterns,
}

impl WordSearchModel {
    pub fn new(rules: WordSearchRules<'_>) -> Result<Self, InputError> {
        let WordSearchRules { rows, columns, mut directions, .. } = rules;
        check_count("forbidden", rules.forbidden.len(), MAX_FORBIDDEN_WORDS, "words")?;
        let mut letters = LetterTable::new(rules.folding);
        let words = read_words(rules.words, &mut letters)?;
        let filler = read_filler(rules.alphabet, &words, &mut letters)?;
        let mut distinct_filler = filler.clone();
        distinct_filler.sort_unstable();
        distinct_filler.dedup();

        let forbidden = rules.forbidden.iter().filter_map(|word| letters.find_word(word));
        let patterns = words.iter().map(|word| word.letters.clone()).chain(forbidden);
        let patterns = Patterns::new(patterns.filter(|word| word.len() <= rows.max(columns)));
        if directions.is_empty() {
            directions.extend(Direction::all());
        }
        directions.sort_unstable();
        directions.dedup();
        let layout = Layout::new(rows, columns, Adjacency::Straight);
        Ok(Self {
            rows,
            columns,
            layout,
            directions,
            words,
            letters,
            filler,
            distinct_filler,
            patterns,
        })
    }

    /// A proof that needs no search. A model that has one must not be searched.
    pub fn infeasibility(&self) -> Option<Infeasibility> {
        let (rows, columns) = (self.rows, self.columns);
        let has_no_place = |word: &&Word| self.placements(word.letters.len()).next().is_none();
        let explanation = if let Some(word) = self.words.iter().find(has_no_place) {
            let (spelling, length) = (crate::input::quote(&word.spelling), word.letters.len());
            format!(
                "{spelling} has {length} letters, which do not fit in any allowed direction of a \
                 {rows} by {columns} grid."
            )
        } else {
            let needed = Some(self.cells_needed()).filter(|&needed| needed > rows * columns)?;
            format!(
                "However they overlap, the words need {needed} cells, but a {rows} by {columns} \
                 grid has {}.",
                rows * columns
            )
        };
        Some(Infeasibility::new(explanation, []))
    }

    /// Each letter needs as many cells as any one word has of it.
    fn cells_needed(&self) -> usize {
        let mut most = vec![0; self.letters.len()];
        for word in &self.words {
            let mut sorted = word.letters.clone();
            sorted.sort_unstable();
            for run in sorted.chunk_by(Letter::eq) {
                most[run[0] as usize] = run.len().max(most[run[0] as usize]);
            }
        }
        most.into_iter().sum()
    }

    /// The words' indexes. A long word has the fewest placements, so it goes first.
    pub(super) fn longest_first(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.words.len()).collect();
        order.sort_by_key(|&word| Reverse(self.words[word].letters.len()));
        order
    }

    /// Every placement of a word of this length that stays on the grid.
    pub(super) fn placements(&self, length: usize) -> impl Iterator<Item = Placement> + use<> {
        self.sample_placements(length, usize::MAX, 0)
    }

    /// At most `limit` placements in each direction, evenly spread. `phase` selects among them.
    pub(super) fn sample_placements(
        &self,
        length: usize,
        limit: usize,
        phase: usize,
    ) -> impl Iterator<Item = Placement> + use<> {
        let (rows, columns, layout) = (self.rows, self.columns, self.layout);
        let starts = move |side: usize, step: i32| match step {
            0 => 0..side,
            1 => 0..(side + 1).saturating_sub(length),
            _ => length - 1..side,
        };
        let directions = self.directions.clone().into_iter().enumerate();
        directions.flat_map(move |(direction, Direction { down, right })| {
            let (rows, columns) = (starts(rows, down), starts(columns, right));
            let (count, width) = (rows.len() * columns.len(), columns.len());
            let (stride, step) = (count.div_ceil(limit).max(1), down * layout.steps()[0] + right);
            (phase % stride..count).step_by(stride).map(move |index| {
                let cell = Cell::new(rows.start + index / width, columns.start + index % width);
                Placement { start: layout.place(cell), step, direction }
            })
        })
    }
}

fn check_count(field: &str, count: usize, limit: usize, noun: &str) -> Result<(), InputError> {
    match count <= limit {
        true => Ok(()),
        false => {
            Err(InputError::new(field, format!("has {count} {noun}, but the limit is {limit}")))
        }
    }
}

/// Words that match each other are merged, with the first spelling.
fn read_words(given: &[String], table: &mut LetterTable) -> Result<Vec<Word>, InputError> {
    if given.is_empty() {
        return Err(InputError::new("words", "is empty"));
    }
    check_count("words", given.len(), MAX_WORDS, "words")?;
    let (mut words, mut seen) = (Vec::new(), HashSet::new());
    for (index, spelling) in given.iter().map(|word| word.trim()).enumerate() {
        let error = |cause| InputError::new(format!("words[{index}]"), cause);
        let letters = table.add_word(spelling).map_err(error)?;
        if seen.insert(letters.clone()) {
            words.push(Word { spelling: spelling.to_owned(), letters });
        }
    }
    Ok(words)
}

fn read_filler(
    alphabet: &str,
    words: &[Word],
    table: &mut LetterTable,
) -> Result<Vec<Letter>, InputError> {
    if alphabet.is_empty() {
        let letters: Vec<_> = words.iter().flat_map(|word| word.letters.clone()).collect();
        return Ok(table.add_filler(&letters));
    }
    let count = crate::text::letters(alphabet).count();
    check_count("alphabet", count, MAX_ALPHABET_LETTERS, "letters")?;
    match table.add_letters(alphabet).map_err(|cause| InputError::new("alphabet", cause))? {
        letters if letters.is_empty() => Err(InputError::new("alphabet", "has no letter")),
        letters => Ok(letters),
    }
}
