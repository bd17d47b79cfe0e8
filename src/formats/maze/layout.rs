//! Decides which spaces of a drawn maze are open cells, and which are only layout.

use crate::formats::source::SourceLine;
use crate::formats::{Notes, Result};
use crate::input::TextError;
use crate::problems::maze::MazeGrid;
use crate::schema::ReadOptions;

/// Whether the row shows an open cell with something other than a space.
fn marks_open_cells(row: &str) -> bool {
    row.contains(['.', '0', '·', '░'])
}

fn width(text: &str) -> usize {
    text.chars().count()
}

fn leading_spaces(line: &SourceLine) -> usize {
    line.text.bytes().take_while(|&byte| byte == b' ').count()
}

/// Removes the blank lines and the margins. A line of spaces is a row if it is as wide as the maze.
/// If `keeps_columns` is set, the user's cells refer to the file's columns, so they must not move.
pub fn trim_spaces(
    lines: &mut Vec<SourceLine>,
    options: &ReadOptions,
    keeps_columns: bool,
    notes: &mut Notes,
) -> Result<()> {
    let columns = lines.iter().map(|line| width(line.text.trim_end())).max().unwrap_or(0);
    let is_row = |line: &SourceLine| !line.is_blank() || leading_spaces(line) >= columns;
    let last = lines.iter().rposition(|line| !line.is_blank()).unwrap_or(0);
    let is_closed = !lines[last].text.contains([' ', '.', '0', 'S', 'G', 'E', 'A', 'B']);
    let below = lines[last + 1..].iter().take_while(|line| is_row(line) && !is_closed).count();
    lines.truncate(last + 1 + below);
    for line in &mut lines[last + 1..] {
        notes.assume(line.number, "a line of spaces below the maze is read as a row of open cells");
        line.text.truncate(columns);
    }
    if lines.len() >= 5
        && lines.iter().enumerate().all(|(index, line)| line.text.is_empty() == (index % 2 == 1))
    {
        notes.assume(lines[1].number, "the blank lines between the rows are ignored");
        lines.retain(|line| !line.text.is_empty());
    }

    let filled = || lines.iter().filter(|line| !line.is_blank());
    let indent = filled().map(leading_spaces).min().unwrap_or(0);
    let marks_open = filled().any(|line| marks_open_cells(&line.text));
    let has_inner_spaces = filled().any(|line| line.text[indent..].trim_end().contains(' '));
    let is_margin = marks_open
        || !filled().any(|line| line.text.contains('#'))
            && filled().any(|line| line.text.contains(['+', '─']));
    if indent > 0 && is_margin {
        notes.assume(lines[0].number, "the indentation is not read as open cells");
        let margin =
            if keeps_columns && !has_inner_spaces { "#".repeat(indent) } else { String::new() };
        for line in lines.iter_mut().filter(|line| leading_spaces(line) >= indent) {
            line.text.replace_range(..indent, &margin);
        }
    }
    // If open cells have their own mark, a space after a row is not meant as one.
    if marks_open && !has_inner_spaces {
        for line in
            lines.iter_mut().filter(|line| !line.is_blank() || line.text.len() + indent < columns)
        {
            line.text.truncate(line.text.trim_end().len());
        }
    }
    let mut inner = lines.iter().skip_while(|line| line.text.is_empty());
    match inner.find(|line| line.text.is_empty() && marks_open && options.open_ends.is_none()) {
        Some(gap) => Err(gap.error(
            "the blank line divides the maze: remove it, or choose whether it is open with --open-ends yes or no",
        )),
        None => Ok(()),
    }
}

/// Whether every second column is empty.
fn may_be_spaced<'a>(mut rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    rows.clone().all(|row| row.chars().skip(1).step_by(2).all(|c| c == ' '))
        && rows.any(|row| width(row.trim_end()) > 1)
}

/// Whether a space follows each cell. It cannot be an open cell, since those have their own mark.
pub fn is_clearly_spaced<'a>(mut rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    may_be_spaced(rows.clone()) && rows.any(marks_open_cells)
}

/// Removes the space after each cell, if there is one.
pub fn remove_spacing(rows: &mut [String], options: &ReadOptions, notes: &mut Notes) -> Result<()> {
    let texts = rows.iter().map(String::as_str);
    let has_dotted_wall = |row: &String| {
        let cells: Vec<_> = row.chars().step_by(2).collect();
        cells.len() > 2 && cells.windows(2).any(|pair| pair[0] == pair[1] && pair[0] != ' ')
    };
    match options.spaced {
        Some(true) if !may_be_spaced(texts.clone()) => {
            return Err("--spaced yes needs a space after each cell".into());
        }
        Some(true) => {}
        // Otherwise the daemon could take the spaces for separators.
        Some(false) => {
            rows.iter_mut().for_each(|row| *row = row.replace(' ', "."));
            return Ok(());
        }
        None if is_clearly_spaced(texts.clone()) => {
            notes.assume(0, "spaces are read as separators between the cells: if they are open cells, use --spaced no");
        }
        None if rows.len() > 1 && may_be_spaced(texts) && rows.iter().any(has_dotted_wall) => {
            return Err(
                "it is ambiguous whether the spaces separate the cells or are open cells: \
                        choose with --spaced yes or --spaced no"
                    .into(),
            );
        }
        None => return Ok(()),
    }
    rows.iter_mut().for_each(|row| *row = row.chars().step_by(2).collect());
    Ok(())
}

/// A request pads short rows with walls. That is wrong if an editor has removed trailing spaces,
/// and it matters if a route could enter and leave the missing cells. `rows` must be ASCII.
pub fn pad_short_rows(rows: &mut [String], options: &ReadOptions) -> Result<()> {
    let columns = rows.iter().map(String::len).max().unwrap_or(0);
    MazeGrid::check_size(rows.len(), columns)?;
    if options.open_ends == Some(true) {
        rows.iter_mut().for_each(|row| *row += &".".repeat(columns - row.len()));
    }
    if options.open_ends.is_some() || rows.iter().any(|row| marks_open_cells(row)) {
        return Ok(());
    }
    let open_cells = |row: Option<&String>, from: usize| {
        row.and_then(|row| row.get(from..))
            .map_or(0, |cells| cells.bytes().filter(|&cell| cell != b'#').count())
    };
    let entrances = |index: usize| {
        let length = rows[index].len();
        let neighbours = [rows.get(index.wrapping_sub(1)), rows.get(index + 1)];
        open_cells(rows.get(index), length.saturating_sub(1))
            + neighbours.map(|row| open_cells(row, length)).iter().sum::<usize>()
    };
    let mut short = (0..rows.len()).filter(|&index| rows[index].len() < columns).peekable();
    // Trailing spaces on a closed maze make other rows short, but only a route inside it counts.
    let is_closed = rows.iter().all(|row| row.trim_end().ends_with('#'))
        && rows.windows(2).all(|pair| pair[0].trim_end().len() == pair[1].trim_end().len());
    let is_separate = |indexes: &[usize]| {
        indexes
            .chunk_by(|one, next| one + 1 == *next)
            .all(|run| run.iter().map(|&index| entrances(index)).sum::<usize>() < 2)
    };
    match short.peek().copied() {
        Some(first) if !is_closed && !is_separate(&short.collect::<Vec<_>>()) => {
            let cause = "the row is short, and it is ambiguous whether its missing cells are open: \
                         choose with --open-ends yes or --open-ends no";
            Err(TextError::new(cause).in_row(first))
        }
        _ => Ok(()),
    }
}
