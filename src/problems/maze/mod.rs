//! Mazes: finds a shortest route, or all routes that use no cell twice.

mod board;
mod distance_guided;
mod frontier;
mod junctions;
mod route;
#[cfg(test)]
mod tests;
mod textbook;

pub use board::{MazeBoard, MazeGrid};
pub use distance_guided::DistanceGuidedSearch;
pub use route::Route;
pub use textbook::Textbook;
