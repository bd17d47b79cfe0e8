//! The database's file, which takes space from the reserve when the disk is full.

use std::fs::OpenOptions;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::path::Path;
use std::sync::Arc;

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

use super::reserve::Reserve;

#[derive(Debug)]
pub struct ReserveBackend {
    file: FileBackend,
    reserve: Arc<Reserve>,
}

impl ReserveBackend {
    pub fn open(path: &Path, reserve: Arc<Reserve>) -> io::Result<Self> {
        let file = OpenOptions::new().read(true).write(true).open(path)?;
        Ok(Self { file: FileBackend::new(file), reserve })
    }

    /// Retrying here, below `redb`, keeps the transaction alive. `redb` itself treats any I/O error
    /// as final.
    fn retry_when_full(
        &self,
        operation: impl Fn() -> Result<(), BackendError>,
    ) -> Result<(), BackendError> {
        loop {
            match operation() {
                Err(BackendError::Io(error))
                    if matches!(
                        error.kind(),
                        ErrorKind::StorageFull | ErrorKind::QuotaExceeded
                    ) && self.reserve.release_step().unwrap_or(false) => {}
                result => return result,
            }
        }
    }
}

impl StorageBackend for ReserveBackend {
    fn len(&self) -> Result<u64, BackendError> {
        self.file.len()
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.file.read(offset, out)
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.retry_when_full(|| self.file.set_len(length))
    }

    /// This is not retried: after a failed `fsync`, a second one may succeed without the data.
    fn sync_data(&self) -> Result<(), BackendError> {
        self.file.sync_data()
    }

    fn write(&self, offset: u64, bytes: &[u8]) -> Result<(), BackendError> {
        self.retry_when_full(|| self.file.write(offset, bytes))
    }

    fn close(&self) -> Result<(), BackendError> {
        self.file.close()
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<bool, BackendError> {
        self.file.try_lock_range(start, end)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Result<(), BackendError> {
        self.file.unlock_range(start, end)
    }
}
