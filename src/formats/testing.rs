//! Helpers for the readers' tests.

use super::{FILE_KINDS, Notes, Result, Source, read_file};
use crate::schema::ReadOptions;
use crate::schema::problem::Kind;

pub struct Reading {
    pub problems: Result<Vec<Kind>>,
    pub notes: Vec<String>,
}

pub fn read(kind: &str, file: impl AsRef<[u8]>) -> Reading {
    read_with(kind, file, serde_json::json!({}))
}

pub fn read_with(kind: &str, file: impl AsRef<[u8]>, options: serde_json::Value) -> Reading {
    let (_, reader) = FILE_KINDS.into_iter().find(|&(name, _)| name == kind).unwrap();
    let options: ReadOptions = crate::testing::message("ReadOptions", options);
    let (source, mut notes) =
        (Source::from_bytes("", file.as_ref().to_vec(), None), Notes::for_reply());
    let problems = read_file(reader, source, &options, &mut notes, usize::MAX);
    let problems =
        problems.map(|problems| problems.into_iter().filter_map(|problem| problem.kind).collect());
    Reading { problems, notes: notes.into_strings() }
}

impl Reading {
    /// The rows of each grid joined by `/`, and the grids by ` + `; or else the error.
    pub fn text(&self) -> String {
        let rows = |kind: &Kind| match kind {
            Kind::WordSearch(problem) => problem.board.join("/"),
            Kind::WordHunt(problem) => problem.board.join("/"),
            Kind::RegionQueens(problem) => problem.regions.join("/"),
            Kind::Crossword(problem) => problem.grid.join("/"),
            Kind::Maze(problem) => problem.grid.join("/"),
            other => format!("{other:?}"),
        };
        match &self.problems {
            Ok(problems) => problems.iter().map(rows).collect::<Vec<_>>().join(" + "),
            Err(error) => error.to_string(),
        }
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.problems.is_err() && self.text().contains(cause),
            "expected {cause:?}: {}",
            self.text()
        );
    }

    #[track_caller]
    pub fn assert_noted(&self, text: &str) {
        assert!(
            self.notes.iter().any(|note| note.contains(text)),
            "expected {text:?}: {:?}",
            self.notes
        );
    }
}

/// Checks each file against its expected [`Reading::text`], and reports all that differ.
#[track_caller]
pub fn assert_reads(kind: &str, cases: &[(&str, &str)]) {
    let texts = cases.iter().map(|(file, expected)| (file, expected, read(kind, file).text()));
    let wrong: Vec<_> = texts.filter(|(_, expected, text)| text != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
