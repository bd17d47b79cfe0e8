//! OpenSudoku's XML, in which each `<game>` has its cells in a `data` attribute.

use crate::formats::json_rows::{self, LineCounter};
use crate::formats::source::SourceLine;
use crate::formats::{Notes, Result};
use crate::input::TextError;

const CELLS: usize = 81;

pub fn starts_xml(text: &str) -> bool {
    ["<?xml", "<opensudoku"].iter().any(|start| text.trim_start().starts_with(start))
}

/// Each game as a line of its cells.
pub fn as_lines(lines: &[SourceLine], notes: &mut Notes) -> Result<Vec<SourceLine>> {
    let joined = json_rows::join(lines);
    // The XML declaration must come first.
    let (text, lines_before) = (joined.trim_start(), lines[0].number - 1);
    let document = roxmltree::Document::parse(text).map_err(|error| {
        let cause = error.to_string();
        TextError::new(format!(
            "the XML cannot be read: {}",
            &cause[..cause.floor_char_boundary(120)]
        ))
        .on_line(lines_before + error.pos().row as usize)
    })?;
    if !document.root_element().has_tag_name("opensudoku") {
        return Err(lines[0].error("the XML is not in OpenSudoku's format"));
    }
    let (mut games, mut counter) = (Vec::new(), LineCounter::new(text));
    for node in document.root_element().descendants().filter(roxmltree::Node::is_element) {
        let number = lines_before + counter.line_at(node.range().start);
        if !node.has_tag_name("game") {
            notes.skip(number, "a description", node.text().unwrap_or_default());
            continue;
        }
        let text = node.attribute("data").and_then(|data| cells(data, number, notes));
        let cause = "the game has no valid \"data\" attribute";
        games.push(SourceLine {
            number,
            text: text.ok_or_else(|| TextError::new(cause).on_line(number))?,
        });
    }
    Ok(games)
}

/// A collection has 81 digits. A saved game has a version, and then for each cell its value, its
/// pencil marks, and 1 if the player may edit it, each followed by a bar.
fn cells(data: &str, line: usize, notes: &mut Notes) -> Option<String> {
    let Some(versioned) = data.trim().strip_prefix("version:") else {
        return Some(data.trim().to_owned());
    };
    let (_, fields) = versioned.trim_start().split_once(char::is_whitespace)?;
    let fields: Vec<_> = fields.trim().split_terminator('|').collect();
    if fields.len() < 2 * CELLS || !fields.len().is_multiple_of(CELLS) {
        return None;
    }
    notes.assume(line, "only the givens of a saved game are read, not the player's entries");
    let given = |cell: &[&str]| {
        if cell[cell.len() - 1] == "1" { "0".to_owned() } else { cell[0].to_owned() }
    };
    Some(fields.chunks(fields.len() / CELLS).map(given).collect())
}
