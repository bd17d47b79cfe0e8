//! The entries of a word list, read from a file as people save it, or from a request.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, Encoding};

use super::MAX_WORD_LETTERS;
use crate::input::{InputError, ReaderVersion, quote};
use crate::text::{SEPARATORS, letters, lines};

const DEFAULT_SCORE: i32 = 50;

/// A solution must fit in a reply, and the limit on letters does not count spaces or marks.
const MAX_WORD_BYTES: usize = 512 << 10;

/// Words as they were spelled, with their scores, in the order given. Some may match each other.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    text: String,
    ends: Vec<u32>,
    scores: Vec<i32>,
}

impl Entries {
    /// Reads a file. A byte-order mark overrides `encoding`. An error names the line.
    pub fn from_file(
        bytes: &[u8],
        encoding: &'static Encoding,
        _: ReaderVersion,
    ) -> Result<Self, String> {
        let text = decode(bytes, encoding)?;
        let mut entries = Self::default();
        for (number, line) in (1..).zip(lines(&text)) {
            // Concatenated files have byte-order marks inside, and DOS ended a file with Ctrl-Z.
            let line = line
                .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{1A}'));
            if !(line.starts_with('#') || (entries.is_empty() && is_header(line))) {
                entries
                    .read_line(line, &SEPARATORS)
                    .map_err(|cause| format!("line {number} {cause}"))?;
            }
        }
        if entries.is_empty() { Err("the file has no word".to_owned()) } else { Ok(entries) }
    }

    /// Reads the strings of a request's `field`, each `WORD` or `WORD;SCORE`.
    pub fn from_request(
        field: &str,
        given: &[String],
        _: ReaderVersion,
    ) -> Result<Self, InputError> {
        let mut entries = Self::default();
        for (index, text) in given.iter().enumerate() {
            for line in lines(text) {
                let read = entries.read_line(line.trim(), &[';']);
                read.map_err(|cause| InputError::new(format!("{field}[{index}]"), cause))?;
            }
        }
        Ok(entries)
    }

    fn read_line(&mut self, line: &str, separators: &[char]) -> Result<(), String> {
        let (word, score) = split(line, separators)?;
        if word.is_empty() {
            // A spreadsheet writes an empty row as its separators alone.
            let is_blank =
                line.chars().all(|c| separators.contains(&c) || c.is_whitespace() || c == '"');
            return if is_blank { Ok(()) } else { Err(format!("has no word: {}", quote(line))) };
        }
        if word.contains(|c: char| c.is_control() && !c.is_whitespace()) {
            let hint = if word.contains('\0') { " (for UTF-16, name the encoding)" } else { "" };
            return Err(format!("has a control character{hint}: {}", quote(line)));
        }
        if word.len() > MAX_WORD_LETTERS
            && word.split_whitespace().flat_map(letters).count() > MAX_WORD_LETTERS
        {
            return Err(format!("has a word of more than {MAX_WORD_LETTERS} letters"));
        }
        if word.len() > MAX_WORD_BYTES {
            return Err(format!("has a word of more than {MAX_WORD_BYTES} bytes"));
        }
        self.add(&word, score);
        Ok(())
    }

    pub fn add(&mut self, word: &str, score: i32) {
        self.text.push_str(word);
        self.ends.push(self.text.len() as u32);
        self.scores.push(score);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn spelling(&self, entry: usize) -> &str {
        let start = entry.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[entry] as usize]
    }

    pub fn score(&self, entry: usize) -> i32 {
        self.scores[entry]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, i32)> {
        (0..self.len()).map(|entry| (self.spelling(entry), self.score(entry)))
    }

    pub fn bytes(&self) -> usize {
        self.text.capacity() + 4 * (self.ends.capacity() + self.scores.capacity())
    }
}

impl<'a> FromIterator<(&'a str, i32)> for Entries {
    fn from_iter<I: IntoIterator<Item = (&'a str, i32)>>(words: I) -> Self {
        let mut entries = Self::default();
        words.into_iter().for_each(|(word, score)| entries.add(word, score));
        entries
    }
}

fn decode(bytes: &[u8], encoding: &'static Encoding) -> Result<String, String> {
    let mut decoder = encoding.new_decoder();
    let (mut text, mut rest) = (String::new(), bytes);
    loop {
        text.reserve(rest.len() + 16);
        let (result, read) = decoder.decode_to_string_without_replacement(rest, &mut text, true);
        rest = &rest[read..];
        match result {
            DecoderResult::InputEmpty => return Ok(text),
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => {
                let (line, name) = (lines(&text).count(), decoder.encoding().name());
                return Err(format!(
                    "line {line} is not {name}: name the file's encoding, such as \"latin1\""
                ));
            }
        }
    }
}

/// Whether this is what a spreadsheet puts above a list: Excel's `sep=`, or the columns' names.
fn is_header(line: &str) -> bool {
    let mut fields = line.split(SEPARATORS).map(|field| field.trim().trim_matches('"'));
    let mut next_is =
        |name: &str| fields.next().is_some_and(|field| field.eq_ignore_ascii_case(name));
    (line.starts_with("sep=") && line.len() <= 5) || (next_is("word") && next_is("score"))
}

/// Splits a line into its word and its score.
fn split<'a>(line: &'a str, separators: &[char]) -> Result<(Cow<'a, str>, i32), String> {
    if let Some((word, rest)) = unquote(line, separators) {
        return Ok((
            word,
            rest.get(1..).map_or(Ok(DEFAULT_SCORE), |rest| read_score(rest, separators))?,
        ));
    }
    let Some((word, rest)) = line.split_once(separators) else {
        return Ok((line.into(), DEFAULT_SCORE));
    };
    match (read_score(rest, separators), line.split_once([';', '\t'])) {
        (Ok(score), _) => Ok((word.trim().into(), score)),
        // A comma may belong to a phrase, if another character separates the fields.
        (Err(_), Some((phrase, rest))) if phrase.len() > word.len() => {
            Ok((phrase.trim().into(), read_score(rest, separators)?))
        }
        (Err(cause), _) => Err(cause),
    }
}

/// If the first field is in quotes as in CSV, its text, and the rest from its separator on.
fn unquote<'a>(line: &'a str, separators: &[char]) -> Option<(Cow<'a, str>, &'a str)> {
    let inside = line.strip_prefix('"')?;
    inside.match_indices('"').find_map(|(end, _)| {
        let rest = inside[end + 1..].trim_start_matches(' ');
        let ends_field = rest.is_empty() || rest.starts_with(separators);
        ends_field.then(|| (inside[..end].trim().replace("\"\"", "\"").into(), rest))
    })
}

/// Reads the first of `fields`.
fn read_score(fields: &str, separators: &[char]) -> Result<i32, String> {
    let field = fields.split(separators).next().unwrap_or_default().trim().trim_matches('"');
    // A spreadsheet may write 50 as 50.0, but 1.000 is a thousand in half the world.
    let whole = field.strip_suffix(".0").or(field.strip_suffix(".00")).unwrap_or(field);
    match whole.parse() {
        Ok(score) => Ok(score),
        Err(_) if field.is_empty() => Ok(DEFAULT_SCORE),
        Err(_) => Err(format!("has the score {}, which is not a whole number", quote(field))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], label: &str) -> Result<String, String> {
        let entries = Entries::from_file(
            bytes,
            Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8),
            ReaderVersion::CURRENT,
        )?;
        Ok(entries
            .iter()
            .map(|(word, score)| format!("{word}={score}"))
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn all_file_formats_give_the_same_entries() {
        let utf16 = |order: fn(u16) -> [u8; 2]| {
            "\u{FEFF}cat;60\r\npå".encode_utf16().flat_map(order).collect::<Vec<_>>()
        };
        let files: [(&[u8], &str); 9] = [
            ("cat;60\npå\n".as_bytes(), ""),
            ("\u{FEFF}cat,60\r\n\r\n,\r\npå,\r\n\u{1A}".as_bytes(), "latin1"),
            ("cat\t60\tnote\rpå".as_bytes(), ""),
            ("# mine\n  cat ; 60.0 ; a, note\n\u{FEFF}på ".as_bytes(), ""),
            ("sep=;\n\"Word\";\"Score\"\n\"cat\";\"60\"\n\"på\"".as_bytes(), ""),
            ("word,score\ncat,+60\npå,50".as_bytes(), ""),
            (b"cat;60\np\xE5", "latin1"),
            (&utf16(u16::to_le_bytes), ""),
            (&utf16(u16::to_be_bytes), ""),
        ];
        for (bytes, label) in files {
            assert_eq!(read(bytes, label).unwrap(), "cat=60 på=50", "{bytes:?}");
        }
    }

    #[test]
    fn a_phrase_keeps_its_commas_and_quotes() {
        let file = "well, well;70\n\"yes, \"\"sir\"\"\",30\n\"hi\" there\nword";
        assert_eq!(
            read(file.as_bytes(), "").unwrap(),
            "well, well=70 yes, \"sir\"=30 \"hi\" there=50 word=50"
        );
    }

    #[test]
    fn errors_name_their_line() {
        let long = format!("a\n{}", "é".repeat(10_001));
        let padded = format!("a{}b", " ".repeat(MAX_WORD_BYTES));
        let files: [(&[u8], &str); 8] = [
            (padded.as_bytes(), "line 1 has a word of more than"),
            (b"dog\r\nox\rp\xE5\n", "line 3 is not UTF-8"),
            (b"dog\n\ncat,feline,60", "line 3 has the score \"feline\""),
            (b"dog;1.000", "line 1 has the score"),
            (b"dog\n;50", "line 2 has no word"),
            (b"d\0o\0g\0", "line 1 has a control character (for UTF-16"),
            (long.as_bytes(), "line 2 has a word of more than"),
            (b"# nothing\n", "the file has no word"),
        ];
        for (bytes, expected) in files {
            assert!(read(bytes, "").unwrap_err().starts_with(expected), "{expected}");
        }
    }
}
