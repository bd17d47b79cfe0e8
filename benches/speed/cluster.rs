//! Measures Temporal's overhead on a count, and estimates the cost of counting 22 and 24 queens.
//!
//! The overhead needs `--features temporal`, and the `temporal` program on the `PATH`.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use crate::harness::{queens, until};
use crate::measure::*;

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        // Both calls fail only if the process has already exited.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A development server and one worker, which uses all the cores.
struct Cluster {
    address: String,
    _processes: [KillOnDrop; 2],
}

/// Clears the environment and hides the settings file, because either might name a real cluster.
fn command(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.env("HOME", env!("CARGO_TARGET_TMPDIR"));
    command.args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null());
    command
}

fn client(arguments: &str) -> Command {
    command(env!("CARGO_BIN_EXE_backtrack"), arguments)
}

impl Cluster {
    async fn start(simd: &str) -> Option<Self> {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let serve = format!("server start-dev --headless --ip 127.0.0.1 --port {}", address.port());
        let server = KillOnDrop(command("temporal", &serve).stdout(Stdio::null()).spawn().ok()?);
        // A worker exits immediately if the server is not ready yet.
        let worker = until(async || {
            let work = format!("cluster worker --temporal {address} --simd {simd}");
            let mut worker = KillOnDrop(client(&work).spawn().unwrap());
            let ready = BufReader::new(worker.0.stdout.take().unwrap()).lines().next();
            ready.map(|_| worker)
        })
        .await;
        Some(Self { address: address.to_string(), _processes: [worker, server] })
    }

    async fn count(&self, n: usize, shards: u32) -> (f64, i64) {
        let count = format!("queens {n} --count --temporal {} --shards {shards}", self.address);
        // This thread must keep answering the daemon's pings, or it would lose its connection.
        let counting = tokio::task::spawn_blocking(move || client(&count).output().unwrap());
        let (seconds, ended) = wall_seconds(counting).await;
        (seconds, String::from_utf8(ended.unwrap().stdout).unwrap().trim().parse().unwrap())
    }
}

pub async fn run() {
    match cfg!(feature = "temporal") {
        true => compare().await,
        false => println!("  Temporal is skipped: add --features temporal"),
    }

    let daemon = Daemon::start(&[]).await;
    for (n, shards) in [(22, 10_000), (24, 1_000_000)] {
        estimate(&daemon, n, shards).await;
    }
}

/// The kernel and the number of queens whose count should take closest to a minute on this machine.
async fn minute_of_work() -> (&'static str, usize) {
    const GROWTH_PER_QUEEN: f64 = 7.5;
    let mut choices = Vec::new();
    for simd in simd_choices() {
        let daemon = Daemon::start(&["--simd", simd]).await;
        let (seconds, _) = wall_seconds(daemon.count(&queens(17), json!({}))).await;
        let extra_queens = (60.0 / seconds).log(GROWTH_PER_QUEEN).max(0.0);
        choices.push((
            (extra_queens - extra_queens.round()).abs(),
            simd,
            17 + extra_queens.round() as usize,
        ));
    }
    let (_, simd, n) = choices.into_iter().min_by(|one, other| one.0.total_cmp(&other.0)).unwrap();
    (simd, n)
}

async fn compare() {
    let (simd, n) = minute_of_work().await;
    let Some(cluster) = Cluster::start(simd).await else {
        return println!("  Temporal is skipped: `temporal` is not on the PATH");
    };
    let daemon = Daemon::start(&["--simd", simd]).await;
    let (mut daemon_total, mut cluster_total) = (0.0, 0.0);
    // The two alternate, because the machine's speed drifts.
    for _ in 0..3 {
        let (seconds, expected) = wall_seconds(daemon.count(&queens(n), json!({}))).await;
        let (cluster_seconds, total) = cluster.count(n, 64).await;
        assert_eq!(total, expected);
        report(&format!("{n} queens in one daemon, --simd {simd}"), seconds, "s");
        report("the same in 64 shards on Temporal", cluster_seconds, "s");
        (daemon_total, cluster_total) = (daemon_total + seconds, cluster_total + cluster_seconds);
    }
    report("Temporal over one daemon, in all", cluster_total / daemon_total, "times");

    let (seconds, total) = cluster.count(10, 2_000).await;
    assert_eq!(total, daemon.count(&queens(10), json!({})).await);
    report("2,000 shards with almost no work", 2_000.0 / seconds, "a second");
}

/// Estimates the core hours of a count from a random sample of its shards.
async fn estimate(daemon: &Daemon, n: usize, shards: u32) {
    const SAMPLES: usize = 40;
    let (mut random, mut hours) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..SAMPLES {
        let options = json!({"shard": {"index": random.u32(..shards), "count": shards}});
        let (seconds, _) = daemon.processor_seconds(daemon.count(&queens(n), options)).await;
        hours.push(seconds * f64::from(shards) / 3600.0);
    }
    let mean = hours.iter().sum::<f64>() / SAMPLES as f64;
    let squares = hours.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>();
    let error = (squares / (SAMPLES * (SAMPLES - 1)) as f64).sqrt();
    report(
        &format!("{n} queens, from {SAMPLES} of {shards} shards"),
        mean,
        &format!("core hours, with a standard error of {error:.2}"),
    );
}
