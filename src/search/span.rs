//! Spans: the unexplored part of a search tree, as a path with a range of branches at each level.
//!
//! This is known as a guiding path in parallel search. The same value also serves to resume a
//! search.

/// One open node: its branches `next..end` are still to be tried, of `width` in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    pub next: u32,
    pub end: u32,
    pub width: u32,
}

impl Level {
    pub fn untried(self) -> u32 {
        self.end - self.next
    }
}

/// The open nodes from the root down. Each but the last is exploring its branch `next - 1`.
///
/// ```text
/// root     0 [1] 2  3  4      [n] is the current choice
///            /   ‾‾‾‾‾‾‾      ‾‾‾ is still to be tried
///     0  1 [2] 3
///          /   ‾
///      0  1  2
///         ‾‾‾‾
/// ```
///
/// The open nodes themselves have been visited. An empty list of levels means the whole tree,
/// including the root. A span is always a contiguous range of the depth-first order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub levels: Vec<Level>,
}

impl Span {
    /// An estimate of the share of the tree that lies in this span. Like Knuth's estimator, it
    /// assumes that all branches of a node are equally large, so it can mislead on an unbalanced
    /// tree.
    pub fn share(&self) -> f64 {
        if self.levels.is_empty() {
            return 1.0;
        }
        self.levels.iter().rev().fold(0.0, |below, level| {
            (below + f64::from(level.untried())) / f64::from(level.width.max(1))
        })
    }

    pub fn has_work(&self) -> bool {
        self.levels.is_empty() || self.levels.iter().any(|level| level.untried() > 0)
    }

    /// The span from where this one starts to the end of the tree. One without work has no start,
    /// unless it was the last.
    pub fn extended_to_end(mut self) -> Self {
        for level in &mut self.levels {
            level.end = level.width;
        }
        self
    }

    /// Whether the numbers are consistent. Only replaying the path shows that it exists in a tree.
    pub fn is_well_formed(&self) -> bool {
        let with_choice = self.levels.len().saturating_sub(1);
        self.levels.iter().all(|level| level.next <= level.end && level.end <= level.width)
            && self.levels[..with_choice].iter().all(|level| level.next > 0)
    }

    /// Whether `spans` follow each other in the tree without overlap.
    pub fn are_in_order(spans: &[Self]) -> bool {
        if spans.iter().any(|span| span.levels.is_empty()) {
            return spans.len() == 1;
        }
        let bounds: Vec<_> = spans.iter().filter_map(Self::bounds).collect();
        bounds.windows(2).all(|pair| {
            let ((_, last), (first, _)) = (&pair[0], &pair[1]);
            // If one path is a prefix of the other, one branch contains the other.
            last < first && !first.starts_with(last)
        })
    }

    /// The paths of the first and the last untried branch, if there is one.
    fn bounds(&self) -> Option<(Vec<u32>, Vec<u32>)> {
        let path = |depth: usize, branch: u32| {
            self.levels[..depth].iter().map(|level| level.next - 1).chain([branch]).collect()
        };
        let deepest = self.levels.iter().rposition(|level| level.untried() > 0)?;
        let shallowest = self.levels.iter().position(|level| level.untried() > 0)?;
        Some((
            path(deepest, self.levels[deepest].next),
            path(shallowest, self.levels[shallowest].end - 1),
        ))
    }
}

/// Where to split a span: just before `branch` of the node at `depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cut {
    depth: usize,
    branch: u32,
}

impl Cut {
    /// Halves the untried branches nearest the root, which are the largest.
    pub fn halfway(levels: &[Level]) -> Option<Self> {
        // The last level has no current choice, so it must keep a branch to have any work.
        let last = levels.len().checked_sub(1)?;
        let (depth, level) = (levels.iter().enumerate())
            .find(|&(depth, level)| level.untried() > u32::from(depth == last))?;
        Some(Self { depth, branch: level.next + level.untried() / 2 })
    }

    /// The cut about `branches` branches ahead at `depth`. If that node has too few, the rest is
    /// carried to its parent, as in adding two numbers.
    pub fn ahead(levels: &[Level], depth: usize, mut branches: u64) -> Option<Self> {
        for (depth, level) in levels.iter().enumerate().take(depth + 1).rev() {
            if branches < u64::from(level.untried()) {
                return Some(Self { depth, branch: level.next + branches as u32 });
            }
            branches = (branches - u64::from(level.untried())) / u64::from(level.width.max(1));
        }
        None
    }

    /// Whichever of the two the search would reach first.
    pub fn earlier(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |cut| (cut.depth, std::cmp::Reverse(cut.branch)))
    }

    /// Removes everything from the cut onward from `levels`, and returns it.
    pub fn apply(self, levels: &mut [Level]) -> Span {
        let mut rest = levels[..=self.depth].to_vec();
        rest[self.depth].next = self.branch;
        for level in &mut levels[..self.depth] {
            level.end = level.next;
        }
        levels[self.depth].end = self.branch;
        Span { levels: rest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(levels: &[(u32, u32, u32)]) -> Span {
        Span {
            levels: levels.iter().map(|&(next, end, width)| Level { next, end, width }).collect(),
        }
    }

    #[test]
    fn a_cut_divides_the_share_and_keeps_the_order() {
        let whole = span(&[(2, 5, 5), (3, 4, 4), (1, 3, 3)]);
        let cuts = [Cut::halfway(&whole.levels), Cut::ahead(&whole.levels, 2, 1)];
        for cut in cuts.into_iter().chain([Cut::ahead(&whole.levels, 2, 9)]) {
            let mut kept = whole.clone();
            let rest = cut.unwrap().apply(&mut kept.levels);
            assert!((kept.share() + rest.share() - whole.share()).abs() < 1e-12);
            assert!(Span::are_in_order(&[kept.clone(), rest.clone()]));
            assert!(!Span::are_in_order(&[rest, kept]));
        }
    }

    #[test]
    fn overlapping_spans_are_not_in_order() {
        let (branch, inside_it) = (span(&[(1, 2, 5)]), span(&[(2, 2, 5), (0, 4, 4)]));
        assert!(!Span::are_in_order(&[branch.clone(), inside_it.clone()]));
        assert!(!Span::are_in_order(&[inside_it, branch.clone()]));
        assert!(!Span::are_in_order(&[branch.clone(), branch.clone()]));
        assert!(!Span::are_in_order(&[Span::default(), branch]));
    }
}
