//! The kinds of constraint, and what each one means.
//!
//! [`Constraint::holds`] is the definition. The textbook search uses nothing else, and every
//! propagator is tested against it.

use std::collections::HashMap;
use std::sync::Arc;

use super::{IntegerSet, VarId};
use crate::rows::Rows;

/// A Boolean is a variable whose values are 0 and 1.
#[derive(Clone, Debug)]
pub enum Constraint {
    /// The variables are different once each has its offset added.
    AllDifferent {
        terms: Vec<(VarId, i64)>,
    },
    Linear(Linear),
    /// `condition` is true exactly when `linear` holds.
    ReifiedLinear {
        linear: Linear,
        condition: VarId,
    },
    /// `condition` is true exactly when the variable is in the set.
    Member {
        variable: VarId,
        set: Arc<IntegerSet>,
        condition: VarId,
    },
    Product {
        variables: Vec<VarId>,
        constant: i64,
    },
    /// The number of variables that equal `value` is in this relation to `bound`.
    Count {
        variables: Vec<VarId>,
        value: VarId,
        relation: Relation,
        bound: VarId,
    },
    /// `tuples` has one value for each variable, for one tuple after another.
    Table {
        variables: Vec<VarId>,
        tuples: Arc<[i64]>,
        forbidden: bool,
    },
    Regular {
        variables: Vec<VarId>,
        automaton: Arc<Automaton>,
    },
    /// The variables hold the successors in one cycle through all nodes, numbered from `first`.
    Circuit {
        variables: Vec<VarId>,
        first: i64,
    },
    /// `array[index] = result`, with indexes from 1.
    Element {
        index: VarId,
        array: Vec<VarId>,
        result: VarId,
    },
    Arithmetic {
        operation: Operation,
        left: VarId,
        right: VarId,
        result: VarId,
    },
    Extremum {
        is_maximum: bool,
        variables: Vec<VarId>,
        result: VarId,
    },
    Clause(Vec<Literal>),
    /// An odd number of the Booleans are true.
    Parity(Vec<VarId>),
    /// `forward[i] = j` exactly when `backward[j] = i`. Each array has its own first index.
    Inverse {
        forward: Vec<VarId>,
        backward: Vec<VarId>,
        firsts: [i64; 2],
    },
    /// `left` is lexicographically less than `right`, or also equal if it is not `strict`.
    Lex {
        left: Vec<VarId>,
        right: Vec<VarId>,
        strict: bool,
    },
    /// The tasks that run at any one time use at most `capacity` together.
    Cumulative {
        tasks: Vec<Task<VarId>>,
        capacity: VarId,
    },
}

/// The sum of coefficients times variables is in this relation to the constant.
#[derive(Clone, Debug)]
pub struct Linear {
    pub terms: Vec<(i64, VarId)>,
    pub relation: Relation,
    pub constant: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// A Boolean, and the value that makes the literal true.
pub type Literal = (VarId, bool);

/// Division rounds toward zero, and a remainder has the sign of the dividend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Times,
    Divide,
    Remainder,
    Power,
    /// The right operand is ignored.
    Absolute,
}

/// Neither the duration nor the usage may be negative.
#[derive(Clone, Copy, Debug)]
pub struct Task<V> {
    pub start: V,
    pub duration: V,
    pub usage: V,
}

/// A finite automaton, which may be nondeterministic. Its start state is 0.
#[derive(Debug)]
pub struct Automaton {
    /// For each state, the value and the next state of each transition.
    pub(super) transitions: Rows<(i64, u32)>,
    pub(super) is_accepting: Vec<bool>,
    size: usize,
}

impl Relation {
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterEqual => left >= right,
        }
    }
}

impl Operation {
    /// `None` if the result is undefined, or too large for any variable.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        match (self, left) {
            (Self::Times, _) => left.checked_mul(right),
            (Self::Divide, _) => left.checked_div(right),
            (Self::Remainder, _) => left.checked_rem(right),
            (Self::Absolute, _) => left.checked_abs(),
            // MiniZinc defines a negative power as `1 div pow(left, -right)`.
            (Self::Power, 0) => (right >= 0).then_some((right == 0).into()),
            (Self::Power, -1 | 1) => Some(if right % 2 == 0 { 1 } else { left }),
            (Self::Power, _) if right < 0 => Some(0),
            (Self::Power, _) => left.checked_pow(right.try_into().ok()?),
        }
    }
}

impl Automaton {
    /// A transition is `(from, value, to)`. States may have any numbers.
    pub fn new(start: i64, transitions: &[(i64, i64, i64)], accepts: impl Fn(i64) -> bool) -> Self {
        let (mut numbers, mut is_accepting) = (HashMap::new(), Vec::new());
        let mut number = |state: i64| {
            *numbers.entry(state).or_insert_with(|| {
                is_accepting.push(accepts(state));
                is_accepting.len() as u32 - 1
            })
        };
        number(start);
        let numbered: Vec<_> = transitions
            .iter()
            .map(|&(from, value, to)| (number(from), (value, number(to))))
            .collect();
        let transitions = Rows::grouped(is_accepting.len(), &numbered);
        Self { transitions, size: numbered.len().max(is_accepting.len()), is_accepting }
    }

    /// The number of transitions, or of states if that is larger.
    pub fn size(&self) -> usize {
        self.size
    }

    fn accepts(&self, word: impl Iterator<Item = i64>) -> bool {
        let ends = word.fold(vec![0], |states: Vec<u32>, value| {
            let arcs = states.iter().flat_map(|&state| &self.transitions[state as usize]);
            let mut next: Vec<_> = arcs.filter(|arc| arc.0 == value).map(|arc| arc.1).collect();
            next.sort_unstable();
            next.dedup();
            next
        });
        ends.iter().any(|&state| self.is_accepting[state as usize])
    }
}

impl Linear {
    fn holds(&self, value: impl Fn(VarId) -> i64) -> bool {
        let term =
            |&(factor, variable): &(i64, _)| i128::from(factor) * i128::from(value(variable));
        self.relation.holds(self.terms.iter().map(term).sum(), i128::from(self.constant))
    }

    fn variables(&self) -> impl Iterator<Item = VarId> {
        self.terms.iter().map(|term| term.1)
    }
}

impl Constraint {
    /// The constraint's variables. One may occur several times.
    pub fn scope(&self) -> Vec<VarId> {
        match self {
            Self::AllDifferent { terms } => terms.iter().map(|term| term.0).collect(),
            Self::Linear(linear) => linear.variables().collect(),
            Self::ReifiedLinear { linear, condition } => {
                linear.variables().chain([*condition]).collect()
            }
            Self::Member { variable, condition, .. } => vec![*variable, *condition],
            Self::Product { variables, .. }
            | Self::Table { variables, .. }
            | Self::Regular { variables, .. }
            | Self::Circuit { variables, .. }
            | Self::Parity(variables) => variables.clone(),
            Self::Count { variables, value, bound, .. } => {
                [variables, &[*value, *bound][..]].concat()
            }
            Self::Element { index, array, result } => [array, &[*index, *result][..]].concat(),
            Self::Arithmetic { left, right, result, .. } => vec![*left, *right, *result],
            Self::Extremum { variables, result, .. } => [variables, &[*result][..]].concat(),
            Self::Clause(literals) => literals.iter().map(|literal| literal.0).collect(),
            Self::Inverse { forward: one, backward: other, .. }
            | Self::Lex { left: one, right: other, .. } => [&one[..], other].concat(),
            Self::Cumulative { tasks, capacity } => (tasks.iter())
                .flat_map(|task| [task.start, task.duration, task.usage])
                .chain([*capacity])
                .collect(),
        }
    }

    /// The size of the constant data that checking the constraint may have to read.
    pub(super) fn table_size(&self) -> usize {
        match self {
            Self::Table { tuples, .. } => tuples.len(),
            Self::Regular { automaton, .. } => automaton.size(),
            _ => 0,
        }
    }

    /// Whether the constraint is satisfied, given the value of every variable in its scope.
    pub fn holds(&self, value: impl Fn(VarId) -> i64 + Copy) -> bool {
        let values = |variables: &[VarId]| variables.iter().map(|&v| value(v)).collect::<Vec<_>>();
        match self {
            Self::AllDifferent { terms } => {
                let mut sums: Vec<_> = terms.iter().map(|&(v, offset)| value(v) + offset).collect();
                sums.sort_unstable();
                sums.windows(2).all(|pair| pair[0] != pair[1])
            }
            Self::Linear(linear) => linear.holds(value),
            Self::ReifiedLinear { linear, condition } => {
                i64::from(linear.holds(value)) == value(*condition)
            }
            Self::Member { variable, set, condition } => {
                i64::from(set.contains(value(*variable))) == value(*condition)
            }
            Self::Product { variables, constant } => {
                let factors = values(variables).into_iter().map(i128::from);
                factors.fold(1, i128::saturating_mul) == i128::from(*constant)
            }
            Self::Count { variables, value: counted, relation, bound } => {
                let count = variables.iter().filter(|&&v| value(v) == value(*counted)).count();
                relation.holds(count as i64, value(*bound))
            }
            Self::Table { variables, tuples, forbidden } => {
                let wanted = values(variables);
                tuples.chunks(variables.len()).any(|tuple| tuple == wanted) != *forbidden
            }
            Self::Regular { variables, automaton } => {
                automaton.accepts(values(variables).into_iter())
            }
            Self::Circuit { variables, first } => is_circuit(&values(variables), *first),
            Self::Element { index, array, result } => {
                at(array, 1, value(*index)).is_some_and(|&v| value(v) == value(*result))
            }
            Self::Arithmetic { operation, left, right, result } => {
                operation.apply(value(*left), value(*right)) == Some(value(*result))
            }
            Self::Extremum { is_maximum, variables, result } => {
                let values = values(variables).into_iter();
                Some(value(*result)) == if *is_maximum { values.max() } else { values.min() }
            }
            Self::Clause(literals) => literals.iter().any(|&(v, sign)| value(v) == i64::from(sign)),
            Self::Parity(variables) => values(variables).iter().sum::<i64>() % 2 == 1,
            Self::Inverse { forward, backward, firsts } => {
                let maps_back = |(index, &v): (i64, &VarId)| {
                    at(backward, firsts[1], value(v)).is_some_and(|&v| value(v) == index)
                };
                forward.len() == backward.len() && (firsts[0]..).zip(forward).all(maps_back)
            }
            Self::Lex { left, right, strict } => {
                let relation = if *strict { Relation::Less } else { Relation::LessEqual };
                relation.holds(values(left), values(right))
            }
            Self::Cumulative { tasks, capacity } => {
                let mut changes: Vec<(i128, i128)> = vec![(i128::MIN, 0)];
                for task in tasks {
                    let [start, duration, usage] =
                        [task.start, task.duration, task.usage].map(|v| i128::from(value(v)));
                    if duration < 0 || usage < 0 {
                        return false;
                    }
                    changes.extend([(start, usage), (start + duration, -usage)]);
                }
                changes.sort_unstable();
                let mut load = 0;
                changes.iter().all(|change| {
                    load += change.1;
                    load <= i128::from(value(*capacity))
                })
            }
        }
    }
}

/// The element at `index` of an array whose indexes start at `first`.
pub(super) fn at<T>(array: &[T], first: i64, index: i64) -> Option<&T> {
    array.get(usize::try_from(index.checked_sub(first)?).ok()?)
}

fn is_circuit(successors: &[i64], first: i64) -> bool {
    let tour = std::iter::successors(Some(first), |&node| at(successors, first, node).copied());
    let length = tour.skip(1).take(successors.len()).position(|node| node == first);
    length == successors.len().checked_sub(1)
}
