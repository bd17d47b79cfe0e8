//! Which data folders open, and that the others are left as they are.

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

fn assert_refused(folder: &Path, cause: &str) {
    let before = contents(folder);
    let said = Process::refusal(folder, &[]);
    assert!(said.contains(folder.to_str().unwrap()) && said.contains(cause), "{said}");
    assert!(contents(folder) == before, "the folder was changed");
}

#[tokio::test]
async fn a_folder_in_use_is_refused() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("not yet/made");
    let first = Process::start(&folder, &[]).await;
    assert_refused(&folder, "in use");
    first.create_job("still-works", &queens(4), json!({})).await.unwrap();
}

#[tokio::test]
async fn a_damaged_or_newer_folder_is_refused() {
    for signal in [Signal::TERM, Signal::KILL] {
        let original = tempfile::tempdir().unwrap();
        let daemon = Process::start(original.path(), &[]).await;
        daemon
            .create_job("needle-in-the-store", &queens(9), json!({"goal": "GOAL_ALL"}))
            .await
            .unwrap();
        daemon.watch("needle-in-the-store", 0).await.unwrap();
        daemon.stop(signal).await;

        let whole = fs::read(original.path().join("store.redb")).unwrap();
        let mut flipped = whole.clone();
        (0..whole.len())
            .filter(|&place| whole[place..].starts_with(b"needle"))
            .for_each(|place| flipped[place] ^= 1);
        let harms: [(&str, Option<&[u8]>, &str); 9] = [
            ("store.redb", Some(&flipped), "damaged"),
            ("store.redb", Some(&whole[..whole.len() / 2]), "damaged"),
            ("store.redb", Some(b"some other file"), "damaged"),
            ("store.redb", Some(b""), "damaged"),
            ("store.redb", None, "damaged"),
            ("format", Some(b""), "damaged"),
            ("format", Some(b"\xFF\xFE"), "damaged"),
            ("format", None, "damaged"),
            ("format", Some(b"backtrack data format 999\n"), "newer release"),
        ];
        for (file, bytes, cause) in harms {
            let folder = copy_of(original.path());
            let file = folder.path().join(file);
            bytes.map_or_else(|| fs::remove_file(&file), |bytes| fs::write(&file, bytes)).unwrap();
            assert_refused(folder.path(), cause);
        }
    }
}

#[tokio::test]
async fn a_first_start_that_was_cut_short_is_finished() {
    let made = tempfile::tempdir().unwrap();
    Process::start(made.path(), &[]).await.stop(Signal::TERM).await;
    fs::rename(made.path().join("store.redb"), made.path().join("store.redb.draft")).unwrap();
    let begun = copy_of(made.path());
    fs::write(begun.path().join("format"), "").unwrap();
    fs::write(begun.path().join("store.redb.draft"), "half").unwrap();
    for folder in [made, begun] {
        let daemon = Process::start(folder.path(), &[]).await;
        assert_eq!(daemon.create_job("first", &queens(4), json!({})).await.unwrap().id, "first");
    }
}

/// The folder was written by a daemon of format 1, and stopped with two jobs unfinished. Never write it again.
#[tokio::test]
async fn a_folder_of_format_1_opens_whole() {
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
