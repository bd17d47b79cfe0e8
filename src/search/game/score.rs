//! How well a side stands, and which part of that the search needs to know.

/// Winning in `n` plies scores this less `n`, and losing in `n` plies the opposite.
const WIN: i16 = 10_000;

/// No guess is this large, and no win this slow.
const DECISIVE: i16 = 9_000;

/// The worth of a position to its side to move. The plies to a win count from that position, not
/// from the root, so a score holds wherever in the tree the position turns up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i16);

impl Score {
    pub const EVEN: Self = Self(0);
    pub(super) const LOWEST: Self = Self(-WIN - 1);
    pub(super) const HIGHEST: Self = Self(WIN + 1);

    pub fn guess(points: i16) -> Self {
        debug_assert!(points.abs() < DECISIVE);
        Self(points)
    }

    pub(super) fn win_in(plies: i16) -> Self {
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

    /// The same score as the other side saw it, one ply earlier.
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

/// The scores that matter lie strictly between `alpha` and `beta`. Of any other, a bound will do.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

/// What a window leaves to be found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stake {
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

    /// Asks only whether `alpha` can be beaten, which is far cheaper than by how much.
    pub fn narrowed(self) -> Self {
        Self { beta: Score(self.alpha.0 + 1), ..self }
    }

    pub fn after_move(self) -> Self {
        Self { alpha: self.beta.after_move(), beta: self.alpha.after_move() }
    }

    /// What is at stake with `depth` plies left, and how many of them can bear on it. A side wins
    /// by its own move, so wins are an odd number of plies away and losses an even number.
    pub fn stake(self, depth: i16) -> (Stake, i16) {
        if self.alpha.outcome() > 0 {
            (Stake::Win, (WIN - self.alpha.0 - 2) | 1)
        } else if self.beta.outcome() < 0 {
            (Stake::Loss, (WIN + self.beta.0 - 1) & !1)
        } else {
            (Stake::Score, depth)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_turns_a_score_round_and_brings_the_end_nearer() {
        for (before, after) in [
            (Score::win_in(1), Score::loss_in(0)),
            (Score::loss_in(6), Score::win_in(5)),
            (Score::guess(-140), Score::guess(140)),
        ] {
            assert_eq!((before.after_move(), after.before_move()), (after, before));
        }
    }

    #[test]
    fn only_a_quicker_win_can_beat_a_win() {
        let window = Window::above(Score::win_in(7));
        assert_eq!(window.stake(30), (Stake::Win, 5));
        assert_eq!(window.after_move().stake(29), (Stake::Loss, 4));
        assert_eq!(Window::above(Score::loss_in(4)).stake(30), (Stake::Score, 30));
        assert_eq!(Window::above(Score::loss_in(4)).narrowed().stake(30), (Stake::Loss, 4));
    }
}
