//! Counts that are spread over many machines. Temporal queues, retries and remembers.
//!
//! A caller packs its problem in a [`Parcel`] and starts the workflow, whose history then holds
//! the only shared copy. The workflow fans the shards out and sums them. Each worker reads the
//! parcel from that history once, and counts shards on a runtime like the daemon's.

mod activities;
mod counts;
mod messages;
mod parcel;
mod server;
mod standing;
mod subject;
mod worker;
mod workflow;

pub use messages::Total;
pub use parcel::Parcel;
pub use server::Server;
pub use standing::{Ending, Standing, Underway};
pub use subject::check;
pub use worker::{Machine, Worker};
