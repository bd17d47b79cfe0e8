//! The analysis of a `constraints` model.

use super::{AnalyzeSpec, VALUE_BYTES, support_task};
use crate::analysis::supports::{MAX_VALUES, ModelSearch, Options};
use crate::input::InputError;
use crate::problems::constraint_model::NamedVariables;
use crate::request::constraints::read_model;
use crate::request::{BuildContext, ProblemSpec};
use crate::runtime::AnalysisTask;
use crate::schema::{AnalyzeRequest, AnalyzeResponse, CellOptions, Constraints, Variable};

/// A variable's `CellOptions`, and its two sets of values.
const VARIABLE_BYTES: usize = 512;

impl AnalyzeSpec for Constraints {
    fn analysis_bytes(&self) -> usize {
        let size = |variable: &Variable| match variable.values.len() {
            0 => variable.max.abs_diff(variable.min).saturating_add(1),
            listed => listed as u64,
        };
        let values = self.variables.iter().map(size).fold(0, u64::saturating_add).min(MAX_VALUES);
        VALUE_BYTES * values as usize + VARIABLE_BYTES * self.variables.len()
    }

    fn analysis(
        &self,
        _: &AnalyzeRequest,
        _: &BuildContext<'_>,
    ) -> Result<AnalysisTask<AnalyzeResponse>, InputError> {
        let (model, variables) = read_model(self, false).map_err(|error| self.locate(error))?;
        let search = ModelSearch::new(model, self.variables.len());
        Ok(support_task(search, move |options| to_cells(&variables, options)))
    }
}

fn to_cells(variables: &NamedVariables, options: &[Options]) -> Vec<CellOptions> {
    let cell = |(index, options): (usize, _)| CellOptions {
        label: variables.names[index].clone(),
        ..CellOptions::new(variables.cells[index], options, |value| value.to_string())
    };
    options.iter().enumerate().map(cell).collect()
}
