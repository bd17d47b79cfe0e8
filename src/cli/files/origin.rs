//! The source lines of a problem, for error messages.

/// Where a problem was in its file.
#[derive(Clone, Default)]
pub struct Origin {
    pub file: String,
    /// The line number of each row of the input, or 0 if the format has no lines.
    pub lines: Vec<usize>,
}
