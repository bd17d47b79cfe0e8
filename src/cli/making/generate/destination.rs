//! Where generated puzzles and their answers are written, and in which format.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::RunFlags;
use crate::cli::error::{CliError, Result};
use crate::cli::json::JsonLines;
use crate::cli::making::puzzle_text::{Audience, Content, format_puzzle};
use crate::cli::making::sheet::{MAX_SHEET_PUZZLES, Sheet};
use crate::cli::making::write_lines;
use crate::cli::output::{Output, extension, warn_unless_text};
use crate::formats::crossword::{CROSSWORD_EXTENSIONS, CrosswordFile};
use crate::schema::generate_request::Recipe;
use crate::schema::generate_response::Event;
use crate::schema::{GenerateResponse, Puzzle, Summary, solution};

pub struct Destinations {
    puzzles: Destination,
    answers: Option<Destination>,
    /// The file for the answers, if the user did not name it.
    implied_answers: Option<PathBuf>,
}

struct Destination {
    output: Output,
    format: Format,
}

enum Format {
    Json(JsonLines),
    Text(Content, Audience),
    Sheet(Sheet),
    /// One filled crossword, in the format of this extension.
    CrosswordFile(String),
}

impl Destinations {
    pub fn open(flags: &RunFlags, recipe: &Recipe, is_json: bool) -> Result<Self> {
        let sheet = flags.output.as_deref().filter(|path| is_svg(path));
        let implied_answers = sheet.filter(|_| flags.answers.is_none()).map(answers_path);
        let answers = flags.answers.as_deref().or(implied_answers.as_deref());
        if answers.is_some_and(|path| path != "-" && Some(path) == flags.output.as_deref()) {
            return Err(CliError::new("--output and --answers must be different files"));
        }
        let open =
            |path, content, is_json| Destination::open(path, content, is_json, flags.count, recipe);
        Ok(Self {
            puzzles: open(flags.output.as_deref(), Content::Puzzle, is_json)?,
            answers: answers.map(|path| open(Some(path), Content::Answer, false)).transpose()?,
            implied_answers,
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.puzzles.output.is_terminal()
    }

    pub fn write(&mut self, puzzle: Puzzle) -> Result<()> {
        if let Some(answers) = &mut self.answers {
            answers.write(puzzle.clone())?;
        }
        self.puzzles.write(puzzle)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.puzzles.output.flush()?)
    }

    /// Returns a note if a file was written that the user did not name.
    pub fn finish(self, summary: &Summary) -> Result<Option<String>> {
        self.puzzles.finish(summary)?;
        self.answers.map(|answers| answers.finish(summary)).transpose()?;
        let path = self.implied_answers.filter(|_| summary.solution_count > 0);
        Ok(path.map(|path| format!("The answers are in {}.", path.display())))
    }
}

impl Destination {
    fn open(
        path: Option<&Path>,
        content: Content,
        is_json: bool,
        count: i32,
        recipe: &Recipe,
    ) -> Result<Self> {
        let output = path.map_or_else(|| Ok(Output::standard()), Output::file)?;
        let format = if path.is_some_and(is_svg) {
            if count > MAX_SHEET_PUZZLES {
                let cause = format!("an SVG sheet takes at most {MAX_SHEET_PUZZLES} puzzles");
                return Err(CliError::about("--count", cause));
            }
            Format::Sheet(Sheet::new(content))
        } else if let (Recipe::Crossword(_), Some(extension)) = (recipe, path.and_then(extension))
            && CROSSWORD_EXTENSIONS.contains(&extension.as_str())
        {
            if count > 1 {
                let cause = format!("a .{extension} file holds only one crossword");
                return Err(CliError::about("--count", cause));
            }
            Format::CrosswordFile(extension)
        } else {
            path.into_iter().for_each(|path| warn_unless_text(path, is_json));
            match (is_json, output.is_terminal()) {
                (true, _) => Format::Json(JsonLines::new("GenerateResponse")),
                (false, true) => Format::Text(content, Audience::Terminal),
                (false, false) => Format::Text(content, Audience::Program),
            }
        };
        Ok(Self { output, format })
    }

    fn write(&mut self, puzzle: Puzzle) -> Result<()> {
        match &mut self.format {
            Format::Json(json) => {
                let response = GenerateResponse { event: Some(Event::Puzzle(puzzle)) };
                json.write(&response, &mut self.output)?;
            }
            Format::Text(content, audience) => {
                write_lines(&format_puzzle(&puzzle, *content, *audience), &mut self.output)?;
            }
            Format::Sheet(sheet) => sheet.add(&puzzle)?,
            Format::CrosswordFile(extension) => {
                self.output.write_all(&crossword_file(&puzzle, extension)?)?;
            }
        }
        Ok(())
    }

    /// If there is no puzzle, a file is left as it was.
    fn finish(mut self, summary: &Summary) -> Result<()> {
        match self.format {
            Format::Json(json) => {
                let response = GenerateResponse { event: Some(Event::Summary(summary.clone())) };
                json.write(&response, &mut self.output)?;
            }
            _ if summary.solution_count == 0 => return Ok(()),
            Format::Sheet(sheet) => self.output.write_all(sheet.to_svg().as_bytes())?,
            Format::Text(..) | Format::CrosswordFile(_) => {}
        }
        self.output.finish()
    }
}

fn crossword_file(puzzle: &Puzzle, extension: &str) -> Result<Vec<u8>> {
    let Some(solution::Kind::Crossword(fill)) =
        puzzle.solutions.first().and_then(|first| first.kind.as_ref())
    else {
        return Err(CliError::new("the server's puzzle has no crossword fill"));
    };
    let contents = CrosswordFile::untitled(&fill.grid).filled(&fill.grid, Some(extension));
    contents.map_err(|error| CliError::new(error.cause))
}

fn is_svg(path: &Path) -> bool {
    extension(path).as_deref() == Some("svg")
}

fn answers_path(sheet: &Path) -> PathBuf {
    let mut name = sheet.file_stem().unwrap_or_default().to_owned();
    name.push("-answers.svg");
    sheet.with_file_name(name)
}
