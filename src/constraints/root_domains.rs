//! The domains of a model's variables after propagation, before any choice.

use std::sync::Arc;
use std::task::Poll;

use super::solver::{Propagation, Solver};
use super::{Network, VarId};

pub struct RootDomains(Solver);

impl RootDomains {
    pub fn new(network: Arc<Network>) -> Self {
        Self(Solver::new(network))
    }

    /// Ready at the fixpoint. Until then, the domains are larger than they need be.
    pub fn propagate(&mut self, ticks: u64) -> Poll<()> {
        match self.0.propagate(self.0.store().ticks.saturating_add(ticks)) {
            Propagation::Paused => Poll::Pending,
            Propagation::Fixpoint | Propagation::Failed => Poll::Ready(()),
        }
    }

    /// If propagation has failed, every domain is empty.
    pub fn size(&self, variable: VarId) -> u64 {
        let view = self.0.network.views[variable as usize];
        if self.0.has_failed_at_root() { 0 } else { self.0.store().size(view) }
    }

    /// In ascending order.
    pub fn values(&self, variable: VarId) -> Vec<i64> {
        let view = self.0.network.views[variable as usize];
        if self.0.has_failed_at_root() { Vec::new() } else { self.0.store().values(view).collect() }
    }
}
