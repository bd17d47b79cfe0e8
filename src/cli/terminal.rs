//! Keeps users' text from acting on the terminal.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

/// Whether a terminal would obey it: a control, or a change in the direction of writing.
pub fn is_active(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text with its active characters spelt out.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let spell = |character: char| match is_active(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}

/// Says one line on standard error. If that is closed, there is nobody to tell.
pub fn print_note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape_controls(&message.to_string()));
}

pub fn print_error(message: impl Display) {
    print_note(format_args!("backtrack: {message}"));
}

/// Whether standard error can show an animation.
pub fn can_animate() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

pub fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// A number with its noun, as in "1 node" and "2,057 nodes".
pub fn format_count(count: i64, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", indicatif::HumanCount(count.unsigned_abs()))
}
