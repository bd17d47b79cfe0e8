//! Writes to standard error, with users' text escaped so that it cannot control the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

pub use crate::text::{escape_controls, is_terminal_control};

/// Prints one line on standard error. A write error is ignored, since it cannot be reported.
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

/// Formats a number with its noun, as in "1 node" and "2,057 nodes".
pub fn format_count(count: i64, noun: &str) -> String {
    let suffix = if count == 1 { "" } else { "s" };
    format!("{} {noun}{suffix}", indicatif::HumanCount(count.unsigned_abs()))
}
