//! Validates a `ReadFile` request and reads its file.

use crate::formats::crossword::CrosswordFile;
use crate::formats::{self, FILE_KINDS, Notes, Source};
use crate::input::{InputError, quote};
use crate::request::fields;
use crate::schema::problem::Kind;
use crate::schema::{BoardSelection, Problem, ReadFileRequest, ReadFileResponse, ReadOptions};

/// Together, the problems and the notes stay under the 4 MiB that a client accepts by default.
const MAX_PROBLEM_BYTES: usize = 3_500_000;

/// The peak memory of a reader for each byte of a file. The worst case is one letter per line.
pub const READING_FACTOR: usize = 140;

/// A reader looks up every cell of a grid in these strings.
const MAX_OPTION_BYTES: usize = 64;

pub fn read_file(request: ReadFileRequest) -> Result<ReadFileResponse, InputError> {
    let ReadFileRequest { kind, content, file_name, encoding, options } = request;
    let Some((_, reader)) = FILE_KINDS.into_iter().find(|&(name, _)| name == kind) else {
        let names = FILE_KINDS.map(|(name, _)| name).join(", ");
        return Err(InputError::new(
            "kind",
            format!("is {}, but must be one of {names}", quote(&kind)),
        ));
    };
    let encoding =
        formats::encoding_for_label(&encoding).map_err(|error| error.in_field("encoding"))?;
    let options = options.unwrap_or_default();
    check_options(&options).map_err(|error| error.within("options"))?;

    let source = Source::from_bytes(&file_name, content, encoding);
    let mut notes = Notes::for_reply();
    let response = match kind.as_str() {
        "crossword" => read_crossword(source, &options, &mut notes),
        _ => formats::read_file(reader, source, &options, &mut notes, MAX_PROBLEM_BYTES)
            .map(|problems| ReadFileResponse { problems, ..ReadFileResponse::default() }),
    };
    let response = response.map_err(|error| error.in_field("content"))?;
    Ok(ReadFileResponse { notes: notes.into_strings(), ..response })
}

/// A crossword's file has more than its problem, which is far below the limit on their size.
fn read_crossword(
    source: Source,
    options: &ReadOptions,
    notes: &mut Notes,
) -> formats::Result<ReadFileResponse> {
    let file = CrosswordFile::read(source, options, notes)?;
    let problems = vec![Problem { kind: Some(Kind::Crossword(file.problem()?.0)) }];
    let crossword_metadata = file.metadata_message(notes);
    Ok(ReadFileResponse { problems, notes: Vec::new(), crossword_metadata })
}

fn check_options(options: &ReadOptions) -> Result<(), InputError> {
    fields::enumeration::<BoardSelection>("boards", options.boards)?;
    if ![0, 4, 16].contains(&options.side) {
        return Err(InputError::new("side", format!("is {}, but must be 4 or 16", options.side)));
    }
    let texts = [("walls", &options.walls), ("blocks", &options.blocks)];
    match texts.into_iter().find(|(_, text)| text.len() > MAX_OPTION_BYTES) {
        Some((field, _)) => {
            Err(InputError::new(field, format!("has more than {MAX_OPTION_BYTES} bytes")))
        }
        None => Ok(()),
    }
}
