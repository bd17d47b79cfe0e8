//! The outputs of a FlatZinc model, and their format.

use std::fmt::Write;

use super::Infeasibility;
use crate::constraints::{Culprit, ModelDecoder, VarId};
use crate::input::quote;

#[derive(Default)]
pub struct FlatZincOutputs {
    pub items: Vec<OutputItem>,
    /// The name of each variable. An element of an output array is named like `queens[3]`.
    pub labels: Vec<String>,
    pub objective: Option<VarId>,
    /// The line of each of the model's constraints.
    pub constraint_lines: Vec<u32>,
}

pub struct OutputItem {
    pub name: String,
    /// The index range of each dimension. Empty for a single variable.
    pub dimensions: Vec<(i64, i64)>,
    pub variables: Vec<VarId>,
    pub is_boolean: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FlatZincOutput {
    pub text: String,
    pub objective: i64,
}

impl FlatZincOutputs {
    /// Explains a conflict that propagation has found before any choice.
    pub fn explain(&self, culprit: Culprit) -> Infeasibility {
        let explanation = match culprit {
            Culprit::Variable(variable) => {
                format!("No value is left for {}.", quote(self.label(variable)))
            }
            Culprit::Constraint(index) => format!(
                "The constraint on line {} cannot hold for the values that its variables can take.",
                self.constraint_lines[index]
            ),
        };
        Infeasibility::new(explanation, [])
    }
}

impl OutputItem {
    fn write(&self, values: &[i64], text: &mut String) -> std::fmt::Result {
        write!(text, "{} = ", self.name)?;
        if !self.dimensions.is_empty() {
            write!(text, "array{}d(", self.dimensions.len())?;
            self.dimensions
                .iter()
                .try_for_each(|(first, last)| write!(text, "{first}..{last}, "))?;
            text.push('[');
        }
        for (position, &variable) in self.variables.iter().enumerate() {
            text.push_str(if position == 0 { "" } else { ", " });
            match values[variable as usize] {
                value if self.is_boolean => write!(text, "{}", value != 0)?,
                value => write!(text, "{value}")?,
            }
        }
        text.write_str(if self.dimensions.is_empty() { ";\n" } else { "]);\n" })
    }
}

impl ModelDecoder for FlatZincOutputs {
    type Solution = FlatZincOutput;

    fn solution(&self, values: &[i64]) -> FlatZincOutput {
        let mut text = String::new();
        for item in &self.items {
            item.write(values, &mut text).expect("writing to a string cannot fail");
        }
        FlatZincOutput {
            text,
            objective: self.objective.map_or(0, |variable| values[variable as usize]),
        }
    }

    fn label(&self, variable: VarId) -> &str {
        &self.labels[variable as usize]
    }
}
