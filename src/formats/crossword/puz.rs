//! The `.puz` format of Across Lite: a header, the solution, the player's grid, strings that each
//! end in a zero, and named sections.
//!
//! The parts are kept as bytes, so that writing changes only the solution and
//! the checksums. The `puz-parse` crate reads the format, but keeps too little of it to write.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::metadata::{Clue, ClueDirection, Metadata, slots};
use super::{BLOCK, OPEN, TileRows};
use crate::formats::{Notes, Result};
use crate::grid::{Cell, MAX_TILE_BYTES};
use crate::input::quote;
use crate::problems::crossword::{Bars, check_size};

const MAGIC: &[u8] = b"ACROSS&DOWN\0";
const CHECKSUM_MASK: &[u8; 8] = b"ICHEATED";

// Offsets in the header.
const MAGIC_AT: usize = 0x02;
const SHAPE_CHECKSUM_AT: usize = 0x0E;
const MASKED_CHECKSUMS_AT: usize = 0x10;
const VERSION: Range<usize> = 0x18..0x1B;
const WIDTH_AT: usize = 0x2C;
const HEIGHT_AT: usize = 0x2D;
const CLUE_COUNT_AT: usize = 0x2E;
const PUZZLE_TYPE_AT: usize = 0x30;
const SOLUTION_STATE_AT: usize = 0x32;
const HEADER_BYTES: usize = 0x34;

/// The solution state of a file that has no solution. Any other but 0 means that it is scrambled.
const NO_SOLUTION: u16 = 2;

/// The title, the author and the copyright come before the clues, and the notes after.
const LEADING_STRINGS: usize = 3;

/// The section with a byte for each square: 0, or one more than its key in the table.
const REBUS_GRID: &[u8; 4] = b"GRBS";
/// The section with entries such as ` 0:HEART;`.
const REBUS_TABLE: &[u8; 4] = b"RTBL";
/// The section with a byte of flags for each square.
const SQUARE_FLAGS: &[u8; 4] = b"GEXT";
const CIRCLED: u8 = 0x80;

const CUT_SHORT: &str = "the .puz file is cut short";

pub struct Puz {
    /// Some publishers put bytes of their own before the header.
    preamble: Vec<u8>,
    header: Vec<u8>,
    solution: Vec<char>,
    /// The specification allows one byte for each square, but some programs write UTF-8.
    grid_encoding: &'static Encoding,
    player_grid: Vec<u8>,
    strings: Vec<Vec<u8>>,
    sections: Vec<u8>,
}

pub fn is_puz(bytes: &[u8]) -> bool {
    start(bytes).is_some()
}

fn start(bytes: &[u8]) -> Option<usize> {
    bytes.windows(MAGIC.len()).position(|window| window == MAGIC)?.checked_sub(MAGIC_AT)
}

impl Puz {
    pub fn read(bytes: &[u8], notes: &mut Notes) -> Result<Self> {
        let (preamble, mut rest) =
            bytes.split_at(start(bytes).ok_or("the file is not in the .puz format")?);
        let header = rest.split_off(..HEADER_BYTES).ok_or(CUT_SHORT)?.to_vec();
        let state = number_at(&header, SOLUTION_STATE_AT);
        if state != 0 && state != NO_SOLUTION {
            return Err("the solution is scrambled: unlock it first".into());
        }
        let (rows, columns) = (usize::from(header[HEIGHT_AT]), usize::from(header[WIDTH_AT]));
        check_size(rows, columns)?;
        let squares = rows * columns;
        let is_utf8 = encoding(&header) == UTF_8
            && take_grid(&mut { rest }, squares, UTF_8).is_some_and(|grid| !grid.is_ascii());
        let grid_encoding = if is_utf8 { UTF_8 } else { WINDOWS_1252 };
        let mut take = || take_grid(&mut rest, squares, grid_encoding).ok_or(CUT_SHORT);
        let (solution, player_grid) = (take()?, take()?.to_vec());
        let mut solution: Vec<_> =
            grid_encoding.decode_without_bom_handling(solution).0.chars().collect();
        // Programs that must write some letter in each square write X.
        let is_placeholder = solution.iter().all(|square| ".:X".contains(*square))
            && (state == NO_SOLUTION || squares > 9);
        if is_placeholder {
            notes.assume(0, "the file has no solution yet, so each X is read as an open square");
            solution.iter_mut().filter(|square| **square == 'X').for_each(|square| *square = '-');
        }

        let clues = usize::from(number_at(&header, CLUE_COUNT_AT));
        let mut parts = rest.splitn(LEADING_STRINGS + clues + 2, |&byte| byte == 0);
        let strings: Vec<_> =
            parts.by_ref().take(LEADING_STRINGS + clues + 1).map(Vec::from).collect();
        if strings.len() <= LEADING_STRINGS + clues {
            return Err(CUT_SHORT.into());
        }
        let sections = parts.next().unwrap_or_default().to_vec();
        let puz = Self {
            preamble: preamble.to_vec(),
            header,
            solution,
            grid_encoding,
            player_grid,
            strings,
            sections,
        };
        let has_rebus = puz.section(REBUS_GRID).is_some_and(|keys| keys.iter().any(|&key| key > 0));
        if has_rebus && puz.section(REBUS_TABLE).is_none() {
            Err(CUT_SHORT.into())
        } else {
            Ok(puz)
        }
    }

    /// A file that lacks only its solution.
    pub fn new(squares: &TileRows, metadata: &Metadata) -> Self {
        let slots = slots(squares, &Bars::default());
        let [title, author, copyright, mut notes] = metadata.credits.clone();
        // The format has exactly one clue for each slot, so any others go into the notes.
        for clue in metadata.clues.iter().filter(|clue| !slots.iter().any(|slot| clue.is_for(slot)))
        {
            notes += &format!("\n{} {}: {}", clue.label, clue.direction.name(), clue.text);
        }
        let clues = slots.iter().map(|slot| metadata.clues.iter().find(|clue| clue.is_for(slot)));
        let clues = clues.map(|clue| clue.map_or("", |clue| &clue.text));
        let texts: Vec<&str> =
            [&*title, &author, &copyright].into_iter().chain(clues).chain([notes.trim()]).collect();
        // More programs read version 1.3, so 2.0 is only for text that needs it.
        let needs_unicode = texts.iter().any(|text| WINDOWS_1252.encode(text).2);

        let mut header = vec![0; HEADER_BYTES];
        header[MAGIC_AT..][..MAGIC.len()].copy_from_slice(MAGIC);
        header[VERSION].copy_from_slice(if needs_unicode { b"2.0" } else { b"1.3" });
        (header[WIDTH_AT], header[HEIGHT_AT]) = (squares[0].len() as u8, squares.len() as u8);
        put_number(&mut header, CLUE_COUNT_AT, slots.len() as u16);
        put_number(&mut header, PUZZLE_TYPE_AT, 1);
        let encode = |text: &&str| encoding(&header).encode(&text.replace('\0', "")).0.into_owned();
        let blank: Vec<u8> =
            squares.iter().flatten().map(|tile| if tile == BLOCK { b'.' } else { b'-' }).collect();
        Self {
            preamble: Vec::new(),
            strings: texts.iter().map(encode).collect(),
            sections: [
                rebus_sections(squares, encoding(&header)),
                circle_section(squares, &metadata.circles),
            ]
            .concat(),
            header,
            solution: blank.iter().copied().map(char::from).collect(),
            grid_encoding: WINDOWS_1252,
            player_grid: blank,
        }
    }

    pub fn squares(&self) -> TileRows {
        let table = self.decode(self.section(REBUS_TABLE).unwrap_or_default());
        let entries = table.split(';').filter_map(|entry| entry.split_once(':'));
        let table: HashMap<u8, _> =
            entries.filter_map(|(key, text)| Some((key.trim().parse().ok()?, text))).collect();
        let keys = self.section(REBUS_GRID).unwrap_or_default();
        let tile = |(index, &square): (usize, &char)| {
            let rebus = keys.get(index).and_then(|key| table.get(&key.checked_sub(1)?));
            match (square, rebus) {
                // A diagramless puzzle has colons for its blocks.
                ('.' | ':', _) => BLOCK.to_owned(),
                ('-' | ' ' | '?' | '_' | '\0', _) => OPEN.to_owned(),
                // A rebus that is too long is refused later, so its end is not needed.
                (_, Some(letters)) => {
                    letters[..letters.ceil_char_boundary(MAX_TILE_BYTES + 1)].to_owned()
                }
                (_, None) => square.into(),
            }
        };
        let tiles: Vec<_> = self.solution.iter().enumerate().map(tile).collect();
        tiles.chunks(self.header[WIDTH_AT].into()).map(Vec::from).collect()
    }

    pub fn metadata(&self) -> Metadata {
        let text = |index: usize| self.decode(&self.strings[index]);
        let notes = self.strings.len() - 1;
        let clues = slots(&self.squares(), &Bars::default())
            .into_iter()
            .zip(LEADING_STRINGS..notes)
            .map(|(slot, index)| Clue {
                direction: ClueDirection::of(&slot),
                label: slot.name.number.to_string(),
                text: text(index),
            });
        Metadata {
            credits: [0, 1, 2, notes].map(text),
            clues: clues.collect(),
            circles: self.circles(),
        }
    }

    fn circles(&self) -> BTreeSet<Cell> {
        let columns = usize::from(self.header[WIDTH_AT]);
        let flags = self.section(SQUARE_FLAGS).unwrap_or_default().iter().take(self.solution.len());
        let circled = flags.enumerate().filter(|&(_, flags)| flags & CIRCLED != 0);
        circled.map(|(index, _)| Cell::new(index / columns, index % columns)).collect()
    }

    pub fn filled(mut self, squares: &TileRows) -> Result<Vec<u8>> {
        // Other programs read a version 2 grid as UTF-8, and expect one byte for each square.
        let needs_ascii =
            encoding(&self.header) == UTF_8 && self.solution.iter().all(char::is_ascii);
        for (square, tile) in self.solution.iter_mut().zip(squares.iter().flatten()) {
            // For a rebus, the grid has the first letter.
            let Some(letter) = tile.chars().next().filter(|_| tile != BLOCK && tile != OPEN) else {
                continue;
            };
            if self.grid_encoding.encode(tile).2 && !needs_ascii
                || needs_ascii && !letter.is_ascii()
            {
                return Err(format!("a .puz grid cannot hold {}: use .ipuz", quote(tile)).into());
            }
            *square = letter;
        }
        if !self.solution.contains(&'-') {
            put_number(&mut self.header, SOLUTION_STATE_AT, 0);
        }
        self.put_checksums();
        let strings =
            self.strings.iter().flat_map(|text| text.iter().copied().chain([0])).collect();
        let solution = self.solution_bytes();
        let Self { preamble, header, player_grid, sections, .. } = self;
        Ok([preamble, header, solution, player_grid, strings, sections].concat())
    }

    fn solution_bytes(&self) -> Vec<u8> {
        self.grid_encoding.encode(&String::from_iter(&self.solution)).0.into_owned()
    }

    fn put_checksums(&mut self) {
        let mut text = Vec::new();
        for (index, string) in self.strings.iter().enumerate().filter(|(_, text)| !text.is_empty())
        {
            let is_notes = index + 1 == self.strings.len();
            if is_notes && self.header[VERSION] < b"1.3"[..] {
                continue;
            }
            text.extend(string);
            // Clues count without their zeros.
            text.extend((index < LEADING_STRINGS || is_notes).then_some(0));
        }
        let shape = self.header[WIDTH_AT..].to_vec();
        let parts = [&shape[..], &self.solution_bytes(), &self.player_grid, &text];
        put_number(&mut self.header, 0, checksum(&parts.concat()));
        put_number(&mut self.header, SHAPE_CHECKSUM_AT, checksum(&shape));
        for (index, part) in parts.into_iter().enumerate() {
            for (place, byte) in [index, index + 4].into_iter().zip(checksum(part).to_le_bytes()) {
                self.header[MASKED_CHECKSUMS_AT + place] = CHECKSUM_MASK[place] ^ byte;
            }
        }
    }

    /// A section is its name, its length, its checksum, its data and a zero.
    fn section(&self, name: &[u8; 4]) -> Option<&[u8]> {
        let mut rest = &self.sections[..];
        loop {
            let head = rest.split_off(..8)?;
            let data = rest.split_off(..usize::from(number_at(head, 4)))?;
            if head.starts_with(name) {
                return Some(data);
            }
            rest.split_off_first()?;
        }
    }

    fn decode(&self, bytes: &[u8]) -> String {
        encoding(&self.header).decode_without_bom_handling(bytes).0.into_owned()
    }
}

/// Takes the bytes of a grid from the start of `rest`. Returns `None` if there are too few.
fn take_grid<'a>(
    rest: &mut &'a [u8],
    squares: usize,
    grid_encoding: &'static Encoding,
) -> Option<&'a [u8]> {
    let length = match grid_encoding == UTF_8 {
        true => {
            let lengths = rest.utf8_chunks().next()?.valid().chars().map(char::len_utf8);
            Some(lengths.clone().take(squares).sum())
                .filter(|_| lengths.take(squares).count() == squares)?
        }
        false => squares,
    };
    rest.split_off(..length)
}

fn rebus_sections(squares: &TileRows, encoding: &'static Encoding) -> Vec<u8> {
    let is_rebus = |tile: &&String| tile.chars().count() > 1;
    let mut rebuses: Vec<_> = squares.iter().flatten().filter(is_rebus).collect();
    if rebuses.is_empty() {
        return Vec::new();
    }
    rebuses.sort();
    rebuses.dedup();
    let key = |tile| rebuses.binary_search(&tile).map_or(0, |index| (index + 1) as u8);
    let grid: Vec<u8> = squares.iter().flatten().map(key).collect();
    let table: String = (0..).zip(&rebuses).map(|(key, text)| format!("{key:2}:{text};")).collect();
    [section(REBUS_GRID, &grid), section(REBUS_TABLE, &encoding.encode(&table).0)].concat()
}

fn circle_section(squares: &TileRows, circles: &BTreeSet<Cell>) -> Vec<u8> {
    let columns = squares[0].len();
    let mut flags = vec![0; squares.len() * columns];
    for cell in circles {
        flags[cell.row as usize * columns + cell.column as usize] = CIRCLED;
    }
    if circles.is_empty() { Vec::new() } else { section(SQUARE_FLAGS, &flags) }
}

fn section(name: &[u8], data: &[u8]) -> Vec<u8> {
    [name, &(data.len() as u16).to_le_bytes(), &checksum(data).to_le_bytes(), data, &[0]].concat()
}

fn encoding(header: &[u8]) -> &'static Encoding {
    if header[VERSION.start] >= b'2' { UTF_8 } else { WINDOWS_1252 }
}

fn checksum(bytes: &[u8]) -> u16 {
    bytes.iter().fold(0, |sum, &byte| sum.rotate_right(1).wrapping_add(byte.into()))
}

fn number_at(bytes: &[u8], place: usize) -> u16 {
    u16::from_le_bytes([bytes[place], bytes[place + 1]])
}

fn put_number(bytes: &mut [u8], place: usize, number: u16) {
    bytes[place..place + 2].copy_from_slice(&number.to_le_bytes());
}
