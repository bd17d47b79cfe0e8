//! Removes the numbers or letters that label the rows and columns of a board.

use super::row::{LineFormat, TileRow};
use crate::formats::{Notes, Result};
use crate::input::TextError;

/// Fewer consecutive letters than this are common in a real row.
const MIN_LETTER_HEADER: usize = 3;

/// `header` says whether the first row labels the columns, if the user knows.
pub fn remove(rows: &mut Vec<TileRow>, header: Option<bool>, notes: &mut Notes) -> Result<()> {
    let [top, body @ ..] = &rows[..] else { return Ok(()) };
    let mut inner = body.iter().flat_map(|row| row.tiles.iter().skip(1)).peekable();
    let may_have_numbers = inner.peek().is_some() && inner.all(|tile| tile.parse::<u32>().is_err());
    let labels = column_labels(top, body);
    let has_both =
        body.first().is_some_and(|row| row.tiles.len() == labels.len() + 1 || row.tiles.len() == 2)
            && top.tiles.iter().filter(|tile| !tile.is_empty()).count() < body[0].tiles.len()
            && is_sequence(&labels)
            && is_sequence(&first_tiles(body));
    let has_named_corner = may_have_numbers
        && labels.get(1..).is_some_and(is_alphabet)
        && is_numbering(&first_tiles(body));

    let has_header = match header {
        Some(has_header) => has_header,
        None if has_both || has_named_corner || may_have_numbers && is_numbering(&labels) => true,
        None => is_lettered_header(rows, notes)?,
    };
    if has_header {
        let top = rows.remove(0);
        notes.skip(top.line, "the labels of the columns", &top.tiles.join(" "));
    }
    if has_header && has_both || may_have_numbers && is_numbering(&first_tiles(rows)) {
        notes.assume(rows[0].line, "the first column is read as the labels of the rows");
        for row in rows.iter_mut() {
            row.tiles.drain(..row.tiles.len().min(1));
        }
        if rows.iter().all(|row| row.tiles.len() == 1) {
            rows.iter_mut().for_each(TileRow::expand);
        }
    }
    Ok(())
}

fn column_labels(top: &TileRow, body: &[TileRow]) -> Vec<String> {
    match (&top.tiles[..], body.first().map(|row| row.tiles.len())) {
        // `ABCD` above rows such as `1 CATS`.
        ([solid], Some(2)) => LineFormat::Solid.split(solid),
        (tiles, _) => tiles.iter().skip_while(|corner| corner.is_empty()).cloned().collect(),
    }
}

fn first_tiles(rows: &[TileRow]) -> Vec<String> {
    let label = |tile: &String| tile.trim_end_matches(['.', ')', ':']).to_owned();
    rows.iter().filter_map(|row| row.tiles.first()).map(label).collect()
}

/// A first row of `A B C` stays a row, but is ambiguous if it alone has a ruler below it.
fn is_lettered_header(rows: &[TileRow], notes: &mut Notes) -> Result<bool> {
    let [top, second, rest @ ..] = rows else { return Ok(false) };
    let continues =
        is_alphabet(&[&top.tiles[..], &second.tiles[..second.tiles.len().min(1)]].concat());
    if top.tiles.len() < MIN_LETTER_HEADER || !is_alphabet(&top.tiles) || continues {
        return Ok(false);
    }
    if second.line > top.line + 1 && rest.first().is_some_and(|third| third.line == second.line + 1)
    {
        let cause = "the line may be the first row or the labels of the columns: \
                     choose with --header no or --header yes";
        return Err(TextError::new(cause).on_line(top.line));
    }
    notes.assume(top.line, "the line is read as a row: if it labels the columns, use --header yes");
    Ok(false)
}

fn is_sequence(labels: &[String]) -> bool {
    is_numbering(labels) || is_alphabet(labels)
}

/// Whether these count up from 0 or 1, or down to 1 as on a chessboard.
fn is_numbering(labels: &[String]) -> bool {
    let numbers = || labels.iter().map(|label| label.parse::<usize>().ok());
    let count = labels.len();
    count > 1
        && (numbers().eq((0..count).map(Some))
            || numbers().eq((1..=count).map(Some))
            || count > 2 && numbers().rev().eq((1..=count).map(Some)))
}

fn is_alphabet(labels: &[String]) -> bool {
    let matches = |(label, letter): (&String, u8)| label.as_bytes().eq_ignore_ascii_case(&[letter]);
    (2..=26).contains(&labels.len()) && labels.iter().zip(b'A'..).all(matches)
}
