//! Opening a data folder. One that cannot be opened must be left unchanged.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::schema::{JobState, StopReason};
use crate::harness::*;

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(Result::unwrap);
    files
        .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
        .collect()
}

fn copy_of(folder: &Path) -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    contents(folder)
        .iter()
        .for_each(|(name, bytes)| fs::write(copy.path().join(name), bytes).unwrap());
    copy
}

/// `cause` is the start of what the error says about the folder. A damaged database's own error
/// follows it, in `redb`'s words.
fn assert_startup_fails(folder: &Path, cause: &str) {
    let before = contents(folder);
    let stderr = Process::startup_error(folder, &[]);
    let expected = format!("backtrackd: the data folder {} {cause}", folder.display());
    assert!(stderr.starts_with(&expected), "{stderr}");
    assert!(contents(folder) == before, "the folder was changed");
}

#[tokio::test]
async fn a_folder_in_use_is_rejected() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("not yet/made");
    let first = Process::start(&folder, &[]).await;
    let cause = "is in use by another daemon; choose a different folder with --data-dir\n";
    assert_startup_fails(&folder, cause);
    first.create_job("still-works", &queens(4), json!({})).await.unwrap();
}

#[tokio::test]
async fn a_damaged_or_newer_folder_is_rejected_and_left_unchanged() {
    for signal in [Signal::TERM, Signal::KILL] {
        let original = tempfile::tempdir().unwrap();
        let daemon = Process::start(original.path(), &[]).await;
        daemon
            .create_job("needle-in-the-store", &queens(9), json!({"goal": "GOAL_ALL"}))
            .await
            .unwrap();
        daemon.watch("needle-in-the-store", 0).await.unwrap();
        daemon.stop(signal).await;

        let intact = fs::read(original.path().join("store.redb")).unwrap();
        let mut flipped = intact.clone();
        (0..intact.len())
            .filter(|&offset| intact[offset..].starts_with(b"needle"))
            .for_each(|offset| flipped[offset] ^= 1);
        let damaged = "is damaged, and was left as it is: ";
        let newer = "was written by a newer release: it has format 999, and this daemon supports \
                     formats only up to 1\n";
        let corruptions: [(&str, Option<&[u8]>, &str); 9] = [
            ("store.redb", Some(&flipped), damaged),
            ("store.redb", Some(&intact[..intact.len() / 2]), damaged),
            ("store.redb", Some(b"some other file"), damaged),
            ("store.redb", Some(b""), damaged),
            ("store.redb", None, damaged),
            ("format", Some(b""), damaged),
            ("format", Some(b"\xFF\xFE"), damaged),
            ("format", None, damaged),
            ("format", Some(b"backtrack data format 999\n"), newer),
        ];
        for (file, bytes, cause) in corruptions {
            let folder = copy_of(original.path());
            let file = folder.path().join(file);
            bytes.map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes)).unwrap();
            assert_startup_fails(folder.path(), cause);
        }
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn startup_reads_the_store_once() {
    // With debug assertions, `redb` also reads every page whenever it opens a database, which
    // happens twice after the check.
    let passes = if cfg!(debug_assertions) { 3.0 } else { 1.0 };
    let folder = tempfile::tempdir().unwrap();
    let mut daemon = Process::start(folder.path(), &[]).await;
    // Three times the size of the store's cache. Each request takes 2 MiB.
    let padded = word_search(&["x"], &("x".to_owned() + &" ".repeat(2_000_000)));
    for number in 0..12 {
        daemon.create_job(&number.to_string(), &padded, json!({})).await.unwrap();
        daemon.watch(&number.to_string(), 0).await.unwrap();
    }
    for signal in [Signal::KILL, Signal::TERM] {
        daemon.stop(signal).await;
        daemon = Process::start(folder.path(), &[]).await;
        assert_eq!(daemon.job("0").await.unwrap().state(), JobState::Done);
        let read = daemon.bytes_read() as f64 / f64::from(24 << 20);
        assert!((1.0..passes + 0.3).contains(&read), "the store was read {read} times");
    }
}

#[tokio::test]
async fn an_interrupted_initialization_is_completed() {
    let complete = tempfile::tempdir().unwrap();
    Process::start(complete.path(), &[]).await.stop(Signal::TERM).await;
    fs::rename(complete.path().join("store.redb"), complete.path().join("store.redb.draft"))
        .unwrap();
    let partial = copy_of(complete.path());
    fs::write(partial.path().join("format"), "").unwrap();
    fs::write(partial.path().join("store.redb.draft"), "half").unwrap();
    for folder in [complete, partial] {
        let daemon = Process::start(folder.path(), &[]).await;
        assert_eq!(daemon.create_job("first", &queens(4), json!({})).await.unwrap().id, "first");
    }
}

/// A daemon of format 1 wrote this folder, and was stopped with two jobs unfinished. The folder must
/// never be regenerated.
#[tokio::test]
async fn a_folder_of_format_1_keeps_its_jobs_and_dictionaries() {
    let folder = copy_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format_1"));
    let daemon = Process::start(folder.path(), &[]).await;
    let all = json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK"});

    assert_eq!(
        daemon.create_job("done", &queens(6), all.clone()).await.unwrap().state(),
        JobState::Done
    );
    assert_eq!(
        daemon.watch("done", 0).await.unwrap().solutions,
        daemon.solve(&queens(6), all.clone()).await.solutions
    );
    assert_eq!(
        daemon.watch("cancelled", 0).await.unwrap().summary.stop_reason(),
        StopReason::Cancelled
    );

    let pets = word_hunt(&["CATDOG", "BÄRXXX"], json!({"dictionary": "pets"}));
    assert_eq!(daemon.solve(&pets, json!({})).await.words(), ["bär", "cat", "dog"]);

    let some = with(&all, json!({"max_solutions": 300}));
    assert_eq!(
        daemon.watch("listing", 0).await.unwrap().solutions,
        daemon.solve(&queens(18), some).await.solutions
    );
    assert_eq!(
        daemon.watch("counting", 0).await.unwrap().summary.solution_count,
        daemon.count(&queens(15), json!({})).await
    );
}
