//! Removes the lines that are drawn around and between the tiles of a board.

use std::collections::HashSet;

use super::Margins;
use super::row::LineFormat;
use crate::formats::source::SourceLine;
use crate::formats::{Notes, csv_fields};
use crate::text::{has_mixed_case, is_bar, is_box_drawing, letters, mode};

/// Blanks out horizontal rulers, and rewrites rows with vertical ones as rows of a Markdown table.
pub fn remove(lines: &mut [SourceLine], margins: Margins, notes: &mut Notes) {
    let dash_rows = dash_rows(lines, margins);
    for (index, line) in lines.iter_mut().enumerate() {
        if csv_fields::is_separator_hint(&line.text) {
            line.skip("a spreadsheet's hint", notes);
        } else if is_ruler(&line.text) && !dash_rows.contains(&index) {
            line.skip("a ruled line", notes);
        } else {
            continue;
        }
        line.text.clear();
    }
    enclose_in_bars(lines, notes);
}

fn is_ruler(text: &str) -> bool {
    let is_stroke = |c: char| "-=+|: ".contains(c) || is_box_drawing(c);
    let is_horizontal = |c: char| is_box_drawing(c) && !is_bar(c);
    let text = text.trim();
    text.chars().all(is_stroke)
        && (["--", "==", "+-+", "|-|", ":-"].iter().any(|sign| text.contains(sign))
            || text.contains(is_horizontal))
}

/// The indexes of the lines of dashes that are rows of the grid, and not rulers.
fn dash_rows(lines: &[SourceLine], margins: Margins) -> HashSet<usize> {
    let texts = || lines.iter().map(|line| line.text.trim()).enumerate();
    let others: Vec<_> = texts().filter(|(_, text)| !text.is_empty() && !is_ruler(text)).collect();
    let rows: Vec<_> = others.iter().filter(|(_, text)| !has_mixed_case(text)).collect();
    let solid_rows = rows.iter().filter(|(_, text)| LineFormat::of(text) == LineFormat::Solid);
    let width = mode(solid_rows.clone().map(|(_, text)| letters(text).count()));
    let uses = |marks: &[char]| solid_rows.clone().any(|(_, text)| text.contains(marks));
    let (uses_dashes, uses_other_marks) = (uses(&['-']), uses(&['.', '_', '?']));
    let inside = rows.first().zip(rows.last()).map_or(0..0, |(first, last)| first.0..last.0);

    let is_row = |&(index, text): &(usize, &str)| {
        let fits = Some(text.len()) == width || rows.is_empty() && margins == Margins::MayBeOpen;
        let underlines_title = index > 0 && has_mixed_case(&lines[index - 1].text);
        let may_be_open =
            margins == Margins::MayBeOpen && (!uses_other_marks || inside.contains(&index));
        text.bytes().all(|byte| byte == b'-')
            && fits
            && !underlines_title
            && (uses_dashes || may_be_open)
    };
    texts().filter(is_row).map(|(index, _)| index).collect()
}

/// A bar is a tile, unless most lines have the same number of them.
fn enclose_in_bars(lines: &mut [SourceLine], notes: &mut Notes) {
    let bars = |line: &SourceLine| line.text.matches(is_bar).count();
    let is_candidate =
        |line: &SourceLine| bars(line) > 0 && LineFormat::of(&line.text) != LineFormat::Separated;
    let Some(usual) = mode(lines.iter().filter(|line| is_candidate(line)).map(bars)) else {
        return;
    };
    let barred = lines.iter().filter(|line| bars(line) == usual).count();
    let has_drawn_bars = |line: &SourceLine| line.text.contains(|c| c != '|' && is_bar(c));
    let filled = lines.iter().filter(|line| !line.is_blank()).count();
    if !(barred == filled
        || barred > 1 && usual > 1
        || 2 * barred > filled
        || lines.iter().any(has_drawn_bars))
    {
        return;
    }
    for line in lines.iter_mut().filter(|line| is_candidate(line)) {
        if LineFormat::of(&line.text) != LineFormat::Barred {
            notes.assume(line.number, "bars are read as lines between the tiles");
        }
        let text = line.text.trim().replace(is_bar, "|");
        let text = text.strip_prefix('|').unwrap_or(&text);
        line.text = format!("|{}|", text.strip_suffix('|').unwrap_or(text));
    }
}
