//! Detects how the lines of a word list are laid out, from a sample of them.
//!
//! An entry may be a phrase such as `catch 22`, so a line is split only in a way that suits most
//! of the file's lines.

use super::columns::{self, Columns};
use super::scores::ScoredEntries;
use super::{WordLayout, entry_lines, is_number};
use crate::formats::{Notes, Result};
use crate::input::{TextError, quote};
use crate::text::SEPARATORS;

/// The distance between sampled lines grows by one for this many bytes of the file.
const BYTES_PER_SAMPLE_STEP: usize = 8 << 10;
const MAX_SAMPLE_LINES: usize = 4_096;
const MAX_SAMPLED_BYTES: usize = 1_000;

/// A header may come after a few lines of titles.
const MAX_PREAMBLE_LINES: usize = 5;

/// These separate a word from its definition.
const DEFINITION_MARKS: [&str; 6] = [" - ", " – ", " — ", ": ", " = ", " ("];

/// A definition often starts with one of these.
const DEFINITION_STARTS: [&str; 8] = ["a", "an", "the", "to", "n.", "v.", "adj.", "adv."];

const MAX_TRAILING_NUMBERS: usize = 4;

/// A line with more words than this is not a phrase.
const MAX_PHRASE_WORDS: usize = 8;

pub struct ListLayout {
    /// The lines up to this one are titles, a header or the number of words.
    preamble_end: usize,
    /// Concatenated files repeat it.
    header: Option<String>,
    is_numbered: bool,
    body: LineBody,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineBody {
    Table(Columns),
    /// A word and then this many numbers, separated by spaces.
    TrailingNumbers(usize),
    DefinitionAfter(&'static str),
    Chosen(WordLayout),
}

/// The lines that are examined, without the preamble.
struct Sample<'a> {
    first_line: usize,
    lines: Vec<&'a str>,
}

impl ListLayout {
    pub fn detect(text: &str, chosen: Option<WordLayout>, notes: &mut Notes) -> Result<Self> {
        let head: Vec<_> = entry_lines(text)
            .take(MAX_PREAMBLE_LINES + 1)
            .map(|(number, line)| (number, shorten(line)))
            .collect();
        let header = find_header(&head).filter(|_| chosen.is_none());
        let mut preamble_end = header.map_or(0, |(number, _)| number);
        let has_count = head.len() > 1
            && is_count(head[0].1)
            && !head[1..].iter().all(|(_, line)| is_count(line));
        let mut sample = Sample::take(text, preamble_end);
        let has_flags = sample.lines.iter().any(|line| has_hunspell_flags(line));
        if chosen.is_none()
            && (has_count && has_flags
                || sample.mostly(has_hunspell_flags) && sample.lines.len() > 2)
        {
            return Err(sample.error(
                "the file is a Hunspell dictionary, which lists only stems: expand it with unmunch, \
                 or read just the stems with --words-layout first-word",
            ));
        }
        let is_total = || head[0].1.parse() == Ok(entry_lines(text).count() - 1);
        let is_title =
            |line: &str| line.ends_with(':') && head.len() > 1 && !head[1].1.ends_with(':');
        if header.is_none()
            && (has_count && (has_flags || is_total())
                || head.first().is_some_and(|(_, line)| is_title(line)))
        {
            preamble_end = head[0].0;
            sample = Sample::take(text, preamble_end);
        }
        if let Some(chosen) = chosen {
            return Ok(Self {
                preamble_end,
                header: None,
                is_numbered: false,
                body: LineBody::Chosen(chosen),
            });
        }

        let is_numbered = header.is_none()
            && sample.lines.len() > 1
            && sample.mostly(|line| without_number(line).is_some());
        if is_numbered {
            notes.assume(
                sample.first_line,
                "the number before each word is ignored: to keep it, use --words-layout phrases",
            );
            sample.lines = sample.lines.iter().filter_map(|line| without_number(line)).collect();
        }
        let body = sample.detect_body(header.map(|(_, line)| line), notes)?;
        // In these layouts, a first line without its number names the columns.
        let lacks_number = |line: &str| match body {
            _ if is_numbered => without_number(line).is_none(),
            LineBody::TrailingNumbers(_) => split_numbers(line, 1).is_none() && line.contains(' '),
            _ => false,
        };
        if let Some((number, _)) =
            head.first().filter(|(_, line)| preamble_end == 0 && lacks_number(line))
        {
            preamble_end = *number;
        }
        Ok(Self {
            preamble_end,
            header: header.map(|(_, line)| line.to_owned()),
            is_numbered,
            body,
        })
    }

    pub fn read_line(
        &self,
        number: usize,
        line: &str,
        entries: &mut ScoredEntries,
        notes: &mut Notes,
    ) -> Result<()> {
        if number <= self.preamble_end || self.header.as_deref() == Some(line) {
            notes.skip(number, "a header", line);
            return Ok(());
        }
        let line = Some(line).filter(|_| self.is_numbered).and_then(without_number).unwrap_or(line);
        let mut add = |word: &str, score: &str| match word.trim() {
            // A spreadsheet writes an empty row as its separators alone.
            "" if line.chars().all(|c| is_word_gap(c) || c == '"') => Ok(()),
            "" => Err(format!("the line has no word: {}", quote(line)).into()),
            word => entries.add(number, word, score),
        };
        match self.body {
            LineBody::Table(Columns { word: 0, .. }) if !line.contains([',', ';', '\t', '"']) => {
                add(line, "")
            }
            LineBody::Table(Columns { word, score }) => {
                let fields = columns::split(line);
                let field = |column: Option<usize>| {
                    column.and_then(|column| fields.get(column)).map_or("", |field| field)
                };
                add(field(Some(word)), field(score))
            }
            LineBody::TrailingNumbers(count) => {
                let (word, score) = split_numbers(line, count).unwrap_or((line, ""));
                add(word, score)
            }
            LineBody::DefinitionAfter(mark) => add(line.split(mark).next().unwrap_or(line), ""),
            LineBody::Chosen(WordLayout::Phrases) => add(line, ""),
            LineBody::Chosen(WordLayout::FirstWord) => add(
                line.split(|c| is_word_gap(c) || c == '/')
                    .next()
                    .unwrap_or(line)
                    .trim_matches(['"', ':']),
                "",
            ),
            LineBody::Chosen(WordLayout::AllWords) => {
                let words: Vec<_> = match line.contains(SEPARATORS) {
                    true => columns::split(line),
                    false => line.split_whitespace().map(Into::into).collect(),
                };
                words.iter().filter(|word| !word.is_empty()).try_for_each(|word| add(word, ""))
            }
        }
    }
}

impl<'a> Sample<'a> {
    /// Takes lines from all over the file, because a sorted list starts with its numbers.
    fn take(text: &'a str, preamble_end: usize) -> Self {
        let has_text = |line: &str| !line.chars().all(|c| is_word_gap(c) || c == '"');
        let lines =
            || entry_lines(text).filter(|&(number, line)| number > preamble_end && has_text(line));
        let every = |step| {
            lines()
                .step_by(step)
                .take(MAX_SAMPLE_LINES)
                .map(|(_, line)| shorten(line))
                .collect::<Vec<_>>()
        };
        let spread = every(text.len() / BYTES_PER_SAMPLE_STEP + 1);
        // A file may be large only because of its comments or its long lines.
        let sampled = if spread.len() < 16 { every(1) } else { spread };
        Self { first_line: lines().next().map_or(0, |(number, _)| number), lines: sampled }
    }

    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        2 * self.lines.iter().filter(|line| test(line)).count() > self.lines.len()
    }

    fn error(&self, cause: &str) -> TextError {
        TextError::new(cause).on_line(self.first_line)
    }

    fn ambiguous(&self, readings: &str) -> TextError {
        self.error(&format!("it is ambiguous whether {readings}: choose with --words-layout phrases, first-word or all-words"))
    }

    fn detect_body(&self, header: Option<&str>, notes: &mut Notes) -> Result<LineBody> {
        let mut assume = |text: &str, body| {
            notes.assume(
                self.first_line,
                &format!("{text}; --words-layout selects another reading"),
            );
            Ok(body)
        };
        let rows: Vec<_> = self.lines.iter().map(|line| columns::split(line)).collect();
        let table = Columns::detect(&header.map(columns::split).unwrap_or_default(), &rows);
        let numbers = |line: &str| {
            (1..=MAX_TRAILING_NUMBERS)
                .take_while(|&count| split_numbers(line, count).is_some())
                .count()
        };
        if header.is_none() && self.lines.len() > 1 && self.mostly(|line| numbers(line) > 0) {
            let count = self
                .lines
                .iter()
                .map(|line| numbers(line))
                .filter(|&count| count > 0)
                .min()
                .unwrap_or(1);
            return assume(
                "the number after each word is read as its score",
                LineBody::TrailingNumbers(count),
            );
        }
        let has_numbers = self.mostly(|line| {
            line.contains(SEPARATORS) && columns::split(line).iter().any(|field| is_number(field))
        });
        if header.is_some() || has_numbers {
            let score = table.score.map_or("none the scores".to_owned(), |column| {
                format!("column {} the scores", column + 1)
            });
            return match table {
                Columns::USUAL => Ok(LineBody::Table(table)),
                _ => assume(
                    &format!("column {} has the words, and {score}", table.word + 1),
                    LineBody::Table(table),
                ),
            };
        }

        let first_field = |line: &str| line.split(SEPARATORS).next().unwrap_or_default().to_owned();
        let ignored = "the text after each word is ignored";
        if let Some(mark) = DEFINITION_MARKS
            .into_iter()
            .find(|mark| self.mostly(|line| first_field(line).contains(mark)))
        {
            return assume(ignored, LineBody::DefinitionAfter(mark));
        }
        if self.mostly(is_capitalised_definition) {
            return assume(ignored, LineBody::Chosen(WordLayout::FirstWord));
        }
        let filled =
            |line: &str| columns::split(line).iter().filter(|field| !field.is_empty()).count();
        let words = |line: &str| line.split_whitespace().count();
        let second_word =
            |line: &str| line.split_whitespace().nth(1).unwrap_or_default().to_owned();
        let is_definition = |line: &str| {
            let fields = columns::split(line);
            !fields[0].contains(' ') && fields.get(1).is_some_and(|second| second.contains(' '))
        };
        match self.lines[..] {
            [line]
                if filled(line) > 2 && !is_definition(line) || words(line) > MAX_PHRASE_WORDS =>
            {
                assume(
                    "the one line is read as a list of words",
                    LineBody::Chosen(WordLayout::AllWords),
                )
            }
            [line] if words(line) > 2 => {
                Err(self.ambiguous("the line is one phrase or several words"))
            }
            _ if self.mostly(is_definition) => {
                assume(ignored, LineBody::Table(Columns { word: 0, score: None }))
            }
            _ if self.mostly(|line| filled(line) > 1) => {
                Err(self.ambiguous("the fields after the first are words too"))
            }
            _ if self.mostly(|line| {
                words(line) > MAX_PHRASE_WORDS
                    || words(line) > 2 && DEFINITION_STARTS.contains(&&*second_word(line))
            }) =>
            {
                Err(self.ambiguous("the lines are phrases or words with definitions"))
            }
            _ if self.mostly(|line| words(line) > 1) => {
                assume("each line is read as one phrase", LineBody::Table(Columns::USUAL))
            }
            _ => Ok(LineBody::Table(Columns { score: Some(table.word + 1), ..table })),
        }
    }
}

fn shorten(line: &str) -> &str {
    &line[..line.floor_char_boundary(MAX_SAMPLED_BYTES)]
}

/// A header has a known name for the words, or text above a column of numbers.
fn find_header<'a>(head: &[(usize, &'a str)]) -> Option<(usize, &'a str)> {
    let fields: Vec<_> = head.iter().map(|(_, line)| columns::split(line)).collect();
    let has_number = |index: usize| fields[index].iter().any(|field| is_number(field));
    let is_header = |&index: &usize| {
        columns::is_known_header(&fields[index])
            || columns::may_be_header(&fields[index]) && index == 0 && has_number(1)
    };
    (0..head.len().saturating_sub(1))
        .take_while(|&index| !has_number(index))
        .find(is_header)
        .map(|index| head[index])
}

fn is_word_gap(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(&character)
}

fn is_count(line: &str) -> bool {
    line.parse::<usize>().is_ok()
}

fn has_hunspell_flags(line: &str) -> bool {
    let entry = line.split_whitespace().next().unwrap_or_default();
    entry
        .split_once('/')
        .is_some_and(|(stem, flags)| !stem.is_empty() && !flags.is_empty() && !flags.contains(';'))
}

/// As in `CAT a small pet`, the layout of Scrabble lists.
fn is_capitalised_definition(line: &str) -> bool {
    line.split_once(' ').is_some_and(|(word, rest)| {
        word.chars().all(char::is_uppercase)
            && word.len() > 1
            && rest.contains(char::is_lowercase)
            && rest.trim().contains([' ', '['])
    })
}

/// The rest of a line such as `1. cat`, `1) cat` or `900 cat`.
fn without_number(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let word =
        rest.strip_prefix(['.', ')', ':', ' ']).filter(|_| rest.len() < line.len())?.trim_start();
    let is_number_alone = word.split(is_word_gap).next().is_some_and(is_number)
        && !word.contains(char::is_alphabetic);
    Some(word).filter(|word| !word.is_empty() && !word.starts_with(SEPARATORS) && !is_number_alone)
}

/// The word and the first number of a line such as `cat 900` or `cat: 900`, if it has `count` numbers.
fn split_numbers(line: &str, count: usize) -> Option<(&str, &str)> {
    let is_gap = |c: char| matches!(c, ' ' | ':' | '=' | '|');
    let (mut word, mut number) = (line, "");
    for _ in 0..count {
        let (before, last) = word.rsplit_once(is_gap)?;
        (word, number) =
            (before.trim_end_matches(|c| is_gap(c) || c == '-'), last.trim_matches(['(', ')']));
        // In `route 66,50`, the comma separates a score.
        if !is_number(number) || number.split(',').skip(1).any(|group| group.len() != 3) {
            return None;
        }
    }
    (!word.is_empty() && !word.contains(SEPARATORS)).then_some((word, number))
}
