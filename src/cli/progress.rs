//! The progress bar of long work. It shows only on a terminal.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::terminal::{self, format_count};
use crate::schema::Progress;

/// Work that takes less shows no bar.
const DELAY: Duration = Duration::from_millis(400);

const LENGTH: u64 = 10_000;

/// Clears itself when dropped.
pub struct ProgressDisplay {
    bar: ProgressBar,
    began: Instant,
    time_limit: Option<Duration>,
    /// The first fraction seen, and when. A resumed search does not start from nothing.
    first: Option<(f64, Instant)>,
}

impl ProgressDisplay {
    pub fn new(time_limit: Option<Duration>) -> Self {
        let time_limit = time_limit.filter(|limit| !limit.is_zero());
        Self { bar: ProgressBar::hidden(), began: Instant::now(), time_limit, first: None }
    }

    pub fn show_search(&mut self, progress: &Progress) {
        let solutions = format_count(progress.solution_count, "solution");
        let nodes = format_count(progress.nodes, "node");
        self.show(progress.fraction_done, &format!("{solutions}, {nodes}"));
    }

    /// Returns the bar's text, whether it is seen or not.
    pub fn show(&mut self, fraction: Option<f64>, done: &str) -> String {
        let message = match self.time_left(fraction) {
            Some(left) => format!("{} left; {done}", HumanDuration(left)),
            None => done.to_owned(),
        };
        if self.began.elapsed() < DELAY || !terminal::can_animate() {
            return message;
        }
        let template = match fraction {
            Some(_) => "[{bar:20}] {percent:>2}% {wide_msg}",
            None => "{wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("both templates are sound");
        self.bar.set_style(style.progress_chars("=> "));
        if self.bar.is_hidden() {
            self.bar.set_length(LENGTH);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.set_position((fraction.unwrap_or(0.0) * LENGTH as f64) as u64);
        self.bar.set_message(message.clone());
        message
    }

    fn time_left(&mut self, fraction: Option<f64>) -> Option<Duration> {
        let by_pace = fraction.and_then(|fraction| {
            let (first, since) = *self.first.get_or_insert((fraction, Instant::now()));
            let pace = (fraction - first) / since.elapsed().as_secs_f64();
            // Capped at some thousand years, since the formatting adds to it.
            Duration::try_from_secs_f64((1.0 - fraction) / pace)
                .ok()
                .filter(|left| left.as_secs() < 1 << 36)
        });
        let by_limit = self.time_limit.map(|limit| limit.saturating_sub(self.began.elapsed()));
        by_pace.into_iter().chain(by_limit).min()
    }

    /// Takes the bar away until it is next shown.
    pub fn clear(&mut self) {
        std::mem::replace(&mut self.bar, ProgressBar::hidden()).finish_and_clear();
    }

    /// Keeps the bar out of the way of what `write` prints.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}
