//! Describes messages in words.

use super::terminal::format_count;
use crate::schema::{Cell, Outcome, StopReason, Summary};

/// A summary in a sentence or two.
pub fn describe_summary(summary: &Summary) -> String {
    let mut found = match (summary.outcome(), summary.solution_count) {
        (Outcome::Unsolvable, _) => "No solution".to_owned(),
        (_, 0) => "No solution so far".to_owned(),
        (_, count) => format_count(count, "solution"),
    };
    if summary.points > 0 {
        found += &format!(" worth {}", format_count(summary.points, "point"));
    }
    let stop = match summary.stop_reason() {
        StopReason::Exhausted | StopReason::SolutionLimit | StopReason::Unspecified => "",
        StopReason::TimeLimit => " Stopped at the time limit.",
        StopReason::NodeLimit => " Stopped at the node limit.",
        StopReason::SizeLimit => " Stopped, as the server has no room for more solutions.",
        StopReason::Idle => " Stopped, as nothing was read for too long.",
        StopReason::Cancelled => " Stopped on request.",
        StopReason::Shutdown => " Stopped, as the server is shutting down.",
    };
    let elapsed = std::time::Duration::try_from(summary.elapsed.unwrap_or_default());
    let effort =
        format!("{}, {:.1?}", format_count(summary.nodes, "node"), elapsed.unwrap_or_default());
    let mut text = format!("{found} ({effort}).{stop}");
    if !summary.explanation.is_empty() {
        text += &format!(" {}", summary.explanation);
    }
    if !summary.conflict.is_empty() {
        text += &format!(" See {}.", cells(&summary.conflict));
    }
    text
}

/// As flags take them.
pub fn cells(cells: &[Cell]) -> String {
    let written = cells.iter().map(|cell| format!("{},{}", cell.row, cell.column));
    written.collect::<Vec<_>>().join(" ")
}
