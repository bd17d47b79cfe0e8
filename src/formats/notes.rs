//! A reader's record of the lines that it skipped and the assumptions that it made.

use std::fmt;

use crate::input::quote;

/// A reader has only a few kinds of assumption, but their texts may include sizes.
const MAX_ASSUMPTIONS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// From 1, or 0 for a note about the whole file.
    pub line: usize,
    pub text: String,
}

pub struct Notes {
    pending: Vec<Note>,
    assumptions: Vec<String>,
    skipped_lines: usize,
    max_skipped_lines: usize,
}

impl Notes {
    /// For a reply, which must stay small.
    pub fn for_reply() -> Self {
        Self::new(1_000)
    }

    /// Skipped lines beyond the limit are only counted.
    pub fn new(max_skipped_lines: usize) -> Self {
        Self { pending: Vec::new(), assumptions: Vec::new(), skipped_lines: 0, max_skipped_lines }
    }

    /// `what` completes "skipped as", as in "a title". A blank line needs no note.
    pub(super) fn skip(&mut self, line: usize, what: &str, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        self.skipped_lines += 1;
        if self.skipped_lines <= self.max_skipped_lines {
            let text = format!("skipped as {what}: {}", quote(text.trim()));
            self.pending.push(Note { line, text });
        }
    }

    /// An assumption is noted only where it is first made.
    pub(super) fn assume(&mut self, line: usize, text: &str) {
        if self.assumptions.len() < MAX_ASSUMPTIONS
            && !self.assumptions.iter().any(|old| old == text)
        {
            self.assumptions.push(text.to_owned());
            self.pending.push(Note { line, text: text.to_owned() });
        }
    }

    /// The notes since the last call, in the order of their lines.
    pub fn take(&mut self) -> Vec<Note> {
        self.pending.sort_by_key(|note| note.line);
        std::mem::take(&mut self.pending)
    }

    /// The remaining notes, and one that counts the skipped lines beyond the limit.
    pub fn finish(&mut self) -> Vec<Note> {
        let unlisted =
            std::mem::take(&mut self.skipped_lines).saturating_sub(self.max_skipped_lines);
        let text = format!("{unlisted} more lines were skipped");
        self.take().into_iter().chain((unlisted > 0).then_some(Note { line: 0, text })).collect()
    }

    pub fn into_strings(mut self) -> Vec<String> {
        self.finish().iter().map(Note::to_string).collect()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => formatter.write_str(&self.text),
            line => write!(formatter, "line {line}: {}", self.text),
        }
    }
}
