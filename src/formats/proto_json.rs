//! A problem's own message, written as proto JSON.

use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::Value;

use super::source::{check_decoded, unwrap_fences};
use super::{Notes, Result, Source, json_rows};
use crate::schema::{self, Constraints};

/// The error has the line within `text`.
pub fn parse<M: Message + Default>(type_name: &str, text: &str) -> Result<M> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let message = DynamicMessage::deserialize(schema::descriptor(type_name), &mut deserializer);
    let message = message
        .and_then(|message| deserializer.end().map(|()| message))
        .map_err(json_rows::syntax_error)?;
    Ok(message.transcode_to().expect("the message is of this type"))
}

/// The message of the problem `kind`, if `json` is a whole `Problem` or a request with one.
pub fn unwrap<'a>(json: &'a Value, kind: &str, notes: &mut Notes) -> Option<&'a Value> {
    let message =
        json.get("problem").unwrap_or(json).get(kind).filter(|message| message.is_object())?;
    if json.get("options").is_some() {
        notes.assume(0, "the request's options are ignored: give them as flags");
    }
    Some(message)
}

pub fn read_constraints(source: Source, notes: &mut Notes) -> Result<Constraints> {
    let mut lines = source.into_lines()?;
    unwrap_fences(&mut lines, notes);
    json_rows::find(&mut lines, notes);
    lines.iter().try_for_each(|line| check_decoded(line.number, &line.text))?;
    let text = json_rows::join(&lines);
    let json: Value = serde_json::from_str(&text).map_err(json_rows::syntax_error)?;
    match unwrap(&json, "constraints", notes) {
        Some(message) => {
            parse("Constraints", &message.to_string()).map_err(|error| error.on_line(0))
        }
        None => parse("Constraints", &text),
    }
}
