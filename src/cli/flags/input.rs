//! Flags that several problems use to describe their input.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

use crate::cli::error::CliError;
use crate::cli::input_file::InputFile;
use crate::formats::word_list::WordLayout;
use crate::formats::{self, Notes, Source};
use crate::schema::{Adjacency, BoardSelection, Cell, Matching, ReadOptions};

#[derive(Debug, Args)]
pub struct FileFlags {
    /// The puzzle file, or "-" for standard input
    #[arg(value_name = "FILE")]
    path: PathBuf,

    /// The encoding of FILE, such as latin1 [default: UTF-8 or UTF-16]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
}

// These are needed only if the file is ambiguous.
#[derive(Debug, Args)]
pub struct BoardFlags {
    /// Whether the first row only labels the columns [default: detected]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,

    /// How to read grids that are separated by blank lines [default: detected]
    #[arg(long, value_enum)]
    boards: Option<BoardChoice>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum BoardChoice {
    /// Each is a board
    All,
    /// They are the rows of one board
    Joined,
    /// Only the first is read
    First,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Words")]
pub struct WordListFlags {
    /// A word list: one word per line, each with an optional score
    #[arg(long, value_name = "FILE", required_unless_present = "dictionary")]
    pub words: Option<PathBuf>,

    /// The encoding of --words, such as latin1 [default: UTF-8 or UTF-16]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding, requires = "words")]
    pub words_encoding: Option<&'static Encoding>,

    /// How to read lines of --words that have several words [default: detected]
    #[arg(long, value_enum, value_name = "LAYOUT", requires = "words")]
    pub words_layout: Option<WordLayout>,

    /// A dictionary on the server; --words adds words to it and overrides its scores
    #[arg(long, value_name = "NAME")]
    pub dictionary: Option<String>,

    /// Words to exclude, separated by commas; may be repeated
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    pub exclude: Vec<String>,

    /// Exclude words with a lower score
    #[arg(long, value_name = "SCORE")]
    pub min_score: Option<i32>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Words")]
pub struct MatchingFlags {
    /// Distinguish upper case from lower case
    #[arg(long)]
    case_sensitive: bool,

    /// Ignore accents when comparing letters
    #[arg(long)]
    ignore_accents: bool,

    /// Compare letters by the rules of this language, such as tr or de
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum AdjacencyChoice {
    /// Cells that share a side
    Four,
    /// Cells that share a side or a corner
    Eight,
    /// Cells in a straight line, in any of eight directions
    Straight,
}

impl FileFlags {
    pub fn open(&self) -> Result<(InputFile, Source), CliError> {
        InputFile::open(&self.path, self.encoding)
    }

    /// The same, unless the argument is itself the input. Messages then refer to it as `name`.
    pub fn open_or_inline(
        &self,
        is_input: fn(&str) -> bool,
        name: &str,
    ) -> Result<(InputFile, Source), CliError> {
        match self.path.to_str().filter(|text| is_input(text) && !self.path.exists()) {
            Some(text) => {
                Ok((InputFile::named(name.to_owned()), Source::from_bytes("", text.into(), None)))
            }
            None => self.open(),
        }
    }

    /// Runs a reader on the whole file, and returns the file's name with the result.
    pub fn read<T>(
        &self,
        read: impl FnOnce(Source, &mut Notes) -> formats::Result<T>,
    ) -> Result<(String, T), CliError> {
        let (mut file, source) = self.open()?;
        let contents = file.read(|notes| read(source, notes))?;
        Ok((file.name, contents))
    }
}

impl BoardFlags {
    pub fn options(&self) -> ReadOptions {
        let boards = match self.boards {
            None => BoardSelection::Unspecified,
            Some(BoardChoice::All) => BoardSelection::All,
            Some(BoardChoice::Joined) => BoardSelection::Joined,
            Some(BoardChoice::First) => BoardSelection::First,
        };
        ReadOptions { header: self.header, boards: boards.into(), ..ReadOptions::default() }
    }
}

impl WordListFlags {
    /// Fails if the list and the puzzle would both be read from standard input.
    pub fn check_standard_input(&self, file: &FileFlags) -> Result<(), CliError> {
        if file.path == *"-" && self.words.as_ref() == Some(&file.path) {
            return Err(CliError::new("FILE and --words cannot both be standard input"));
        }
        Ok(())
    }
}

impl From<&MatchingFlags> for Matching {
    fn from(flags: &MatchingFlags) -> Self {
        Self {
            case_sensitive: flags.case_sensitive,
            ignore_accents: flags.ignore_accents,
            language: flags.language.clone().unwrap_or_default(),
        }
    }
}

impl AdjacencyChoice {
    pub fn number(self) -> i32 {
        i32::from(match self {
            Self::Four => Adjacency::Four,
            Self::Eight => Adjacency::Eight,
            Self::Straight => Adjacency::Straight,
        })
    }
}

pub fn parse_cell(text: &str) -> Result<Cell, &'static str> {
    let read = |(row, column): (&str, &str)| {
        Some(Cell { row: row.trim().parse().ok()?, column: column.trim().parse().ok()? })
    };
    text.split_once(',').and_then(read).ok_or("it must be ROW,COLUMN, counted from 0, such as 3,1")
}

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    (formats::encoding_for_label(label).ok().flatten())
        .ok_or("it must be a WHATWG label, such as latin1 or utf-16le")
}
