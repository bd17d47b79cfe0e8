//! States the rules of a variant Sudoku as constraints.

use std::sync::Arc;

use super::{VariantSudoku, implied_sums};
use crate::constraints::{Constraint, Domain, Linear, Model, Relation, Role, VarId};

impl VariantSudoku {
    /// The rules, and the sums that follow from the cages.
    pub fn to_model(&self) -> Model {
        let mut model = self.to_plain_model();
        for (terms, constant) in implied_sums::derive(self) {
            add(&mut model, linear(terms, Relation::Equal, constant));
        }
        model
    }

    /// Only the rules as they are stated.
    pub fn to_plain_model(&self) -> Model {
        let mut model = Model::default();
        for (given, &marks) in self.givens.iter().zip(&self.candidates) {
            let marks = given.map_or(marks, |value| marks & 1 << value);
            let domain = match marks == (1 << self.side) - 1 {
                true => Domain::range(1, self.side as i64),
                false => Domain::of_values(
                    (1..=self.side as i64).filter(|value| marks >> (value - 1) & 1 == 1).collect(),
                ),
            };
            model
                .add_variable(domain, if given.is_some() { Role::Auxiliary } else { Role::Output });
        }
        let groups = self.cages.iter().map(|cage| &cage.cells).chain(&self.renbans);
        for cells in self.units().iter().map(|unit| &unit.1).chain(groups) {
            add(
                &mut model,
                Constraint::AllDifferent {
                    terms: cells.iter().map(|&cell| (cell as VarId, 0)).collect(),
                },
            );
        }
        self.chess_pairs()
            .for_each(|pair| add(&mut model, difference(pair, Relation::NotEqual, 0)));
        for cage in &self.cages {
            if let Some(sum) = cage.sum {
                add(
                    &mut model,
                    linear(cage.cells.iter().map(|&cell| (1, cell)), Relation::Equal, sum.into()),
                );
            }
        }
        self.add_lines(&mut model);
        self.add_dots(&mut model);
        model
    }

    fn add_lines(&self, model: &mut Model) {
        for pair in self.thermometers.iter().flat_map(|line| line.windows(2)) {
            add(model, difference([pair[0], pair[1]], Relation::Less, 0));
        }
        for arrow in &self.arrows {
            let terms = arrow
                .iter()
                .enumerate()
                .map(|(index, &cell)| (if index == 0 { -1 } else { 1 }, cell));
            add(model, linear(terms, Relation::Equal, 0));
        }
        // Different values are consecutive if no two are as far apart as the line is long.
        for line in self.renbans.iter().filter(|line| line.len() < self.side) {
            for (&one, &other) in
                line.iter().flat_map(|one| line.iter().map(move |other| (one, other)))
            {
                if one != other {
                    add(model, difference([one, other], Relation::Less, line.len() as i64));
                }
            }
        }
        let gap = self.side.div_ceil(2) as i64;
        let pairs =
            self.whispers.iter().flat_map(|line| line.windows(2)).map(|pair| [pair[0], pair[1]]);
        self.add_relation(model, pairs, |low, high| high - low >= gap);
    }

    fn add_dots(&self, model: &mut Model) {
        let dots = |is_black| {
            self.dots.iter().filter(move |dot| dot.is_black == is_black).map(|dot| dot.cells)
        };
        self.add_relation(model, dots(false), |low, high| high == low + 1);
        self.add_relation(model, dots(true), |low, high| high == 2 * low);
    }

    /// `holds` takes the lower and the higher of the two values.
    fn add_relation(
        &self,
        model: &mut Model,
        pairs: impl Iterator<Item = [usize; 2]>,
        holds: impl Fn(i64, i64) -> bool,
    ) {
        let (values, mut tuples) = (1..=self.side as i64, None::<Arc<[i64]>>);
        for pair in pairs {
            let tuples = tuples.get_or_insert_with(|| {
                let all =
                    values.clone().flat_map(|one| values.clone().map(move |other| [one, other]));
                all.filter(|&[one, other]| holds(one.min(other), one.max(other)))
                    .flatten()
                    .collect()
            });
            let variables = pair.map(|cell| cell as VarId).into();
            add(model, Constraint::Table { variables, tuples: tuples.clone(), forbidden: false });
        }
    }
}

fn add(model: &mut Model, constraint: Constraint) {
    model.add(constraint).expect("the values of a Sudoku cannot overflow");
}

fn linear(
    terms: impl IntoIterator<Item = (i64, usize)>,
    relation: Relation,
    constant: i64,
) -> Constraint {
    let terms = terms.into_iter().map(|(sign, cell)| (sign, cell as VarId)).collect();
    Constraint::Linear(Linear { terms, relation, constant })
}

/// The first cell minus the second is in this relation to the constant.
fn difference([first, second]: [usize; 2], relation: Relation, constant: i64) -> Constraint {
    linear([(1, first), (-1, second)], relation, constant)
}
