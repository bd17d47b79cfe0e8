//! Small random drafts that use every rule, and a brute-force solver for them.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::search::Rng;
use crate::words::{Entries, Folding};

const LETTERS: [u8; 3] = *b"ABC";
const SHAPES: [(usize, usize); 4] = [(2, 3), (3, 2), (2, 4), (3, 3)];

#[derive(Debug)]
pub struct RandomDraft {
    size: (usize, usize),
    /// In row-major order: a letter, `#` or `.`.
    tiles: Vec<u8>,
    bars: Bars,
    region: Vec<Cell>,
    checks_crossings: bool,
    rules: FillRules,
    words: BTreeMap<String, i32>,
}

impl RandomDraft {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        std::iter::repeat_with(|| Self::draw(&mut rng))
            .find(|draft| draft.pattern().is_some())
            .unwrap()
    }

    fn draw(rng: &mut Rng) -> Self {
        let size @ (rows, columns) = SHAPES[rng.below(SHAPES.len())];
        let mut cells = |most| -> Vec<_> {
            (0..rng.below(most)).map(|_| Cell::new(rng.below(rows), rng.below(columns))).collect()
        };
        let bars =
            Bars { right: BTreeSet::from_iter(cells(2)), below: BTreeSet::from_iter(cells(2)) };
        let region = cells(3);
        let word = |rng: &mut Rng| {
            let letters =
                (0..2 + rng.below(3)).map(|_| char::from(LETTERS[rng.below(LETTERS.len())]));
            (letters.collect(), 1 + rng.below(99) as i32)
        };
        Self {
            size,
            tiles: (0..rows * columns).map(|_| b"ABC#........"[rng.below(12)]).collect(),
            bars,
            region,
            checks_crossings: rng.below(3) > 0,
            rules: FillRules {
                allow_repeats: rng.below(3) == 0,
                max_shared_substring: Some(rng.below(4)).filter(|&limit| limit > 0),
            },
            words: (0..20 + rng.below(50)).map(|_| word(rng)).collect(),
        }
    }

    fn pattern(&self) -> Option<CrosswordPattern> {
        let cells = self.tiles.chunks(1).map(|tile| match tile {
            b"#" => PatternCell::Block,
            b"." => PatternCell::Open,
            _ => PatternCell::Fixed(str::from_utf8(tile).unwrap()),
        });
        let ((rows, columns), bars) = (self.size, self.bars.clone());
        let mut pattern =
            CrosswordPattern::from_cells(rows, columns, cells, bars, Folding::default()).ok()?;
        pattern.restrict_to(&self.region, self.checks_crossings);
        Some(pattern)
    }

    pub fn build(&self) -> (CrosswordPattern, Vocabulary, FillRules) {
        let pattern = self.pattern().unwrap();
        let words = self.words.iter().map(|(word, &score)| (word.as_str(), score)).collect();
        let vocabulary = Vocabulary::new(None, (&words, &Entries::default()), 0, &pattern);
        (pattern, vocabulary, self.rules)
    }

    /// The index and the cells of each run of the region.
    pub fn entries(&self) -> Vec<(usize, Vec<Cell>)> {
        let runs = self.pattern().unwrap().runs.into_iter().map(|run| run.cells).enumerate();
        runs.filter(|(_, cells)| self.is_entry(cells)).collect()
    }

    fn is_entry(&self, cells: &[Cell]) -> bool {
        self.region.is_empty() || cells.iter().any(|cell| self.region.contains(cell))
    }

    fn index(&self, cell: &Cell) -> usize {
        cell.row as usize * self.size.1 + cell.column as usize
    }

    pub fn word(&self, fill: &str, cells: &[Cell]) -> String {
        cells.iter().map(|cell| char::from(fill.as_bytes()[self.index(cell)])).collect()
    }

    pub fn score(&self, fill: &str) -> i32 {
        self.entries().iter().filter_map(|(_, cells)| self.words.get(&self.word(fill, cells))).sum()
    }

    /// Every fill, as its tiles in row-major order.
    pub fn brute_force(&self) -> BTreeSet<String> {
        let runs: Vec<_> = self.pattern().unwrap().runs.into_iter().map(|run| run.cells).collect();
        let cells = runs.iter().filter(|cells| self.is_entry(cells)).flatten();
        let open: BTreeSet<_> =
            cells.map(|cell| self.index(cell)).filter(|&at| self.tiles[at] == b'.').collect();
        let assign = |mut number: usize| {
            let mut tiles = self.tiles.clone();
            for &at in &open {
                (tiles[at], number) = (LETTERS[number % LETTERS.len()], number / LETTERS.len());
            }
            String::from_utf8(tiles).unwrap()
        };
        let draft = str::from_utf8(&self.tiles).unwrap();
        let is_full = |cells: &&Vec<Cell>| !self.word(draft, cells).contains('.');
        let given: Vec<_> = runs
            .iter()
            .filter(is_full)
            .map(|cells| (self.word(draft, cells), self.is_entry(cells)))
            .collect();
        let is_checked = |cells: &&Vec<Cell>| {
            let is_changed = cells.iter().any(|cell| open.contains(&self.index(cell)));
            is_changed && (self.checks_crossings || self.is_entry(cells))
        };
        let checked: Vec<_> = runs.iter().filter(is_checked).collect();
        let fills = (0..LETTERS.len().pow(open.len() as u32)).map(assign);
        fills
            .filter(|fill| {
                self.is_valid(checked.iter().map(|cells| self.word(fill, cells)), &given)
            })
            .collect()
    }

    /// `given` has the words that were given in full, and whether each is in the region.
    fn is_valid(&self, slots: impl Iterator<Item = String>, given: &[(String, bool)]) -> bool {
        let is_free = |word: &str| given.iter().all(|(other, _)| !self.conflict(word, other));
        let mut complete = Vec::<String>::new();
        for slot in slots {
            if slot.contains('.') {
                let agrees = |(own, other)| own == b'.' || own == other;
                let matches = |word: &&String| {
                    word.len() == slot.len() && slot.bytes().zip(word.bytes()).all(agrees)
                };
                if !self.words.keys().filter(matches).any(|word| is_free(word)) {
                    return false;
                }
            } else if self.words.contains_key(&slot)
                && is_free(&slot)
                && complete.iter().all(|other| !self.conflict(&slot, other))
            {
                complete.push(slot);
            } else {
                return false;
            }
        }
        let is_repeated = |word| given.iter().filter(|(other, _)| other == word).count() > 1;
        self.rules.allow_repeats
            || !given.iter().any(|(word, is_entry)| *is_entry && is_repeated(word))
    }

    fn conflict(&self, one: &str, other: &str) -> bool {
        let shares =
            |limit: usize| (limit..one.len()).any(|end| other.contains(&one[end - limit..=end]));
        one == other && !self.rules.allow_repeats
            || self.rules.max_shared_substring.is_some_and(shares)
    }
}
