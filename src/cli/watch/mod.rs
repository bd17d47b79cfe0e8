//! Animates a search in the terminal.
//!
//! The pace is set by reading the stream no faster than it is shown, which holds the search back.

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

const FRAME: Duration = Duration::from_millis(25);

/// How many steps' time a solution stays in view.
const STEPS_A_SOLUTION: f64 = 10.0;

/// How many frames the end stays in view.
const FINAL_FRAMES: usize = 40;

/// Gives the terminal back when dropped.
pub struct Watch {
    screen: Screen,
    replay: Replay,
    speed: Speed,
    is_paused: bool,
    /// How many steps may be shown before the next frame. Time and the step key add to it.
    allowance: f64,
    interrupt: CancellationToken,
}

/// Whether there is a terminal to draw on. If not, it says so.
pub fn is_possible() -> bool {
    if !terminal::can_animate() {
        terminal::print_note("Standard error is no terminal, so the search is not shown.");
    }
    terminal::can_animate()
}

impl Watch {
    pub fn open(speed: Speed, interrupt: &CancellationToken) -> io::Result<Self> {
        Ok(Self {
            screen: Screen::open()?,
            replay: Replay::default(),
            speed,
            is_paused: false,
            allowance: 0.0,
            interrupt: interrupt.clone(),
        })
    }

    /// Returns when the event has had its time on the screen.
    pub async fn show(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::Started(started) => self.replay = Replay::new(started),
            Event::Steps(batch) => {
                for step in &batch.steps {
                    self.wait_for_turn().await?;
                    self.replay.take(step);
                }
            }
            Event::Progress(progress) if self.speed == Speed::Full => {
                self.next_frame().await?;
                self.wait_for_turn().await?;
                self.replay.jump_to(progress);
            }
            Event::Progress(_) => {}
            Event::Solutions(batch) => {
                batch.solutions.iter().for_each(|solution| self.replay.note_solution(solution));
                if self.speed != Speed::Full && !self.is_paused {
                    self.allowance -= STEPS_A_SOLUTION;
                }
            }
            Event::Summary(summary) => {
                self.replay.end(summary, self.speed == Speed::Full);
                self.allowance = 0.0;
                for _ in 0..FINAL_FRAMES {
                    if !self.interrupt.is_cancelled() {
                        self.next_frame().await?;
                    }
                }
                if self.is_paused {
                    self.wait_for_turn().await?;
                }
            }
        }
        Ok(())
    }

    async fn wait_for_turn(&mut self) -> io::Result<()> {
        let is_free = |watch: &Self| {
            watch.interrupt.is_cancelled() || (watch.speed == Speed::Full && !watch.is_paused)
        };
        while self.allowance < 1.0 && !is_free(self) {
            self.next_frame().await?;
        }
        self.allowance = (self.allowance - 1.0).max(0.0);
        Ok(())
    }

    /// Draws, waits out a frame, and answers the keys.
    pub async fn next_frame(&mut self) -> io::Result<()> {
        let pace = match self.speed {
            _ if self.is_paused => "paused".to_owned(),
            Speed::Full => "full speed".to_owned(),
            Speed::StepsASecond(steps) => {
                terminal::format_count(steps.get().into(), "step") + " a second"
            }
        };
        self.screen.draw(|size| frame::compose(&self.replay, &pace, size))?;
        tokio::time::sleep(FRAME).await;
        if let (Speed::StepsASecond(steps), false) = (self.speed, self.is_paused) {
            // Time spent waiting for the server is not saved up for a burst.
            self.allowance = self.allowance.min(1.0) + f64::from(steps.get()) * FRAME.as_secs_f64();
        }
        while event::poll(Duration::ZERO)? {
            if let Some(key) = event::read()?.as_key_press_event() {
                self.answer(key);
            }
        }
        Ok(())
    }

    fn answer(&mut self, key: KeyEvent) {
        match key.code {
            // The terminal is raw, so Ctrl-C is a key like any other.
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => self.interrupt.cancel(),
            KeyCode::Char('q') | KeyCode::Esc => self.interrupt.cancel(),
            KeyCode::Char(' ') => (self.is_paused, self.allowance) = (!self.is_paused, 0.0),
            KeyCode::Char('n') | KeyCode::Right => {
                self.allowance = if self.is_paused { self.allowance + 1.0 } else { 1.0 };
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
        if let Speed::StepsASecond(steps) = &mut self.speed {
            *steps = NonZeroU32::new(change(steps.get())).unwrap_or(*steps);
        }
    }
}
