//! The numbers beside the words: scores, or frequencies that cannot serve as scores.

use super::{DEFAULT_SCORE, check_word};
use crate::formats::{Notes, Result};
use crate::input::{TextError, quote};
use crate::words::Entries;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Missing,
    Score(i32),
    /// A whole number that is too large for a score.
    Count,
    /// A fraction, a percentage, or digits in groups.
    Frequency,
    /// Such as 1.000, which is one in some countries and a thousand in others.
    Ambiguous,
    Invalid,
}

impl Number {
    pub fn parse(field: &str) -> Self {
        // A spreadsheet may write 50 as 50.0.
        let whole = field.strip_suffix(".0").or(field.strip_suffix(".00")).unwrap_or(field);
        if let Ok(score) = whole.parse() {
            return Self::Score(score);
        }
        // It may also write 900 as 9.00E+02.
        if let Ok(number) = field.parse::<f64>()
            && field.contains(['e', 'E'])
            && f64::from(number as i32) == number
        {
            return Self::Score(number as i32);
        }
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let decimal = || field.trim_end_matches('%').replace(',', "").parse::<f64>();
        match field.split_once('.') {
            _ if field.is_empty() => Self::Missing,
            _ if is_digits(whole) => Self::Count,
            Some((head, tail))
                if matches!(head.parse(), Ok(1..=999)) && tail.len() == 3 && is_digits(tail) =>
            {
                Self::Ambiguous
            }
            _ if field.contains(|c: char| c.is_ascii_digit()) && decimal().is_ok() => {
                Self::Frequency
            }
            _ => Self::Invalid,
        }
    }
}

/// Entries whose scores are dropped at the end if the numbers turn out to be frequencies.
#[derive(Default)]
pub struct ScoredEntries {
    entries: Entries,
    frequencies: usize,
    has_counts: bool,
    /// The error to give if the numbers are scores after all.
    first_misfit: Option<TextError>,
}

impl ScoredEntries {
    pub fn add(&mut self, line: usize, word: &str, number: &str) -> Result<()> {
        check_word(word)?;
        let not_a_score = || {
            TextError::new(format!("the score {} is not a whole number", quote(number)))
                .on_line(line)
        };
        let score = match Number::parse(number) {
            Number::Score(score) => score,
            Number::Missing => DEFAULT_SCORE,
            Number::Invalid => return Err(not_a_score()),
            misfit => {
                self.frequencies += usize::from(misfit == Number::Frequency);
                self.has_counts |= misfit == Number::Count;
                self.first_misfit.get_or_insert_with(not_a_score);
                DEFAULT_SCORE
            }
        };
        self.entries.add(word, score);
        Ok(())
    }

    pub fn finish(self, notes: &mut Notes) -> Result<Entries> {
        match self.first_misfit {
            None => Ok(self.entries),
            Some(error) if !self.has_counts && 10 * self.frequencies <= self.entries.len() => {
                Err(error)
            }
            Some(error) => {
                let text = format!(
                    "the numbers are read as frequencies and ignored, so every word scores {DEFAULT_SCORE}"
                );
                notes.assume(error.position.line.unwrap_or(0) as usize, &text);
                Ok(self.entries.iter().map(|(word, _)| (word, DEFAULT_SCORE)).collect())
            }
        }
    }
}
