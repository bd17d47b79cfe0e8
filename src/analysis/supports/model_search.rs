//! Answers the questions about a constraint model with one solver, which keeps its weights.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::task::Poll;

use super::{Assumption, MAX_VALUES, Options, SupportSearch};
use crate::constraints::{ConstraintOracle, Model, Network, RootDomains, VarId};
use crate::search::{OracleRun, Rng};

pub struct ModelSearch {
    /// The analysis covers this many of the model's first variables.
    variables: VarId,
    root: RootDomains,
    oracle: ConstraintOracle,
    fixed: Vec<Assumption>,
}

impl ModelSearch {
    pub fn new(model: Model, variables: usize) -> Self {
        let network = Arc::new(Network::compile(model));
        let (root, oracle) = (RootDomains::new(network.clone()), ConstraintOracle::new(network));
        Self { variables: variables as VarId, root, oracle, fixed: Vec::new() }
    }
}

impl SupportSearch for ModelSearch {
    fn prepare(&mut self, ticks: u64) -> Poll<()> {
        self.root.propagate(ticks)
    }

    fn domains(&self) -> Result<Vec<Vec<i64>>, u64> {
        let sizes = (0..self.variables).map(|variable| self.root.size(variable));
        match sizes.fold(0, u64::saturating_add) {
            ..=MAX_VALUES => Ok((0..self.variables).map(|at| self.root.values(at)).collect()),
            total => Err(total),
        }
    }

    fn fix(&mut self, assumption: Assumption) {
        self.fixed.push(assumption);
    }

    fn ask(&mut self, assumption: Option<Assumption>, options: &[Options], mut rng: Rng) {
        let by_id = |(variable, value): Assumption| (variable as VarId, value);
        self.oracle.assume_values(self.fixed.iter().copied().chain(assumption).map(by_id));
        // A solution that is made of undecided values settles many of them.
        let preferred = options.iter().enumerate().filter_map(|(variable, options)| {
            Some((variable, random_member(&options.undecided, &mut rng)?))
        });
        self.oracle.prefer_values(preferred.map(by_id));
    }

    fn run(&mut self, ticks: u64) -> OracleRun {
        self.oracle.search(ticks)
    }

    fn solution(&self) -> Vec<i64> {
        self.oracle.values()
    }
}

/// It is not uniform, but takes logarithmic time.
fn random_member(values: &BTreeSet<i64>, rng: &mut Rng) -> Option<i64> {
    let (&min, &max) = (values.first()?, values.last()?);
    let offset = rng.below((max.abs_diff(min) as usize).saturating_add(1));
    values.range(min.wrapping_add_unsigned(offset as u64)..).next().copied()
}
