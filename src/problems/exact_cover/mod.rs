//! Exact cover, with secondary items and colours.

mod cover;
mod kernel;
mod matrix;
mod named;

pub use cover::{Cover, Meaning};
pub use matrix::{Matrix, Use};
pub use named::{ChosenSubsets, Named};
