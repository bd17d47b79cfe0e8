//! The predicates of FlatZinc, as constraints: the standard builtins, and the globals that the
//! library in `minizinc/` declares.

use std::sync::Arc;

use super::parser::Expression;
use super::translator::{Result, Translator, Value};
use crate::constraints::{
    Automaton, Constraint, Linear, Literal, Operation, Relation, Task, VarId,
};

pub fn post(
    translator: &mut Translator<'_>,
    predicate: &str,
    arguments: &[Expression<'_>],
) -> Result<()> {
    if predicate.contains("float") {
        return Err("floats are not supported".to_owned());
    }
    let arguments: Vec<_> =
        arguments.iter().map(|argument| translator.evaluate(argument)).collect::<Result<_>>()?;
    let (name, arguments, condition) =
        match (predicate.strip_suffix("_reif"), arguments.split_last()) {
            (Some(name), Some((condition, rest))) => {
                (name, rest, Some(translator.boolean(condition)?))
            }
            _ => (predicate, &arguments[..], None),
        };
    let constraints = match reifiable(translator, name, arguments, condition)? {
        None if condition.is_none() => match builtin(translator, name, arguments)? {
            None => global(translator, name, arguments)?.map(|constraint| vec![constraint]),
            constraints => constraints,
        },
        constraints => constraints,
    };
    let count = arguments.len() + usize::from(condition.is_some());
    let constraints = constraints
        .ok_or_else(|| format!("no predicate with this name and {count} arguments is supported"))?;
    constraints.into_iter().try_for_each(|constraint| translator.add(constraint))
}

/// MiniZinc's names compare the bound with the count, which is the opposite of our order.
fn count_relation(name: &str) -> Option<Relation> {
    Some(match name.strip_prefix("count_")? {
        "eq" => Relation::Equal,
        "neq" => Relation::NotEqual,
        "lt" => Relation::Greater,
        "leq" => Relation::GreaterEqual,
        "gt" => Relation::Less,
        "geq" => Relation::LessEqual,
        _ => return None,
    })
}

fn relation(name: &str) -> Option<Relation> {
    Some(match name {
        "eq" => Relation::Equal,
        "ne" | "not" | "xor" => Relation::NotEqual,
        "lt" => Relation::Less,
        "le" => Relation::LessEqual,
        "gt" => Relation::Greater,
        "ge" => Relation::GreaterEqual,
        _ => return None,
    })
}

fn linear(
    terms: Vec<(i64, VarId)>,
    relation: Relation,
    constant: i64,
    condition: Option<VarId>,
) -> Vec<Constraint> {
    let linear = Linear { terms, relation, constant };
    vec![match condition {
        Some(condition) => Constraint::ReifiedLinear { linear, condition },
        None => Constraint::Linear(linear),
    }]
}

/// The clauses for `result` being true exactly when one of the literals is.
fn disjunction(literals: Vec<Literal>, (result, sign): Literal) -> Vec<Constraint> {
    let implications =
        literals.iter().map(|&(variable, own)| vec![(variable, !own), (result, sign)]);
    let clause = literals.iter().copied().chain([(result, !sign)]).collect();
    implications.chain([clause]).map(Constraint::Clause).collect()
}

fn literals(variables: Vec<VarId>, sign: bool) -> Vec<Literal> {
    variables.into_iter().map(|variable| (variable, sign)).collect()
}

/// The builtins that also have a form ending in `_reif`, whose last argument is the condition.
fn reifiable(
    to: &mut Translator<'_>,
    name: &str,
    arguments: &[Value],
    condition: Option<VarId>,
) -> Result<Option<Vec<Constraint>>> {
    let (family, last_word) = name.rsplit_once('_').unwrap_or_default();
    Ok(Some(match (family, relation(last_word), arguments) {
        ("int" | "bool", Some(relation), [left, right]) => {
            linear(vec![(1, to.variable(left)?), (-1, to.variable(right)?)], relation, 0, condition)
        }
        ("int_lin" | "bool_lin", Some(relation), [coefficients, variables, right]) => {
            let (coefficients, variables) = (to.integers(coefficients)?, to.variables(variables)?);
            if coefficients.len() != variables.len() {
                return Err("there must be as many coefficients as variables".to_owned());
            }
            let mut terms: Vec<_> = coefficients.into_iter().zip(variables).collect();
            let constant = to
                .integer(right)
                .or_else(|_| to.variable(right).map(|right| terms.push((-1, right))).map(|()| 0))?;
            linear(terms, relation, constant, condition)
        }
        (_, _, [variable, set]) if name == "set_in" => {
            let (variable, set) = (to.variable(variable)?, Arc::new((&to.set(set)?).into()));
            vec![Constraint::Member {
                variable,
                set,
                condition: condition.map_or_else(|| to.constant(1), Ok)?,
            }]
        }
        (_, _, [positive, negative]) if name == "bool_clause" => {
            let clause =
                [literals(to.booleans(positive)?, true), literals(to.booleans(negative)?, false)]
                    .concat();
            match condition {
                Some(condition) => disjunction(clause, (condition, true)),
                None => vec![Constraint::Clause(clause)],
            }
        }
        _ => return Ok(None),
    }))
}

fn builtin(
    to: &mut Translator<'_>,
    name: &str,
    arguments: &[Value],
) -> Result<Option<Vec<Constraint>>> {
    let mut arithmetic = |operation, [left, right, result]: [&Value; 3]| -> Result<_> {
        let (left, right, result) = (to.variable(left)?, to.variable(right)?, to.variable(result)?);
        Ok(vec![Constraint::Arithmetic { operation, left, right, result }])
    };
    Ok(Some(match (name, arguments) {
        ("int_times", [a, b, c]) => arithmetic(Operation::Times, [a, b, c])?,
        ("int_div", [a, b, c]) => arithmetic(Operation::Divide, [a, b, c])?,
        ("int_mod", [a, b, c]) => arithmetic(Operation::Remainder, [a, b, c])?,
        ("int_pow" | "int_pow_fixed", [a, b, c]) => arithmetic(Operation::Power, [a, b, c])?,
        ("int_abs", [a, b]) => arithmetic(Operation::Absolute, [a, a, b])?,
        ("int_plus", [a, b, c]) => linear(
            vec![(1, to.variable(a)?), (1, to.variable(b)?), (-1, to.variable(c)?)],
            Relation::Equal,
            0,
            None,
        ),
        ("bool2int", [a, b]) => {
            linear(vec![(1, to.boolean(a)?), (-1, to.variable(b)?)], Relation::Equal, 0, None)
        }
        ("int_max" | "int_min", [a, b, c]) => {
            let (variables, result) = (vec![to.variable(a)?, to.variable(b)?], to.variable(c)?);
            vec![Constraint::Extremum { is_maximum: name == "int_max", variables, result }]
        }
        ("array_int_maximum" | "array_int_minimum", [result, array]) => {
            let (variables, result) = (to.variables(array)?, to.variable(result)?);
            vec![Constraint::Extremum {
                is_maximum: name == "array_int_maximum",
                variables,
                result,
            }]
        }
        (
            "array_int_element"
            | "array_bool_element"
            | "array_var_int_element"
            | "array_var_bool_element",
            [index, array, result],
        ) => {
            let (index, array, result) =
                (to.variable(index)?, to.variables(array)?, to.variable(result)?);
            vec![Constraint::Element { index, array, result }]
        }
        // A conjunction is false exactly when one of its operands is.
        ("bool_or" | "bool_and", [a, b, result]) => {
            let sign = name == "bool_or";
            disjunction(
                literals(vec![to.boolean(a)?, to.boolean(b)?], sign),
                (to.boolean(result)?, sign),
            )
        }
        ("array_bool_or" | "array_bool_and", [array, result]) => {
            let sign = name == "array_bool_or";
            disjunction(literals(to.booleans(array)?, sign), (to.boolean(result)?, sign))
        }
        ("bool_xor", [a, b, result]) => {
            let terms = vec![(1, to.boolean(a)?), (-1, to.boolean(b)?)];
            linear(terms, Relation::NotEqual, 0, Some(to.boolean(result)?))
        }
        ("array_bool_xor", [array]) => vec![Constraint::Parity(to.booleans(array)?)],
        _ => return Ok(None),
    }))
}

fn global(to: &mut Translator<'_>, name: &str, arguments: &[Value]) -> Result<Option<Constraint>> {
    let name =
        ["backtrack_", "fzn_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let name =
        ["_int", "_bool"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
    Ok(Some(match (name, arguments) {
        ("all_different", [array]) => Constraint::AllDifferent {
            terms: to.variables(array)?.into_iter().map(|variable| (variable, 0)).collect(),
        },
        ("table", [array, tuples]) => {
            let (variables, tuples) = (to.variables(array)?, to.integers(tuples)?);
            if variables.is_empty() || !tuples.len().is_multiple_of(variables.len()) {
                return Err("each tuple must have one value for each variable".to_owned());
            }
            Constraint::Table { variables, tuples: tuples.into(), forbidden: false }
        }
        ("regular", [array, states, symbols, targets, start, accepting]) => {
            let (states, symbols, targets) =
                (to.integer(states)?, to.integer(symbols)?, to.integers(targets)?);
            if symbols < 1 || states.checked_mul(symbols) != Some(targets.len() as i64) {
                return Err("there must be one transition for each state and value".to_owned());
            }
            // State 0 means that the value is rejected.
            let transitions = (0..).zip(targets).filter(|&(_, target)| target != 0);
            let transitions: Vec<_> = transitions
                .map(|(at, target)| (at / symbols + 1, at % symbols + 1, target))
                .collect();
            let accepting = to.set(accepting)?;
            let automaton =
                Automaton::new(to.integer(start)?, &transitions, |state| accepting.contains(state));
            Constraint::Regular { variables: to.variables(array)?, automaton: automaton.into() }
        }
        ("circuit", [array]) => Constraint::Circuit { variables: to.variables(array)?, first: 1 },
        ("circuit", [array, first]) => {
            Constraint::Circuit { variables: to.variables(array)?, first: to.index(first)? }
        }
        ("inverse", [forward, backward]) => Constraint::Inverse {
            forward: to.variables(forward)?,
            backward: to.variables(backward)?,
            firsts: [1, 1],
        },
        ("inverse", [forward, forward_first, backward, backward_first]) => {
            let firsts = [to.index(forward_first)?, to.index(backward_first)?];
            Constraint::Inverse {
                forward: to.variables(forward)?,
                backward: to.variables(backward)?,
                firsts,
            }
        }
        (_, [array, value, bound]) if let Some(relation) = count_relation(name) => {
            let (variables, value, bound) =
                (to.variables(array)?, to.variable(value)?, to.variable(bound)?);
            Constraint::Count { variables, value, relation, bound }
        }
        ("lex_less" | "lex_lesseq", [left, right]) => Constraint::Lex {
            left: to.variables(left)?,
            right: to.variables(right)?,
            strict: name == "lex_less",
        },
        ("cumulative", [starts, durations, usages, capacity]) => {
            let (starts, durations, usages) =
                (to.variables(starts)?, to.variables(durations)?, to.variables(usages)?);
            if starts.len() != durations.len() || starts.len() != usages.len() {
                return Err("each task must have a start, a duration and a usage".to_owned());
            }
            let task = |task: usize| Task {
                start: starts[task],
                duration: durations[task],
                usage: usages[task],
            };
            Constraint::Cumulative {
                tasks: (0..starts.len()).map(task).collect(),
                capacity: to.variable(capacity)?,
            }
        }
        _ => return Ok(None),
    }))
}
