//! The `.xd` format: headers, the grid, clues such as `A1. Pet ~ CAT`, and notes. The sections are
//! either in that order, or each under a line such as `## Grid`.

use std::collections::HashMap;

use super::metadata::{CREDITS, Clue, ClueDirection, Metadata};
use super::{BLOCK, OPEN, grid_of_characters};
use crate::formats::board::TileGrid;
use crate::formats::source::SourceLine;
use crate::formats::{Notes, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Headers,
    Grid,
    Clues,
    Other,
}

pub fn is_xd(lines: &[SourceLine]) -> bool {
    let is_sign = |text: &str| {
        named_section(text) == Some(Section::Grid)
            || text.starts_with("Rebus:")
            || text.contains(" ~ ") && read_clue(text).is_some()
    };
    lines.iter().any(|line| is_sign(line.text.trim()))
}

pub fn read(lines: &[SourceLine], notes: &mut Notes) -> Result<(TileGrid, Metadata)> {
    let (mut metadata, mut rows) = (Metadata::default(), Vec::new());
    // An underscore is a square that is outside the puzzle's shape.
    let mut meanings = HashMap::from([("_", BLOCK), ("-", OPEN), ("?", OPEN)]);
    let has_names = lines.iter().any(|line| named_section(&line.text) == Some(Section::Grid));
    let mut section = Section::Headers;
    for line in lines {
        let text = line.text.trim();
        let header = text
            .split_once(':')
            .filter(|(name, _)| name.len() > 1 && name.starts_with(char::is_alphabetic));
        if let Some(named) = named_section(text).filter(|_| has_names) {
            section = named;
            continue;
        }
        match section {
            Section::Grid if text.is_empty() && !has_names => section = Section::Clues,
            _ if text.is_empty() => continue,
            Section::Headers if header.is_none() && !has_names => section = Section::Grid,
            Section::Grid if text.contains(" ~") && !has_names => section = Section::Clues,
            _ => {}
        }
        match (section, header) {
            (Section::Grid, _) => rows.push(line),
            (Section::Headers, Some((name, entries))) if name.eq_ignore_ascii_case("rebus") => {
                for entry in entries.split([' ', ',']).filter(|entry| !entry.is_empty()) {
                    let rebus = entry.split_once('=').filter(|(_, letters)| !letters.is_empty());
                    meanings
                        .extend([rebus
                            .ok_or_else(|| line.error("a rebus must be written as in 1=HEART"))?]);
                }
            }
            (Section::Headers, Some((name, value)))
                if let Some(credit) =
                    CREDITS.iter().position(|credit| credit.eq_ignore_ascii_case(name)) =>
            {
                value.trim().clone_into(&mut metadata.credits[credit]);
            }
            (Section::Headers, _) => line.skip("a header that is not kept", notes),
            (Section::Clues, _) if let Some(clue) = read_clue(text) => metadata.clues.push(clue),
            // A row after a blank line would otherwise be lost.
            (Section::Clues, _)
                if metadata.clues.is_empty()
                    && rows.last().is_some_and(|row| row.text.trim().len() == text.len())
                    && !text.contains(' ') =>
            {
                return Err(
                    line.error("the line looks like a row, but a blank line has ended the grid")
                );
            }
            _ => line.skip("text that is neither a clue nor the grid", notes),
        }
    }
    Ok((grid_of_characters(&rows, &meanings)?, metadata))
}

fn named_section(text: &str) -> Option<Section> {
    Some(match &*text.trim().strip_prefix("## ")?.trim().to_lowercase() {
        "metadata" => Section::Headers,
        "grid" => Section::Grid,
        "clues" => Section::Clues,
        _ => Section::Other,
    })
}

fn read_clue(text: &str) -> Option<Clue> {
    let direction = ClueDirection::BOTH
        .into_iter()
        .find(|direction| text.get(..1) == Some(&direction.name()[..1]))?;
    let (label, rest) =
        text[1..].split_once('.').filter(|(label, _)| label.parse::<u32>().is_ok())?;
    let text = rest.rsplit_once(" ~").map_or(rest, |(clue, _)| clue).trim();
    Some(Clue { direction, label: label.to_owned(), text: text.to_owned() })
}
