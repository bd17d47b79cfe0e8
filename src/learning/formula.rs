//! Boolean formulas made of at-most-one and exactly-one constraints.

use std::ops::Not;

use crate::rows::Rows;

/// A variable or its negation. The lowest bit is the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Literal(pub(super) u32);

impl Literal {
    pub fn positive(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    #[inline(always)]
    pub(super) fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// No constraint may have the same variable twice.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub(super) variables: usize,
    /// At most one literal of each is true. As clauses, a group would take quadratic space.
    pub(super) groups: Rows<Literal>,
    /// Whether each group must have a true literal.
    pub(super) needs_one: Vec<bool>,
}

impl Formula {
    pub fn with_variables(variables: usize) -> Self {
        Self { variables, ..Self::default() }
    }

    pub fn add_variable(&mut self) -> Literal {
        self.variables += 1;
        Literal::positive(self.variables - 1)
    }

    pub fn at_most_one(&mut self, literals: &[Literal]) {
        if literals.len() > 1 {
            self.groups.push(literals.iter().copied());
            self.needs_one.push(false);
        }
    }

    pub fn exactly_one(&mut self, literals: &[Literal]) {
        self.groups.push(literals.iter().copied());
        self.needs_one.push(true);
    }
}
