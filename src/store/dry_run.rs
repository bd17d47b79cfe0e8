//! A dry run of opening a database, which leaves its file unchanged.
//!
//! After a crash, `redb` must write to a file before it can tell whether the file is intact. Here
//! a copy-on-write overlay keeps those writes in memory, so damage is detected without any change.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use parking_lot::Mutex;
use redb::backends::FileBackend;
use redb::{BackendError, Database, StorageBackend};

use super::StoreError;

/// Checks every page's checksum, and returns the database as a real open would find it.
pub fn dry_run_open(path: &Path, mut builder: redb::Builder) -> Result<Database, StoreError> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length == 0 {
        // `redb` would treat an empty file as a new database.
        return Err(io::Error::new(ErrorKind::InvalidData, "the database file is empty").into());
    }
    let changes = Mutex::new(OverlayChanges { length, file_prefix: length, writes: Vec::new() });
    let overlay = Overlay { file: FileBackend::new(file), changes };
    Ok(builder.set_check_integrity_on_open(true).create_with_backend(overlay)?)
}

#[derive(Debug)]
struct Overlay {
    file: FileBackend,
    changes: Mutex<OverlayChanges>,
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
