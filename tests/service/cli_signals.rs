//! The `backtrack` command when its terminal hangs up.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

const ENDLESS: &str = "queens 25 --count --threads 1 --json --progress-interval 20ms";

/// Returns once the search has started. The lines are the events that follow.
fn start(command: &mut Command) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut events = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(events.next().unwrap().contains("started"));
    (child, events)
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_stops_a_count_unless_it_runs_under_nohup() {
    let program = env!("CARGO_BIN_EXE_backtrack");
    // The tests themselves may run under `nohup`.
    for (wrapper, stops) in [(&["env", "--default-signal=HUP"][..], true), (&["nohup"], false)] {
        let mut command = Command::new(wrapper[0]);
        command.args(&wrapper[1..]).arg(program).args(ENDLESS.split(' ')).stderr(Stdio::null());
        let (mut child, events) = start(command.env_remove("BACKTRACK_SERVER"));
        kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
        assert_eq!(events.take(50).any(|event| event.contains("summary")), stops);
        child.kill().unwrap();
        child.wait().unwrap();
    }
}
