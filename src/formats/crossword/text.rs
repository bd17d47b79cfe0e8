//! A crossword as text: lines such as `Title: Hook`, the grid, and clues under `Across` and `Down`.

use super::metadata::{CREDITS, Clue, ClueDirection, Metadata};
use super::{TileRows, marks};
use crate::formats::board::{Margins, TileGrid};
use crate::formats::source::SourceLine;
use crate::formats::{Notes, Result};
use crate::input::TextError;
use crate::problems::crossword::check_size;
use crate::schema::ReadOptions;
use crate::text::{SEPARATORS, escape_controls};

/// The lines around the grid, as they were.
pub struct TextCrossword {
    above: Vec<String>,
    below: Vec<String>,
}

impl TextCrossword {
    pub fn read(
        mut lines: Vec<SourceLine>,
        options: &ReadOptions,
        notes: &mut Notes,
    ) -> Result<(Self, TileGrid)> {
        let credits = lines.iter().take_while(|line| read_credit(&line.text).is_some()).count();
        let mut above: Vec<_> = lines.drain(..credits).map(|line| line.text).collect();
        // In capitals, `ACROSS` may be a row of the grid, but not after a blank line.
        let starts_clues =
            |pair: &[SourceLine]| pair[0].is_blank() && read_direction(&pair[1].text).is_some();
        let end = lines.windows(2).position(starts_clues).unwrap_or(lines.len());
        let below = lines.drain(end..).map(|line| line.text).collect();
        check_spaces(&lines)?;
        let mut grids = TileGrid::read_all(lines, Margins::MayBeOpen, options, notes)?;
        if let Some(second) = grids.get(1) {
            let cause = "a second grid starts here: choose with --boards first or --boards joined";
            return Err(TextError::new(cause).on_line(second.rows[0].line));
        }
        let mut grid = grids.swap_remove(0);
        check_size(grid.rows.len(), grid.rows[0].tiles.len())
            .map_err(|error| error.on_line(grid.rows[0].line))?;
        marks::standardise(&mut grid, &options.blocks, notes)?;
        above.extend(grid.titles.iter().cloned());
        Ok((Self { above, below }, grid))
    }

    pub fn new(metadata: &Metadata) -> Self {
        let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let credits = CREDITS.iter().zip(&metadata.credits).filter(|(_, text)| !text.is_empty());
        let credit = |(name, text): (&&str, &String)| {
            format!("{}{}: {}", name[..1].to_uppercase(), &name[1..], one_line(text))
        };
        let mut below = Vec::new();
        for direction in ClueDirection::BOTH {
            let mut clues =
                metadata.clues(direction).filter(|clue| !clue.text.is_empty()).peekable();
            if clues.peek().is_some() {
                below.extend([String::new(), direction.name().to_owned()]);
                below.extend(clues.map(|clue| format!("{}. {}", clue.label, one_line(&clue.text))));
            }
        }
        Self { above: credits.map(credit).collect(), below }
    }

    pub fn metadata(&self) -> Metadata {
        let mut metadata = Metadata::default();
        for line in &self.above {
            // Among the lines without a label, the first is the title and the rest are notes.
            let unlabelled = if metadata.credits[0].is_empty() { 0 } else { CREDITS.len() - 1 };
            let (index, text) = read_credit(line).unwrap_or((unlabelled, line));
            let credit = &mut metadata.credits[index];
            *credit =
                format!("{credit} {}", text.trim_matches(SEPARATORS).trim()).trim().to_owned();
        }
        let mut direction = ClueDirection::Across;
        for line in &self.below {
            direction = read_direction(line).unwrap_or(direction);
            if let Some((label, text)) = line.trim().split_once(char::is_whitespace) {
                let label = label.trim_end_matches(['.', ')', ':']).to_owned();
                metadata.clues.push(Clue { direction, label, text: text.trim().to_owned() });
            }
        }
        metadata
    }

    pub fn filled(self, squares: &TileRows, extension: Option<&str>) -> Vec<u8> {
        let has_rebus = squares.iter().flatten().any(|tile| crate::text::letters(tile).count() > 1);
        let separator = match extension {
            Some("csv") => ",",
            Some("tsv") => "\t",
            _ if has_rebus => " ",
            _ => "",
        };
        let gap = (!self.above.is_empty()).then(String::new);
        let rows = squares.iter().map(|row| row.join(separator));
        let lines = self.above.into_iter().chain(gap).chain(rows).chain(self.below);
        // A text file is as likely to be shown on a terminal as the output is.
        let is_table = matches!(extension, Some("csv" | "tsv"));
        let write = |line: String| {
            let line = if is_table { guard_formulas(&line) } else { line };
            line.split('\t').map(escape_controls).collect::<Vec<_>>().join("\t") + "\n"
        };
        lines.map(write).collect::<String>().into_bytes()
    }
}

/// Puts an apostrophe before each field that a spreadsheet would evaluate as a formula.
fn guard_formulas(line: &str) -> String {
    let guard = |field: &str| {
        let text = field.trim_start_matches('"');
        let is_formula =
            text.starts_with(['=', '+', '-', '@']) && text.trim_end_matches(SEPARATORS).len() > 1;
        [&field[..field.len() - text.len()], if is_formula { "'" } else { "" }, text].concat()
    };
    line.split_inclusive(SEPARATORS).map(guard).collect()
}

/// Spaces separate tiles, so a grid that uses them for its open squares would lose those.
fn check_spaces(lines: &[SourceLine]) -> Result<()> {
    let mut rows = lines.iter().filter(|line| !line.text.is_empty());
    let width = rows.clone().next().map(|first| first.text.chars().count());
    let is_drawn = rows.clone().all(|line| {
        Some(line.text.chars().count()) == width
            && !line.text.contains(['.', '-', '_', '?', '|', ',', ';', '\t'])
    });
    match rows.find(|line| is_drawn && line.is_blank()) {
        Some(line) => Err(line
            .error("the line may be a gap or a row of open squares: write open squares as dots")),
        None => Ok(()),
    }
}

fn read_credit(line: &str) -> Option<(usize, &str)> {
    let (label, text) = line.split_once(':')?;
    Some((CREDITS.iter().position(|name| name.eq_ignore_ascii_case(label.trim()))?, text))
}

fn read_direction(line: &str) -> Option<ClueDirection> {
    let word = line.trim().trim_end_matches(':');
    ClueDirection::BOTH.into_iter().find(|direction| direction.name().eq_ignore_ascii_case(word))
}
