//! Opens a file or standard input for a reader, and reports the reader's notes and errors.

use std::fs::File;
use std::io;
use std::path::Path;

use encoding_rs::Encoding;

use super::error::{CliError, Result};
use super::terminal::print_note;
use crate::formats::{self, Note, Notes, Source};
use crate::input::TextError;

/// Further skipped lines are only counted, so that they do not bury the result.
const MAX_SKIPPED_LINES: usize = 20;

pub struct InputFile {
    pub name: String,
    pub notes: Notes,
}

impl InputFile {
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<(Self, Source)> {
        let (name, source) = if path == "-" {
            ("standard input".to_owned(), Source::new("", io::stdin(), None, encoding))
        } else {
            let name = path.display().to_string();
            let file = File::open(path).map_err(|error| CliError::about(&name, error))?;
            let size = file.metadata().ok().map(|metadata| metadata.len()).filter(|&size| size > 0);
            let source = Source::new(&name, file, size, encoding);
            (name, source)
        };
        Ok((Self::named(name), source))
    }

    pub fn named(name: String) -> Self {
        Self { name, notes: Notes::new(MAX_SKIPPED_LINES) }
    }

    /// Runs a reader to its end. The notes are printed even if it fails, since they may explain why.
    pub fn read<T>(&mut self, read: impl FnOnce(&mut Notes) -> formats::Result<T>) -> Result<T> {
        let result = read(&mut self.notes);
        let notes = self.notes.finish();
        self.print(notes);
        result.map_err(|error| self.error(error))
    }

    pub fn print(&self, notes: Vec<Note>) {
        for note in notes {
            let separator = if note.line == 0 { ':' } else { ',' };
            print_note(format_args!("{}{separator} {note}", self.name));
        }
    }

    pub fn error(&self, error: TextError) -> CliError {
        CliError::at_line(&self.name, error.position.line.unwrap_or(0) as usize, error.cause)
    }
}
