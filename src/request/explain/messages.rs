//! Converts the parts of `Explain` that all problems share.

use tonic::Status;

use crate::analysis::{self, Entry, Explainer, Explanation, Question, Rating, Unexplainable};
use crate::input::{InputError, quote};
use crate::request::fields;
use crate::runtime::AnalysisTask;
use crate::schema::{
    self, Candidate, Deduction, Difficulty, ExplainRequest, ExplainResponse, Technique,
};

/// `symbols` has one character for each value, in ASCII.
pub fn read_question(
    request: &ExplainRequest,
    side: usize,
    symbols: &str,
) -> Result<Question, InputError> {
    if request.entries.len() > side * side {
        let cause = format!(
            "has {} entries, but the board has {} cells",
            request.entries.len(),
            side * side
        );
        return Err(InputError::new("entries", cause));
    }
    let read = |(index, entry)| {
        read_entry(entry, side, symbols).map_err(|error| error.within(&format!("entries[{index}]")))
    };
    let limit = fields::limit("max_deductions", request.max_deductions.into())?;
    Ok(Question {
        entries: request.entries.iter().enumerate().map(read).collect::<Result<_, _>>()?,
        max_deductions: limit.map_or(usize::MAX, |limit| limit as usize),
    })
}

fn read_entry(entry: &Candidate, side: usize, symbols: &str) -> Result<Entry, InputError> {
    let cell = entry.cell.ok_or_else(|| InputError::new("cell", "is missing"))?;
    let cell = fields::cell(cell, side, side).map_err(|cause| InputError::new("cell", cause))?;
    let is_entered = |symbol: u8| entry.value.as_bytes().eq_ignore_ascii_case(&[symbol]);
    let value = symbols.bytes().position(is_entered).ok_or_else(|| {
        let wanted = if symbols.len() == 1 { "" } else { "one character of " };
        InputError::new(
            "value",
            format!("is {}, but must be {wanted}{}", quote(&entry.value), quote(symbols)),
        )
    })?;
    Ok(Entry { cell, value: value as u8 })
}

pub fn task(explainer: Explainer, symbols: &'static str) -> AnalysisTask<ExplainResponse> {
    AnalysisTask::new(explainer, move |outcome| Ok(response(outcome?, symbols)))
}

fn response(
    Explanation { deductions, mistakes, .. }: Explanation,
    symbols: &str,
) -> ExplainResponse {
    let candidate = |Entry { cell, value }| {
        let value = char::from(symbols.as_bytes()[usize::from(value)]).into();
        Candidate { cell: Some(cell.into()), value }
    };
    let deduction = |deduction: analysis::Deduction| Deduction {
        technique: Technique::from(deduction.technique).into(),
        eliminations: deduction.eliminations.into_iter().map(candidate).collect(),
        placements: deduction.placement.into_iter().map(candidate).collect(),
        causes: schema::cells(deduction.causes),
        text: deduction.text,
        rating: deduction.rating.to_f64(),
    };
    let rating = deductions.iter().map(|deduction| deduction.rating).max();
    ExplainResponse {
        deductions: deductions.into_iter().map(deduction).collect(),
        mistakes: schema::cells(mistakes),
        rating: rating.map_or(0.0, Rating::to_f64),
        difficulty: rating
            .map_or(Difficulty::Unspecified, |rating| rating.difficulty().into())
            .into(),
    }
}

impl From<Unexplainable> for Status {
    fn from(reason: Unexplainable) -> Self {
        match reason {
            Unexplainable::NoSolution => Self::failed_precondition("the puzzle has no solution"),
            Unexplainable::SeveralSolutions => {
                Self::failed_precondition("the puzzle has more than one solution")
            }
            Unexplainable::TooLong { deductions } => Self::resource_exhausted(format!(
                "the explanation is too long for one reply: set max_deductions to at most {deductions}"
            )),
        }
    }
}

/// Converts between an enum of `analysis` and its message, whose `Unspecified` is `None`.
macro_rules! convert_enum {
    ($name:ident: $($variant:ident),*) => {
        impl From<analysis::$name> for $name {
            fn from(value: analysis::$name) -> Self {
                match value {
                    $(analysis::$name::$variant => Self::$variant,)*
                }
            }
        }

        impl From<$name> for Option<analysis::$name> {
            fn from(value: $name) -> Self {
                match value {
                    $name::Unspecified => None,
                    $($name::$variant => Some(analysis::$name::$variant),)*
                }
            }
        }
    };
}

convert_enum!(Difficulty: Easy, Medium, Hard, Expert);
convert_enum!(
    Technique: HiddenSingle, NakedSingle, Pointing, Claiming, NakedSubset, HiddenSubset, Fish,
    TurbotFish, XyWing, XyzWing, WxyzWing, UniqueRectangle, Chain, VariantRule, Blocking
);
