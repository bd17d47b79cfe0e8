//! `flatzinc`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, constraint_search};
use crate::constraints::{Network, VariableOrder};
use crate::formats::flatzinc;
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::flatzinc::FlatZincOutput;
use crate::runtime::{Capabilities, MemoryEstimate};
use crate::schema::{FlatZinc, FlatZincSolution, Goal, solution};

/// The size of a typical declaration or constraint. The allowance for terms covers shorter ones.
const ITEM_BYTES: usize = 64;

impl ProblemSpec for FlatZinc {
    fn capabilities(&self) -> &'static Capabilities {
        const NAME: &str = "flatzinc";
        match flatzinc::maximizes(&self.model) {
            None => &const { constraint_search::capabilities(NAME, None) },
            Some(true) => &const { constraint_search::capabilities(NAME, Some(objective)) },
            Some(false) => {
                &const { constraint_search::capabilities(NAME, Some(|kind| -objective(kind))) }
            }
        }
    }

    fn extra_memory(&self, _: Goal, _: usize) -> MemoryEstimate {
        let bytes = self.model.len();
        constraint_search::estimate_memory(bytes / ITEM_BYTES, flatzinc::max_terms(bytes))
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let (mut model, outputs) =
            flatzinc::parse(&self.model).map_err(|error| error.in_field("model"))?;
        // The annotated variables still come first, since the modeller knows which ones decide the rest.
        if let Some(mut merged) = model.phases.first().filter(|_| self.free_search).cloned() {
            merged.variables = model.phases.drain(..).flat_map(|phase| phase.variables).collect();
            merged.variable_order = VariableOrder::DomWdeg;
            model.phases.push(merged);
        }
        let (network, outputs) = (Arc::new(Network::compile(model)), Arc::new(outputs));
        let (tree, culprit) = constraint_search::build(&network, outputs.clone(), context);
        let infeasibility = culprit.map(|culprit| outputs.explain(culprit));
        Ok(Instance { infeasibility, ..Instance::search(Drawing::default(), tree) })
    }
}

fn objective(kind: &solution::Kind) -> i64 {
    if let solution::Kind::Flatzinc(solution) = kind { solution.objective } else { 0 }
}

impl From<FlatZincOutput> for solution::Kind {
    fn from(FlatZincOutput { text, objective }: FlatZincOutput) -> Self {
        Self::Flatzinc(FlatZincSolution { output: text, objective })
    }
}
