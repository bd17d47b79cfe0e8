//! The progress bar, which is shown only on a terminal.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::terminal::{self, format_count};
use crate::schema::Progress;

/// The bar appears only after this long.
const DELAY: Duration = Duration::from_millis(400);

const LENGTH: u64 = 10_000;

/// Clears itself when dropped.
pub struct ProgressDisplay {
    bar: ProgressBar,
    start_time: Instant,
    time_limit: Option<Duration>,
    /// The first fraction reported, and its time. A resumed search does not start at zero.
    first_sample: Option<(f64, Instant)>,
}

impl ProgressDisplay {
    pub fn new(time_limit: Option<Duration>) -> Self {
        let time_limit = time_limit.filter(|limit| !limit.is_zero());
        Self {
            bar: ProgressBar::hidden(),
            start_time: Instant::now(),
            time_limit,
            first_sample: None,
        }
    }

    pub fn show_search(&mut self, progress: &Progress) {
        let solutions = format_count(progress.solution_count, "solution");
        let nodes = format_count(progress.nodes, "node");
        self.show(progress.fraction_done, &format!("{solutions}, {nodes}"));
    }

    /// Returns the bar's text, even if the bar is hidden.
    pub fn show(&mut self, fraction: Option<f64>, done: &str) -> String {
        let message = match self.time_left(fraction) {
            Some(left) => format!("{} left; {done}", HumanDuration(left)),
            None => done.to_owned(),
        };
        if self.start_time.elapsed() < DELAY || !terminal::can_animate() {
            return message;
        }
        let template = match fraction {
            Some(_) => "[{bar:20}] {percent:>2}% {wide_msg}",
            None => "{wide_msg}",
        };
        let style = ProgressStyle::with_template(template).expect("both templates are valid");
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
        let by_rate = fraction.and_then(|fraction| {
            let (first_sample, since) =
                *self.first_sample.get_or_insert((fraction, Instant::now()));
            let rate = (fraction - first_sample) / since.elapsed().as_secs_f64();
            // Drop estimates above about 2,000 years, since formatting them could overflow.
            Duration::try_from_secs_f64((1.0 - fraction) / rate)
                .ok()
                .filter(|left| left.as_secs() < 1 << 36)
        });
        let by_limit = self.time_limit.map(|limit| limit.saturating_sub(self.start_time.elapsed()));
        by_rate.into_iter().chain(by_limit).min()
    }

    /// Hides the bar until the next call of `show`.
    pub fn clear(&mut self) {
        std::mem::replace(&mut self.bar, ProgressBar::hidden()).finish_and_clear();
    }

    /// Hides the bar while `write` prints.
    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        self.bar.suspend(write)
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}
