//! The `sudoku` command.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::FileFlags;
use crate::cli::input_file::InputFile;
use crate::cli::problem_input::{ManyProblems, ProblemInput, ProblemReader, SingleProblem};
use crate::formats::Origin;
use crate::formats::sudoku::{self, SudokuReader};
use crate::schema::{ReadOptions, Sudoku, SudokuSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    /// Whether a line of 16 cells is a whole 4x4 puzzle or a row of a 16x16 one [default: detected]
    #[arg(long, value_parser = PossibleValuesParser::new(["4", "16"]).try_map(|side| side.parse::<i32>()))]
    side: Option<i32>,

    /// The character of each value in ascending order, such as 0123456789ABCDEF [default: detected]
    #[arg(long, value_name = "CHARACTERS")]
    symbols: Option<String>,

    #[command(flatten)]
    rules: RuleFlags,
}

/// The rules that need no cells, so that a plain grid can have them.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Variant rules")]
pub struct RuleFlags {
    /// The height of a box; a puzzle of side 8, 10 or 12 is read only from JSON
    #[arg(long, value_name = "ROWS")]
    box_rows: Option<i32>,

    /// Each main diagonal has every value once
    #[arg(long)]
    diagonals: bool,

    /// Cells that are a knight's move apart differ
    #[arg(long)]
    anti_knight: bool,

    /// Cells that touch diagonally differ
    #[arg(long)]
    anti_king: bool,
}

impl RuleFlags {
    fn apply(self, sudoku: Sudoku) -> problem::Kind {
        problem::Kind::Sudoku(self.add_to(sudoku))
    }

    pub fn add_to(self, mut sudoku: Sudoku) -> Sudoku {
        sudoku.box_rows = self.box_rows.unwrap_or(sudoku.box_rows);
        sudoku.diagonals |= self.diagonals;
        sudoku.anti_knight |= self.anti_knight;
        sudoku.anti_king |= self.anti_king;
        sudoku
    }
}

impl CommandSpec for ProblemFlags {
    type Problem = Sudoku;
    type Solution = SudokuSolution;

    const NAME: &str = "sudoku";
    const ABOUT: &str = "Solve a Sudoku, a variant in JSON or an f-puzzles link, or a file of many";
    const EXAMPLE: &str = "puzzles.txt --count --max-solutions 2";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        let (side, symbols) =
            (self.side.unwrap_or_default(), self.symbols.clone().unwrap_or_default());
        let (mut file, source) = self.file.open_or_inline(sudoku::is_link, "the link")?;
        let options = ReadOptions { side, symbols, ..ReadOptions::default() };
        let mut reader = SudokuReader::new(source, &options).map_err(|error| file.error(error))?;
        if reader.has_several(&mut file.notes) {
            let (file_name, reader) =
                (file.name.clone(), Box::new(SudokuFile { file, reader, rules: self.rules }));
            return Ok(ProblemInput::Many(ManyProblems {
                file_name,
                reader,
                large_word_list: None,
            }));
        }
        let (sudoku, origin) =
            file.read(|notes| reader.next_puzzle(notes).expect("there is a puzzle or an error"))?;
        Ok(SingleProblem::from_file(self.rules.apply(sudoku), file.name, origin).into())
    }

    fn format_solution(solution: &SudokuSolution, _: SolutionContext<'_, Sudoku>) -> Vec<String> {
        vec![solution.grid.concat()]
    }

    fn solution_json(SudokuSolution { grid }: &SudokuSolution) -> Option<String> {
        let needs_no_escapes = |row: &String| row.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (!grid.is_empty() && grid.iter().all(needs_no_escapes))
            .then(|| [r#""sudoku":{"grid":[""#, &grid.join(r#"",""#), r#""]}"#].concat())
    }
}

struct SudokuFile {
    file: InputFile,
    reader: SudokuReader,
    rules: RuleFlags,
}

impl ProblemReader for SudokuFile {
    fn fraction_read(&self) -> Option<f64> {
        self.reader.fraction_read()
    }

    fn next_problem(&mut self) -> Option<Result<(problem::Kind, Origin)>> {
        let puzzle = self.reader.next_puzzle(&mut self.file.notes);
        let notes =
            if puzzle.is_some() { self.file.notes.take() } else { self.file.notes.finish() };
        self.file.print(notes);
        Some(
            puzzle?
                .map(|(sudoku, origin)| (self.rules.apply(sudoku), origin))
                .map_err(|error| self.file.error(error)),
        )
    }
}
