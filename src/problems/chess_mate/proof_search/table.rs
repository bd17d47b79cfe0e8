//! The transposition table of the proof search.
//!
//! An entry holds its whole position, so a hash collision cannot change a result. The table grows by
//! linear hashing, one small segment at a time. So it never stalls a slice to rehash, and can stop
//! growing whenever memory is short. A new entry replaces the one that took the least work.

use cozy_chess::{BitBoard, Board, Color, Move, Piece, Rank, Square};

use super::numbers::Numbers;
use crate::memory::Reservation;
use crate::problems::chess_mate::rules::can_capture_en_passant;

const BUCKET_SLOTS: usize = 8;
const SEGMENT_BUCKETS: usize = 64;

/// About 26 KiB.
pub const SEGMENT_BYTES: usize = size_of::<Segment>();

/// A tag holds the bits of the hash that choose the segment, above the logarithm of the entry's
/// work. A tag of 0 marks a free slot.
const WORK_BITS: u32 = 6;
const WORK_MASK: u32 = (1 << WORK_BITS) - 1;

/// What is known about a position. Depths count the attacker's moves.
#[derive(Clone, Copy)]
pub struct Entry {
    planes: [BitBoard; 4],
    /// The attacker mates within this depth.
    pub proved_within: u8,
    /// The attacker needs at least this depth.
    pub needs_at_least: u8,
    /// The attacker's move that mates within `proved_within`, or the defender's last choice.
    pub best: Option<Move>,
    /// The depth at which the depth-first search of `best` was interrupted, or 0.
    pub interrupted_at: u8,
    /// The depth to which `numbers` apply, or 0.
    pub numbers_depth: u8,
    pub numbers: Numbers,
}

impl Entry {
    const UNKNOWN: Self = Self {
        planes: [BitBoard::EMPTY; 4],
        proved_within: u8::MAX,
        needs_at_least: 0,
        best: None,
        interrupted_at: 0,
        numbers_depth: 0,
        numbers: Numbers::DISPROVED,
    };

    /// The result for a depth, if it is known.
    pub fn result(&self, depth: u8) -> Option<Numbers> {
        let proved = (self.proved_within <= depth).then_some(Numbers::PROVED);
        proved.or((self.needs_at_least > depth).then_some(Numbers::DISPROVED))
    }
}

/// The tags are kept apart, so that most probes for absent positions read little memory.
struct Segment {
    tags: [[u32; BUCKET_SLOTS]; SEGMENT_BUCKETS],
    entries: [[Entry; BUCKET_SLOTS]; SEGMENT_BUCKETS],
}

impl Segment {
    fn empty() -> Box<Self> {
        Box::new(Self { tags: [[0; _]; _], entries: [[Entry::UNKNOWN; _]; _] })
    }
}

pub struct Table {
    segments: Vec<Box<Segment>>,
    entries: usize,
    /// The segments that the search has reserved memory for.
    reserved_segments: usize,
    max_segments: usize,
    /// The memory of any further segments.
    extra: Option<Reservation>,
    /// Tests clear most of the hash, to force collisions.
    pub(super) hash_mask: u64,
}

impl Table {
    pub fn new(reserved_segments: usize) -> Self {
        Self {
            segments: vec![Segment::empty()],
            entries: 0,
            reserved_segments,
            max_segments: reserved_segments,
            extra: None,
            hash_mask: u64::MAX,
        }
    }

    /// Lets the table grow to `max_segments`, as far as the reservation's budget has free memory.
    pub fn allow_growth(&mut self, extra: Reservation, max_segments: usize) {
        (self.extra, self.max_segments) = (Some(extra), max_segments);
    }

    #[inline(always)]
    pub fn get(&self, board: &Board) -> Option<&Entry> {
        let (segment, bucket, tag) = self.locate(board);
        let segment = &self.segments[segment];
        Some(&segment.entries[bucket][segment.find(bucket, tag, board)?])
    }

    /// The position's entry, which is created if necessary. `ticks` is the work that it records.
    pub fn update(&mut self, board: &Board, ticks: u64) -> &mut Entry {
        if 2 * self.entries > self.segments.len() * SEGMENT_BUCKETS * BUCKET_SLOTS {
            self.try_grow();
        }
        let (segment, bucket, tag) = self.locate(board);
        let segment = &mut self.segments[segment];
        let slot = segment.find(bucket, tag, board).unwrap_or_else(|| {
            let tags = &mut segment.tags[bucket];
            let slot = (0..BUCKET_SLOTS).min_by_key(|&slot| tags[slot] & WORK_MASK).unwrap_or(0);
            self.entries += usize::from(tags[slot] == 0);
            tags[slot] = tag;
            segment.entries[bucket][slot] = Entry { planes: planes(board), ..Entry::UNKNOWN };
            slot
        });
        let stored = &mut segment.tags[bucket][slot];
        *stored = (*stored).max(tag | ticks.max(2).ilog2());
        &mut segment.entries[bucket][slot]
    }

    /// The position's segment and bucket, and its tag without the work.
    #[inline(always)]
    fn locate(&self, board: &Board) -> (usize, usize, u32) {
        let hash =
            if can_capture_en_passant(board) { board.hash() } else { board.hash_without_ep() };
        let hash = hash & self.hash_mask;
        let tag = hash as u32 & !WORK_MASK;
        (self.segment_of(tag), (hash >> 32) as usize % SEGMENT_BUCKETS, tag)
    }

    #[inline(always)]
    fn segment_of(&self, tag: u32) -> usize {
        let span = self.segments.len().next_power_of_two();
        let index = (tag >> WORK_BITS) as usize & (span - 1);
        if index < self.segments.len() { index } else { index - span / 2 }
    }

    /// Adds a segment, and moves to it half of the entries of the next one in turn.
    fn try_grow(&mut self) {
        let new = self.segments.len();
        let extra_bytes = (new + 1).saturating_sub(self.reserved_segments) * SEGMENT_BYTES;
        if new >= self.max_segments {
            return;
        }
        if extra_bytes > 0
            && !self.extra.as_mut().is_some_and(|extra| extra.try_resize(extra_bytes))
        {
            // Asking again for every entry would contend for the budget's lock.
            self.entries /= 2;
            return;
        }
        let span = (new + 1).next_power_of_two();
        let (old, mut added) = (&mut self.segments[new - span / 2], Segment::empty());
        for bucket in 0..SEGMENT_BUCKETS {
            for slot in 0..BUCKET_SLOTS {
                if (old.tags[bucket][slot] >> WORK_BITS) as usize & (span - 1) == new {
                    added.tags[bucket][slot] = std::mem::take(&mut old.tags[bucket][slot]);
                    added.entries[bucket][slot] = old.entries[bucket][slot];
                }
            }
        }
        self.segments.push(added);
    }
}

impl Segment {
    #[inline(always)]
    fn find(&self, bucket: usize, tag: u32, board: &Board) -> Option<usize> {
        (0..BUCKET_SLOTS).find(|&slot| {
            let stored = self.tags[bucket][slot];
            stored & !WORK_MASK == tag
                && stored != 0
                && self.entries[bucket][slot].planes == planes(board)
        })
    }
}

/// Encodes a position without loss, as a quad bitboard. Three planes number the piece on each square
/// from 1 to 6, or 7 for a rook that may castle and a pawn that may be captured en passant. The fourth
/// holds the white pieces, and also the empty squares if Black is to move.
#[inline(always)]
fn planes(board: &Board) -> [BitBoard; 4] {
    let mut special = BitBoard::EMPTY;
    for side in Color::ALL {
        let rights = board.castle_rights(side);
        for file in [rights.short, rights.long].into_iter().flatten() {
            special |= Square::new(file, Rank::First.relative_to(side)).bitboard();
        }
    }
    if let Some(file) = board.en_passant().filter(|_| can_capture_en_passant(board)) {
        special |= Square::new(file, Rank::Fifth.relative_to(board.side_to_move())).bitboard();
    }
    let [pawns, knights, bishops, rooks, queens, kings] = Piece::ALL.map(|kind| board.pieces(kind));
    let colors = match board.side_to_move() {
        Color::White => board.colors(Color::White),
        Color::Black => !board.colors(Color::Black),
    };
    [
        special | pawns | bishops | queens,
        special | knights | bishops | kings,
        special | rooks | queens | kings,
        colors,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::chess_mate::rules::{after, move_groups};

    #[test]
    fn positions_with_the_same_hash_are_told_apart() {
        let boards =
            ["w KQ d6", "w KQ -", "w K -", "w Q -", "w Qq -", "w - -", "b - -"].map(|state| {
                format!("r3k3/8/8/3pP3/8/8/8/R3K2R {state} 0 1").parse::<Board>().unwrap()
            });
        let mut table = Table { hash_mask: 0, ..Table::new(1) };
        for (board, depth) in boards.iter().zip(1..) {
            assert!(table.get(board).is_none(), "{board}");
            table.update(board, 1).needs_at_least = depth;
        }
        assert_eq!(
            boards.map(|board| table.get(&board).unwrap().needs_at_least),
            [1, 2, 3, 4, 5, 6, 7]
        );
    }

    #[test]
    fn growing_keeps_the_entries_that_took_much_work() {
        let successors = |boards: Vec<Board>| {
            let of = |board: Board| {
                move_groups(&board).into_iter().flatten().map(move |play| after(&board, play))
            };
            Vec::from_iter(boards.into_iter().flat_map(of))
        };
        let (mut table, costly) = (Table::new(7), successors(successors(vec![Board::startpos()])));
        costly.iter().for_each(|board| table.update(board, 1_000).proved_within = 3);
        successors(costly.clone())
            .iter()
            .for_each(|board| table.update(board, 1).proved_within = 4);
        assert_eq!(table.segments.len(), 7);
        let kept = Vec::from_iter(costly.iter().filter_map(|board| table.get(board)));
        assert!(
            kept.len() >= 390 && kept.iter().all(|entry| entry.proved_within == 3),
            "{}",
            kept.len()
        );
    }
}
