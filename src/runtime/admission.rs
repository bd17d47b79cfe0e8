//! Bounds how many calls may search at once.

use std::sync::Arc;

use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;

pub struct Admission {
    places: Arc<Semaphore>,
    limit: usize,
    active: Gauge,
}

/// One call's place, held from before its problem is read until its search ends.
pub struct Ticket {
    _place: OwnedSemaphorePermit,
    active: Gauge,
}

impl Admission {
    pub fn new(limit: usize, active: Gauge) -> Self {
        Self { places: Arc::new(Semaphore::new(limit.min(Semaphore::MAX_PERMITS))), limit, active }
    }

    pub fn admit(&self) -> Result<Ticket, Status> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            let limit = self.limit;
            Status::resource_exhausted(format!("the daemon is running {limit} solves, which is its limit: try again later, or make a job"))
        })?;
        self.active.inc();
        Ok(Ticket { _place: place, active: self.active.clone() })
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.active.dec();
    }
}
