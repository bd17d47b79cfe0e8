//! The state of a search, rebuilt from its events.

use crate::cli::describe::{describe_summary, format_cells};
use crate::cli::terminal::escape_controls;
use crate::schema::{Action, Progress, RejectReason, Solution, Started, Step, Summary};

#[derive(Default)]
pub struct Replay {
    pub rows: usize,
    pub columns: usize,
    /// The initial board. It is empty if the board was too large to be sent.
    pub tiles: Vec<Vec<String>>,
    /// The current choices and inferences, oldest first.
    pub path: Vec<Step>,
    pub last_step: Option<Step>,
    /// Describes what has happened since `last_step`, if anything.
    status: Option<String>,
    last_picture: Vec<String>,
    pub nodes: i64,
    pub solution_count: i64,
}

impl Replay {
    pub fn new(started: &Started) -> Self {
        let (rows, columns) = (started.rows as usize, started.columns as usize);
        Self { rows, columns, tiles: parse_tiles(&started.board), ..Self::default() }
    }

    pub fn apply(&mut self, step: &Step) {
        match step.action() {
            Action::Choose | Action::Infer => self.path.push(step.clone()),
            Action::Unchoose => {
                self.path.truncate(self.path.partition_point(|entry| entry.depth < step.depth));
            }
            Action::Reject | Action::Unspecified => {}
        }
        self.nodes += i64::from(step.action() == Action::Choose);
        (self.last_step, self.status) = (Some(step.clone()), None);
    }

    /// Shows a snapshot of a search whose steps are not sent.
    pub fn jump_to(&mut self, progress: &Progress) {
        self.path.clone_from(&progress.path);
        (self.nodes, self.solution_count) = (progress.nodes, progress.solution_count);
        self.last_step = progress.path.last().cloned();
        self.status = progress.fraction_done.map(|done| format!("{:.1}% done", 100.0 * done));
    }

    pub fn record_solution(&mut self, solution: &Solution) {
        self.solution_count = solution.index + 1;
        self.status = Some(format!("Solution {}", self.solution_count));
        self.last_picture.clone_from(&solution.picture);
    }

    /// If only snapshots were shown, the path is out of date, so the last solution replaces it.
    pub fn end(&mut self, summary: &Summary, was_sampled: bool) {
        (self.nodes, self.solution_count) = (summary.nodes, summary.solution_count);
        (self.last_step, self.status) = (None, Some(describe_summary(summary)));
        if was_sampled {
            self.path.clear();
            if !self.last_picture.is_empty() {
                self.tiles = parse_tiles(&self.last_picture);
            }
        }
    }

    /// Describes the latest event.
    pub fn caption(&self) -> String {
        let (None, Some(step)) = (&self.status, &self.last_step) else {
            return self.status.clone().unwrap_or_default();
        };
        let what = match step.cell {
            Some(cell) => format!("{} at {}", labelled_value(step), format_cells(&[cell])),
            None => labelled_value(step),
        };
        match step.action() {
            Action::Choose => format!("Chose {what}"),
            Action::Infer => format!("Inferred {what}"),
            Action::Unchoose => format!("Undid {what}"),
            Action::Reject
                if step.reason() == RejectReason::Conflict && !step.causes.is_empty() =>
            {
                format!("Rejected {what}: it conflicts with {}", format_cells(&step.causes))
            }
            Action::Reject => format!("Rejected {what}: {}", explain(step.reason())),
            Action::Unspecified => what,
        }
    }
}

/// Such as `x=3`, or only the value if the step has no label.
pub fn labelled_value(step: &Step) -> String {
    if step.label.is_empty() {
        step.value.clone()
    } else {
        format!("{}={}", step.label, step.value)
    }
}

fn explain(reason: RejectReason) -> &'static str {
    match reason {
        RejectReason::Mismatch => "it does not match",
        RejectReason::InUse => "it is in use",
        RejectReason::Conflict => "it conflicts",
        RejectReason::Wall => "it is a wall",
        RejectReason::DeadEnd | RejectReason::Unspecified => "it is a dead end",
    }
}

fn parse_tiles(lines: &[String]) -> Vec<Vec<String>> {
    lines
        .iter()
        .map(|line| line.split(' ').map(|tile| escape_controls(tile).into()).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoing_a_choice_undoes_its_inferences_and_no_others() {
        let mut replay = Replay::default();
        let steps = [
            (Action::Infer, 0, "a"),
            (Action::Choose, 1, "b"),
            (Action::Choose, 2, "c"),
            (Action::Infer, 2, "d"),
            (Action::Reject, 3, "e"),
            (Action::Unchoose, 2, "c"),
        ];
        for (action, depth, value) in steps {
            let (action, value) = (action.into(), value.to_owned());
            replay.apply(&Step { action, depth, value, ..Step::default() });
        }
        let values: String = replay.path.iter().map(|step| step.value.as_str()).collect();
        assert_eq!((values.as_str(), replay.nodes), ("ab", 2));
        assert_eq!(replay.caption(), "Undid c");
    }
}
