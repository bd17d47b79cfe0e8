//! Runs the `backtrackd` binary, to test signals, exit codes, logs and resource use.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::Client;

/// A running daemon, which is killed when this is dropped.
pub struct Process {
    child: Child,
    client: Client,
    log: std::fs::File,
    /// The line `web on URL`, if the daemon has `--web-listen`.
    pub web_line: String,
}

impl Process {
    pub fn command(data_dir: &Path, flags: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrackd"));
        command.env("BACKTRACKD_LISTEN", "127.0.0.1:0").args(flags);
        command.env("BACKTRACKD_DATA_DIR", data_dir).env_remove("RUST_LOG");
        command
    }

    pub async fn start(data_dir: &Path, flags: &[&str]) -> Self {
        let log = tempfile::tempfile().unwrap();
        let mut command = Self::command(data_dir, flags);
        let mut child =
            command.stdout(Stdio::piped()).stderr(log.try_clone().unwrap()).spawn().unwrap();
        let (mut line, mut web_line) = (String::new(), String::new());
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut line).unwrap();
        if flags.contains(&"--web-listen") {
            output.read_line(&mut web_line).unwrap();
        }
        let Some(address) = line.trim().strip_prefix("listening on ") else {
            child.wait().unwrap();
            panic!("the daemon did not start: {}", read_log(&log));
        };
        Self { child, client: Client::connect(address).await, log, web_line }
    }

    /// Starts a daemon that also serves metrics, and logs JSON.
    pub async fn start_with_metrics(data_dir: &Path, flags: &[&str]) -> Self {
        let metrics = ["--metrics-listen", "127.0.0.1:0", "--log-format", "json"];
        Self::start(data_dir, &[&metrics, flags].concat()).await
    }

    /// The value of one series, such as `jobs{state="queued"}`, without the `backtrack_` prefix.
    pub fn metric(&self, series: &str) -> Option<f64> {
        let log = self.log();
        let address = super::json_lines(&log).find_map(|line| line.get("address").cloned())?;
        let (mut connection, mut page) =
            (TcpStream::connect(address.as_str()?).ok()?, String::new());
        connection.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        connection.read_to_string(&mut page).unwrap();
        let prefix = format!("backtrack_{series} ");
        page.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok())
    }

    /// Waits until the `backtrack_jobs` metric has these numbers of queued, running and failed jobs.
    pub async fn expect_jobs(&self, expected: [usize; 3]) {
        let count = |state| self.metric(&format!("jobs{{state=\"{state}\"}}"));
        let expected = expected.map(|jobs| Some(jobs as f64));
        super::until(async || {
            (["queued", "running", "failed"].map(count) == expected).then_some(())
        })
        .await;
    }

    /// Asserts that the daemon fails to start, and returns its standard error.
    pub fn startup_error(data_dir: &Path, flags: &[&str]) -> String {
        let mut command = Self::command(data_dir, flags);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        if BufReader::new(child.stdout.take().unwrap()).lines().next().is_some() {
            child.kill().unwrap();
        }
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && !stderr.contains("panic"),
            "{stderr}"
        );
        stderr
    }

    pub fn log(&self) -> String {
        read_log(&self.log)
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Sends `signal`, waits for the daemon to exit, and returns its exit status and its log.
    pub async fn stop(mut self, signal: Signal) -> (ExitStatus, String) {
        kill_process(self.pid(), signal).unwrap();
        let status = super::until(async || self.child.try_wait().unwrap()).await;
        (status, read_log(&self.log))
    }

    /// The processor time of all its threads. Linux only.
    pub fn processor_time(&self) -> Duration {
        self.processor_time_of("")
    }

    /// The processor time of the threads whose name starts with `prefix`.
    pub fn processor_time_of(&self, prefix: &str) -> Duration {
        processor_time(self.child.id(), prefix)
    }

    /// The total that it has read from files. Linux only.
    pub fn bytes_read(&self) -> u64 {
        let counters = std::fs::read_to_string(format!("/proc/{}/io", self.child.id())).unwrap();
        counters.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// The peak resident memory. Linux only.
    pub fn peak_mebibytes(&self) -> f64 {
        self.mebibytes("VmHWM:")
    }

    /// A size field of `/proc/PID/status`.
    pub fn mebibytes(&self, field: &str) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

/// The processor time of the threads of process `id` whose name starts with `prefix`. Linux only.
pub fn processor_time(id: u32, prefix: &str) -> Duration {
    let threads = std::fs::read_dir(format!("/proc/{id}/task")).unwrap();
    let nanoseconds = threads.filter_map(|thread| {
        let read = |file| std::fs::read_to_string(thread.as_ref().ok()?.path().join(file)).ok();
        read("comm").filter(|name| name.starts_with(prefix))?;
        read("schedstat")?.split(' ').next()?.parse::<u64>().ok()
    });
    Duration::from_nanos(nanoseconds.sum())
}

/// Reads without seeking, because the daemon shares the file's offset.
fn read_log(log: &std::fs::File) -> String {
    let mut bytes = vec![0; log.metadata().unwrap().len() as usize];
    log.read_exact_at(&mut bytes, 0).unwrap();
    String::from_utf8(bytes).unwrap()
}

impl Deref for Process {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // These fail only if the process has already exited.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
