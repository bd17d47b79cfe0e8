//! Presolving: bounds the difference of two variables by the precedences between them.
//!
//! With `x < y` and `d = y - x`, bounds reasoning alone never finds that `d` is positive. The
//! constraints `y - x <= c` form a distance graph, as in a simple temporal network, and the length
//! of any path in it bounds the difference of its ends. The shortest paths are found by
//! Bellman-Ford with a queue.

use std::collections::VecDeque;

use super::aliases::Aliases;
use super::propagators::linear::{NormalLinear, NormalRelation};
use super::{Constraint, Domain, Model, Relation, VarId};
use crate::rows::Rows;

/// The searches may follow this many edges, and some more for each edge and difference, so the
/// set-up time stays linear. Stopping early only weakens the bounds.
const STEPS: usize = 1 << 14;
const STEPS_EACH: usize = 16;

/// The variable `end`, minus the one under which this is listed, is `sign * variable + constant`.
#[derive(Clone, Copy)]
struct Difference {
    end: VarId,
    sign: i128,
    variable: VarId,
    constant: i128,
}

struct DistanceGraph {
    /// For each `x`, the `y` and `c` of each `y - x <= c`.
    edges: Rows<(VarId, i64)>,
    /// The shortest path that the last search found to each variable.
    distances: Vec<Option<i128>>,
    reached: Vec<VarId>,
    steps_left: usize,
}

/// Narrows the domains of the variables that are the difference of two others.
pub(super) fn bound_differences(model: &Model, aliases: &mut Aliases) {
    let is_precedence = |constraint: &Constraint| {
        matches!(constraint, Constraint::Linear(linear)
            if linear.terms.len() == 2 && linear.relation != Relation::Equal)
    };
    if !model.constraints.iter().any(is_precedence) {
        return;
    }
    let (mut edges, mut differences) = (Vec::new(), Vec::new());
    for constraint in &model.constraints {
        let Some(NormalLinear { terms, relation, constant }) = short_linear(constraint, aliases)
        else {
            continue;
        };
        match (relation, &terms[..]) {
            (NormalRelation::LessEqual, &[(1, end), (-1, start)] | &[(-1, start), (1, end)]) => {
                edges.extend(i64::try_from(constant).map(|length| (start, (end, length))));
            }
            (NormalRelation::Equal, &[one, two, three]) => {
                for [first, second, (sign, variable)] in
                    [[one, two, three], [two, three, one], [three, one, two]]
                {
                    if let ((1, end), (-1, start)) | ((-1, start), (1, end)) = (first, second) {
                        let difference = Difference { end, sign: -sign, variable, constant };
                        let reverse =
                            Difference { end: start, sign, variable, constant: -constant };
                        differences.extend([(start, difference), (end, reverse)]);
                    }
                }
            }
            _ => {}
        }
    }

    let count = model.domains.len();
    let mut graph = DistanceGraph {
        edges: Rows::grouped(count, &edges),
        distances: vec![None; count],
        reached: Vec::new(),
        steps_left: STEPS + STEPS_EACH * (edges.len() + differences.len()),
    };
    let differences = Rows::grouped(count, &differences);
    for start in (0..count).filter(|&start| !differences[start].is_empty()) {
        graph.search_from(start as VarId);
        for &Difference { end, sign, variable, constant } in &differences[start] {
            let Some(distance) = graph.distances[end as usize] else { continue };
            let bound = (sign * (distance - constant)).clamp(i64::MIN.into(), i64::MAX.into());
            let allowed = match sign {
                1 => Domain::range(i64::MIN, bound as i64),
                _ => Domain::range(bound as i64, i64::MAX),
            };
            let domain = &mut aliases.domains[variable as usize];
            if domain.sparse_values().is_none() {
                *domain = domain.intersection(&allowed, 0);
            }
        }
    }
}

/// A linear constraint on a few representatives, if all its coefficients are 1 or -1.
fn short_linear(constraint: &Constraint, aliases: &mut Aliases) -> Option<NormalLinear<VarId>> {
    let Constraint::Linear(linear) = constraint else { return None };
    if !(2..=3).contains(&linear.terms.len()) {
        return None;
    }
    let normal = NormalLinear::new(linear, |variable| {
        let (root, offset) = aliases.resolve(variable);
        (Some((root, root)), offset)
    });
    normal.terms.iter().all(|term| term.0.abs() == 1).then_some(normal)
}

impl DistanceGraph {
    fn search_from(&mut self, start: VarId) {
        self.reached.drain(..).for_each(|variable| self.distances[variable as usize] = None);
        self.reached.push(start);
        self.distances[start as usize] = Some(0);
        let mut queue = VecDeque::from([(start, 0)]);
        while let Some((variable, distance)) = queue.pop_front() {
            for &(next, length) in &self.edges[variable as usize] {
                let Some(steps_left) = self.steps_left.checked_sub(1) else { return };
                self.steps_left = steps_left;
                let (known, found) = (self.distances[next as usize], distance + i128::from(length));
                if known.is_none_or(|known| found < known) {
                    self.reached.extend(known.is_none().then_some(next));
                    self.distances[next as usize] = Some(found);
                    queue.push_back((next, found));
                }
            }
        }
    }
}
