//! The gRPC services, and the server that hosts them.

mod deadline;
mod dictionaries;
mod jobs;
mod listener;
mod middleware;
mod server;
mod solver;
mod tokens;

pub use dictionaries::DictionaryHandler;
pub use server::{ServerOptions, Services, serve};
pub use solver::SolverHandler;
pub use tokens::BearerTokens;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
