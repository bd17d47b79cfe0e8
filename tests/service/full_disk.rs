//! A file system that is really full. Unlike a file size limit, it also refuses writes into holes.

use std::fs::{self, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};
use tempfile::TempDir;
use tonic::Code;

use crate::harness::schema::{JobState, StopReason};
use crate::harness::*;

/// A small tmpfs in a private mount namespace, which lasts until this is dropped.
struct SmallDisk {
    /// The shell that holds the namespace. It exits when its standard input is closed.
    shell: Child,
    /// The mount point, as seen through the shell's root.
    path: PathBuf,
    _mount_point: TempDir,
}

impl SmallDisk {
    /// Returns `None`, and says so, if the system does not allow the mount.
    fn mount(mebibytes: usize) -> Option<Self> {
        let disk = Self::try_mount(mebibytes).inspect_err(|error| {
            // Unlike `eprintln!`, this is shown even when the test passes.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            drop(writeln!(io::stderr(), "SKIPPED {test}: cannot mount a tmpfs: {error}"));
        });
        disk.ok()
    }

    fn try_mount(mebibytes: usize) -> io::Result<Self> {
        let mount_point = tempfile::tempdir()?;
        let script = r#"mount -t tmpfs -o "size=$0m" none "$1" && echo mounted && read -r line"#;
        let mut shell = Command::new("unshare")
            .args(["--map-root-user", "--mount", "sh", "-c", script, &mebibytes.to_string()])
            .arg(mount_point.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        if BufReader::new(shell.stdout.take().unwrap()).lines().next().is_none() {
            let stderr = shell.wait_with_output()?.stderr;
            return Err(io::Error::other(String::from_utf8_lossy(&stderr).trim()));
        }
        let path = format!("/proc/{}/root{}", shell.id(), mount_point.path().display()).into();
        Ok(Self { shell, path, _mount_point: mount_point })
    }

    async fn start_daemon(&self) -> Process {
        Process::start(&self.path.join("data"), &["--max-running-jobs", "2"]).await
    }

    /// Takes all the free space, as another program might.
    fn fill(&self) {
        let filler = OpenOptions::new().append(true).create(true).open(self.path.join("filler"));
        let error = io::copy(&mut io::repeat(1), &mut filler.unwrap()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::StorageFull);
    }

    fn remove_filler(&self) {
        fs::remove_file(self.path.join("filler")).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        // `wait` closes the standard input first.
        drop(self.shell.wait());
    }
}

/// Each solution of 12 queens takes about 200 bytes. There are 14,200 of them.
fn listing(max_solutions: u64) -> Value {
    json!({"goal": "GOAL_ALL", "pictures": true, "max_solutions": max_solutions})
}

async fn assert_runs_out_of_disk(daemon: &Process, id: &str) {
    let error = daemon.watch(id, i64::MAX).await.unwrap_err();
    let message =
        "the disk of the daemon's data folder is full: No space left on device (os error 28)";
    assert_eq!((error.code(), error.message()), (Code::ResourceExhausted, message));
}

async fn assert_a_new_job_runs(daemon: &Process, id: &str, solutions: u64) {
    daemon.create_job(id, &queens(12), listing(solutions)).await.unwrap();
    assert_eq!(daemon.watch(id, 0).await.unwrap().solutions.len() as u64, solutions);
}

#[tokio::test]
async fn a_disk_that_jobs_fill_repeatedly_can_be_emptied_each_time() {
    for mebibytes in [7, 12, 23] {
        let Some(disk) = SmallDisk::mount(mebibytes) else { return };
        let mut daemon = disk.start_daemon().await;
        assert_a_new_job_runs(&daemon, "kept", 100).await;
        let kept = daemon.watch("kept", 0).await.unwrap().solutions;
        for restart in [None, Some(Signal::KILL), Some(Signal::TERM), None] {
            assert_a_new_job_runs(&daemon, "small", 5_000).await;
            daemon.create_job("large", &queens(14), listing(0)).await.unwrap();
            assert_runs_out_of_disk(&daemon, "large").await;
            if let Some(signal) = restart {
                daemon.stop(signal).await;
                daemon = disk.start_daemon().await;
                assert_eq!(daemon.job("large").await.unwrap().state(), JobState::Failed);
                assert!(!daemon.log().contains("job failed"), "{}", daemon.log());
            }
            daemon.delete_job("small").await.unwrap();
            daemon.delete_job("large").await.unwrap();
        }
        assert_eq!(daemon.watch("kept", 0).await.unwrap().solutions, kept);
    }
}

#[tokio::test]
async fn cancelling_and_deleting_work_while_another_program_keeps_the_disk_full() {
    for (mebibytes, restart) in [(10, None), (16, Some(Signal::KILL)), (30, Some(Signal::TERM))] {
        let Some(disk) = SmallDisk::mount(mebibytes) else { return };
        let mut daemon = disk.start_daemon().await;
        assert_a_new_job_runs(&daemon, "done", 14_000).await;
        daemon.upload("words", "", "cat\ndog\n".repeat(50_000).as_bytes()).await.unwrap();
        let ids: Vec<_> = (0..40).map(|number| format!("count-{number}")).collect();
        for id in &ids {
            daemon.create_job(id, &queens(25), json!({"goal": "GOAL_COUNT"})).await.unwrap();
        }
        disk.fill();
        if let Some(signal) = restart {
            daemon.stop(signal).await;
            disk.fill();
            daemon = disk.start_daemon().await;
        }

        for id in ids.iter().rev() {
            disk.fill();
            let job = daemon.cancel_job(id).await.unwrap();
            let summary = job.summary.unwrap();
            assert_eq!((summary.stop_reason(), job.error), (StopReason::Cancelled, None));
            assert!(!summary.resume_token.is_empty());
        }
        for id in &ids {
            disk.fill();
            daemon.delete_job(id).await.unwrap();
        }
        disk.fill();
        daemon.delete_dictionary("words").await.unwrap();
        disk.fill();
        daemon.delete_job("done").await.unwrap();
        assert_a_new_job_runs(&daemon, "next", 10_000).await;
    }
}

#[tokio::test]
async fn a_job_that_ran_out_of_disk_continues_at_startup_or_on_retry_once_there_is_room() {
    for restart in [true, false] {
        let Some(disk) = SmallDisk::mount(24) else { return };
        let mut daemon = disk.start_daemon().await;
        fs::write(disk.path.join("filler"), vec![1; 18 << 20]).unwrap();
        daemon.create_job("list", &queens(12), listing(0)).await.unwrap();
        assert_runs_out_of_disk(&daemon, "list").await;

        disk.remove_filler();
        if restart {
            daemon.stop(Signal::KILL).await;
            daemon = disk.start_daemon().await;
        } else {
            assert_eq!(daemon.retry_job("list").await.unwrap().error, None);
        }
        let watched = daemon.watch("list", 0).await.unwrap();
        assert!(watched.solutions == daemon.solve(&queens(12), listing(0)).await.solutions);
    }
}

/// A folder of the first release has no reserve, and there is no room to create one.
#[tokio::test]
async fn a_full_folder_without_a_reserve_can_be_emptied() {
    let Some(disk) = SmallDisk::mount(16) else { return };
    let daemon = disk.start_daemon().await;
    daemon.create_job("large", &queens(14), listing(0)).await.unwrap();
    assert_runs_out_of_disk(&daemon, "large").await;
    daemon.stop(Signal::KILL).await;
    fs::remove_file(disk.path.join("data/reserve")).unwrap();
    disk.fill();

    let daemon = disk.start_daemon().await;
    daemon.delete_job("large").await.unwrap();
    assert_a_new_job_runs(&daemon, "next", 5_000).await;
    assert_eq!(fs::metadata(disk.path.join("data/reserve")).unwrap().len(), 4 << 20);
}
