//! Builds a model from FlatZinc's items: the names, the variables and the outputs.

use std::collections::HashMap;
use std::rc::Rc;

use super::parser::{Declaration, Expression, Item, Parser};
use super::{annotations, predicates};
use crate::constraints::{
    Constraint, Domain, Linear, Model, ModelObjective, Relation, Role, VarId,
};
use crate::input::{TextError, quote};
use crate::problems::flatzinc::{FlatZincOutputs, OutputItem};

/// An error here is only a cause. The line of the item is added to it.
pub type Result<T> = std::result::Result<T, String>;

const MAX_DIMENSIONS: usize = 6;

/// The most array elements and set members that a text of this size may use, counting each again
/// for every use. A named array can be used by any number of constraints.
pub fn max_terms(text_bytes: usize) -> usize {
    (text_bytes.saturating_mul(text_bytes) / 4).clamp(10_000, 1_000_000) + text_bytes
}

#[derive(Clone)]
pub enum Value {
    /// Also a Boolean, as 0 or 1.
    Integer(i64),
    Variable(VarId),
    Set(Rc<Domain>),
    Array(Rc<[Value]>),
}

pub struct Translator<'a> {
    pub model: Model,
    outputs: FlatZincOutputs,
    names: HashMap<&'a str, Value>,
    constants: HashMap<i64, VarId>,
    line: usize,
    terms: usize,
    max_terms: usize,
}

impl<'a> Translator<'a> {
    pub fn new(text_bytes: usize) -> Self {
        let (model, outputs, names, constants) = Default::default();
        Self {
            model,
            outputs,
            names,
            constants,
            line: 0,
            terms: 0,
            max_terms: max_terms(text_bytes),
        }
    }

    pub fn translate(
        mut self,
        mut parser: Parser<'a>,
    ) -> crate::formats::Result<(Model, FlatZincOutputs)> {
        let mut is_complete = false;
        while let Some((item, line)) = parser.next_item()? {
            self.line = line;
            let is_solve = matches!(item, Item::Solve { .. });
            let added = if is_complete {
                Err("nothing may follow the solve item".to_owned())
            } else {
                self.add_item(item)
            };
            added.map_err(|cause| TextError::new(cause).on_line(line))?;
            is_complete = is_solve;
        }
        match is_complete {
            true => Ok((self.model, self.outputs)),
            false => {
                Err(TextError::new("the model ends without a solve item").on_line(parser.line()))
            }
        }
    }

    fn add_item(&mut self, item: Item<'a>) -> Result<()> {
        match item {
            Item::Declaration(declaration) => {
                let name = declaration.name;
                let value = self
                    .declare(declaration)
                    .map_err(|cause| format!("{}: {cause}", quote(name)))?;
                self.names
                    .insert(name, value)
                    .map_or(Ok(()), |_| Err(format!("{} is declared twice", quote(name))))
            }
            Item::Constraint { predicate, arguments } => {
                predicates::post(self, predicate, &arguments)
                    .map_err(|cause| format!("{}: {cause}", quote(predicate)))
            }
            Item::Solve { annotations, objective } => {
                if let Some((expression, maximize)) = objective {
                    let variable =
                        self.evaluate(&expression).and_then(|value| self.variable(&value))?;
                    self.model.raise_role(variable, Role::Hidden);
                    self.model.objective = Some(ModelObjective { variable, maximize });
                    self.outputs.objective = Some(variable);
                }
                annotations
                    .iter()
                    .try_for_each(|annotation| annotations::add_phases(self, annotation))
            }
        }
    }

    fn declare(&mut self, declaration: Declaration<'a>) -> Result<Value> {
        let domain = match &declaration.base_type {
            Expression::Name("bool") => Domain::BOOLEAN,
            Expression::Name("int") => Domain::UNBOUNDED,
            Expression::Name("float") | Expression::Float => {
                return Err("floats are not supported".to_owned());
            }
            values => self.evaluate(values).and_then(|values| self.set(&values))?,
        };
        let given = declaration.value.as_ref().map(|value| self.evaluate(value)).transpose()?;
        match (&given, declaration.length) {
            (Some(Value::Array(elements)), Some(length)) if elements.len() as i64 == length => {}
            (Some(Value::Array(_)), None) | (Some(_), Some(_)) => {
                return Err("its value does not have the declared size".to_owned());
            }
            _ => {}
        }
        if !declaration.is_variable {
            return given.ok_or_else(|| "a parameter needs a value".to_owned());
        } else if declaration.is_set {
            return Err(
                "set variables are not supported: compile with Backtrack's MiniZinc library"
                    .to_owned(),
            );
        }
        Model::check_value(domain.min).and(Model::check_value(domain.max))?;

        let has = |wanted: &str| {
            (declaration.annotations.iter())
                .any(|it| matches!(it, Expression::Name(name) if *name == wanted))
        };
        let role = if has("var_is_introduced") || has("is_defined_var") {
            Role::Auxiliary
        } else {
            Role::Hidden
        };
        let variables = match given {
            Some(Value::Array(elements)) if domain == Domain::UNBOUNDED => {
                self.variables(&Value::Array(elements))?
            }
            Some(Value::Array(elements)) => elements
                .iter()
                .map(|value| self.alias(value, &domain, declaration.name))
                .collect::<Result<_>>()?,
            Some(value) => vec![self.alias(&value, &domain, declaration.name)?],
            None => {
                let count = declaration.length.unwrap_or(1) as usize;
                self.spend(count.saturating_mul(8 + domain.sparse_values().map_or(0, <[_]>::len)))?;
                (0..count)
                    .map(|_| self.add_variable(domain.clone(), role, declaration.name))
                    .collect()
            }
        };
        self.add_output(&declaration, &variables)?;
        Ok(match declaration.length {
            Some(_) => Value::Array(variables.into_iter().map(Value::Variable).collect()),
            None => Value::Variable(variables[0]),
        })
    }

    /// A variable that equals `value` and lies in `domain`.
    fn alias(&mut self, value: &Value, domain: &Domain, name: &str) -> Result<VarId> {
        let original = self.variable(value)?;
        let own = self.model.domain(original);
        if domain.sparse_values().is_none() && domain.min <= own.min && own.max <= domain.max {
            return Ok(original);
        }
        self.spend(8 + domain.sparse_values().map_or(0, <[_]>::len))?;
        let alias = self.add_variable(domain.clone(), Role::Auxiliary, name);
        let terms = vec![(1, alias), (-1, original)];
        self.add(Constraint::Linear(Linear { terms, relation: Relation::Equal, constant: 0 }))?;
        Ok(alias)
    }

    fn add_output(&mut self, declaration: &Declaration<'a>, variables: &[VarId]) -> Result<()> {
        let dimensions = declaration.annotations.iter().find_map(|annotation| match annotation {
            Expression::Name("output_var") => Some(&[][..]),
            Expression::Call("output_array", arguments) => match &arguments[..] {
                [Expression::Array(ranges)] => Some(&ranges[..]),
                _ => Some(&[][..]),
            },
            _ => None,
        });
        let Some(dimensions) = dimensions else { return Ok(()) };
        let range = |range| {
            self.evaluate(range)
                .and_then(|range| self.set(&range))
                .map(|range| (range.min, range.max))
        };
        let dimensions: Vec<_> =
            dimensions.iter().take(MAX_DIMENSIONS + 1).map(range).collect::<Result<_>>()?;
        let sizes = dimensions
            .iter()
            .map(|&(first, last)| (i128::from(last) - i128::from(first) + 1).max(0));
        if sizes.fold(1, i128::saturating_mul) != variables.len() as i128
            || dimensions.is_empty() != declaration.length.is_none()
            || dimensions.len() > MAX_DIMENSIONS
        {
            return Err("its output annotation does not match its size".to_owned());
        }
        self.spend(variables.len() * (1 + declaration.name.len() / 32))?;
        for (position, &variable) in variables.iter().enumerate() {
            if self.model.domain(variable).value().is_none()
                && self.model.raise_role(variable, Role::Output)
            {
                self.outputs.labels[variable as usize] =
                    element_name(declaration.name, &dimensions, position);
            }
        }
        let (name, is_boolean) = (
            declaration.name.to_owned(),
            matches!(declaration.base_type, Expression::Name("bool")),
        );
        self.outputs.items.push(OutputItem {
            name,
            dimensions,
            variables: variables.to_vec(),
            is_boolean,
        });
        Ok(())
    }

    fn add_variable(&mut self, domain: Domain, role: Role, name: &str) -> VarId {
        self.outputs.labels.push(name.to_owned());
        self.model.add_variable(domain, role)
    }

    pub fn add(&mut self, constraint: Constraint) -> Result<()> {
        self.outputs.constraint_lines.push(self.line as u32);
        self.model.add(constraint)
    }

    pub fn spend(&mut self, terms: usize) -> Result<()> {
        self.terms = self.terms.saturating_add(terms);
        match self.terms <= self.max_terms {
            true => Ok(()),
            false => Err(format!(
                "the model is too large: it uses more than {} array elements",
                self.max_terms
            )),
        }
    }

    pub fn evaluate(&self, expression: &Expression<'_>) -> Result<Value> {
        let lookup = |name: &str| {
            self.names.get(name).ok_or_else(|| format!("{} is not declared", quote(name)))
        };
        Ok(match expression {
            Expression::Integer(value) => Value::Integer(*value),
            Expression::Range(min, max) => Value::Set(Domain::range(*min, *max).into()),
            Expression::Set(values) => Value::Set(Domain::of_values(values.clone()).into()),
            Expression::Name(name) => lookup(name)?.clone(),
            Expression::Access(name, index) => {
                let Value::Array(elements) = lookup(name)? else {
                    return Err(format!("{} is not an array", quote(name)));
                };
                let element = usize::try_from(index.saturating_sub(1))
                    .ok()
                    .and_then(|index| elements.get(index));
                element.ok_or_else(|| format!("{} has no element {index}", quote(name)))?.clone()
            }
            Expression::Array(elements) => {
                let element = |element| match self.evaluate(element)? {
                    Value::Array(_) => Err("an array may not contain another".to_owned()),
                    value => Ok(value),
                };
                Value::Array(elements.iter().map(element).collect::<Result<_>>()?)
            }
            Expression::Float => return Err("floats are not supported".to_owned()),
            Expression::Text | Expression::Call(..) => {
                return Err("expected a value, found an annotation".to_owned());
            }
        })
    }

    pub fn constant(&mut self, value: i64) -> Result<VarId> {
        if let Some(&variable) = self.constants.get(&value) {
            return Ok(variable);
        }
        let variable = self.add_variable(
            Domain::range(Model::check_value(value)?, value),
            Role::Auxiliary,
            "",
        );
        self.constants.insert(value, variable);
        Ok(variable)
    }
}

/// Such as `grid[2,0]`, for the element at `position` in row-major order.
fn element_name(array: &str, dimensions: &[(i64, i64)], mut position: usize) -> String {
    let index = |&(first, last): &(i64, i64)| {
        let size = last.abs_diff(first) as usize + 1;
        let index = first + (position % size) as i64;
        position /= size;
        index.to_string()
    };
    let mut indexes: Vec<_> = dimensions.iter().rev().map(index).collect();
    indexes.reverse();
    if indexes.is_empty() { array.to_owned() } else { format!("{array}[{}]", indexes.join(",")) }
}
