//! Random models for the tests, small enough to solve by brute force.

use std::sync::Arc;

use fastrand::Rng;

use super::*;

pub const VARIABLES: u32 = 5;
pub const BOOLEANS: u32 = 3;
pub const KINDS: usize = 18;

pub const RELATIONS: [Relation; 6] = [
    Relation::Equal,
    Relation::NotEqual,
    Relation::Less,
    Relation::LessEqual,
    Relation::Greater,
    Relation::GreaterEqual,
];

/// A model, and a few values of each variable. A longer domain has unary constraints that leave
/// only those, so that wide domains and intervals can be tested by brute force.
pub struct Case {
    pub model: Model,
    pub candidates: Vec<Vec<i64>>,
}

impl Case {
    pub fn new(random: &mut Rng) -> Self {
        let mut case = Self { model: Model::default(), candidates: Vec::new() };
        let mut restrictions = Vec::new();
        for variable in 0..VARIABLES {
            let pool = [-MAX_VALUE, -70, -3, -1, 0, 1, 2, 3, 4, 63, 64, 1_000, MAX_VALUE];
            let low = random.i64(-2..=1);
            let values: Vec<i64> = match random.u8(..8) {
                0 => (0..4).map(|_| pool[random.usize(..pool.len())]).collect(),
                1 => (0..4).map(|_| pool[random.usize(1..pool.len() - 1)]).collect(),
                2 => vec![low + 1],
                _ => (low..low + 4).collect(),
            };
            let own = Domain::of_values(values);
            case.candidates.push(own.iter().collect());
            let declared = match random.u8(..8) {
                0 => Domain::range(own.min.min(-100), own.max.max(100)),
                1 => Domain::range(own.min.min(-1 << 40), own.max.max(1 << 40)),
                _ => own.clone(),
            };
            restrictions
                .extend((declared != own).then(|| (variable, Arc::new(IntegerSet::from(&own)))));
            case.model.add_variable(declared, Role::Output);
        }
        for _ in 0..BOOLEANS {
            case.candidates.push(vec![0, 1]);
            case.model.add_variable(Domain::BOOLEAN, Role::Output);
        }
        case.candidates.push(vec![1]);
        let condition = case.model.add_constant(1);
        for (variable, set) in restrictions {
            case.model.add(Constraint::Member { variable, set, condition }).unwrap();
        }
        case
    }

    /// A constraint that could overflow is left out.
    pub fn add(&mut self, kind: usize, random: &mut Rng) {
        drop(self.model.add(random_constraint(kind, random)));
    }

    pub fn brute_force(&self) -> Vec<Vec<i64>> {
        let mut assignments = vec![Vec::new()];
        for values in &self.candidates {
            let extend = |head: &Vec<i64>| {
                values.iter().map(|&value| [&head[..], &[value]].concat()).collect::<Vec<_>>()
            };
            assignments = assignments.iter().flat_map(extend).collect();
        }
        assignments.retain(|values| self.holds(values));
        assignments
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        self.model
            .constraints
            .iter()
            .all(|constraint| constraint.holds(|variable| values[variable as usize]))
    }
}

pub fn random_constraint(kind: usize, random: &mut Rng) -> Constraint {
    let mut integers = |count: std::ops::Range<usize>| {
        let mut distinct: Vec<VarId> = (0..VARIABLES).collect();
        random.shuffle(&mut distinct);
        let (count, repeats) = (random.usize(count), random.u8(..4) == 0);
        (0..count)
            .map(|index| if repeats { random.u32(..VARIABLES) } else { distinct[index] })
            .collect::<Vec<_>>()
    };
    let (variables, others, three) = (integers(1..5), integers(1..4), integers(3..4));
    let booleans: Vec<_> =
        (0..random.usize(1..4)).map(|_| VARIABLES + random.u32(..BOOLEANS)).collect();
    let (relation, condition) = (RELATIONS[random.usize(..6)], booleans[0]);
    let largest = [1, 1, 3, 1 << 58][random.usize(..4)];
    let terms =
        variables.iter().map(|&variable| (random.i64(-largest..=largest), variable)).collect();
    let linear = Linear { terms, relation, constant: random.i64(-3..7) };
    match kind {
        0 => Constraint::AllDifferent {
            terms: variables.iter().map(|&variable| (variable, random.i64(-1..2))).collect(),
        },
        1 => Constraint::AllDifferent {
            terms: variables.iter().map(|&variable| (variable, 0)).collect(),
        },
        2 => Constraint::Linear(linear),
        3 => Constraint::Linear(Linear { relation: Relation::Equal, ..linear }),
        4 => Constraint::ReifiedLinear { linear, condition },
        5 => {
            let set = Domain::of_values((0..4).map(|_| random.i64(-3..5)).collect());
            Constraint::Member { variable: three[0], set: Arc::new((&set).into()), condition }
        }
        6 => Constraint::Product { variables, constant: [0, 1, 4, -6, 12][random.usize(..5)] },
        7 => Constraint::Count { variables, value: three[0], relation, bound: three[1] },
        8 => {
            let tuples =
                (0..others.len() * random.usize(..150)).map(|_| random.i64(-2..5)).collect();
            Constraint::Table { variables: others, tuples, forbidden: random.bool() }
        }
        9 => {
            let transitions: Vec<_> =
                (0..14).map(|_| (random.i64(0..3), random.i64(-1..4), random.i64(0..3))).collect();
            Constraint::Regular {
                variables,
                automaton: Automaton::new(1, &transitions, |state| state != 1).into(),
            }
        }
        10 => Constraint::Circuit { variables, first: random.i64(0..2) },
        11 => Constraint::Element { index: three[0], array: variables, result: three[1] },
        12 => {
            let operations = [
                Operation::Times,
                Operation::Divide,
                Operation::Remainder,
                Operation::Power,
                Operation::Absolute,
            ];
            Constraint::Arithmetic {
                operation: operations[random.usize(..5)],
                left: three[0],
                right: three[1],
                result: three[2],
            }
        }
        13 => Constraint::Extremum { is_maximum: random.bool(), variables, result: three[0] },
        14 if random.bool() => Constraint::Parity(booleans),
        14 => Constraint::Clause(
            booleans.into_iter().map(|variable| (variable, random.bool())).collect(),
        ),
        15 => Constraint::Inverse {
            forward: three[..2].to_vec(),
            backward: others,
            firsts: [random.i64(0..2), random.i64(0..2)],
        },
        16 => Constraint::Lex { left: variables, right: others, strict: random.bool() },
        _ => {
            let task = |&start: &VarId| Task {
                start,
                duration: three[random.usize(..2)],
                usage: random.u32(..VARIABLES + BOOLEANS),
            };
            Constraint::Cumulative {
                tasks: variables.iter().map(task).collect(),
                capacity: three[2],
            }
        }
    }
}

pub fn random_phase(random: &mut Rng) -> Phase {
    use {ValueOrder::*, VariableOrder::*};
    let variable_orders = [
        InputOrder,
        FirstFail,
        AntiFirstFail,
        Smallest,
        Largest,
        Occurrence,
        MostConstrained,
        MaxRegret,
        DomWdeg,
    ];
    Phase {
        variables: (0..4).map(|_| random.u32(..VARIABLES + BOOLEANS)).collect(),
        variable_order: variable_orders[random.usize(..variable_orders.len())],
        value_order: [Min, Max, Middle, Median, Random, Split, ReverseSplit][random.usize(..7)],
    }
}
