//! The `word-hunt` command, and `boggle`, which is the same with other defaults.

use super::ProblemCommand;
use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::{
    AdjacencyChoice, BoardFlags, FileFlags, MatchingFlags, SearchFlags, WordListFlags,
};
use crate::cli::problem_input::ProblemInput;
use crate::cli::word_list::read_word_list;
use crate::formats::board;
use crate::schema::{ReadOptions, WordHunt, WordHuntSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    #[command(flatten)]
    layout: BoardFlags,

    /// Which cells count as neighbours
    #[arg(long, value_enum, ignore_case = true, default_value_t = AdjacencyChoice::Four)]
    adjacency: AdjacencyChoice,

    /// Skip words with fewer letters than this
    #[arg(long, value_name = "LETTERS")]
    min_length: Option<i32>,

    #[command(flatten)]
    word_list: WordListFlags,

    #[command(flatten)]
    matching: MatchingFlags,

    #[arg(skip)]
    boggle: Option<BoggleTiles>,
}

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("adjacency", |flag| flag.default_value("eight")),
    mut_arg("min_length", |flag| flag.default_value("3")),
    after_help = "Example:\n  backtrack boggle board.txt --words list.txt",
)]
pub struct BoggleFlags {
    #[command(flatten)]
    tiles: BoggleTiles,

    #[command(flatten)]
    hunt: ProblemFlags,

    #[command(flatten)]
    search: SearchFlags,
}

#[derive(Debug, clap::Args)]
struct BoggleTiles {
    /// Read a Q tile as Q, instead of Qu
    #[arg(long)]
    plain_q: bool,
}

impl From<BoggleFlags> for ProblemCommand {
    fn from(BoggleFlags { tiles, hunt, search }: BoggleFlags) -> Self {
        Self::WordHunt { flags: ProblemFlags { boggle: Some(tiles), ..hunt }, search }
    }
}

impl CommandSpec for ProblemFlags {
    type Problem = WordHunt;
    type Solution = WordHuntSolution;

    const NAME: &str = "word-hunt";
    const ABOUT: &str = "Find every word of a list on a board";
    const EXAMPLE: &str = "board.txt --words list.txt --adjacency eight";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        self.word_list.check_standard_input(&self.file)?;
        let options = self.layout.options();
        let (name, boards) = self.file.read(|source, notes| match self.boggle {
            Some(BoggleTiles { plain_q }) => {
                board::read_boggle(source, &ReadOptions { plain_q, ..options }, notes)
            }
            None => board::read(source, &options, notes),
        })?;
        let (mut word_list, mut large_word_list) = read_word_list(&self.word_list)?;
        if let Some(file) = large_word_list.as_mut().filter(|_| boards.len() > 1) {
            file.make_private(&mut word_list);
        }
        let rules = WordHunt {
            board: Vec::new(),
            word_list: Some(word_list),
            adjacency: self.adjacency.number(),
            matching: Some((&self.matching).into()),
            min_length: self.min_length.unwrap_or_default(),
        };
        Ok(ProblemInput::from_file(name, boards, large_word_list, move |board| {
            problem::Kind::WordHunt(WordHunt { board, ..rules.clone() })
        }))
    }

    fn format_solution(
        solution: &WordHuntSolution,
        _: SolutionContext<'_, WordHunt>,
    ) -> Vec<String> {
        vec![solution.word.clone()]
    }
}
