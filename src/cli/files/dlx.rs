//! Knuth's format for exact cover: a line of items, then a line for each subset.

use super::source::check_decoded;
use super::{InputFile, Origin};
use crate::cli::error::{CliError, Result};
use crate::schema::{ExactCover, Subset};

/// It starts a comment, or parts the primary items from the secondary ones.
const BAR: char = '|';

pub fn read(source: InputFile) -> Result<(ExactCover, Origin)> {
    let (file, mut lines) = source.into_text()?;
    lines.retain(|line| !line.is_blank() && !line.text.trim_start().starts_with(BAR));
    lines.iter().try_for_each(|line| check_decoded(&file, line.number, &line.text))?;
    let Some((items, subsets)) = lines.split_first() else {
        return Err(CliError::about(file, "has no line of items"));
    };
    let (primary, secondary) = items.text.split_once(BAR).unwrap_or((&items.text, ""));
    if secondary.contains(BAR) {
        let cause = "has a second \"|\" (bounds on how often an item is covered are not supported)";
        return Err(CliError::at_line(&file, items.number, cause));
    }
    let names = |text: &str| text.split_whitespace().map(str::to_owned).collect();
    let cover = ExactCover {
        primary: names(primary),
        secondary: names(secondary),
        subsets: subsets.iter().map(|line| Subset { items: names(&line.text) }).collect(),
    };
    Ok((cover, Origin { file, lines: lines.iter().map(|line| line.number).collect() }))
}
