//! Across Lite's text format, in which each section starts with a tag such as `<GRID>`.

use std::collections::HashMap;

use super::metadata::{Clue, ClueDirection, Metadata, slots};
use super::{BLOCK, OPEN, grid_of_characters};
use crate::formats::board::TileGrid;
use crate::formats::source::SourceLine;
use crate::formats::{Notes, Result};
use crate::problems::crossword::Bars;

/// In the order of `Metadata::credits`.
const CREDIT_TAGS: [&str; 4] = ["TITLE", "AUTHOR", "COPYRIGHT", "NOTEPAD"];
const OTHER_TAGS: [&str; 7] =
    ["ACROSS PUZZLE", "ACROSS PUZZLE V2", "SIZE", "GRID", "REBUS", "ACROSS", "DOWN"];

pub fn is_across_lite(lines: &[SourceLine]) -> bool {
    let first = lines.iter().find(|line| !line.is_blank());
    first.and_then(tag).is_some_and(|tag| tag.starts_with("ACROSS PUZZLE"))
}

pub fn read(lines: &[SourceLine], notes: &mut Notes) -> Result<(TileGrid, Metadata)> {
    let (mut sections, mut current) = (HashMap::<_, Vec<_>>::new(), "");
    for line in lines.iter().filter(|line| !line.is_blank()) {
        match tag(line) {
            Some(name) => current = name,
            None if current.starts_with("ACROSS PUZZLE") => {
                line.skip("text outside a section", notes)
            }
            None => sections.entry(current).or_default().push(line),
        }
    }
    let section = |name: &str| sections.get(name).map_or(&[][..], Vec::as_slice);

    // A diagramless puzzle has colons for its blocks.
    let mut meanings =
        HashMap::from([(".", BLOCK), (":", BLOCK), ("-", OPEN), ("?", OPEN), ("_", OPEN)]);
    for line in section("REBUS") {
        // An entry is the marker, its letters, and the one letter that a solver may type instead.
        let mut fields = line.text.trim().split(':');
        match (fields.next(), fields.next()) {
            (Some(marker), Some(letters)) if !letters.is_empty() => {
                meanings.extend([(marker, letters)])
            }
            _ => line.skip("a flag that is not kept", notes),
        }
    }
    let grid = grid_of_characters(section("GRID"), &meanings)?;
    if let Some(line) = section("SIZE").first() {
        let size: Option<Vec<_>> =
            line.text.split(['x', 'X']).map(|number| number.trim().parse().ok()).collect();
        grid.check_size(
            line.number,
            &size.ok_or_else(|| line.error("the size must be written as in 15x15"))?,
        )?;
    }

    let text =
        |name| section(name).iter().map(|line| line.text.trim()).collect::<Vec<_>>().join("\n");
    let mut metadata = Metadata { credits: CREDIT_TAGS.map(text), ..Metadata::default() };
    let slots = slots(&grid.rows.iter().map(|row| row.tiles.clone()).collect(), &Bars::default());
    for (direction, name) in ClueDirection::BOTH.into_iter().zip(["ACROSS", "DOWN"]) {
        let mut slots = slots.iter().filter(|slot| ClueDirection::of(slot) == direction);
        for line in section(name) {
            match slots.next() {
                Some(slot) => metadata.clues.push(Clue {
                    direction,
                    label: slot.name.number.to_string(),
                    text: line.text.trim().to_owned(),
                }),
                None => line.skip("a clue for which the grid has no slot", notes),
            }
        }
    }
    Ok((grid, metadata))
}

fn tag(line: &SourceLine) -> Option<&'static str> {
    let name = line.text.trim().strip_prefix('<')?.strip_suffix('>')?;
    CREDIT_TAGS.into_iter().chain(OTHER_TAGS).find(|known| known.eq_ignore_ascii_case(name))
}
