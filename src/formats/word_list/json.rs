//! A word list as JSON: an array of words, or an object whose keys are the words.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::scores::ScoredEntries;
use super::{is_comment, is_number};
use crate::formats::json_rows::{LineCounter, syntax_error};
use crate::formats::{Notes, Result};
use crate::input::{TextError, quote};
use crate::text::lines;

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// An entry is parsed into a tree, which takes many times its size.
const MAX_ENTRY_BYTES: usize = 1 << 20;

pub fn read(text: &str, entries: &mut ScoredEntries, notes: &mut Notes) -> Result<()> {
    let mut json = String::with_capacity(text.len());
    for (number, line) in (1..).zip(lines(text)) {
        match is_comment(line) {
            true => notes.skip(number, "a comment", line),
            false => json += line,
        }
        json.push('\n');
    }
    let text = json;
    let mut list: &RawValue = serde_json::from_str(&text).map_err(syntax_error)?;
    if let Ok(object) = serde_json::from_str::<Object<'_>>(list.get()) {
        match object.get("words").filter(|words| words.get().starts_with(['[', '{'])) {
            Some(words) if object.len() < 16 => {
                notes.assume(0, "only the JSON field \"words\" is read");
                list = words;
            }
            _ if object.values().any(|value| value.get().starts_with('[')) => {
                return Err(
                    "it is ambiguous whether the JSON's keys or its arrays are the words: \
                            put them in one array"
                        .into(),
                );
            }
            _ => {}
        }
    }
    let mut counter = LineCounter::new(&text);
    if let Ok(object) = serde_json::from_str::<Object<'_>>(list.get()) {
        // A set of words is often written with 1 for every value.
        let are_scores = object.values().any(|value| value.get() != "1");
        let mut members: Vec<_> = object.iter().collect();
        members.sort_by_key(|(_, value)| value.get().as_ptr().addr());
        notes.assume(0, "the keys of the JSON object are read as the words");
        return members.into_iter().try_for_each(|(word, value)| {
            let score = Some(value.get()).filter(|value| are_scores && is_number(value));
            add(entries, counter.line_of(value), word, score.unwrap_or_default())
        });
    }
    for item in serde_json::from_str::<Vec<&RawValue>>(list.get()).map_err(syntax_error)? {
        let line = counter.line_of(item);
        let value = Some(item.get())
            .filter(|item| item.len() <= MAX_ENTRY_BYTES)
            .and_then(|item| serde_json::from_str(item).ok());
        let value = value.unwrap_or(Value::Null);
        let (word, score) = match &value {
            Value::Array(pair) if pair.len() == 2 && pair[1].is_number() => (&pair[0], &pair[1]),
            Value::Object(_) => (&value["word"], &value["score"]),
            word => (word, &Value::Null),
        };
        let cause = || {
            format!(
                "the JSON entry {} is not a word, a word with a score, or an object with a \"word\"",
                quote(item.get())
            )
        };
        let word = word.as_str().ok_or_else(|| TextError::new(cause()).on_line(line))?;
        add(entries, line, word, &score.as_number().map(ToString::to_string).unwrap_or_default())?;
    }
    Ok(())
}

fn add(entries: &mut ScoredEntries, line: usize, word: &str, score: &str) -> Result<()> {
    // A line break would end the entry when the list is sent on.
    let word = lines(word.trim()).collect::<Vec<_>>().join(" ");
    if word.is_empty() {
        Ok(())
    } else {
        entries.add(line, &word, score).map_err(|error| error.on_line(line))
    }
}
