//! The clues and credits of an `.ipuz` document, which are HTML and use the file's own numbering.

use std::collections::HashMap;

use serde_json::Value;

use super::TileRows;
use super::ipuz::{inner, text_of};
use super::metadata::{CREDITS, Clue, ClueDirection, Metadata, slots};
use crate::problems::crossword::{Bars, NumberedSlot};

/// Converts the text to plain text, and the labels to the standard numbering.
pub fn read(document: &Value, squares: &TileRows, bars: &Bars) -> Metadata {
    let slots = slots(squares, bars);
    let mut clues = Vec::new();
    for (name, list) in document["clues"].as_object().into_iter().flatten() {
        // A name may add a heading to show, as in `Across:Horizontales`.
        let is_named = |direction: &ClueDirection| name.split(':').next() == Some(direction.name());
        let Some(direction) = ClueDirection::BOTH.into_iter().find(is_named) else { continue };
        let slots: Vec<_> =
            slots.iter().filter(|slot| ClueDirection::of(slot) == direction).collect();
        let own_label = |slot: &NumberedSlot| {
            let (row, column) = (slot.cells[0].row as usize, slot.cells[0].column as usize);
            text_of(inner(&document["puzzle"][row][column], "cell"))
        };
        let numbers: HashMap<_, _> =
            slots.iter().map(|slot| (own_label(slot), slot.name.number)).collect();
        let is_numbered = slots
            .iter()
            .any(|slot| own_label(slot).contains(|c: char| c.is_alphanumeric() && c != '0'));

        for (index, clue) in list.as_array().into_iter().flatten().enumerate() {
            let (label, text) = match clue {
                Value::Array(_) => (&clue[0], &clue[1]),
                Value::Object(_) => {
                    (clue.get("number").unwrap_or(&clue["numbers"][0]), &clue["clue"])
                }
                _ => (&Value::Null, clue),
            };
            let label = match (text_of(label), is_numbered) {
                (label, _) if label.is_empty() => {
                    slots.get(index).map_or(label, |slot| slot.name.number.to_string())
                }
                (label, false) => label,
                // The brackets keep a label that starts no slot from matching a standard number.
                (label, true) => numbers.get(&label).map_or(format!("({label})"), usize::to_string),
            };
            let text = with_enumeration(plain_text(&text_of(text)), &text_of(&clue["enumeration"]));
            clues.push(Clue { direction, label, text });
        }
    }
    let credits = CREDITS.map(|name| plain_text(&text_of(&document[name])));
    Metadata { credits, clues, ..Metadata::default() }
}

/// The other formats have no field for the lengths of an answer's words.
fn with_enumeration(clue: String, enumeration: &str) -> String {
    let lengths = format!("({})", enumeration.trim().trim_matches(['(', ')']));
    if lengths == "()" || clue.ends_with(&lengths) { clue } else { format!("{clue} {lengths}") }
}

/// Removes the tags and decodes the entities. A `<` that starts no tag is kept, as browsers do.
fn plain_text(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .split_once('>')
            .filter(|_| part.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/'))
        {
            Some((tag, rest)) if tag.trim_end_matches([' ', '/']).eq_ignore_ascii_case("br") => {
                text.extend(["\n", rest])
            }
            Some((_, rest)) => text += rest,
            None => text.extend(["<", part]),
        }
    }
    html_escape::decode_html_entities(&text).into_owned()
}
