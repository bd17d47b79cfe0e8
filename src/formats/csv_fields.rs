//! Splits one line of CSV or TSV into its fields.

use std::cell::RefCell;
use std::io::{Cursor, SeekFrom};

use crate::text::SEPARATORS;

type LineParser = csv::Reader<Cursor<Vec<u8>>>;

thread_local! {
    /// One for each separator. Building a parser costs far more than parsing a line.
    static PARSERS: RefCell<[LineParser; SEPARATORS.len()]> = RefCell::new(SEPARATORS.map(|separator| {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator as u8);
        builder.from_reader(Cursor::default())
    }));
}

/// The trimmed fields. As in a request, any separator splits a line that has no quotes.
pub fn split(line: &str) -> Vec<String> {
    if !line.contains('"') {
        return line.split(SEPARATORS).map(|field| field.trim().to_owned()).collect();
    }
    let mut unquoted = line.split('"').step_by(2).flat_map(str::chars);
    split_at(line, unquoted.find(|character| SEPARATORS.contains(character)).unwrap_or(','))
}

/// The trimmed fields, which may be quoted. `separator` must be one of [`SEPARATORS`].
pub fn split_at(line: &str, separator: char) -> Vec<String> {
    let mut record = csv::StringRecord::new();
    PARSERS.with_borrow_mut(|parsers| {
        let index = SEPARATORS.iter().position(|&known| known == separator).unwrap_or(0);
        let parser = &mut parsers[index];
        *parser.get_mut() = Cursor::new(line.into());
        let rewound = parser.seek_raw(SeekFrom::Start(0), csv::Position::new());
        rewound.and_then(|()| parser.read_record(&mut record)).expect("text in memory is readable");
    });
    // The parser keeps the quotes of a field that follows a space.
    let unquote = |field: &str| match field.starts_with(' ') && is_enclosed(field.trim(), '"') {
        true => field.trim().trim_matches('"').to_owned(),
        false => field.trim().to_owned(),
    };
    record.iter().map(unquote).collect()
}

pub fn is_enclosed(text: &str, mark: char) -> bool {
    text.len() > 2 && text.starts_with(mark) && text.ends_with(mark)
}

/// Whether this is the line with which Excel declares its separator.
pub fn is_separator_hint(text: &str) -> bool {
    text.trim().len() <= 5 && text.trim().starts_with("sep=")
}
