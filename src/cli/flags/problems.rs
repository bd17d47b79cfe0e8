//! One command a problem, with flags named like the problem's fields.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use encoding_rs::Encoding;

use super::{SearchFlags, encoding};
use crate::schema::{Adjacency, Cell, Matching};

#[derive(Debug, Subcommand)]
pub enum ProblemCommand {
    /// Find a word on a board of letters
    #[command(after_help = "Example:\n  backtrack word-search board.txt SEE --watch")]
    WordSearch {
        #[command(flatten)]
        file: FileFlags,
        /// The word to find
        word: String,
        /// Which cells follow each other
        #[arg(long, value_enum, ignore_case = true, default_value_t = AdjacencyChoice::Four)]
        adjacency: AdjacencyChoice,
        #[command(flatten)]
        matching: MatchingFlags,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Find every word of a list on a board, as in Boggle
    #[command(
        after_help = "Example:\n  backtrack word-hunt board.txt --words list.txt --adjacency eight"
    )]
    WordHunt {
        #[command(flatten)]
        file: FileFlags,
        /// Which cells follow each other
        #[arg(long, value_enum, ignore_case = true, default_value_t = AdjacencyChoice::Four)]
        adjacency: AdjacencyChoice,
        /// Leave out words with fewer letters
        #[arg(long, value_name = "LETTERS")]
        min_length: Option<i32>,
        #[command(flatten)]
        list: WordListFlags,
        #[command(flatten)]
        matching: MatchingFlags,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Place N queens so that none attacks another
    #[command(after_help = "Example:\n  backtrack queens 8 --placed 0,0 --blocked 4,1 --all")]
    Queens {
        /// The side of the board
        n: i32,
        /// A queen that stands already; may be repeated
        #[arg(long, value_name = "ROW,COLUMN", value_parser = cell)]
        placed: Vec<Cell>,
        /// A cell that takes no queen; may be repeated
        #[arg(long, value_name = "ROW,COLUMN", value_parser = cell)]
        blocked: Vec<Cell>,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Place a queen in each row, column and region, with no two touching
    #[command(after_help = "Example:\n  backtrack region-queens regions.txt --count")]
    RegionQueens {
        #[command(flatten)]
        file: FileFlags,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Fill a crossword, given as text, .puz or .ipuz
    #[command(
        after_help = "Example:\n  backtrack crossword draft.ipuz --words list.txt --output filled.ipuz"
    )]
    Crossword {
        #[command(flatten)]
        file: FileFlags,
        /// Let a word appear more than once
        #[arg(long)]
        allow_repeats: bool,
        /// Fill only the slots through this cell; may be repeated
        #[arg(long, value_name = "ROW,COLUMN", value_parser = cell)]
        region: Vec<Cell>,
        #[command(flatten)]
        list: WordListFlags,
        #[command(flatten)]
        matching: MatchingFlags,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Solve a Sudoku, or a file of many
    #[command(after_help = "Example:\n  backtrack sudoku puzzles.txt --count --max-solutions 2")]
    Sudoku {
        #[command(flatten)]
        file: FileFlags,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Find a route through a maze, given as text or as a Moving AI map
    #[command(after_help = "Example:\n  backtrack maze arena.map --start 3,1 --goal 3,47")]
    Maze {
        #[command(flatten)]
        file: FileFlags,
        /// Where the route begins [default: the S]
        #[arg(long, value_name = "ROW,COLUMN", value_parser = cell)]
        start: Option<Cell>,
        /// Where the route ends [default: the G or E]
        #[arg(long, value_name = "ROW,COLUMN", value_parser = cell)]
        goal: Option<Cell>,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Solve an exact cover in Knuth's DLX format
    #[command(after_help = "Example:\n  backtrack exact-cover pentominoes.dlx --count")]
    ExactCover {
        #[command(flatten)]
        file: FileFlags,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// List the orders of some items
    #[command(after_help = "Example:\n  backtrack permutations A A B B")]
    Permutations {
        /// The items; equal ones are interchangeable
        #[arg(required = true, value_name = "ITEM", allow_negative_numbers = true)]
        items: Vec<String>,
        /// How many to take [default: all]
        #[arg(long, value_name = "COUNT")]
        length: Option<i32>,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// List the ways to choose some of the items
    #[command(after_help = "Example:\n  backtrack combinations red green blue --size 2")]
    Combinations {
        /// The items; equal ones are interchangeable
        #[arg(required = true, value_name = "ITEM", allow_negative_numbers = true)]
        items: Vec<String>,
        /// How many to take
        #[arg(long, value_name = "COUNT")]
        size: i32,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Find a forced mate in chess
    #[command(
        after_help = "Example:\n  backtrack chess-mate \"6k1/5ppp/8/8/8/8/8/R3K3 w - -\" --mate-in 1"
    )]
    ChessMate {
        /// The position
        fen: String,
        /// The most moves that the mating side may make
        #[arg(long, value_name = "MOVES", default_value_t = 3)]
        mate_in: i32,
        #[command(flatten)]
        search: SearchFlags,
    },

    /// Find the best move in checkers
    #[command(after_help = "Example:\n  backtrack checkers --plies 12")]
    Checkers {
        /// The position as a PDN FEN [default: the opening position]
        fen: Option<String>,
        /// How far to look, in moves of either side
        #[arg(long, value_name = "COUNT", default_value_t = 8)]
        plies: i32,
        #[command(flatten)]
        search: SearchFlags,
    },
}

#[derive(Debug, Args)]
pub struct FileFlags {
    /// The puzzle, or "-" for standard input
    #[arg(value_name = "FILE")]
    pub path: PathBuf,

    /// The encoding of FILE, such as latin1 [default: UTF-8 or UTF-16]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Words")]
pub struct WordListFlags {
    /// A word list: a word a line, each with an optional score
    #[arg(long, value_name = "FILE", required_unless_present = "dictionary")]
    pub words: Option<PathBuf>,

    /// The encoding of --words, such as latin1 [default: UTF-8 or UTF-16]
    #[arg(long, value_name = "LABEL", value_parser = encoding, requires = "words")]
    pub words_encoding: Option<&'static Encoding>,

    /// A dictionary of the server's, over which --words is laid
    #[arg(long, value_name = "NAME")]
    pub dictionary: Option<String>,

    /// Words to leave out, parted by commas; may be repeated
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    pub exclude: Vec<String>,

    /// Leave out words that score less
    #[arg(long, value_name = "SCORE")]
    pub min_score: Option<i32>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Words")]
pub struct MatchingFlags {
    /// Tell upper case from lower
    #[arg(long)]
    case_sensitive: bool,

    /// Let letters match whatever their accents
    #[arg(long)]
    ignore_accents: bool,

    /// Compare letters by the rules of this language, such as tr or de
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum AdjacencyChoice {
    /// Those that share a side
    Four,
    /// Those that share a side or a corner
    Eight,
    /// Those in one of eight directions, without turning
    Straight,
}

impl ProblemCommand {
    pub fn search(&self) -> &SearchFlags {
        match self {
            Self::WordSearch { search, .. }
            | Self::WordHunt { search, .. }
            | Self::Queens { search, .. }
            | Self::RegionQueens { search, .. }
            | Self::Crossword { search, .. }
            | Self::Sudoku { search, .. }
            | Self::Maze { search, .. }
            | Self::ExactCover { search, .. }
            | Self::Permutations { search, .. }
            | Self::Combinations { search, .. }
            | Self::ChessMate { search, .. }
            | Self::Checkers { search, .. } => search,
        }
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

fn cell(text: &str) -> Result<Cell, &'static str> {
    let read = |(row, column): (&str, &str)| {
        Some(Cell { row: row.trim().parse().ok()?, column: column.trim().parse().ok()? })
    };
    text.split_once(',').and_then(read).ok_or("it must be ROW,COLUMN, counted from 0, such as 3,1")
}
