//! The Backtrack command-line client.

fn main() -> std::process::ExitCode {
    backtrack::run_client()
}
