//! Converts the values of FlatZinc to the types that a predicate needs.

use super::translator::{Result, Translator, Value};
use crate::constraints::{Domain, VarId};

impl Translator<'_> {
    pub fn integer(&self, value: &Value) -> Result<i64> {
        let integer = match value {
            Value::Integer(integer) => Some(*integer),
            Value::Variable(variable) => self.model.domain(*variable).value(),
            _ => None,
        };
        integer.ok_or_else(|| "expected a constant integer".to_owned())
    }

    /// The first index of an array, which is small enough to add to any value.
    pub fn index(&self, value: &Value) -> Result<i64> {
        let index = self.integer(value)?;
        i32::try_from(index)
            .map(i64::from)
            .map_err(|_| format!("the index {index} has more than 32 bits"))
    }

    pub fn variable(&mut self, value: &Value) -> Result<VarId> {
        match value {
            Value::Integer(integer) => self.constant(*integer),
            Value::Variable(variable) => Ok(*variable),
            _ => Err("expected an integer or a Boolean, found a set or an array".to_owned()),
        }
    }

    pub fn boolean(&mut self, value: &Value) -> Result<VarId> {
        let variable = self.variable(value)?;
        let domain = self.model.domain(variable);
        if domain.min >= 0 && domain.max <= 1 {
            Ok(variable)
        } else {
            Err("expected a Boolean, found an integer".to_owned())
        }
    }

    pub fn set(&mut self, value: &Value) -> Result<Domain> {
        let Value::Set(set) = value else { return Err("expected a constant set".to_owned()) };
        self.spend(set.sparse_values().map_or(0, <[_]>::len))?;
        Ok(Domain::clone(set))
    }

    pub fn integers(&mut self, value: &Value) -> Result<Vec<i64>> {
        self.array(value, |translator, element| translator.integer(element))
    }

    pub fn variables(&mut self, value: &Value) -> Result<Vec<VarId>> {
        self.array(value, Self::variable)
    }

    pub fn booleans(&mut self, value: &Value) -> Result<Vec<VarId>> {
        self.array(value, Self::boolean)
    }

    fn array<T>(
        &mut self,
        value: &Value,
        convert: fn(&mut Self, &Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        let Value::Array(elements) = value else { return Err("expected an array".to_owned()) };
        self.spend(elements.len())?;
        elements.iter().map(|element| convert(self, element)).collect()
    }
}
