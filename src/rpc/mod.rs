//! The gRPC services, and the server that hosts them.

mod deadline;
mod dictionaries;
mod frame;
mod health;
mod jobs;
mod listener;
mod middleware;
mod offload;
mod preface;
mod puzzles;
mod read_file;
mod request_queue;
mod server;
mod solver;
mod tokens;

pub use dictionaries::DictionaryHandler;
pub use puzzles::PuzzleHandler;
pub use server::{ServerOptions, Services, serve};
pub use solver::SolverHandler;
pub use tokens::{BearerTokens, token_lines};

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
