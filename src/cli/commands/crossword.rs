//! The `crossword` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::{CliError, Result};
use crate::cli::flags::{BoardFlags, FileFlags, MatchingFlags, WordListFlags, parse_cell};
use crate::cli::problem_input::{ProblemInput, SingleProblem, SolutionFile};
use crate::cli::terminal::print_note;
use crate::cli::word_list::{WordListFile, read_word_list};
use crate::dictionaries::BUILT_IN_NAME;
use crate::formats::crossword::{CrosswordFile, slots_of};
use crate::problems::crossword::{NumberedSlot, SlotName};
use crate::schema::{
    self, Cell, Crossword, CrosswordSolution, ReadOptions, WordList, problem, solution,
};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    /// Allow a word to appear more than once
    #[arg(long)]
    allow_repeats: bool,

    /// Fill only the slots through this cell, or through any cell of a slot such as 17A; may be
    /// repeated
    #[arg(long, value_name = "ROW,COLUMN|SLOT", value_parser = parse_region)]
    region: Vec<RegionPart>,

    /// Require the slots that cross the region to match a word too
    #[arg(long, requires = "region")]
    check_crossings: bool,

    /// The characters that are blocks in a grid of text, besides # [default: detected]
    #[arg(long, value_name = "CHARACTERS", allow_hyphen_values = true)]
    blocks: Option<String>,

    #[command(flatten)]
    layout: BoardFlags,

    #[command(flatten)]
    fill: FillFlags,

    #[command(flatten)]
    matching: MatchingFlags,
}

// The flags that `generate crossword` shares.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Words", mut_arg("words", make_words_optional))]
pub struct FillFlags {
    #[command(flatten)]
    word_list: WordListFlags,

    /// No two entries may share more consecutive letters, such as EATS and EATEN for 2
    #[arg(long, value_name = "LETTERS", default_value_t = 0, hide_default_value = true)]
    pub max_shared_substring: i32,
}

#[derive(Clone, Copy, Debug)]
enum RegionPart {
    Cell(Cell),
    Slot(SlotName),
}

impl CommandSpec for ProblemFlags {
    type Problem = Crossword;
    type Solution = CrosswordSolution;

    const NAME: &str = "crossword";
    const ABOUT: &str =
        "Fill a crossword given as text, .puz, .ipuz or .xd; --output saves the filled puzzle";
    const EXAMPLE: &str = "draft.ipuz --words list.txt --output filled.ipuz";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        Ok(self.read_draft()?.1.into())
    }

    fn format_solution(
        solution: &CrosswordSolution,
        _: SolutionContext<'_, Crossword>,
    ) -> Vec<String> {
        solution.grid.clone()
    }
}

impl ProblemFlags {
    /// Also returns the grid's slots.
    pub fn read_draft(&self) -> Result<(Vec<NumberedSlot>, SingleProblem)> {
        self.fill.word_list.check_standard_input(&self.file)?;
        let options = ReadOptions {
            blocks: self.blocks.clone().unwrap_or_default(),
            ..self.layout.options()
        };
        let (file_name, ((draft, origin), file)) = self.file.read(|source, notes| {
            let file = CrosswordFile::read(source, &options, notes)?;
            Ok((file.problem()?, file))
        })?;
        let slots = slots_of(&draft.grid, &draft);
        let region = self.read_region(&slots)?;
        let (word_list, large_word_list) = self.fill.read_word_list()?;
        let kind = problem::Kind::Crossword(Crossword {
            word_list: Some(word_list),
            matching: Some((&self.matching).into()),
            allow_repeats: self.allow_repeats,
            region,
            max_shared_substring: self.fill.max_shared_substring,
            check_crossings: self.check_crossings,
            ..draft
        });
        let solution_file = Some(Box::new(file) as Box<dyn SolutionFile>);
        Ok((
            slots,
            SingleProblem {
                kind,
                file_name,
                origin,
                large_word_list,
                solution_file,
                conventions: None,
            },
        ))
    }

    fn read_region(&self, slots: &[NumberedSlot]) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        for &part in &self.region {
            match part {
                RegionPart::Cell(cell) => cells.push(cell),
                RegionPart::Slot(name) => {
                    cells.extend(schema::cells(find_slot(slots, name, "--region")?.cells.clone()));
                }
            }
        }
        if !cells.is_empty() && !self.check_crossings {
            print_note(
                "The slots that cross the region are not checked, and may become unfillable: \
                 to check them, add --check-crossings.",
            );
        }
        Ok(cells)
    }
}

impl FillFlags {
    /// Falls back on the built-in dictionary, with a note.
    pub fn read_word_list(&self) -> Result<(WordList, Option<WordListFile>)> {
        let (mut list, file) = read_word_list(&self.word_list)?;
        if self.word_list.words.is_none() && self.word_list.dictionary.is_none() {
            print_note(format_args!(
                "Using the built-in dictionary \"{BUILT_IN_NAME}\", which has no scores. For better \
                 fills, name a scored word list with --words."
            ));
            BUILT_IN_NAME.clone_into(&mut list.dictionary);
        }
        Ok((list, file))
    }
}

fn make_words_optional(words: clap::Arg) -> clap::Arg {
    words.required_unless_present(clap::builder::Resettable::Reset).help(
        "A word list: one word per line, each with an optional score [default: built-in English]",
    )
}

fn parse_region(text: &str) -> std::result::Result<RegionPart, &'static str> {
    let (cell, slot) = (parse_cell(text).map(RegionPart::Cell), text.parse().map(RegionPart::Slot));
    cell.or(slot)
        .or(Err("it must be ROW,COLUMN, counted from 0, such as 3,1, or a slot such as 17A"))
}

/// An error is attributed to `flag`.
pub fn find_slot<'a>(
    slots: &'a [NumberedSlot],
    name: SlotName,
    flag: &str,
) -> Result<&'a NumberedSlot> {
    slots.iter().find(|slot| slot.name == name).ok_or_else(|| {
        let other = slots.iter().find(|slot| slot.name.number == name.number);
        let hint = other.map(|slot| format!(", only {}", slot.name)).unwrap_or_default();
        CliError::about(flag, format_args!("the grid has no {name}{hint}"))
    })
}

impl SolutionFile for CrosswordFile {
    fn writes(&self, extension: &str) -> bool {
        self.writes(extension)
    }

    fn render(
        self: Box<Self>,
        solution: &solution::Kind,
        extension: Option<&str>,
    ) -> std::result::Result<Vec<u8>, String> {
        match solution {
            solution::Kind::Crossword(fill) => {
                self.filled(&fill.grid, extension).map_err(|error| error.cause)
            }
            _ => Err("the server's solution is not a crossword fill".to_owned()),
        }
    }
}
