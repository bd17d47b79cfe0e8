//! The HTTP port: the web app's files, and the gRPC services as gRPC-Web and as JSON.
//!
//! Both kinds of call are translated to gRPC and sent through the gRPC port's own router. So they
//! share its tokens, limits and metrics, and a new method needs no code here.

mod assets;
mod json_error;
mod json_reply;
mod json_request;
mod router;
mod server;
mod site_policy;
mod transcoder;

pub use server::{WebOptions, serve};
pub use site_policy::{AllowedSites, parse_host, parse_origin};
