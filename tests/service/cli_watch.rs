//! `backtrack --watch`, in a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use crate::cli::{command, run};

const ENTER_ALTERNATE_SCREEN: &str = "\x1b[?1049h";
/// Shows the cursor, turns line wrapping on, and leaves the alternate screen.
const RESTORE_SCREEN: &str = "\x1b[?25h\x1b[?7h\x1b[?1049l";
const END_OF_LINE: &str = "\x1b[K";
const END_OF_FRAME: &str = "\x1b[J";

/// A running command whose three standard streams are a pseudo-terminal. It is killed when dropped.
struct Terminal {
    child: Child,
    master: File,
    initial_modes: LocalModes,
    chunks: Receiver<Vec<u8>>,
    unread: String,
    /// Fails a test that would otherwise wait forever for a frame.
    deadline: Instant,
}

impl Terminal {
    fn start(line: &str) -> Self {
        let master = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        fcntl_setfd(&master, FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&master).unwrap();
        pty::unlockpt(&master).unwrap();
        let name = pty::ptsname(&master, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(name, flags, Mode::empty()).unwrap();
        let size = Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&slave, size).unwrap();
        let initial_modes = termios::tcgetattr(&slave).unwrap().local_modes;

        let stream = || slave.try_clone().unwrap();
        let child =
            command(line).stdin(stream()).stdout(stream()).stderr(stream()).spawn().unwrap();
        let (sender, chunks) = mpsc::channel();
        let mut reader = master.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            // Linux reports an error instead of the end of the file once the command has exited.
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let deadline = Instant::now() + Duration::from_mins(2);
        let mut terminal =
            Self { child, master, initial_modes, chunks, unread: String::new(), deadline };
        terminal.read_until(ENTER_ALTERNATE_SCREEN);
        assert!(!terminal.modes().intersects(LocalModes::ICANON | LocalModes::ECHO));
        terminal
    }

    fn modes(&self) -> LocalModes {
        termios::tcgetattr(&self.master).unwrap().local_modes
    }

    fn press(&mut self, keys: &str) {
        self.master.write_all(keys.as_bytes()).unwrap();
    }

    /// Returns `false` at the end of the output.
    fn read_more(&mut self) -> bool {
        match self.chunks.recv_timeout(self.deadline.saturating_duration_since(Instant::now())) {
            Ok(chunk) => self.unread += &String::from_utf8_lossy(&chunk),
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("timed out after {:?}", self.unread),
        }
        true
    }

    /// Consumes the output up to and including `marker`, and returns the text before it.
    fn read_until(&mut self, marker: &str) -> String {
        while !self.unread.contains(marker) {
            assert!(self.read_more(), "no {marker:?} in {:?}", self.unread);
        }
        let unread = std::mem::take(&mut self.unread);
        let (before, after) = unread.split_once(marker).unwrap();
        self.unread = after.to_owned();
        before.to_owned()
    }

    /// The text of the next frame, without styles or margins.
    fn next_frame(&mut self) -> String {
        let frame = self.read_until(END_OF_FRAME).replace(END_OF_LINE, "\n");
        // An escape sequence ends at its first letter.
        let after_sequence =
            |piece: &str| piece.split_once(char::is_alphabetic).map(|(_, text)| text.to_owned());
        let text: String = frame.split('\x1b').filter_map(after_sequence).collect();
        text.trim().lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }

    fn wait_for_frame(&mut self, text: &str) -> String {
        std::iter::repeat_with(|| self.next_frame()).find(|frame| frame.contains(text)).unwrap()
    }

    /// Checks that the terminal is restored. Returns the exit code, and what was printed afterwards.
    fn finish(mut self) -> (i32, String) {
        self.read_until(RESTORE_SCREEN);
        while self.read_more() {}
        let code = self.child.wait().unwrap().code().unwrap();
        assert_eq!(self.modes(), self.initial_modes);
        (code, self.unread.replace("\r\n", "\n"))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // Both fail only if the command has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn keys_step_through_a_search_and_the_result_follows_the_animation() {
    let mut terminal = Terminal::start("queens 4 --strategy textbook --watch --speed 1");
    terminal.press(" ");
    let mut frame = terminal.wait_for_frame("paused");
    while !frame.contains("Chose Q at 1,2") {
        terminal.press("n");
        frame = terminal.next_frame();
    }
    let expected = "Q . . .\n. . Q .\n. . . .\n. Q . .\n\n\
                    Chose Q at 1,2\n\
                    Path Q(0,0) Q(3,1) Q(1,2)\n\
                    Depth 3, 4 nodes, 0 solutions, paused\n\n\
                    space pause   n step   + faster   - slower   q quit";
    assert_eq!(frame, expected);

    terminal.press("++++++++- ");
    terminal.wait_for_frame("128 steps per second");
    let (code, output) = terminal.finish();
    let (picture, summary) = output.split_once("1 solution ").unwrap();
    assert_eq!((code, picture), (0, ". . Q .\nQ . . .\n. . . Q\n. Q . .\n"));
    assert!(summary.starts_with("(8 nodes, "), "{summary}");
}

#[test]
fn a_key_or_a_signal_stops_the_search_and_restores_the_terminal() {
    for (speed, key) in [("20", Some("q")), ("full", Some("\x03")), ("20", None)] {
        let line = format!("queens 60 --strategy textbook --watch --speed {speed}");
        let mut terminal = Terminal::start(&line);
        terminal.wait_for_frame("Q(");
        match key {
            Some(key) => terminal.press(key),
            None => kill_process(Pid::from_child(&terminal.child), Signal::TERM).unwrap(),
        }
        let (code, output) = terminal.finish();
        assert_eq!(code, 3, "{output}");
        assert!(output.starts_with("No solution so far ("), "{output}");
        assert!(output.ends_with("). Stopped on request.\n"), "{output}");
    }
}

#[test]
fn quitting_does_not_print_a_solution_that_has_not_been_shown() {
    let mut terminal = Terminal::start("queens 8 --strategy textbook --watch --speed 1");
    terminal.wait_for_frame("Q(");
    terminal.press("q");
    let (code, output) = terminal.finish();
    assert!(code == 3 && output.starts_with("No solution so far ("), "{output}");
}

#[test]
fn a_solved_sudoku_has_box_lines_on_a_terminal() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(b"12343412214343..").unwrap();
    let line = format!("sudoku {} --watch --speed full", file.path().display());
    let (_, output) = Terminal::start(&line).finish();
    let top = "┌─────┬─────┐\n│ 1 2 │ 3 4 │\n│ 3 4 │ 1 2 │\n├─────┼─────┤\n";
    assert!(output.starts_with(top), "{output}");
}

#[test]
fn without_a_terminal_the_search_runs_unwatched() {
    let ran = run("queens 6 --count --watch", "");
    ran.assert_prints("4\n");
    let note = "Standard error is not a terminal, so the search is not shown.";
    assert_eq!(ran.stderr.lines().next(), Some(note));
}
