//! Animates a search in the terminal.
//!
//! The stream is read no faster than it is shown, so backpressure slows the search to match.

mod frame;
mod replay;
mod screen;

use std::io;
use std::num::NonZeroU32;
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
pub use screen::restore_terminal;
use tokio_util::sync::CancellationToken;

use self::replay::Replay;
use self::screen::Screen;
use super::flags::Speed;
use super::terminal;
use crate::schema::solve_response::Event;

const FRAME_TIME: Duration = Duration::from_millis(25);

/// How long a solution stays on the screen, in steps.
const STEPS_PER_SOLUTION: f64 = 10.0;

/// How long the final state stays on the screen, in frames.
const FINAL_FRAMES: usize = 40;

/// Restores the terminal when dropped.
pub struct Animation {
    screen: Screen,
    replay: Replay,
    speed: Speed,
    is_paused: bool,
    was_quit: bool,
    /// How many steps may be shown before the next frame. Time and the step key add to it.
    step_budget: f64,
    interrupt: CancellationToken,
}

/// Returns whether there is a terminal to draw on, and prints a note if there is not.
pub fn check_terminal() -> bool {
    if !terminal::can_animate() {
        terminal::print_note("Standard error is not a terminal, so the search is not shown.");
    }
    terminal::can_animate()
}

impl Animation {
    pub fn open(speed: Speed, interrupt: &CancellationToken) -> io::Result<Self> {
        Ok(Self {
            screen: Screen::open()?,
            replay: Replay::default(),
            speed,
            is_paused: false,
            was_quit: false,
            step_budget: 0.0,
            interrupt: interrupt.clone(),
        })
    }

    /// Whether the user has quit, and so wants no result that has not been shown.
    pub fn was_quit(&self) -> bool {
        self.was_quit
    }

    /// Returns once the event has been on the screen for long enough.
    pub async fn show(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::Started(started) => self.replay = Replay::new(started),
            Event::Steps(batch) => {
                for step in &batch.steps() {
                    self.wait_for_step_budget().await?;
                    self.replay.apply(step);
                }
            }
            Event::Progress(progress) if self.speed == Speed::Full => {
                self.next_frame().await?;
                self.wait_for_step_budget().await?;
                self.replay.jump_to(progress);
            }
            Event::Progress(_) => {}
            Event::Solutions(batch) => {
                batch.solutions.iter().for_each(|solution| self.replay.record_solution(solution));
                if self.speed != Speed::Full && !self.is_paused {
                    self.step_budget -= STEPS_PER_SOLUTION;
                }
            }
            Event::Summary(summary) => {
                self.replay.end(summary, self.speed == Speed::Full);
                self.step_budget = 0.0;
                for _ in 0..FINAL_FRAMES {
                    if !self.interrupt.is_cancelled() {
                        self.next_frame().await?;
                    }
                }
                if self.is_paused {
                    self.wait_for_step_budget().await?;
                }
            }
        }
        Ok(())
    }

    async fn wait_for_step_budget(&mut self) -> io::Result<()> {
        let is_unthrottled = |this: &Self| {
            this.interrupt.is_cancelled() || (this.speed == Speed::Full && !this.is_paused)
        };
        while self.step_budget < 1.0 && !is_unthrottled(self) {
            self.next_frame().await?;
        }
        self.step_budget = (self.step_budget - 1.0).max(0.0);
        Ok(())
    }

    /// Draws a frame, waits until the next one is due, and handles key presses.
    pub async fn next_frame(&mut self) -> io::Result<()> {
        let speed_label = match self.speed {
            _ if self.is_paused => "paused".to_owned(),
            Speed::Full => "full speed".to_owned(),
            Speed::StepsPerSecond(steps) => {
                terminal::format_count(steps.get().into(), "step") + " per second"
            }
        };
        self.screen.draw(|size| frame::compose(&self.replay, &speed_label, size))?;
        tokio::time::sleep(FRAME_TIME).await;
        if let (Speed::StepsPerSecond(steps), false) = (self.speed, self.is_paused) {
            // Time spent waiting for the server does not accumulate into a burst of steps.
            self.step_budget =
                self.step_budget.min(1.0) + f64::from(steps.get()) * FRAME_TIME.as_secs_f64();
        }
        while event::poll(Duration::ZERO)? {
            if let Some(key) = event::read()?.as_key_press_event() {
                self.handle_key(key);
            }
        }
        Ok(())
    }

    fn handle_key(&mut self, key: KeyEvent) {
        match key.code {
            // In raw mode, Ctrl-C arrives as a key press rather than as a signal.
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => self.interrupt.cancel(),
            KeyCode::Char('q') | KeyCode::Esc => {
                self.was_quit = true;
                self.interrupt.cancel();
            }
            KeyCode::Char(' ') => (self.is_paused, self.step_budget) = (!self.is_paused, 0.0),
            KeyCode::Char('n') | KeyCode::Right => {
                self.step_budget = if self.is_paused { self.step_budget + 1.0 } else { 1.0 };
                self.is_paused = true;
            }
            KeyCode::Char('+' | '=') | KeyCode::Up => {
                self.change_speed(|now| now.saturating_mul(2))
            }
            KeyCode::Char('-') | KeyCode::Down => self.change_speed(|now| now / 2),
            _ => {}
        }
    }

    fn change_speed(&mut self, change: impl FnOnce(u32) -> u32) {
        if let Speed::StepsPerSecond(steps) = &mut self.speed {
            *steps = NonZeroU32::new(change(steps.get())).unwrap_or(*steps);
        }
    }
}
