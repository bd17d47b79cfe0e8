//! Validates the kinds of field that several messages have.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::grid::{Adjacency, Cell};
use crate::input::{InputError, ReaderVersion};
use crate::schema;
use crate::words::Folding;

pub fn in_range(
    field: &str,
    value: i32,
    range: RangeInclusive<usize>,
) -> Result<usize, InputError> {
    usize::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
        InputError::new(
            field,
            format!("is {value}, but must be from {} to {}", range.start(), range.end()),
        )
    })
}

/// A number for which 0 means none.
pub fn limit(field: &str, value: i64) -> Result<Option<u64>, InputError> {
    match u64::try_from(value) {
        Ok(limit) => Ok(Some(limit).filter(|&limit| limit > 0)),
        Err(_) => Err(InputError::new(field, format!("is {value}, but must not be negative"))),
    }
}

/// A duration for which 0 means none.
pub fn duration(
    field: &str,
    value: Option<prost_types::Duration>,
) -> Result<Option<Duration>, InputError> {
    let prost_types::Duration { seconds, nanos } = value.unwrap_or_default();
    match (u64::try_from(seconds), u32::try_from(nanos)) {
        (Ok(seconds), Ok(nanos @ ..1_000_000_000)) => {
            Ok(Some(Duration::new(seconds, nanos)).filter(|duration| !duration.is_zero()))
        }
        (Ok(_), Ok(_)) => Err(InputError::new(field, "has a second or more in its nanos")),
        _ => Err(InputError::new(field, "must not be negative")),
    }
}

pub fn enumeration<E: TryFrom<i32>>(field: &str, value: i32) -> Result<E, InputError> {
    E::try_from(value)
        .map_err(|_| InputError::new(field, format!("is {value}, which this daemon does not know")))
}

/// A cell of a board with the given size. An error gives only the cause, and the caller adds the
/// field.
pub fn cell(cell: schema::Cell, rows: usize, columns: usize) -> Result<Cell, String> {
    let schema::Cell { row, column } = cell;
    match (usize::try_from(row), usize::try_from(column)) {
        (Ok(row), Ok(column)) if row < rows && column < columns => Ok(Cell::new(row, column)),
        _ => Err(format!(
            "({row}, {column}) is off the {rows} by {columns} board, which counts from 0"
        )),
    }
}

pub fn cells(
    field: &str,
    cells: &[schema::Cell],
    rows: usize,
    columns: usize,
) -> Result<Vec<Cell>, InputError> {
    let read = |(index, &given)| {
        cell(given, rows, columns)
            .map_err(|cause| InputError::new(format!("{field}[{index}]"), cause))
    };
    cells.iter().enumerate().map(read).collect()
}

pub fn adjacency(value: i32) -> Result<Adjacency, InputError> {
    Ok(match enumeration("adjacency", value)? {
        schema::Adjacency::Unspecified | schema::Adjacency::Four => Adjacency::Four,
        schema::Adjacency::Eight => Adjacency::Eight,
        schema::Adjacency::Straight => Adjacency::Straight,
    })
}

pub fn folding(
    matching: Option<&schema::Matching>,
    reader_version: ReaderVersion,
) -> Result<Folding, InputError> {
    let folding = matching.map_or(Ok(Folding::default()), |matching| {
        Folding::new(matching.case_sensitive, matching.ignore_accents, &matching.language)
    });
    Ok(folding.map_err(|error| error.within("matching"))?.with_reader_version(reader_version))
}
