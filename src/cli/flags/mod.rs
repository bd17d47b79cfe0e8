//! The flags that commands share. Like the schema's names, their names never change.

#[cfg_attr(not(feature = "temporal"), allow(dead_code, reason = "using them only gives an error"))]
mod cluster;
mod input;
mod schema_enum;
mod search;
mod server;

pub use cluster::*;
pub use input::{
    AdjacencyChoice, BoardFlags, FileFlags, MatchingFlags, WordListFlags, parse_cell,
    parse_encoding,
};
pub use schema_enum::enum_parser;
pub use search::{SearchFlags, Speed};
pub use server::{DictionaryCommand, JobCommand, ServerFlags};
