//! Lays out one frame: the board, what just happened, the path, and the keys.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crossterm::style::{Color, ContentStyle, Stylize};
use unicode_width::UnicodeWidthStr;

use super::replay::{Replay, labelled_value};
use super::screen::ScreenSize;
use crate::cli::describe::format_cells;
use crate::cli::terminal::{escape_controls, format_count, has_colour};
use crate::schema::{Action, Cell, Step};

const KEYS: &str = "space pause   n step   + faster   - slower   q quit";

/// The number of lines in a frame besides the board.
const OTHER_LINES: usize = 7;

const MARGIN: &str = "  ";

pub fn compose(replay: &Replay, speed_label: &str, size: ScreenSize) -> Vec<String> {
    let width = size.columns.saturating_sub(2 * MARGIN.len());
    let depth = replay.path.last().map_or(0, |step| step.depth);
    let counts =
        [format_count(replay.nodes, "node"), format_count(replay.solution_count, "solution")];

    let mut lines = vec![String::new()];
    lines.extend(board(replay, width, size.rows.saturating_sub(OTHER_LINES)));
    lines.extend([
        String::new(),
        escape_controls(&replay.caption()).into_owned(),
        path(&replay.path, width),
        format!("Depth {depth}, {}, {speed_label}", counts.join(", ")),
        String::new(),
        KEYS.dim().to_string(),
    ]);
    lines.into_iter().map(|line| MARGIN.to_owned() + &line).collect()
}

/// Draws as much of the board as fits, around the latest step.
fn board(replay: &Replay, width: usize, height: usize) -> Vec<String> {
    let position = |step: &Step| step.cell.map(|cell| (cell.row as usize, cell.column as usize));
    let steps = replay.path.iter().chain(&replay.last_step);
    let marks: HashMap<_, _> = steps.filter_map(|step| Some((position(step)?, step))).collect();
    let latest = replay.last_step.as_ref().and_then(position);
    let focus = replay.path.last().and_then(position).or(latest).unwrap_or_default();

    let causes = replay.last_step.iter().flat_map(|step| &step.causes);
    let causes: HashSet<_> = causes.map(|cell| (cell.row as usize, cell.column as usize)).collect();

    let values = marks.values().map(|step| &step.value);
    let tile_width =
        replay.tiles.iter().flatten().chain(values).map(|tile| tile.width()).max().unwrap_or(1);
    let tile = |at: (usize, usize)| {
        let given = replay.tiles.get(at.0).and_then(|row| row.get(at.1));
        let given = given.map_or(".", String::as_str);
        let (text, style) = match marks.get(&at) {
            // A wall is always drawn as a wall, even if a step tried to enter it.
            Some(step) if given == "#" => (given.into(), style_of(step, Some(at) == latest)),
            Some(step) => (escape_controls(&step.value), style_of(step, Some(at) == latest)),
            None if given == "." => (given.into(), ContentStyle::new().dim()),
            None => (given.into(), ContentStyle::new()),
        };
        let style = if causes.contains(&at) { cause_style() } else { style };
        format!("{}{}", style.apply(&text), " ".repeat(1 + tile_width.saturating_sub(text.width())))
    };
    let columns = window(replay.columns, width / (tile_width + 1), focus.1);
    let line = |row| columns.clone().map(|column| tile((row, column))).collect();
    window(replay.rows, height, focus.0).map(line).collect()
}

/// The visible range of `0..length`. It scrolls by half its size, so that it does not move on
/// every step.
fn window(length: usize, capacity: usize, focus: usize) -> Range<usize> {
    let stride = (capacity / 2).max(1);
    let start =
        (focus.saturating_sub(capacity / 4) / stride * stride).min(length.saturating_sub(capacity));
    start..length.min(start + capacity)
}

/// Each kind of step has its own text attributes too, because colour may be turned off.
fn style_of(step: &Step, is_latest: bool) -> ContentStyle {
    let base = ContentStyle::new();
    let (style, colour) = match step.action() {
        Action::Choose => (base.bold().underlined(), Color::Green),
        Action::Infer | Action::Unspecified => (base.underlined(), Color::Cyan),
        Action::Unchoose => (base.crossed_out(), Color::Yellow),
        Action::Reject => (base, Color::Red),
    };
    let style = if is_latest { style.reverse() } else { style };
    if has_colour() { style.with(colour) } else { style }
}

/// The style of a cell that the latest candidate conflicts with.
fn cause_style() -> ContentStyle {
    let style = ContentStyle::new().bold().italic().reverse();
    if has_colour() { style.with(Color::Magenta) } else { style }
}

/// Lists as many of the latest choices as fit in a line.
fn path(steps: &[Step], width: usize) -> String {
    const LABEL: &str = "Path ... ";
    let describe = |value: &str, cell: Option<Cell>| match cell {
        Some(cell) => format!("{}({})", escape_controls(value), format_cells(&[cell])),
        None => escape_controls(value).into_owned(),
    };
    let mut line = String::new();
    for step in steps.iter().rev().filter(|step| step.action() == Action::Choose) {
        let longer = format!("{} {line}", describe(&labelled_value(step), step.cell));
        if LABEL.len() + longer.width() > width {
            return LABEL.to_owned() + &line;
        }
        line = longer;
    }
    format!("Path {line}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_contains_the_focus_and_stays_on_the_board() {
        for (length, capacity) in
            (1..40).flat_map(|length| (1..20).map(move |capacity| (length, capacity)))
        {
            for focus in 0..length {
                let visible = window(length, capacity, focus);
                assert!(
                    visible.contains(&focus) && visible.end <= length,
                    "{length} {capacity} {focus}"
                );
                assert_eq!(visible.len(), capacity.min(length));
            }
        }
    }
}
