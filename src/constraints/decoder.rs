//! Translates the variables of a model back into the terms of the problem that it encodes.

use super::VarId;
use crate::grid::Cell;
use crate::search::Assignment;

pub trait ModelDecoder: Send + Sync + 'static {
    type Solution;

    /// `values` has the value of each of the model's variables.
    fn solution(&self, values: &[i64]) -> Self::Solution;

    /// The solution as lines of text. Empty if the problem has no board.
    fn picture(&self, _values: &[i64]) -> Vec<String> {
        Vec::new()
    }

    fn label(&self, _variable: VarId) -> &str {
        ""
    }

    fn cell(&self, _variable: VarId) -> Option<Cell> {
        None
    }

    fn value_text(&self, value: i64) -> String {
        value.to_string()
    }

    /// Emits the restriction of a variable to a range. Only a single value is written in a cell.
    fn assignment(
        &self,
        variable: VarId,
        (min, max): (i64, i64),
        emit: impl FnOnce(Assignment<'_>),
    ) {
        let (cell, value) = match min == max {
            true => (self.cell(variable), self.value_text(min)),
            false => (None, format!("{min}..{max}")),
        };
        emit(Assignment { cell, value: &value, label: self.label(variable) });
    }
}
