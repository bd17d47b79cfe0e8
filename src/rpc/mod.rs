//! The gRPC services, and the server that carries them.

mod deadline;
mod dictionaries;
mod gate;
mod jobs;
mod listener;
mod server;
mod solver;
mod tokens;

pub use dictionaries::DictionaryHandler;
pub use server::{ServerOptions, Services, serve};
pub use solver::SolverHandler;
pub use tokens::BearerTokens;

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
