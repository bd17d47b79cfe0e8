//! Mazes: the shortest route, the textbook walk, and all routes.

mod auto;
mod map;
mod textbook;

pub use auto::Auto;
pub use map::{Map, Sketch};
pub use textbook::Textbook;

/// A solution: `U`, `D`, `L` or `R` for each step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub moves: String,
}
