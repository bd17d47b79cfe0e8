//! The gRPC services, and the server that carries them.

mod deadline;
mod dictionaries;
mod gate;
mod jobs;
mod listener;
mod server;
mod solver;
mod tokens;

pub use dictionaries::Dictionaries;
pub use server::{Access, Services, serve};
pub use solver::Solver;
pub use tokens::Tokens;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
