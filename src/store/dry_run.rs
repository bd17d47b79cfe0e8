//! A dry run of opening a database, which leaves its file unchanged.
//!
//! After a crash, `redb` must write to a file before it can tell whether the file is intact. Here
//! a copy-on-write overlay keeps those writes in memory, so damage is detected without any change.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

const PAGE_BYTES: u64 = 4096;

/// A set of a file's pages, as a bitmap.
#[derive(Debug, Default)]
pub struct PageSet(Vec<u64>);

impl PageSet {
    /// Adds every page that overlaps `bytes`.
    fn insert(&mut self, bytes: Range<u64>) {
        for page in bytes.start / PAGE_BYTES..bytes.end.div_ceil(PAGE_BYTES) {
            let word = (page / 64) as usize;
            self.0.resize(self.0.len().max(word + 1), 0);
            self.0[word] |= 1 << (page % 64);
        }
    }

    fn contains(&self, page: u64) -> bool {
        self.0.get((page / 64) as usize).is_some_and(|word| word & (1 << (page % 64)) != 0)
    }

    /// The byte ranges of the pages that are not in the set, in a file of `length` bytes.
    pub fn gaps(&self, length: u64) -> impl Iterator<Item = Range<u64>> {
        let page_count = length / PAGE_BYTES;
        let mut pages = 0..page_count;
        std::iter::from_fn(move || {
            let start = pages.find(|&page| !self.contains(page))?;
            let end = pages.find(|&page| self.contains(page)).unwrap_or(page_count);
            Some(start * PAGE_BYTES..end * PAGE_BYTES)
        })
    }
}

#[derive(Debug)]
pub struct Overlay {
    file: FileBackend,
    changes: Mutex<OverlayChanges>,
    pages_read: Arc<Mutex<PageSet>>,
}

impl Overlay {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length == 0 {
            // `redb` would treat an empty file as a new database.
            return Err(io::Error::new(ErrorKind::InvalidData, "the database file is empty"));
        }
        let changes =
            Mutex::new(OverlayChanges { length, file_prefix: length, writes: Vec::new() });
        Ok(Self { file: FileBackend::new(file), changes, pages_read: Arc::default() })
    }

    /// The set is shared, because `redb` takes ownership of the overlay.
    pub fn pages_read(&self) -> Arc<Mutex<PageSet>> {
        self.pages_read.clone()
    }
}

#[derive(Debug)]
struct OverlayChanges {
    length: u64,
    /// The length of the prefix of the real file that has never been truncated.
    file_prefix: u64,
    /// Offsets and bytes, oldest first. Opening writes only a few pages.
    writes: Vec<(u64, Vec<u8>)>,
}

impl StorageBackend for Overlay {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.changes.lock().length)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let changes = self.changes.lock();
        let end = offset.saturating_add(out.len() as u64);
        if end > changes.length {
            return Err(io::Error::from(ErrorKind::UnexpectedEof).into());
        }
        self.pages_read.lock().insert(offset..end);
        let (stored, grown) =
            out.split_at_mut(end.min(changes.file_prefix).saturating_sub(offset) as usize);
        self.file.read(offset, stored)?;
        grown.fill(0);
        for (start, bytes) in &changes.writes {
            let (from, to) = (offset.max(*start), end.min(start + bytes.len() as u64));
            if from < to {
                out[(from - offset) as usize..(to - offset) as usize]
                    .copy_from_slice(&bytes[(from - start) as usize..(to - start) as usize]);
            }
        }
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        let mut changes = self.changes.lock();
        changes.length = length;
        changes.file_prefix = changes.file_prefix.min(length);
        for (start, bytes) in &mut changes.writes {
            bytes.truncate(length.saturating_sub(*start) as usize);
        }
        Ok(())
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        Ok(())
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), BackendError> {
        self.changes.lock().writes.push((offset, bytes.to_vec()));
        Ok(())
    }
}
