//! Switches the terminal to raw mode and the alternate screen, and restores it afterwards.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};

/// Used if the terminal does not report its size.
const DEFAULT_SIZE: ScreenSize = ScreenSize { columns: 80, rows: 24 };

static IS_SCREEN_OPEN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ScreenSize {
    pub columns: usize,
    pub rows: usize,
}

pub struct Screen {
    shown: Option<(ScreenSize, Vec<String>)>,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        // Restore the terminal first, or a panic's message would be lost with the alternate screen.
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            previous_hook(panic);
        }));
        terminal::enable_raw_mode()?;
        IS_SCREEN_OPEN.store(true, Ordering::SeqCst);
        let screen = Self { shown: None };
        execute!(io::stderr(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, Hide)?;
        Ok(screen)
    }

    pub fn draw(&mut self, compose: impl FnOnce(ScreenSize) -> Vec<String>) -> io::Result<()> {
        let size = match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => {
                ScreenSize { columns: columns.into(), rows: rows.into() }
            }
            _ => DEFAULT_SIZE,
        };
        let frame = (size, compose(size));
        if self.shown.as_ref() == Some(&frame) {
            return Ok(());
        }
        // To avoid flicker, overwrite the last frame in a single write instead of clearing it.
        let mut bytes = Vec::new();
        for (row, line) in (0..).zip(frame.1.iter().take(size.rows)) {
            queue!(bytes, MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
        }
        queue!(bytes, Clear(ClearType::FromCursorDown))?;
        self.shown = Some(frame);
        io::stderr().write_all(&bytes)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore_terminal();
    }
}

/// Does nothing unless a screen is open. Errors are ignored: they mean that the terminal is gone.
pub fn restore_terminal() {
    if IS_SCREEN_OPEN.swap(false, Ordering::SeqCst) {
        let _ = terminal::disable_raw_mode();
        let _ =
            execute!(io::stderr(), Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
    }
}
