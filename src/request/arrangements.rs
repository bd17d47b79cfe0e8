//! `permutations` and `combinations`: their capabilities, and the conversion of their messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::problems::arrangements::{self, Arrangement, ArrangementKind};
use crate::runtime::Capabilities;
use crate::schema::{
    Combinations, CombinationsSolution, Goal, Permutations, PermutationsSolution, solution,
};

const GOALS: &[Goal] = &[Goal::All, Goal::First, Goal::Count];

impl ProblemSpec for Permutations {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities { goals: GOALS, ..Capabilities::resumable("permutations") } }
    }

    fn build(&self, _: &BuildContext<'_>) -> Result<Instance, InputError> {
        let length = fields::limit("length", self.length.into())?
            .map_or(self.items.len(), |length| length as usize);
        build(&self.items, length, ArrangementKind::Permutation)
    }
}

impl ProblemSpec for Combinations {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities { goals: GOALS, ..Capabilities::resumable("combinations") } }
    }

    fn build(&self, _: &BuildContext<'_>) -> Result<Instance, InputError> {
        let size = fields::limit("size", self.size.into())?.unwrap_or(0) as usize;
        build(&self.items, size, ArrangementKind::Combination)
    }
}

fn build(items: &[String], size: usize, kind: ArrangementKind) -> Result<Instance, InputError> {
    let search = arrangements::parse(kind, items, size)?;
    Ok(match search.infeasibility() {
        None => Instance::search(Drawing::default(), Arc::new(search)),
        Some(infeasibility) => Instance::infeasible(Drawing::default(), infeasibility),
    })
}

impl From<Arrangement> for solution::Kind {
    fn from(Arrangement { kind, items }: Arrangement) -> Self {
        match kind {
            ArrangementKind::Permutation => Self::Permutations(PermutationsSolution { items }),
            ArrangementKind::Combination => Self::Combinations(CombinationsSolution { items }),
        }
    }
}
