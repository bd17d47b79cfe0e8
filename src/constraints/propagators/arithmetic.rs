//! Multiplication, division, remainder, power and absolute value.
//!
//! Large domains are pruned by interval arithmetic. Once the operands have few pairs of values, all
//! of them are tried, which gives arc consistency and the exact check of a full assignment.

use super::{Progress, Propagator, binary};
use crate::constraints::Operation;
use crate::constraints::builder::{Builder, Cost, on};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var};

const MAX_PAIRS: u64 = 128;

type Interval = (i128, i128);

struct Arithmetic {
    operation: Operation,
    left: Var,
    right: Var,
    result: Var,
}

pub fn post(
    builder: &mut Builder,
    operation: Operation,
    [left, right, result]: [Var; 3],
) -> Pruning {
    let right = if operation == Operation::Absolute { Var::constant(0) } else { right };
    if right.id == 0 || right == left {
        let holds =
            |x, z| operation.apply(x, if right == left { x } else { right.offset }) == Some(z);
        if binary::try_post(builder, [left, result], holds) {
            return Ok(());
        }
    }
    let variables = [left, right, result];
    builder.post(
        Arithmetic { operation, left, right, result },
        Cost::Cheap,
        on(Event::Domain, &variables),
    );
    Ok(())
}

fn interval(store: &Store, var: Var) -> Interval {
    let (min, max) = store.bounds(var);
    (min.into(), max.into())
}

fn hull(values: impl IntoIterator<Item = i128>) -> Interval {
    values
        .into_iter()
        .fold((i128::MAX, i128::MIN), |(min, max), value| (min.min(value), max.max(value)))
}

fn products((a, b): Interval, (c, d): Interval) -> Interval {
    hull([a * c, a * d, b * c, b * d])
}

/// Contains each quotient that is an integer, and each that is rounded toward zero.
fn quotients((a, b): Interval, (c, d): Interval) -> Interval {
    let divisors =
        [c, d, -1, 1].into_iter().filter(|divisor| *divisor != 0 && (c..=d).contains(divisor));
    hull(divisors.flat_map(|divisor| [a / divisor, b / divisor]))
}

fn magnitude((min, max): Interval) -> i128 {
    min.abs().max(max.abs())
}

fn least_magnitude((min, max): Interval) -> i128 {
    min.max(-max).max(0)
}

fn restrict(store: &mut Store, var: Var, (min, max): Interval) -> Pruning {
    store.clamp(var, min, max)
}

/// Restricts the absolute value of a variable.
fn restrict_magnitude(store: &mut Store, var: Var, (least, most): Interval) -> Pruning {
    let (min, max) = interval(store, var);
    store.clamp(
        var,
        if min > -least { least } else { -most },
        if max < least { -least } else { most },
    )
}

impl Arithmetic {
    fn prune_bounds(&self, store: &mut Store) -> Pruning {
        let Self { left, right, result, .. } = *self;
        let [x, y, z] = [left, right, result].map(|var| interval(store, var));
        match self.operation {
            Operation::Times if left == right => {
                restrict(store, result, (least_magnitude(x).pow(2), magnitude(x).pow(2)))?;
                let z = interval(store, result);
                restrict_magnitude(store, left, (z.0.isqrt(), z.1.isqrt()))
            }
            Operation::Times => {
                restrict(store, result, products(x, y))?;
                for (factor, other) in [(left, right), (right, left)] {
                    if !store.contains(other, 0) || !store.contains(result, 0) {
                        restrict(store, factor, quotients(z, interval(store, other)))?;
                    }
                }
                Ok(())
            }
            Operation::Divide => {
                restrict(store, result, quotients(x, y))?;
                let ((min, max), remainder) = (products(y, z), magnitude(y) - 1);
                let min = if min > 0 { min } else { min - remainder };
                restrict(store, left, (min, if max < 0 { max } else { max + remainder }))
            }
            Operation::Remainder => {
                let limit = magnitude(y) - 1;
                restrict(store, result, (x.0.min(0).max(-limit), x.1.max(0).min(limit)))?;
                // With a fixed divisor and remainder, the least dividend can skip ahead.
                match y.0 == y.1 && z.0 == z.1 && x.0 >= 0 {
                    true => restrict(store, left, (x.0 + (z.0 - x.0).rem_euclid(y.0.abs()), x.1)),
                    false => Ok(()),
                }
            }
            Operation::Absolute => {
                restrict(store, result, (least_magnitude(x), magnitude(x)))?;
                restrict_magnitude(store, left, interval(store, result))
            }
            Operation::Power => {
                let power =
                    |base: i128, exponent: i128| base.saturating_pow(exponent.clamp(0, 127) as u32);
                let most = power(magnitude(x), y.1).max(1);
                let least = match x.0 {
                    1.. if y.0 >= 0 => power(x.0, y.0),
                    0.. => 0,
                    _ => -most,
                };
                restrict(store, result, (least, most))
            }
        }
    }

    fn try_all_pairs(&self, store: &mut Store) -> Pruning {
        let mut supported = [const { Vec::new() }; 3];
        for x in store.values(self.left) {
            for y in store.values(self.right).filter(|&y| self.left != self.right || x == y) {
                if let Some(z) =
                    self.operation.apply(x, y).filter(|&z| store.contains(self.result, z))
                {
                    supported
                        .iter_mut()
                        .zip([x, y, z])
                        .for_each(|(values, value)| values.push(value));
                }
            }
        }
        store.ticks += 100 + 20 * store.size(self.left) * store.size(self.right);
        for (var, mut values) in [self.left, self.right, self.result].into_iter().zip(supported) {
            values.sort_unstable();
            let (&min, &max) = values.first().zip(values.last()).ok_or(Conflict)?;
            store.set_bounds(var, min, max)?;
            if store.size(var) <= 4 * MAX_PAIRS {
                store.retain(var, |_, value| values.binary_search(&value).is_ok())?;
            }
        }
        Ok(())
    }
}

impl Propagator for Arithmetic {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        if store.size(self.left).saturating_mul(store.size(self.right)) <= MAX_PAIRS {
            return self.try_all_pairs(store).map(|()| Progress::Partial);
        }
        if matches!(self.operation, Operation::Divide | Operation::Remainder) {
            store.remove(self.right, 0)?;
        }
        store.ticks += 100;
        self.prune_bounds(store).map(|()| Progress::Partial)
    }
}
