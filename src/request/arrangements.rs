//! `permutations` and `combinations`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::arrangements::{Arrangement, Arranging, Order};
use crate::schema::{
    Combinations, CombinationsSolution, Goal, Permutations, PermutationsSolution, solution,
};

const GOALS: &[Goal] = &[Goal::All, Goal::First, Goal::Count];

impl Question for Permutations {
    fn name(&self) -> &'static str {
        "permutations"
    }

    fn goals(&self) -> &'static [Goal] {
        GOALS
    }

    fn set_up(&self, _: &Settings, _: &Context<'_>) -> Result<SetUp, InputError> {
        let length = fields::limit("length", self.length.into())?
            .map_or(self.items.len(), |length| length as usize);
        set_up(&self.items, length, Order::Matters)
    }
}

impl Question for Combinations {
    fn name(&self) -> &'static str {
        "combinations"
    }

    fn goals(&self) -> &'static [Goal] {
        GOALS
    }

    fn set_up(&self, _: &Settings, _: &Context<'_>) -> Result<SetUp, InputError> {
        set_up(
            &self.items,
            fields::limit("size", self.size.into())?.unwrap_or(0) as usize,
            Order::IsIgnored,
        )
    }
}

fn set_up(items: &[String], size: usize, order: Order) -> Result<SetUp, InputError> {
    let arranging = Arranging::new(items, size, order)?;
    Ok(match arranging.obstacle() {
        None => SetUp { tree: Some(Arc::new(arranging)), ..SetUp::default() },
        obstacle => SetUp { obstacle, ..SetUp::default() },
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
