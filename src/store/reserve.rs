//! Disk space that is set aside so that a full disk can be emptied again.
//!
//! `redb` is copy-on-write and its file is sparse, so even a deletion may need new disk blocks. The
//! reserve is a file of filler. When a write finds the disk full, the file is shortened step by
//! step until the write fits, if the write's priority allows that. So the space is free only for an
//! instant, and neither a running job nor another program is likely to take it.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use parking_lot::Mutex;

use crate::search::splitmix64;

/// Enough for the copied B-tree pages of a deletion, and for the summaries of all unfinished jobs.
const MIN_BYTES: u64 = 4 << 20;

/// A deletion also lists each page that it frees, which takes 8 bytes for 4 KiB or more, and every
/// commit saves the allocator's bitmaps. So the reserve grows by this fraction of the database.
const DATABASE_BYTES_PER_RESERVED_BYTE: u64 = 256;

const STEP_BYTES: u64 = 256 << 10;

/// How much of the reserve a write may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Priority {
    /// New data may use none of it.
    Normal,
    /// Recording a failure, and opening or closing the database, may use half.
    Bookkeeping,
    /// A cancellation or a deletion may use all of it.
    Cleanup,
}

#[derive(Debug)]
pub struct Reserve {
    path: PathBuf,
    database_path: PathBuf,
    /// The priority of the write in progress.
    priority: Mutex<Priority>,
}

impl Reserve {
    /// The file is not created until the first `refill`.
    pub fn new(path: PathBuf, database_path: PathBuf) -> Self {
        Self { path, database_path, priority: Mutex::new(Priority::Bookkeeping) }
    }

    /// Restores the full size. On an error, the reserve keeps as much as it could get.
    pub fn refill(&self) -> io::Result<()> {
        self.resize(self.full_size()?)
    }

    /// The free space beyond the full reserve, measured up to `limit` bytes. Writing them is the only
    /// portable test that also respects quotas.
    pub fn free_space(&self, limit: u64) -> io::Result<u64> {
        let full_size = self.full_size()?;
        // This fails if the disk fills up, and the file's size then shows how much did fit.
        drop(self.resize(full_size + limit));
        let free = fs::metadata(&self.path)?.len().saturating_sub(full_size);
        self.refill()?;
        Ok(free)
    }

    /// Runs `write` with `priority`. The caller must run only one write at a time.
    pub fn with_priority<T>(&self, priority: Priority, write: impl FnOnce() -> T) -> T {
        *self.priority.lock() = priority;
        let result = write();
        *self.priority.lock() = Priority::Bookkeeping;
        result
    }

    /// Frees one step of the reserve. Returns false if the write in progress may use no more.
    pub fn release_step(&self) -> io::Result<bool> {
        let priority = *self.priority.lock();
        let min_size = match priority {
            Priority::Normal => return Ok(false),
            Priority::Bookkeeping => self.full_size()? / 2,
            Priority::Cleanup => 0,
        };
        let file = OpenOptions::new().write(true).open(&self.path)?;
        let size = file.metadata()?.len();
        if size <= min_size {
            return Ok(false);
        }
        file.set_len(size.saturating_sub(STEP_BYTES).max(min_size))?;
        // A journalling file system may not reuse the blocks until the truncation is durable.
        file.sync_all()?;
        Ok(true)
    }

    fn full_size(&self) -> io::Result<u64> {
        let extra = fs::metadata(&self.database_path)?.len() / DATABASE_BYTES_PER_RESERVED_BYTE;
        Ok(MIN_BYTES + extra / STEP_BYTES * STEP_BYTES)
    }

    fn resize(&self, new_size: u64) -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).create(true).open(&self.path)?;
        let mut size = file.metadata()?.len();
        if size > new_size {
            // Windows cannot truncate a file that is open only for appending.
            return OpenOptions::new().write(true).open(&self.path)?.set_len(new_size);
        }
        while size < new_size {
            let end = new_size.min(size + STEP_BYTES);
            // The filler is pseudo-random, because a compressing file system does not store zeros.
            let words = (size..end).step_by(8).map(|offset| splitmix64(offset).to_le_bytes());
            let filler: Vec<_> = words.collect();
            file.write_all(&filler.as_flattened()[..(end - size) as usize])?;
            size = end;
        }
        Ok(())
    }
}
