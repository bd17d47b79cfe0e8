//! The ways to cut the word into the board's tiles.
//!
//! With tiles of one letter there is one way, a chain. With `A`, `N`, `Y` and `NY`, the word
//! `ANY` has two, which share their first piece. Joints are numbered from 0 at the word's start,
//! and every piece lies on some way from the first joint to the last.

use super::puzzle::{Kind, Letter};

/// A tile of some kind that leads from one joint to a later one.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub from: u32,
    pub to: u32,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub struct Spelling {
    /// Sorted by `from`. Empty if the tiles cannot spell the word.
    pieces: Vec<Piece>,
    /// Where each joint's pieces start, and one more to close the last.
    starts: Vec<usize>,
    /// The fewest tiles that lead from each joint to the end.
    fewest_tiles: Vec<u32>,
}

impl Spelling {
    pub fn new(word: &[Letter], kind_letters: &[Vec<Letter>]) -> Self {
        let mut kinds: Vec<(&[Letter], Kind)> = kind_letters
            .iter()
            .map(Vec::as_slice)
            .zip(0..)
            .filter(|(letters, _)| !letters.is_empty())
            .collect();
        kinds.sort_unstable();

        let mut pieces = Vec::new();
        let mut is_reached = vec![false; word.len() + 1];
        is_reached[0] = true;
        for from in 0..word.len() {
            // Sorted, the kinds that start alike stand together, the shortest first.
            let mut alike = if is_reached[from] { &kinds[..] } else { &[] };
            for (length, letter) in word[from..].iter().enumerate() {
                alike = &alike
                    [alike.partition_point(|(letters, _)| letters.get(length) < Some(letter))..];
                alike = &alike[..alike.partition_point(|(letters, _)| letters[length] == *letter)];
                let Some(&(letters, kind)) = alike.first() else { break };
                if letters.len() == length + 1 {
                    is_reached[from + letters.len()] = true;
                    pieces.push(Piece {
                        from: from as u32,
                        to: (from + letters.len()) as u32,
                        kind,
                    });
                }
            }
        }
        Self::from_pieces(keep_complete(pieces, word.len()))
    }

    /// The one way of spelling `kinds`.
    pub fn chain_of(kinds: &[Kind]) -> Self {
        Self::from_pieces(
            (0..).zip(kinds).map(|(from, &kind)| Piece { from, to: from + 1, kind }).collect(),
        )
    }

    /// The same from the word's end to its start.
    pub fn reversed(&self) -> Self {
        let end = self.end();
        let turn =
            |piece: &Piece| Piece { from: end - piece.to, to: end - piece.from, kind: piece.kind };
        let mut pieces: Vec<_> = self.pieces.iter().map(turn).collect();
        pieces.sort_by_key(|piece| piece.from);
        Self::from_pieces(pieces)
    }

    fn from_pieces(pieces: Vec<Piece>) -> Self {
        // With no pieces, the end is a joint that nothing leads to.
        let end = pieces.iter().map(|piece| piece.to).max().unwrap_or(1);
        let starts =
            (0..=end + 1).map(|joint| pieces.partition_point(|piece| piece.from < joint)).collect();
        let mut fewest_tiles = vec![u32::MAX; end as usize + 1];
        fewest_tiles[end as usize] = 0;
        for piece in pieces.iter().rev() {
            let through = fewest_tiles[piece.to as usize] + 1;
            fewest_tiles[piece.from as usize] = fewest_tiles[piece.from as usize].min(through);
        }
        Self { pieces, starts, fewest_tiles }
    }

    /// The last joint.
    pub fn end(&self) -> u32 {
        self.fewest_tiles.len() as u32 - 1
    }

    /// Whether there is exactly one way. Then piece `n` leads from joint `n` to the next.
    pub fn is_chain(&self) -> bool {
        self.pieces.len() == self.fewest_tiles[0] as usize
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The numbers of the pieces from `joint` and from all later ones.
    pub fn pieces_after(&self, joint: u32) -> std::ops::Range<usize> {
        self.starts[joint as usize]..self.pieces.len()
    }

    /// The joint that a tile of `kind` leads to, if it fits at `joint`.
    #[inline]
    pub fn follow(&self, joint: u32, kind: Kind) -> Option<u32> {
        let pieces = &self.pieces[self.starts[joint as usize]..self.starts[joint as usize + 1]];
        pieces.iter().find(|piece| piece.kind == kind).map(|piece| piece.to)
    }

    pub fn fewest_tiles(&self, joint: u32) -> usize {
        self.fewest_tiles[joint as usize] as usize
    }
}

/// Drops the pieces that do not lead to the word's end, and numbers the joints that are left.
fn keep_complete(mut pieces: Vec<Piece>, length: usize) -> Vec<Piece> {
    let mut leads_to_end = vec![false; length + 1];
    leads_to_end[length] = true;
    for piece in pieces.iter().rev() {
        leads_to_end[piece.from as usize] |= leads_to_end[piece.to as usize];
    }
    pieces.retain(|piece| leads_to_end[piece.to as usize]);

    let mut joints = vec![0; length + 1];
    for offset in 0..length {
        joints[offset + 1] = joints[offset] + u32::from(leads_to_end[offset]);
    }
    for piece in &mut pieces {
        (piece.from, piece.to) = (joints[piece.from as usize], joints[piece.to as usize]);
    }
    pieces
}
