//! A user's own constraint model: the names of its variables, and the board that they lie on.

use std::collections::HashMap;

use super::{Drawing, Infeasibility};
use crate::constraints::{Culprit, Model, ModelDecoder, VarId};
use crate::grid::Cell;
use crate::input::quote;

/// The most cells that an explanation refers to.
const MAX_CONFLICT_CELLS: usize = 1_000;

/// The user's variables are the first of the model.
#[derive(Default)]
pub struct NamedVariables {
    pub names: Vec<String>,
    pub cells: Vec<Option<Cell>>,
    pub by_cell: HashMap<Cell, VarId>,
    /// The weighted sum that is reported with each solution. It must fit in an `i64`.
    pub objective: Vec<(i64, VarId)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelSolution {
    pub values: Vec<i64>,
    pub objective: i64,
}

impl NamedVariables {
    /// Draws the variables for which `value` gives one. The board ends at the last cell in use.
    pub fn draw(&self, value: impl Fn(VarId) -> Option<i64>) -> Drawing {
        let extent =
            |side: fn(&Cell) -> u32| self.by_cell.keys().map(|cell| side(cell) as usize + 1).max();
        let text = |(&cell, &variable)| Some((cell, value(variable)?.to_string()));
        let texts: HashMap<Cell, String> = self.by_cell.iter().filter_map(text).collect();
        let (rows, columns) = (extent(|cell| cell.row), extent(|cell| cell.column));
        Drawing::new(rows.unwrap_or(0), columns.unwrap_or(0), |cell| {
            texts.get(&cell).map_or("", String::as_str)
        })
    }

    /// Explains a conflict that propagation has found before any choice.
    pub fn explain(&self, culprit: Culprit, model: &Model) -> Infeasibility {
        let (explanation, variables) = match culprit {
            Culprit::Variable(variable) => {
                (format!("No value is left for {}.", quote(self.label(variable))), vec![variable])
            }
            Culprit::Constraint(index) => (
                format!(
                    "constraints[{index}] cannot hold for the values that its variables can take."
                ),
                model.scope(index),
            ),
        };
        let cells = variables.into_iter().filter_map(|variable| self.cell(variable));
        Infeasibility::new(explanation, cells.take(MAX_CONFLICT_CELLS))
    }
}

impl ModelDecoder for NamedVariables {
    type Solution = ModelSolution;

    fn solution(&self, values: &[i64]) -> ModelSolution {
        let term = |&(factor, variable): &(i64, VarId)| {
            i128::from(factor) * i128::from(values[variable as usize])
        };
        let objective = self.objective.iter().map(term).sum::<i128>() as i64;
        ModelSolution { values: values[..self.names.len()].to_vec(), objective }
    }

    fn picture(&self, values: &[i64]) -> Vec<String> {
        self.draw(|variable| Some(values[variable as usize])).lines
    }

    fn label(&self, variable: VarId) -> &str {
        self.names.get(variable as usize).map_or("objective", String::as_str)
    }

    fn cell(&self, variable: VarId) -> Option<Cell> {
        *self.cells.get(variable as usize)?
    }
}
