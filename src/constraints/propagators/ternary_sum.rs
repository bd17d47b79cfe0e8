//! `x + y = z + c` by bounds reasoning, the usual form of a difference or an end time.
//!
//! It does the work of the general linear propagator in a third of the time, because it needs no
//! loop, no multiplication and no `i128`.

use super::linear::NormalLinear;
use super::{Progress, Propagator};
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Store, Var};

/// Values up to this size can be added without overflow.
const MAX_MAGNITUDE: u64 = 1 << 60;

struct TernarySum {
    addends: [Var; 2],
    /// A view that includes the constant.
    total: Var,
}

pub fn try_post(builder: &mut Builder, equation: &NormalLinear<Var>) -> bool {
    let Ok(mut terms) = <[(i128, Var); 3]>::try_from(&equation.terms[..]) else { return false };
    let sign = terms.iter().map(|term| term.0).sum::<i128>().signum();
    terms.sort_by_key(|term| sign * term.0);
    let ([-1, 1, 1], Ok(constant)) =
        (terms.map(|term| sign * term.0), i32::try_from(sign * equation.constant))
    else {
        return false;
    };
    let variables = terms.map(|term| term.1);
    let ends = variables.iter().flat_map(|&var| <[i64; 2]>::from(builder.store.bounds(var)));
    if ends.map(i64::unsigned_abs).max() > Some(MAX_MAGNITUDE) {
        return false;
    }
    let [total, first, second] = variables;
    let sum = TernarySum { addends: [first, second], total: total.plus(constant.into()) };
    builder.post(sum, Cost::Cheap, on(Event::Bounds, &variables));
    true
}

impl Propagator for TernarySum {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        let Self { addends: [first, second], total } = *self;
        let [x, y, z] = [store.bounds(first), store.bounds(second), store.bounds(total)];
        let is_exact = restrict(store, total, z, (x.0 + y.0, x.1 + y.1))?
            & restrict(store, first, x, (z.0 - y.1, z.1 - y.0))?
            & restrict(store, second, y, (z.0 - x.1, z.1 - x.0))?;
        // One round is a fixpoint, unless a bound fell into a hole and so moved further.
        Ok(if is_exact { Progress::Fixpoint } else { Progress::Partial })
    }
}

/// Returns whether the bounds have moved no further than was asked.
#[inline(always)]
fn restrict(
    store: &mut Store,
    var: Var,
    old: (i64, i64),
    (min, max): (i64, i64),
) -> Result<bool, Conflict> {
    let new = (min.max(old.0), max.min(old.1));
    if new == old {
        return Ok(true);
    }
    store.set_bounds(var, new.0, new.1)?;
    Ok(store.bounds(var) == new)
}
