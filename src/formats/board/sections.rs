//! Divides a file at its blank lines into boards, and other text such as a list of words.

use std::ops::Range;

use super::row::LineFormat;
use super::{Margins, headings};
use crate::formats::source::SourceLine;
use crate::formats::{Notes, Result};
use crate::schema::BoardSelection;
use crate::text::{SEPARATORS, letters};

const LIST_HEADINGS: [&str; 6] =
    ["words", "word list", "word bank", "hidden words", "words to find", "find"];

/// What one line looks like.
#[derive(Clone, Copy)]
struct LineShape {
    format: LineFormat,
    width: usize,
    has_lower_case: bool,
    has_upper_case: bool,
    has_empty_tile: bool,
    has_long_tile: bool,
}

/// Consecutive lines that are not blank.
struct Paragraph {
    lines: Range<usize>,
    /// Whether a heading such as `Words:` introduces it.
    is_list: bool,
}

enum Role {
    /// More rows of the board above.
    Rows,
    Board {
        has_title: bool,
    },
    Text(&'static str),
}

/// The lines of each board, with any titles above it.
pub fn split(
    lines: Vec<SourceLine>,
    margins: Margins,
    selection: BoardSelection,
    notes: &mut Notes,
) -> Result<Vec<Vec<SourceLine>>> {
    let paragraphs = paragraphs(&lines, margins);
    if paragraphs.len() < 2 {
        return Ok(vec![lines]);
    }
    let shapes: Vec<_> = lines.iter().map(|line| LineShape::of(&line.text)).collect();
    let is_grid = |paragraph: &Paragraph| {
        !paragraph.is_list && grid_height(&shapes[paragraph.lines.clone()]) > 0
    };
    let Some(first) = paragraphs.iter().position(is_grid) else { return Ok(vec![lines]) };
    let first_rows = &shapes[paragraphs[first].lines.clone()];
    let first_rows = &first_rows[first_rows.len() - grid_height(first_rows)..];

    let mut roles = Vec::new();
    for (index, paragraph) in paragraphs.iter().enumerate() {
        let range = paragraph.lines.clone();
        roles.push(match paragraph.is_list {
            true => Role::Text("a list of words"),
            false if index <= first => Role::Rows,
            false => role(&lines[range.clone()], &shapes[range], first_rows, margins, selection)?,
        });
    }
    let joins = match selection {
        BoardSelection::Unspecified => {
            are_bands(&paragraphs[first..], &roles[first..], first_rows, &shapes)
        }
        selection => selection == BoardSelection::Joined,
    };

    let (mut boards, mut end, mut is_skipping) = (vec![Vec::new()], 0, false);
    for (paragraph, role) in paragraphs.iter().zip(roles) {
        let (own, with_gap) = (&lines[paragraph.lines.clone()], &lines[end..paragraph.lines.end]);
        end = paragraph.lines.end;
        match role {
            Role::Text(what) => own.iter().for_each(|line| line.skip(what, notes)),
            Role::Board { .. } if joins => {
                let text = "the rows are read as part of the board above: to separate them, use --boards all";
                notes.assume(own[0].number, text);
                boards[0].extend_from_slice(with_gap);
            }
            Role::Board { .. } if selection != BoardSelection::First => {
                notes.assume(
                    own[0].number,
                    "another board starts here: to join them, use --boards joined",
                );
                boards.push(own.to_vec());
            }
            Role::Rows if !is_skipping => {
                boards.last_mut().expect("there is one").extend_from_slice(with_gap)
            }
            Role::Board { .. } | Role::Rows => {
                is_skipping = true;
                own.iter().for_each(|line| line.skip("part of a later board", notes));
            }
        }
    }
    Ok(boards)
}

fn paragraphs(lines: &[SourceLine], margins: Margins) -> Vec<Paragraph> {
    let is_gap = |line: &SourceLine| match margins {
        Margins::Dropped => headings::is_empty(line),
        Margins::MayBeOpen => line.is_blank() && !line.text.contains('\t'),
    };
    let (mut paragraphs, mut awaits_words) = (Vec::<Paragraph>::new(), false);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !is_gap(line)) {
        let heading = list_heading(&line.text);
        match paragraphs.last_mut() {
            Some(last) if last.lines.end == index && heading.is_none() => last.lines.end += 1,
            _ => paragraphs.push(Paragraph {
                lines: index..index + 1,
                is_list: heading.is_some() || awaits_words,
            }),
        }
        awaits_words = heading == Some("");
    }
    paragraphs
}

/// If the line introduces a list of words, the text after its colon.
fn list_heading(text: &str) -> Option<&str> {
    let text = text
        .trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c) || "\"#*".contains(c));
    let (name, rest) = text.split_once(':').unwrap_or((text, ""));
    let (has_colon, lower) = (name.len() < text.len(), name.to_lowercase());
    let is_known = LIST_HEADINGS.contains(&lower.as_str());
    // Without a colon, `WORDS` may be a row.
    let is_heading = if has_colon {
        is_known || lower.contains("words")
    } else {
        is_known && crate::text::has_mixed_case(name)
    };
    is_heading.then_some(rest)
}

/// How many lines at the end of a paragraph are clearly the rows of a grid.
fn grid_height(shapes: &[LineShape]) -> usize {
    let [.., before, last] = shapes else { return 0 };
    let height = shapes.iter().rev().take_while(|shape| shape.fits(last)).count();
    let is_prose = before.has_mixed_case() && last.has_mixed_case();
    if height >= 2 && 2 * height >= shapes.len() && last.width >= 2 && !is_prose {
        height
    } else {
        0
    }
}

/// Classifies a paragraph below the first board. One that may be mistyped rows is kept, so that it
/// causes an error instead of being skipped.
fn role(
    lines: &[SourceLine],
    shapes: &[LineShape],
    first_rows: &[LineShape],
    margins: Margins,
    selection: BoardSelection,
) -> Result<Role> {
    let model = &first_rows[first_rows.len() - 1];
    let is_words = |shape: &LineShape| {
        margins == Margins::Dropped
            && shape.has_empty_tile
            && shape.has_long_tile
            && !model.has_long_tile
    };
    if shapes.len() == 1 && shapes[0].fits(model) && !is_words(&shapes[0]) {
        return Ok(Role::Rows);
    }
    let is_alike = |shape: &LineShape| {
        let has_same_case = shape.has_lower_case == model.has_lower_case
            || shape.has_upper_case == model.has_upper_case && shape.fits(model)
            || [shape, model].iter().any(|shape| !shape.has_lower_case && !shape.has_upper_case);
        shape.format == model.format && has_same_case && !is_words(shape)
    };
    let rows = &shapes[shapes.iter().take_while(|shape| !is_alike(shape)).count()..];
    let (board, list) =
        (Role::Board { has_title: rows.len() < shapes.len() }, Role::Text("a list of words"));
    Ok(match rows {
        [] => Role::Text("text below the board"),
        [_] if shapes.len() == 1 => Role::Rows,
        [first, _, ..] if rows.iter().all(|row| row.fits(first) && is_alike(row)) => {
            let is_plausible =
                first.fits(model) || first.width == rows.len() || first.format != LineFormat::Solid;
            if !is_plausible && selection == BoardSelection::Unspecified {
                let cause = "the lines from here may be a second board or a list of words: \
                             choose with --boards all or --boards first";
                return Err(lines[0].error(cause));
            }
            board
        }
        _ if rows.iter().any(|row| row.fits(model))
            && rows.iter().all(|row| row.width.abs_diff(model.width) <= 1) =>
        {
            board
        }
        _ => list,
    })
}

/// Whether the gaps only divide one board: its parts add up to a square, or it has empty cells.
fn are_bands(
    paragraphs: &[Paragraph],
    roles: &[Role],
    first_rows: &[LineShape],
    shapes: &[LineShape],
) -> bool {
    let parts =
        paragraphs.iter().zip(roles).skip(1).filter(|(_, role)| !matches!(role, Role::Text(_)));
    let rows: Vec<_> = parts.flat_map(|(paragraph, _)| &shapes[paragraph.lines.clone()]).collect();
    let model = &first_rows[0];
    !roles.iter().any(|role| matches!(role, Role::Board { has_title: true }))
        && rows.iter().all(|row| row.fits(model))
        && (first_rows.len() + rows.len() == model.width
            || first_rows.iter().chain(rows).any(|row| row.has_empty_tile))
}

impl LineShape {
    fn of(text: &str) -> Self {
        let format = LineFormat::of(text);
        let tiles = format.split(text);
        Self {
            format,
            width: tiles.len(),
            has_lower_case: text.contains(char::is_lowercase),
            has_upper_case: text.contains(char::is_uppercase),
            has_empty_tile: tiles.iter().any(String::is_empty),
            has_long_tile: tiles.iter().any(|tile| letters(tile).count() > 2),
        }
    }

    fn fits(&self, other: &Self) -> bool {
        (self.format, self.width) == (other.format, other.width)
    }

    fn has_mixed_case(&self) -> bool {
        self.has_lower_case && self.has_upper_case
    }
}
