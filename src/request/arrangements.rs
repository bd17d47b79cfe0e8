//! `permutations` and `combinations`: their capabilities, and the conversion of their messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::arrangements::{Arrangement, Arranging, Order};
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
        build(&self.items, length, Order::Matters)
    }
}

impl ProblemSpec for Combinations {
    fn capabilities(&self) -> &'static Capabilities {
        &const { Capabilities { goals: GOALS, ..Capabilities::resumable("combinations") } }
    }

    fn build(&self, _: &BuildContext<'_>) -> Result<Instance, InputError> {
        build(
            &self.items,
            fields::limit("size", self.size.into())?.unwrap_or(0) as usize,
            Order::IsIgnored,
        )
    }
}

fn build(items: &[String], size: usize, order: Order) -> Result<Instance, InputError> {
    let arranging = Arranging::new(items, size, order)?;
    Ok(match arranging.infeasibility() {
        None => Instance { tree: Some(Arc::new(arranging)), ..Instance::default() },
        infeasibility => Instance { infeasibility, ..Instance::default() },
    })
}

impl From<Arrangement> for solution::Kind {
    fn from(Arrangement { order, items }: Arrangement) -> Self {
        match order {
            Order::Matters => Self::Permutations(PermutationsSolution { items }),
            Order::IsIgnored => Self::Combinations(CombinationsSolution { items }),
        }
    }
}
