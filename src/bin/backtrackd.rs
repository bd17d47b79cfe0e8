//! The Backtrack daemon.

fn main() -> std::process::ExitCode {
    backtrack::run_daemon()
}
