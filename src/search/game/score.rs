//! Scores, alpha-beta windows and mate distance pruning.
//!
//! Wins are scored by their distance. A window that only a win can improve on therefore limits the
//! depth that is worth searching.

/// A win in `n` plies scores `WIN - n`, and a loss in `n` plies the negative of that.
const WIN: i16 = 10_000;

/// Scores beyond this are wins or losses. No evaluation is this large, and no win this slow.
const DECISIVE: i16 = 9_000;

/// The value of a position to its side to move. The plies to a win are counted from that position,
/// and not from the root, so a score is valid wherever in the tree the position occurs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i16);

impl Score {
    pub const EVEN: Self = Self(0);
    pub(super) const LOWEST: Self = Self(-WIN - 1);
    pub(super) const HIGHEST: Self = Self(WIN + 1);

    pub fn heuristic(points: i16) -> Self {
        debug_assert!(points.abs() < DECISIVE);
        Self(points)
    }

    pub fn win_in(plies: i16) -> Self {
        Self(WIN - plies)
    }

    pub(super) fn loss_in(plies: i16) -> Self {
        Self(plies - WIN)
    }

    pub fn points(self) -> i16 {
        self.0
    }

    pub fn is_win(self) -> bool {
        self.0 > DECISIVE
    }

    /// The same score from the other side's view, one ply earlier.
    pub(super) fn before_move(self) -> Self {
        Self(self.outcome() - self.0)
    }

    /// The inverse of [`Self::before_move`].
    fn after_move(self) -> Self {
        Self(-self.outcome() - self.0)
    }

    /// 1 for a win, -1 for a loss, else 0.
    fn outcome(self) -> i16 {
        i16::from(self.0 > DECISIVE) - i16::from(self.0 < -DECISIVE)
    }
}

/// An exact score is needed strictly between `alpha` and `beta`. Outside, a bound is enough.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

/// What a search with a given window has to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowKind {
    /// Only whether the side to move wins within the depth.
    Win,
    /// Only whether it loses within the depth.
    Loss,
    /// The score at the depth.
    Score,
}

impl Window {
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: Score::HIGHEST }
    }

    /// The window that tests only whether `alpha` can be exceeded, which is much cheaper to search.
    pub fn null_window(self) -> Self {
        Self { beta: Score(self.alpha.0 + 1), ..self }
    }

    pub fn after_move(self) -> Self {
        Self { alpha: self.beta.after_move(), beta: self.alpha.after_move() }
    }

    /// The window's kind with `depth` plies left, and the depth that is relevant to it. A side wins
    /// by its own move, so wins are an odd number of plies away and losses an even number.
    pub fn kind(self, depth: i16) -> (WindowKind, i16) {
        if self.alpha.outcome() > 0 {
            (WindowKind::Win, (WIN - self.alpha.0 - 2) | 1)
        } else if self.beta.outcome() < 0 {
            (WindowKind::Loss, (WIN + self.beta.0 - 1) & !1)
        } else {
            (WindowKind::Score, depth)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_negates_a_score_and_shortens_the_distance_to_mate() {
        for (before, after) in [
            (Score::win_in(1), Score::loss_in(0)),
            (Score::loss_in(6), Score::win_in(5)),
            (Score::heuristic(-140), Score::heuristic(140)),
        ] {
            assert_eq!((before.after_move(), after.before_move()), (after, before));
        }
    }

    #[test]
    fn only_a_quicker_win_can_beat_a_win() {
        let window = Window::above(Score::win_in(7));
        assert_eq!(window.kind(30), (WindowKind::Win, 5));
        assert_eq!(window.after_move().kind(29), (WindowKind::Loss, 4));
        assert_eq!(Window::above(Score::loss_in(4)).kind(30), (WindowKind::Score, 30));
        assert_eq!(Window::above(Score::loss_in(4)).null_window().kind(30), (WindowKind::Loss, 4));
    }
}
