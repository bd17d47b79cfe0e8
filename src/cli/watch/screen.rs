//! Borrows the terminal, and gives it back as it was.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::Print;
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};

/// For a terminal that does not know its own.
const USUAL_SIZE: Size = Size { columns: 80, rows: 24 };

static IS_BORROWED: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

pub struct Screen {
    shown: Option<(Size, Vec<String>)>,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        // A panic's message would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore_terminal();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        IS_BORROWED.store(true, Ordering::SeqCst);
        let screen = Self { shown: None };
        execute!(io::stderr(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, Hide)?;
        Ok(screen)
    }

    pub fn draw(&mut self, compose: impl FnOnce(Size) -> Vec<String>) -> io::Result<()> {
        let size = match terminal::size() {
            Ok((columns @ 1.., rows @ 1..)) => Size { columns: columns.into(), rows: rows.into() },
            _ => USUAL_SIZE,
        };
        let frame = (size, compose(size));
        if self.shown.as_ref() == Some(&frame) {
            return Ok(());
        }
        // In one write, and over the last frame rather than a cleared screen, against flicker.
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

/// Does nothing unless the terminal is borrowed. A terminal that is gone needs no restoring.
pub fn restore_terminal() {
    if IS_BORROWED.swap(false, Ordering::SeqCst) {
        let _ = terminal::disable_raw_mode();
        let _ =
            execute!(io::stderr(), Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
    }
}
