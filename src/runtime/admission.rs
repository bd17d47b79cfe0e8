//! Admission control: limits the number of calls that search at the same time.

use std::sync::Arc;

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;

pub struct Admission {
    permits: Arc<Semaphore>,
    limit: usize,
    active: Gauge,
}

/// One call's admission. It is held from before the problem is built until the search ends.
pub struct Permit {
    _permit: OwnedSemaphorePermit,
    active: Gauge,
}

impl Admission {
    pub fn new(limit: usize, active: Gauge) -> Self {
        Self { permits: Arc::new(Semaphore::new(limit.min(Semaphore::MAX_PERMITS))), limit, active }
    }

    pub fn admit(&self) -> Result<Permit, Status> {
        let permit = self.permits.clone().try_acquire_owned().map_err(|_| {
            let limit = self.limit;
            Status::resource_exhausted(format!("the daemon is running {limit} solves, which is its limit: try again later, or create a job"))
        })?;
        self.active.inc();
        Ok(Permit { _permit: permit, active: self.active.clone() })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.active.dec();
    }
}
