//! Linear equations, inequalities and disequalities, by bounds reasoning, with optional reification.
//!
//! The sums are `i128`, in which the model has checked that they fit. [`post`] hands the common
//! special cases to faster or stronger propagators.

use std::sync::Arc;

use super::{Progress, Propagator, binary, distinct_sum, equality, member, ternary_sum, unit_sum};
use crate::constraints::builder::{Builder, Cost};
use crate::constraints::store::{Conflict, Event, Pruning, Store, Var, require};
use crate::constraints::{IntegerSet, Linear, MAX_VALUE, Relation, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalRelation {
    Equal,
    NotEqual,
    LessEqual,
}

/// A linear constraint in which no variable repeats and the coefficients have no common divisor.
#[derive(Clone)]
pub struct NormalLinear<V> {
    pub terms: Vec<(i128, V)>,
    pub relation: NormalRelation,
    pub constant: i128,
}

impl<V: Copy> NormalLinear<V> {
    /// `split` writes a variable as the sum of an optional unknown, with its number, and a constant.
    pub fn new(linear: &Linear, mut split: impl FnMut(VarId) -> (Option<(u32, V)>, i64)) -> Self {
        let (sign, relation, slack) = match linear.relation {
            Relation::Equal => (1, NormalRelation::Equal, 0),
            Relation::NotEqual => (1, NormalRelation::NotEqual, 0),
            Relation::Less => (1, NormalRelation::LessEqual, 1),
            Relation::LessEqual => (1, NormalRelation::LessEqual, 0),
            Relation::Greater => (-1, NormalRelation::LessEqual, 1),
            Relation::GreaterEqual => (-1, NormalRelation::LessEqual, 0),
        };
        let mut constant = sign * i128::from(linear.constant) - slack;
        let mut unknowns = Vec::with_capacity(linear.terms.len());
        for &(coefficient, variable) in &linear.terms {
            let (coefficient, (unknown, offset)) =
                (sign * i128::from(coefficient), split(variable));
            constant -= coefficient * i128::from(offset);
            unknowns.extend(unknown.map(|(number, unknown)| (number, coefficient, unknown)));
        }
        unknowns.sort_unstable_by_key(|unknown| unknown.0);
        unknowns.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        unknowns.retain(|unknown| unknown.1 != 0);
        let terms = unknowns.into_iter().map(|(_, coefficient, var)| (coefficient, var)).collect();
        Self { terms, relation, constant }.reduced()
    }

    fn reduced(mut self) -> Self {
        let mut divisor = 0;
        for term in &self.terms {
            let mut other = term.0.abs();
            while other != 0 && divisor != 1 {
                (divisor, other) = (other, divisor % other);
            }
        }
        if divisor <= 1 {
            return self;
        }
        if self.relation != NormalRelation::LessEqual && self.constant % divisor != 0 {
            // No sum can equal the constant, just as 0 cannot equal 1.
            return Self { terms: Vec::new(), constant: 1, ..self };
        }
        self.terms.iter_mut().for_each(|term| term.0 /= divisor);
        Self { constant: self.constant.div_euclid(divisor), ..self }
    }

    fn negated(mut self) -> Self {
        match self.relation {
            NormalRelation::Equal => self.relation = NormalRelation::NotEqual,
            NormalRelation::NotEqual => self.relation = NormalRelation::Equal,
            NormalRelation::LessEqual => {
                self.terms.iter_mut().for_each(|term| term.0 = -term.0);
                self.constant = -self.constant - 1;
            }
        }
        self
    }

    fn accepts(&self, sum: i128) -> bool {
        match self.relation {
            NormalRelation::Equal => sum == self.constant,
            NormalRelation::NotEqual => sum != self.constant,
            NormalRelation::LessEqual => sum <= self.constant,
        }
    }
}

/// A sum whose terms have been made ready for propagation.
struct Sum {
    terms: Vec<(i64, Var)>,
    relation: NormalRelation,
    constant: i128,
}

struct ReifiedSum {
    condition: Var,
    /// The constraint when the condition is false, and when it is true.
    cases: [Sum; 2],
}

/// Posts that `condition` is true exactly when `linear` holds.
pub(super) fn post(
    builder: &mut Builder,
    linear: &Linear,
    views: &[Var],
    condition: Var,
) -> Pruning {
    let normal = NormalLinear::new(linear, |variable| {
        let view = views[variable as usize];
        let stored = builder.stored[view.id as usize];
        ((view.id != 0).then_some((view.id, stored)), view.offset - stored.offset)
    });
    match builder.store.value(condition) {
        _ if normal.terms.len() <= 1 => post_unary(builder, &normal, condition),
        Some(0) => post_plain(builder, normal.negated()),
        Some(_) => post_plain(builder, normal),
        None => {
            if let Some((left, right)) = as_comparison(&normal) {
                let is_equal = normal.relation == NormalRelation::Equal;
                return equality::post(builder, [left, right], condition, is_equal);
            }
            let events: Vec<_> = normal.terms.iter().map(|term| (term.1, Event::Bounds)).collect();
            let cases = [Sum::new(normal.clone().negated()), Sum::new(normal)];
            let events = events.into_iter().chain([(condition, Event::Fixed)]);
            builder.post(ReifiedSum { condition, cases }, Cost::Cheap, events);
            Ok(())
        }
    }
}

fn post_unary(builder: &mut Builder, normal: &NormalLinear<Var>, condition: Var) -> Pruning {
    let Some(&(sign, var)) = normal.terms.first() else {
        return builder.store.assign(condition, normal.accepts(0).into());
    };
    let beyond = i128::from(MAX_VALUE) + 1;
    let bound = (sign * normal.constant).clamp(-beyond, beyond) as i64;
    let set = match normal.relation {
        NormalRelation::Equal => IntegerSet::range(bound, bound),
        NormalRelation::NotEqual => IntegerSet::range(bound, bound).complement(),
        NormalRelation::LessEqual if sign > 0 => IntegerSet::range(i64::MIN, bound),
        NormalRelation::LessEqual => IntegerSet::range(bound, i64::MAX),
    };
    member::post(builder, var, Arc::new(set), condition)
}

fn post_plain(builder: &mut Builder, normal: NormalLinear<Var>) -> Pruning {
    let are_small = normal.terms.iter().all(|term| term.1.is_small());
    match (normal.relation, as_comparison(&normal)) {
        (NormalRelation::NotEqual, Some((left, right))) => {
            if are_small && builder.accepts_exclusions() {
                return builder.exclude(&[left, right]);
            }
            return equality::post(builder, [left, right], Var::constant(1), false);
        }
        (NormalRelation::Equal, _) if are_small => {
            if distinct_sum::try_post(builder, &normal) || unit_sum::try_post(builder, &normal) {
                return Ok(());
            }
            if let [(a, x), (b, y)] = normal.terms[..] {
                let holds = |x: i64, y: i64| normal.accepts(a * i128::from(x) + b * i128::from(y));
                if binary::try_post(builder, [x, y], holds) {
                    return Ok(());
                }
            }
        }
        (NormalRelation::Equal, _) if ternary_sum::try_post(builder, &normal) => return Ok(()),
        _ => {}
    }
    let event =
        if normal.relation == NormalRelation::NotEqual { Event::Fixed } else { Event::Bounds };
    let events: Vec<_> = normal.terms.iter().map(|term| (term.1, event)).collect();
    builder.post(Sum::new(normal), Cost::Cheap, events);
    Ok(())
}

/// The two sides of `x = y + c` or of `x != y + c`.
fn as_comparison(normal: &NormalLinear<Var>) -> Option<(Var, Var)> {
    let ([(1, left), (-1, right)] | [(-1, right), (1, left)]) = normal.terms[..] else {
        return None;
    };
    let offset = i32::try_from(normal.constant).ok()?;
    (normal.relation != NormalRelation::LessEqual).then(|| (left, right.plus(offset.into())))
}

impl Sum {
    fn new(NormalLinear { terms: merged, relation, constant }: NormalLinear<Var>) -> Self {
        // Merging can make a coefficient too large for an `i64`, and it is then split again.
        let mut terms = Vec::with_capacity(merged.len());
        for (mut coefficient, var) in merged {
            while coefficient != 0 {
                let part = coefficient.clamp(-i128::from(i64::MAX), i64::MAX.into());
                terms.push((part as i64, var));
                coefficient -= part;
            }
        }
        Self { terms, relation, constant }
    }

    /// The least and the greatest value of the sum, and the widest range of one term.
    #[inline(always)]
    fn bounds(&self, store: &Store) -> (i128, i128, i128) {
        let (mut low, mut high, mut widest) = (0, 0, 0);
        for &(coefficient, var) in &self.terms {
            let (min, max) = store.bounds(var);
            let (first, last) = if coefficient > 0 { (min, max) } else { (max, min) };
            let [least, most] = [first, last].map(|end| i128::from(coefficient) * i128::from(end));
            (low, high, widest) = (low + least, high + most, widest.max(most - least));
        }
        (low, high, widest)
    }

    /// Whether the bounds prove that the constraint cannot hold.
    fn is_violated(&self, store: &Store) -> bool {
        let (low, high, _) = self.bounds(store);
        match self.relation {
            NormalRelation::Equal => !(low..=high).contains(&self.constant),
            NormalRelation::NotEqual => (low, high) == (self.constant, self.constant),
            NormalRelation::LessEqual => low > self.constant,
        }
    }

    fn propagate_disequality(&self, store: &mut Store) -> Pruning {
        let (mut rest, mut open) = (self.constant, None);
        for &(coefficient, var) in &self.terms {
            match store.value(var) {
                Some(value) => rest -= i128::from(coefficient) * i128::from(value),
                None if open.is_some() => return Ok(()),
                None => open = Some((i128::from(coefficient), var)),
            }
        }
        let Some((coefficient, var)) = open else { return require(rest != 0) };
        match i64::try_from(rest / coefficient) {
            Ok(value) if rest % coefficient == 0 => store.remove(var, value),
            _ => Ok(()),
        }
    }
}

impl Propagator for Sum {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        if self.relation == NormalRelation::NotEqual {
            return self.propagate_disequality(store).map(|()| Progress::Partial);
        }
        let (low, high, widest) = self.bounds(store);
        // How far the sum may rise above its least value, and fall below its greatest.
        let rise = self.constant - low;
        let fall =
            if self.relation == NormalRelation::Equal { high - self.constant } else { widest };
        require(rise >= 0 && fall >= 0)?;
        if widest <= rise.min(fall) {
            return Ok(Progress::Fixpoint);
        }
        for &(coefficient, var) in &self.terms {
            let (min, max) = store.bounds(var);
            let range = i128::from(coefficient.abs()) * i128::from(max.abs_diff(min));
            if range > rise.min(fall) {
                let steps = |slack: i128| quotient(slack.min(range), coefficient.unsigned_abs());
                let (up, down) = if coefficient > 0 { (rise, fall) } else { (fall, rise) };
                let new_min = max.wrapping_sub_unsigned(steps(down));
                store.set_bounds(var, new_min, min.wrapping_add_unsigned(steps(up)))?;
            }
        }
        Ok(Progress::Partial)
    }
}

/// The quotient must fit in a `u64`. This avoids the slow division of 128 bits where it can.
#[inline(always)]
fn quotient(dividend: i128, divisor: u64) -> u64 {
    match u64::try_from(dividend) {
        Ok(dividend) if divisor == 1 => dividend,
        Ok(dividend) => dividend / divisor,
        Err(_) => (dividend / i128::from(divisor)) as u64,
    }
}

impl Propagator for ReifiedSum {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict> {
        if let Some(value) = store.value(self.condition) {
            return self.cases[usize::from(value != 0)].propagate(store);
        }
        if let Some(case) = self.cases.iter().position(|case| case.is_violated(store)) {
            store.assign(self.condition, 1 - case as i64)?;
        }
        Ok(Progress::Fixpoint)
    }
}
