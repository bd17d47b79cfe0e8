//! The gRPC services, and the server that carries them.

mod deadline;
mod dictionaries;
mod jobs;
mod server;
mod solver;

pub use server::serve;
pub use solver::Solver;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
