//! Formats summaries, cells and numbers for people.

use super::terminal::format_count;
use crate::schema::{Cell, Difficulty, Outcome, StopReason, Summary};

/// Describes a summary in one or two sentences.
pub fn describe_summary(summary: &Summary) -> String {
    let mut found = match (summary.outcome(), summary.solution_count) {
        (Outcome::Unsolvable, _) => "No solution".to_owned(),
        (_, 0) => "No solution so far".to_owned(),
        (_, i64::MAX) => format!("At least {}", format_count(i64::MAX, "solution")),
        (_, count) => format_count(count, "solution"),
    };
    if summary.points > 0 {
        found += &format!(" worth {}", format_count(summary.points, "point"));
    }
    let nodes = format_count(summary.nodes, "node");
    describe_ending(&found, &nodes, summary)
}

/// The same for the summary of `Generate`.
pub fn describe_generation(summary: &Summary, seed: i64) -> String {
    let made = match (summary.outcome(), summary.solution_count) {
        (Outcome::Unsolvable, _) => "No such puzzle exists".to_owned(),
        (_, 0) => "No puzzle so far".to_owned(),
        (_, count) => format_count(count, "puzzle"),
    };
    describe_ending(&made, &format!("seed {seed}"), summary)
}

fn describe_ending(found: &str, detail: &str, summary: &Summary) -> String {
    let stop = match summary.stop_reason() {
        StopReason::Exhausted | StopReason::SolutionLimit | StopReason::Unspecified => "",
        StopReason::TimeLimit => " Stopped at the time limit.",
        StopReason::NodeLimit => " Stopped at the node limit.",
        StopReason::SizeLimit => " Stopped at the server's size limit for solutions.",
        StopReason::Idle => " Stopped because the output was not read for too long.",
        StopReason::Cancelled => " Stopped on request.",
        StopReason::Shutdown => " Stopped because the server is shutting down.",
    };
    let elapsed = std::time::Duration::try_from(summary.elapsed.unwrap_or_default());
    let mut text = format!("{found} ({detail}, {:.1?}).{stop}", elapsed.unwrap_or_default());
    if !summary.explanation.is_empty() {
        text += &format!(" {}", as_sentence(&summary.explanation));
    }
    if !summary.conflict.is_empty() {
        text += &format!(" See {}.", format_cells(&summary.conflict));
    }
    text
}

fn as_sentence(text: &str) -> String {
    let mut rest = text.chars();
    let first = rest.next().into_iter().flat_map(char::to_uppercase);
    first.chain(rest).chain((!text.ends_with('.')).then_some('.')).collect()
}

/// Formats cells as `ROW,COLUMN`, which is how flags take them.
pub fn format_cells(cells: &[Cell]) -> String {
    let written = cells.iter().map(|cell| format!("{},{}", cell.row, cell.column));
    written.collect::<Vec<_>>().join(" ")
}

pub fn format_numbers(numbers: &[i32]) -> String {
    numbers.iter().map(i32::to_string).collect::<Vec<_>>().join(" ")
}

/// Such as "hard, rating 3.4".
pub fn describe_rating(difficulty: Difficulty, rating: f64) -> String {
    format!("{}, rating {rating:.1}", enum_words(difficulty.as_str_name()))
}

/// An enum value's name as words, without its first: `TECHNIQUE_NAKED_SINGLE` is "naked single".
pub fn enum_words(name: &str) -> String {
    name.split_once('_').map_or(name, |(_, rest)| rest).replace('_', " ").to_lowercase()
}
