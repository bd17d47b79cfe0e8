//! Chess positions: FEN, EPD with its operations, and the `[FEN]` tags of PGN.

use super::source::unwrap_fences;
use super::{Notes, Origin, Result, Source};
use crate::input::{TextError, quote};
use crate::problems::chess_mate::read_fen;
use crate::schema::ChessMate;

/// Used if neither the user nor a `dm` (direct mate) operation gives the number of moves.
pub const DEFAULT_MATE_IN: i32 = 3;

/// The pieces, the side to move, the castling rights and the en passant square.
const POSITION_FIELDS: usize = 4;

/// Reads one position for each line, or for each `[FEN]` tag.
pub fn read(source: Source, notes: &mut Notes) -> Result<Vec<(ChessMate, Origin)>> {
    let mut lines = source.into_lines()?;
    unwrap_fences(&mut lines, notes);
    let is_pgn = lines.iter().any(|line| line.text.trim_start().starts_with('['));
    let mut positions = Vec::new();
    for line in lines.iter().filter(|line| !line.is_blank()) {
        let on_line = |error: TextError| error.on_line(line.number);
        check_variant(&line.text).map_err(on_line)?;
        if is_pgn && tag_values(&line.text, "FEN").next().is_none() {
            line.skip("a part of the PGN other than its position", notes);
        } else if line.text.trim_start().starts_with(['#', '%']) {
            line.skip("a comment", notes);
        } else {
            let position = parse(&line.text).map_err(on_line)?;
            read_fen(&position.fen).map_err(|cause| line.error(cause))?;
            positions.push((position, Origin::of_line(line.number)));
        }
    }
    match positions.is_empty() {
        true if is_pgn => {
            Err(TextError::new("the PGN has no [FEN] tag, and its moves are not read"))
        }
        true => Err(TextError::new("the file has no position")),
        false => Ok(positions),
    }
}

/// Extracts the FEN and the number of moves from the text of one position. The FEN is not checked.
pub fn parse(text: &str) -> Result<ChessMate> {
    check_variant(text)?;
    let mut tags = tag_values(text, "FEN");
    let text = tags.next().unwrap_or(text);
    if tags.next().is_some() || text.trim().contains('\n') && text.matches('/').count() >= 14 {
        return Err(TextError::new("there are several positions, but only one is expected"));
    }
    let (position, operations) = text.split_at(operations_start(text));
    let mut direct_mates = operations
        .split(';')
        .filter_map(|operation| operation.trim().strip_prefix("dm ")?.trim().parse().ok());
    Ok(ChessMate {
        fen: position.to_owned(),
        mate_in: direct_mates.next().unwrap_or(DEFAULT_MATE_IN),
    })
}

/// The offset of the first EPD operation, or of the semicolon that ends the position.
fn operations_start(text: &str) -> usize {
    let head = text.split(';').next().unwrap_or_default();
    let mut rest = head.split_whitespace().skip(POSITION_FIELDS);
    let opcode = rest.find(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    // Without a semicolon, an unknown word is more likely a mistyped counter.
    let is_opcode = |word: &&str| {
        word.starts_with(char::is_alphabetic)
            && (head.len() < text.len() || ["am", "bm", "dm", "id"].contains(word))
    };
    opcode.filter(is_opcode).map_or(head.len(), |word| word.as_ptr().addr() - text.as_ptr().addr())
}

fn tag_values<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.split('[').skip(1).filter_map(move |tag| {
        let value = tag.trim_start().strip_prefix(name)?.trim_start().strip_prefix('"')?;
        Some(value.split_once('"')?.0)
    })
}

fn check_variant(text: &str) -> Result<()> {
    let is_standard =
        |name: &&str| ["standard", "from position", "normal"].contains(&&*name.to_lowercase());
    match tag_values(text, "Variant").find(|name| !is_standard(name)) {
        Some(name) => Err(TextError::new(format!("the variant {} is not supported", quote(name)))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::read;

    const MATE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - -";

    #[test]
    fn operations_and_tags_are_removed() {
        let cases = [
            (format!("{MATE} bm Ra8#; id \"one; two\";"), 3),
            (format!("{MATE} 0 1;"), 3),
            (format!("{MATE} 0 1 bm Ra8#; dm 5;"), 5),
            (format!("[Event \"?\"]\n[FEN \"{MATE} 0 1\"]\n\n1. Ra8#"), 3),
        ];
        for (text, mate_in) in cases {
            let mate = parse(&text).unwrap();
            assert_eq!((mate.fen.trim_end_matches([' ', '0', '1']), mate.mate_in), (MATE, mate_in));
            assert_eq!(read("chess-mate", format!("{text}\n{text}")).problems.unwrap().len(), 2);
            assert!(parse(&format!("{text}\n{text}")).is_err());
        }
    }

    #[test]
    fn moves_and_variants_are_not_ignored() {
        read("chess-mate", format!("\n{MATE} 0 1 moves a1a2"))
            .assert_refused("line 2: \"moves\" follows");
        read("chess-mate", format!("[Variant \"Atomic\"]\n[FEN \"{MATE}\"]"))
            .assert_refused("line 1: the variant");
        read("chess-mate", "[Event \"?\"]\n1. e4 e5").assert_refused("no [FEN] tag");
    }
}
