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
mod write_file;

pub use deadline::call_timeout;
pub use dictionaries::DictionaryHandler;
pub use frame::{MAX_MESSAGE_BYTES, frame_of};
pub use listener::{HANDSHAKE_TIMEOUT, accept, secure};
pub use puzzles::PuzzleHandler;
pub use request_queue::{REQUEST_TIMEOUT, SMALL_REQUEST_BYTES, busy};
pub use server::{ServerOptions, Services, router, serve};
pub use solver::SolverHandler;
pub use tokens::{BearerTokens, token_lines};

type Reply<T> = Result<tonic::Response<T>, tonic::Status>;
