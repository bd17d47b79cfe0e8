//! The segmentation lattice of the word: a directed acyclic graph of the ways to split it into the
//! board's tiles. Its vertices are boundaries between letters, and its edges are segments.
//!
//! With one-letter tiles there is one segmentation, so the lattice is a chain. With the tiles `A`,
//! `N`, `Y` and `NY`, the word `ANY` has two, which share their first segment. Boundaries are
//! numbered from 0, and every segment is on some path from the first boundary to the last.

/// One of the word's distinct letters, numbered in order of first appearance.
pub type LetterId = u32;

/// An equivalence class of tiles: those that fold to the same letters.
pub type TileClass = u32;

/// A part of the word that one tile of `class` can cover, between two boundaries.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub from: u32,
    pub to: u32,
    pub class: TileClass,
}

#[derive(Clone, Debug)]
pub struct SegmentLattice {
    /// Sorted by `from`. Empty if the tiles cannot spell the word.
    segments: Vec<Segment>,
    /// The index of each boundary's first segment, followed by the number of segments.
    starts: Vec<usize>,
    /// The fewest tiles that lead from each boundary to the end.
    min_tiles: Vec<u32>,
}

impl SegmentLattice {
    pub fn new(word: &[LetterId], class_letters: &[Vec<LetterId>]) -> Self {
        let mut classes: Vec<(&[LetterId], TileClass)> = class_letters
            .iter()
            .map(Vec::as_slice)
            .zip(0..)
            .filter(|(letters, _)| !letters.is_empty())
            .collect();
        classes.sort_unstable();

        let mut segments = Vec::new();
        let mut is_reached = vec![false; word.len() + 1];
        is_reached[0] = true;
        for from in 0..word.len() {
            // In sorted order, the classes with a common prefix are adjacent, shortest first.
            let mut matching = if is_reached[from] { &classes[..] } else { &[] };
            for (length, letter) in word[from..].iter().enumerate() {
                matching = &matching
                    [matching.partition_point(|(letters, _)| letters.get(length) < Some(letter))..];
                matching = &matching
                    [..matching.partition_point(|(letters, _)| letters[length] == *letter)];
                let Some(&(letters, class)) = matching.first() else { break };
                if letters.len() == length + 1 {
                    is_reached[from + letters.len()] = true;
                    segments.push(Segment {
                        from: from as u32,
                        to: (from + letters.len()) as u32,
                        class,
                    });
                }
            }
        }
        Self::from_pieces(trim(segments, word.len()))
    }

    /// The lattice whose only segmentation is `classes`.
    pub fn chain_of(classes: &[TileClass]) -> Self {
        Self::from_pieces(
            (0..)
                .zip(classes)
                .map(|(from, &class)| Segment { from, to: from + 1, class })
                .collect(),
        )
    }

    /// The lattice of the reversed word.
    pub fn reversed(&self) -> Self {
        let end = self.end();
        let reverse = |segment: &Segment| Segment {
            from: end - segment.to,
            to: end - segment.from,
            class: segment.class,
        };
        let mut segments: Vec<_> = self.segments.iter().map(reverse).collect();
        segments.sort_by_key(|segment| segment.from);
        Self::from_pieces(segments)
    }

    fn from_pieces(segments: Vec<Segment>) -> Self {
        // With no segments, the end is an unreachable boundary.
        let end = segments.iter().map(|segment| segment.to).max().unwrap_or(1);
        let starts = (0..=end + 1)
            .map(|boundary| segments.partition_point(|segment| segment.from < boundary))
            .collect();
        let mut min_tiles = vec![u32::MAX; end as usize + 1];
        min_tiles[end as usize] = 0;
        for segment in segments.iter().rev() {
            let through = min_tiles[segment.to as usize] + 1;
            min_tiles[segment.from as usize] = min_tiles[segment.from as usize].min(through);
        }
        Self { segments, starts, min_tiles }
    }

    /// The last boundary.
    pub fn end(&self) -> u32 {
        self.min_tiles.len() as u32 - 1
    }

    /// Whether there is exactly one segmentation. If so, segment `n` starts at boundary `n`.
    pub fn is_chain(&self) -> bool {
        self.segments.len() == self.min_tiles[0] as usize
    }

    pub fn segments(&self) -> &[Segment] {
        &self.segments
    }

    /// The indices of the segments that start at or after `boundary`.
    pub fn segments_from(&self, boundary: u32) -> std::ops::Range<usize> {
        self.starts[boundary as usize]..self.segments.len()
    }

    /// The boundary that a tile of `class` leads to, if it fits at `boundary`.
    #[inline]
    pub fn follow(&self, boundary: u32, class: TileClass) -> Option<u32> {
        let segments =
            &self.segments[self.starts[boundary as usize]..self.starts[boundary as usize + 1]];
        segments.iter().find(|segment| segment.class == class).map(|segment| segment.to)
    }

    pub fn min_tiles(&self, boundary: u32) -> usize {
        self.min_tiles[boundary as usize] as usize
    }
}

/// Removes the segments that do not lead to the word's end, and renumbers the boundaries.
fn trim(mut segments: Vec<Segment>, length: usize) -> Vec<Segment> {
    let mut leads_to_end = vec![false; length + 1];
    leads_to_end[length] = true;
    for segment in segments.iter().rev() {
        leads_to_end[segment.from as usize] |= leads_to_end[segment.to as usize];
    }
    segments.retain(|segment| leads_to_end[segment.to as usize]);

    let mut boundaries = vec![0; length + 1];
    for offset in 0..length {
        boundaries[offset + 1] = boundaries[offset] + u32::from(leads_to_end[offset]);
    }
    for segment in &mut segments {
        (segment.from, segment.to) =
            (boundaries[segment.from as usize], boundaries[segment.to as usize]);
    }
    segments
}
