//! Starts real daemons on port 0 and calls them, with requests written as proto JSON.

mod client;
pub mod heavy_tailed;
mod http;
mod process;
mod puzzles;
mod stream;

use std::net::TcpListener;
use std::ops::{Deref, RangeInclusive};

pub use client::{Client, SCHEMA, message};
pub use http::{HttpClient, WebDaemon};
pub use process::{Process, processor_time};
pub use puzzles::read_puzzles;
use serde_json::{Value, json};
pub use stream::Stream;
use tempfile::TempDir;

/// The generated client, built from the schema as a user would build it.
#[allow(clippy::all, clippy::allow_attributes_without_reason, dead_code, reason = "generated code")]
pub mod schema {
    tonic::include_proto!("client/backtrack.v1");
}

/// A daemon inside the test's process, with its own data folder. It stops when the test ends.
pub struct Server {
    client: Client,
    _folder: TempDir,
}

impl Server {
    pub async fn start(flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data_dir = ["--data-dir", folder.path().to_str().unwrap()];
        let daemon = backtrack::Daemon::open(data_dir.iter().chain(flags)).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        tokio::spawn(daemon.serve(listener, std::future::pending()));
        Self { client: Client::connect(&address.to_string()).await, _folder: folder }
    }
}

impl Deref for Server {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

pub fn queens(n: usize) -> Value {
    json!({"n_queens": {"n": n}})
}

/// A maze without walls, from one corner to the opposite one.
pub fn open_maze(rows: usize, columns: usize) -> Value {
    let goal = json!({"row": rows - 1, "column": columns - 1});
    json!({"maze": {"grid": vec![".".repeat(columns); rows], "start": {}, "goal": goal}})
}

/// Domino tilings as an exact cover, with the items and the subsets in a seeded random order.
pub fn dominoes(rows: usize, columns: usize) -> Value {
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let name = |(row, column)| format!("{row},{column}");
    let mut primary: Vec<_> = cells.clone().map(name).collect();
    let mut subsets: Vec<_> = cells
        .flat_map(|cell @ (row, column)| [[cell, (row + 1, column)], [cell, (row, column + 1)]])
        .filter(|&[_, (row, column)]| row < rows && column < columns)
        .map(|pair| json!({"items": pair.map(name)}))
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    random.shuffle(&mut primary);
    random.shuffle(&mut subsets);
    json!({"exact_cover": {"primary": primary, "subsets": subsets}})
}

pub fn word_search(board: &[impl AsRef<str>], word: &str) -> Value {
    let board: Vec<_> = board.iter().map(AsRef::as_ref).collect();
    json!({"word_search": {"board": board, "word": word}})
}

pub fn word_hunt(board: &[impl AsRef<str>], word_list: Value) -> Value {
    let board: Vec<_> = board.iter().map(AsRef::as_ref).collect();
    json!({"word_hunt": {"board": board, "word_list": word_list}})
}

/// The same random words on every run, over twelve common letters.
pub fn random_words(count: usize, lengths: RangeInclusive<usize>) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || {
        let length = random.usize(lengths.clone());
        (0..length).map(|_| char::from(b"etaoinshrdlc"[random.usize(..12)])).collect()
    };
    (0..count).map(|_| word()).collect()
}

pub fn cells(pairs: &[(i32, i32)]) -> Value {
    pairs.iter().map(|(row, column)| json!({"row": row, "column": column})).collect()
}

pub fn pairs(cells: &[schema::Cell]) -> Vec<(i32, i32)> {
    cells.iter().map(|cell| (cell.row, cell.column)).collect()
}

/// Merges the fields of `more` into `base`, recursively.
pub fn with(base: &Value, more: Value) -> Value {
    match (base, more) {
        (Value::Object(base), Value::Object(more)) => {
            let mut merged = base.clone();
            for (name, value) in more {
                merged.insert(name.clone(), with(base.get(&name).unwrap_or(&Value::Null), value));
            }
            merged.into()
        }
        (_, more) => more,
    }
}

pub fn json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap())
}

/// Small problems of every kind that can be resumed, each with many solutions.
pub fn samples() -> impl Iterator<Item = Value> {
    json_lines(include_str!("../../data/samples.jsonl"))
}

/// Polls `check` until it returns a value. The timeout is generous, for slow machines.
pub async fn until<T>(mut check: impl AsyncFnMut() -> Option<T>) -> T {
    for _ in 0..6_000 {
        if let Some(found) = check().await {
            return found;
        }
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    panic!("the condition was not met within a minute")
}

/// The `--simd` values that this processor can run, widest first.
pub fn simd_choices() -> impl Iterator<Item = &'static str> {
    let features = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let choices = [("avx512", "avx512_bitalg"), ("avx2", "avx2"), ("off", "")];
    choices.into_iter().filter(move |(_, feature)| features.contains(feature)).map(|(name, _)| name)
}
