//! `constraints`: its capabilities, and the conversion of its messages.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use prost::Message;

use super::{BuildContext, Instance, ProblemSpec, constraint_search, fields};
use crate::constraints::{
    Automaton, Constraint, Domain, Linear, MAX_VALUE, Model, ModelObjective, Network, Relation,
    Role, VarId,
};
use crate::input::{InputError, MAX_LABEL_BYTES, quote};
use crate::problems::constraint_model::{ModelSolution, NamedVariables};
use crate::runtime::{Capabilities, MemoryEstimate};
use crate::schema::constraint::Kind;
use crate::schema::{self, Constraints, ConstraintsSolution, Goal, solution};

const MAX_BOARD_SIDE: usize = 1_000;

impl ProblemSpec for Constraints {
    fn capabilities(&self) -> &'static Capabilities {
        const NAME: &str = "constraints";
        match self.objective.as_ref().map(|objective| objective.maximize) {
            None => &const { constraint_search::capabilities(NAME, None) },
            Some(true) => &const { constraint_search::capabilities(NAME, Some(objective)) },
            Some(false) => {
                &const { constraint_search::capabilities(NAME, Some(|kind| -objective(kind))) }
            }
        }
    }

    fn extra_memory(&self, _: Goal, _: usize) -> MemoryEstimate {
        let items = self.variables.len() + self.constraints.len();
        constraint_search::estimate_memory(items, self.encoded_len() / 3)
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let (model, variables) = read_model(self, context.goal == Goal::Best)?;
        let board = context.draw(|| variables.draw(|variable| model.domain(variable).value()));
        let (network, variables) = (Arc::new(Network::compile(model)), Arc::new(variables));
        let (tree, culprit) = constraint_search::build(&network, variables.clone(), context);
        let infeasibility = culprit.map(|culprit| variables.explain(culprit, &network.model));
        Ok(Instance { infeasibility, ..Instance::search(board, tree) })
    }
}

fn objective(kind: &solution::Kind) -> i64 {
    if let solution::Kind::Constraints(solution) = kind { solution.objective } else { 0 }
}

/// The user's variables and constraints keep their indexes. The objective is always validated, but
/// is added to the model only if it is to be optimised.
pub(super) fn read_model(
    message: &Constraints,
    optimizes: bool,
) -> Result<(Model, NamedVariables), InputError> {
    if message.variables.is_empty() {
        return Err(InputError::new("variables", "is empty, so there is nothing to solve"));
    }
    let mut reader = ModelReader::default();
    for (index, variable) in message.variables.iter().enumerate() {
        reader
            .add_variable(variable)
            .map_err(|error| error.within(&format!("variables[{index}]")))?;
    }
    for (index, constraint) in message.constraints.iter().enumerate() {
        let field = || format!("constraints[{index}]");
        let unknown =
            || InputError::new(field(), "is empty, or of a kind that this daemon does not know");
        let kind = constraint.kind.as_ref().ok_or_else(unknown)?;
        let constraint = reader
            .read_constraint(kind)
            .map_err(|error| error.within(kind_name(kind)).within(&field()))?;
        reader.model.add(constraint).map_err(|cause| InputError::new(field(), cause))?;
    }
    if let Some(objective) = &message.objective {
        let terms = reader
            .terms(&objective.variables, &objective.coefficients)
            .map_err(|error| error.within("objective"))?;
        let invalid = |cause| InputError::new("objective", cause);
        reader.model.sum_domain(&terms).map_err(invalid)?;
        if optimizes {
            let variable = reader.model.add_sum(terms.clone()).map_err(invalid)?;
            reader.model.objective =
                Some(ModelObjective { variable, maximize: objective.maximize });
        }
        reader.variables.objective = terms;
    }
    Ok((reader.model, reader.variables))
}

fn kind_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::AllDifferent(_) => "all_different",
        Kind::Linear(_) => "linear",
        Kind::Product(_) => "product",
        Kind::Count(_) => "count",
        Kind::Table(_) => "table",
        Kind::Regular(_) => "regular",
        Kind::Circuit(_) => "circuit",
    }
}

#[derive(Default)]
struct ModelReader<'a> {
    model: Model,
    variables: NamedVariables,
    by_name: HashMap<&'a str, VarId>,
}

impl<'a> ModelReader<'a> {
    fn add_variable(&mut self, variable: &'a schema::Variable) -> Result<(), InputError> {
        let schema::Variable { name, min, max, values, cell } = variable;
        let invalid =
            |field, cause: String| InputError::new(field, format!("{}: {cause}", quote(name)));
        if !(1..=MAX_LABEL_BYTES).contains(&name.len()) {
            return Err(invalid("name", format!("a name must have 1 to {MAX_LABEL_BYTES} bytes")));
        }
        let (domain, fields) = match values.is_empty() {
            true => (Domain::range(*min, *max), ["min", "max"]),
            false => (Domain::of_values(values.clone()), ["values"; 2]),
        };
        if domain.is_empty() {
            return Err(invalid("min", format!("the minimum {min} is above the maximum {max}")));
        }
        for (field, end) in fields.into_iter().zip([domain.min, domain.max]) {
            Model::check_value(end).map_err(|cause| invalid(field, cause))?;
        }
        let number = self.model.add_variable(domain, Role::Output);
        if self.by_name.insert(name, number).is_some() {
            return Err(InputError::new("name", format!("{} is declared twice", quote(name))));
        }
        let cell = cell.map(|cell| fields::cell(cell, MAX_BOARD_SIDE, MAX_BOARD_SIDE)).transpose();
        let cell = cell.map_err(|cause| invalid("cell", cause))?;
        if let Some(other) = cell.and_then(|cell| self.variables.by_cell.insert(cell, number)) {
            return Err(invalid(
                "cell",
                format!("{} has the same cell", quote(&self.variables.names[other as usize])),
            ));
        }
        self.variables.names.push(name.clone());
        self.variables.cells.push(cell);
        Ok(())
    }

    fn read_constraint(&mut self, kind: &Kind) -> Result<Constraint, InputError> {
        Ok(match kind {
            Kind::AllDifferent(schema::AllDifferent { variables, offsets }) => {
                let offsets = one_for_each("offsets", offsets, variables.len(), 0)?;
                Constraint::AllDifferent {
                    terms: self.lookup(variables)?.into_iter().zip(offsets).collect(),
                }
            }
            Kind::Linear(linear) => Constraint::Linear(Linear {
                terms: self.terms(&linear.variables, &linear.coefficients)?,
                relation: relation(linear.relation)?,
                constant: linear.constant,
            }),
            Kind::Product(product) => Constraint::Product {
                variables: self.lookup(&product.variables)?,
                constant: product.constant,
            },
            Kind::Count(count) => Constraint::Count {
                variables: self.lookup(&count.variables)?,
                value: self.model.add_constant(
                    Model::check_value(count.value)
                        .map_err(|cause| InputError::new("value", cause))?,
                ),
                relation: relation(count.relation)?,
                // No count comes near these bounds, so clamping changes no comparison.
                bound: self.model.add_constant(count.constant.clamp(-MAX_VALUE, MAX_VALUE)),
            },
            Kind::Table(schema::Table { variables, tuples, forbidden }) => {
                if let Some(index) =
                    tuples.iter().position(|tuple| tuple.values.len() != variables.len())
                {
                    return Err(wrong_length(
                        &format!("tuples[{index}].values"),
                        tuples[index].values.len(),
                        variables.len(),
                    ));
                }
                let tuples = tuples.iter().flat_map(|tuple| tuple.values.iter().copied()).collect();
                Constraint::Table {
                    variables: self.lookup_some(variables)?,
                    tuples,
                    forbidden: *forbidden,
                }
            }
            Kind::Regular(schema::Regular { variables, transitions, start, accepting }) => {
                let transitions: Vec<_> = transitions
                    .iter()
                    .map(|arc| (arc.from.into(), arc.value, arc.to.into()))
                    .collect();
                let accepting: HashSet<i64> = accepting.iter().map(|&state| state.into()).collect();
                let automaton = Automaton::new((*start).into(), &transitions, |state| {
                    accepting.contains(&state)
                });
                Constraint::Regular {
                    variables: self.lookup(variables)?,
                    automaton: automaton.into(),
                }
            }
            Kind::Circuit(circuit) => {
                Constraint::Circuit { variables: self.lookup_some(&circuit.variables)?, first: 0 }
            }
        })
    }

    fn lookup(&self, names: &[String]) -> Result<Vec<VarId>, InputError> {
        let find = |(index, name): (usize, &String)| {
            let unknown = || {
                InputError::new(
                    format!("variables[{index}]"),
                    format!("{} is not a declared variable", quote(name)),
                )
            };
            self.by_name.get(name.as_str()).copied().ok_or_else(unknown)
        };
        names.iter().enumerate().map(find).collect()
    }

    fn lookup_some(&self, names: &[String]) -> Result<Vec<VarId>, InputError> {
        if names.is_empty() {
            Err(InputError::new("variables", "is empty"))
        } else {
            self.lookup(names)
        }
    }

    fn terms(
        &self,
        names: &[String],
        coefficients: &[i64],
    ) -> Result<Vec<(i64, VarId)>, InputError> {
        Ok(one_for_each("coefficients", coefficients, names.len(), 1)?
            .into_iter()
            .zip(self.lookup(names)?)
            .collect())
    }
}

fn one_for_each(
    field: &str,
    numbers: &[i64],
    variables: usize,
    default: i64,
) -> Result<Vec<i64>, InputError> {
    match numbers.len() {
        0 => Ok(vec![default; variables]),
        length if length == variables => Ok(numbers.to_vec()),
        length => Err(wrong_length(field, length, variables)),
    }
}

fn wrong_length(field: &str, length: usize, variables: usize) -> InputError {
    InputError::new(field, format!("has {length} numbers, but there are {variables} variables"))
}

fn relation(number: i32) -> Result<Relation, InputError> {
    Ok(match fields::enumeration("relation", number)? {
        schema::Relation::Unspecified | schema::Relation::Equal => Relation::Equal,
        schema::Relation::NotEqual => Relation::NotEqual,
        schema::Relation::Less => Relation::Less,
        schema::Relation::LessEqual => Relation::LessEqual,
        schema::Relation::Greater => Relation::Greater,
        schema::Relation::GreaterEqual => Relation::GreaterEqual,
    })
}

impl From<ModelSolution> for solution::Kind {
    fn from(ModelSolution { values, objective }: ModelSolution) -> Self {
        Self::Constraints(ConstraintsSolution { values, objective })
    }
}
