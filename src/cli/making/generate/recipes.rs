//! The subcommands of `generate`. Each flag has the name of the recipe's field that it sets, so
//! that the server's errors can be traced back to it.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use encoding_rs::Encoding;

use super::RunFlags;
use crate::cli::commands::FillFlags;
use crate::cli::commands::RuleFlags;
use crate::cli::error::Result;
use crate::cli::flags::{MatchingFlags, enum_parser, parse_encoding};
use crate::cli::input_file::InputFile;
use crate::cli::word_list::WordListFile;
use crate::formats::sudoku::SudokuReader;
use crate::formats::word_list::WordLayout;
use crate::schema::generate_request::Recipe;
use crate::schema::{
    CrosswordRecipe, MazeRecipe, ReadOptions, RegionQueensRecipe, Sudoku, SudokuRecipe,
    WordSearchRecipe,
};

#[derive(Debug, Subcommand)]
pub enum GenerateCommand {
    /// Make Sudoku that have exactly one solution
    #[command(
        after_help = "Example:\n  backtrack generate sudoku --difficulty hard --count 6 --output week.svg"
    )]
    Sudoku(WithRun<SudokuFlags>),

    /// Make region-queens puzzles that have exactly one solution
    #[command(after_help = "Example:\n  backtrack generate region-queens 8 --difficulty medium")]
    RegionQueens(WithRun<RegionQueensFlags>),

    /// Hide words in a grid of letters
    #[command(
        after_help = "Example:\n  backtrack generate word-search MARS VENUS EARTH --rows 8 --columns 8"
    )]
    WordSearch(WithRun<WordSearchFlags>),

    /// Make mazes that have exactly one route
    #[command(after_help = "Example:\n  backtrack generate maze --rows 21 --columns 41")]
    Maze(WithRun<MazeFlags>),

    /// Design a crossword grid around a theme, and fill it; --output saves it as .puz or .ipuz
    #[command(
        after_help = "Example:\n  backtrack generate crossword --theme \"depth first\" \"undo button\" --output draft.puz"
    )]
    Crossword(WithRun<CrosswordFlags>),
}

#[derive(Debug, Args)]
pub struct WithRun<R: Args> {
    #[command(flatten)]
    recipe: R,
    #[command(flatten)]
    run: RunFlags,
}

pub struct RecipeInput {
    pub recipe: Recipe,
    /// A word list that is too large for the request, and must be uploaded first.
    pub large_word_list: Option<WordListFile>,
}

impl From<Recipe> for RecipeInput {
    fn from(recipe: Recipe) -> Self {
        Self { recipe, large_word_list: None }
    }
}

impl GenerateCommand {
    /// Reads the input files, if any, and builds the recipe. The server validates it.
    pub(super) fn read(&self) -> Result<(RecipeInput, &RunFlags)> {
        Ok(match self {
            Self::Sudoku(WithRun { recipe, run }) => (recipe.read()?.into(), run),
            Self::RegionQueens(WithRun { recipe, run }) => (recipe.read().into(), run),
            Self::WordSearch(WithRun { recipe, run }) => (recipe.read()?.into(), run),
            Self::Maze(WithRun { recipe, run }) => (recipe.read().into(), run),
            Self::Crossword(WithRun { recipe, run }) => (recipe.read()?, run),
        })
    }
}

#[derive(Debug, Args)]
pub struct SudokuFlags {
    /// The number of rows and columns [default: 9]
    #[arg(long)]
    side: Option<i32>,

    /// The level of the puzzles [default: any]
    #[arg(long, ignore_case = true, value_parser = enum_parser("Difficulty"))]
    difficulty: Option<i32>,

    /// The hardest technique that a player needs [default: any]
    #[arg(long, ignore_case = true, value_parser = enum_parser("Technique"))]
    technique: Option<i32>,

    /// The symmetry of the givens' positions [default: none]
    #[arg(long, ignore_case = true, value_parser = enum_parser("Symmetry"))]
    symmetry: Option<i32>,

    /// Cover the grid with cages, and give no values
    #[arg(long)]
    killer: bool,

    /// A Sudoku file whose variant rules and givens every puzzle keeps
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    #[command(flatten)]
    more_rules: RuleFlags,
}

impl SudokuFlags {
    fn read(&self) -> Result<Recipe> {
        let rules = self.rules.as_deref().map(read_rules).transpose()?.unwrap_or_default();
        Ok(Recipe::Sudoku(SudokuRecipe {
            side: self.side.unwrap_or_default(),
            difficulty: self.difficulty.unwrap_or_default(),
            symmetry: self.symmetry.unwrap_or_default(),
            technique: self.technique.unwrap_or_default(),
            rules: Some(self.more_rules.add_to(rules)).filter(|rules| *rules != Sudoku::default()),
            killer: self.killer,
        }))
    }
}

fn read_rules(path: &Path) -> Result<Sudoku> {
    let (mut file, source) = InputFile::open(path, None)?;
    file.read(|notes| {
        let mut reader = SudokuReader::new(source, &ReadOptions::default())?;
        if reader.has_several(notes) {
            return Err("has several puzzles, but --rules takes one".into());
        }
        Ok(reader.next_puzzle(notes).expect("there is a puzzle or an error")?.0)
    })
}

#[derive(Debug, Args)]
pub struct RegionQueensFlags {
    /// The number of rows, columns, regions and queens
    #[arg(default_value_t = 8)]
    n: i32,

    /// The level of the puzzles [default: any]
    #[arg(long, ignore_case = true, value_parser = enum_parser("Difficulty"))]
    difficulty: Option<i32>,
}

impl RegionQueensFlags {
    fn read(&self) -> Recipe {
        let difficulty = self.difficulty.unwrap_or_default();
        Recipe::RegionQueens(RegionQueensRecipe { n: self.n, difficulty })
    }
}

#[derive(Debug, Args)]
pub struct WordSearchFlags {
    /// The words to hide
    #[arg(required_unless_present = "words_file")]
    words: Vec<String>,

    /// A list of words to hide, one per line
    #[arg(long = "words", value_name = "FILE")]
    words_file: Option<PathBuf>,

    /// The encoding of the word lists, such as latin1 [default: UTF-8 or UTF-16]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    words_encoding: Option<&'static Encoding>,

    /// How to read lines of the word lists that have several words [default: detected]
    #[arg(long, value_enum, value_name = "LAYOUT")]
    words_layout: Option<WordLayout>,

    /// The grid's height
    #[arg(long, default_value_t = 15)]
    rows: i32,

    /// The grid's width
    #[arg(long, default_value_t = 15)]
    columns: i32,

    /// The directions in which words may be placed, separated by commas [default: all]
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = enum_parser("Direction"))]
    directions: Vec<i32>,

    /// Words that must not occur, separated by commas; may be repeated
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    forbidden: Vec<String>,

    /// A list of words that must not occur, one per line
    #[arg(long, value_name = "FILE")]
    forbidden_file: Option<PathBuf>,

    /// The letters that fill the other cells [default: those of the words' script]
    #[arg(long, value_name = "LETTERS")]
    alphabet: Option<String>,

    #[command(flatten)]
    matching: MatchingFlags,
}

impl WordSearchFlags {
    fn read(&self) -> Result<Recipe> {
        Ok(Recipe::WordSearch(WordSearchRecipe {
            words: self.combine(&self.words, self.words_file.as_ref())?,
            rows: self.rows,
            columns: self.columns,
            directions: self.directions.clone(),
            forbidden: self.combine(&self.forbidden, self.forbidden_file.as_ref())?,
            alphabet: self.alphabet.clone().unwrap_or_default(),
            matching: Some((&self.matching).into()),
        }))
    }

    /// The words of the arguments, and then those of the file.
    fn combine(&self, given: &[String], file: Option<&PathBuf>) -> Result<Vec<String>> {
        let mut words = given.to_vec();
        if let Some(path) = file {
            let (encoding, layout) = (self.words_encoding, self.words_layout);
            let (_, entries) = WordListFile::read(path, encoding, "--words-encoding", layout)?;
            words.extend(entries.iter().map(|(word, _)| word.to_owned()));
        }
        Ok(words)
    }
}

#[derive(Debug, Args)]
pub struct MazeFlags {
    /// The height in characters, an odd number
    #[arg(long, default_value_t = 21)]
    rows: i32,

    /// The width in characters, an odd number
    #[arg(long, default_value_t = 41)]
    columns: i32,
}

impl MazeFlags {
    fn read(&self) -> Recipe {
        Recipe::Maze(MazeRecipe { rows: self.rows, columns: self.columns })
    }
}

#[derive(Debug, Args)]
pub struct CrosswordFlags {
    /// The theme entries, from top to bottom, separated by spaces or commas; quote a phrase
    #[arg(long, value_name = "ENTRIES", num_args = 1.., value_delimiter = ',')]
    theme: Vec<String>,

    /// The grid's height
    #[arg(long, default_value_t = 15)]
    rows: i32,

    /// The grid's width [default: the height]
    #[arg(long)]
    columns: Option<i32>,

    /// The most words in the grid [default: 78 for 15x15, 140 for 21x21]
    #[arg(long, value_name = "COUNT")]
    max_words: Option<i32>,

    /// The fewest letters in a word
    #[arg(long, value_name = "LETTERS", default_value_t = 3)]
    min_length: i32,

    #[command(flatten)]
    fill: FillFlags,
}

impl CrosswordFlags {
    fn read(&self) -> Result<RecipeInput> {
        let (word_list, large_word_list) = self.fill.read_word_list()?;
        let recipe = Recipe::Crossword(CrosswordRecipe {
            rows: self.rows,
            columns: self.columns.unwrap_or(self.rows),
            theme: self.theme.clone(),
            word_list: Some(word_list),
            max_words: self.max_words.unwrap_or_default(),
            min_length: self.min_length,
            max_shared_substring: self.fill.max_shared_substring,
        });
        Ok(RecipeInput { recipe, large_word_list })
    }
}
