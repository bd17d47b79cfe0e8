//! Stores jobs and dictionaries in one `redb` database, in a data folder or in memory.
//!
//! Every method blocks. In a data folder, a write is durable when it returns.

mod backend;
mod dictionaries;
mod dry_run;
mod folder;
mod integrity;
mod jobs;
mod reclaim;
mod reserve;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use dictionaries::WordFile;
pub use jobs::{JobRecord, SolutionChunk};
use parking_lot::{Mutex, RwLock};
use redb::backends::InMemoryBackend;
use redb::{Database, ReadTransaction, ReadableDatabase, WriteTransaction};
pub use reserve::Priority;
use tonic::{Code, Status};

use self::backend::ReserveBackend;
use self::dry_run::Overlay;
use self::folder::DataFolder;
use self::reserve::Reserve;

/// Solutions are written once and read in order, so a larger cache would only waste memory.
const CACHE_BYTES: usize = 8 << 20;

const DISK_FULL: &str = "the disk of the daemon's data folder is full";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Database(redb::Error),
    #[error("a record cannot be read: {0}")]
    Record(#[from] prost::DecodeError),
    #[error("the store is closed")]
    Closed,
}

macro_rules! database_errors {
    ($($error:ty),*) => {$(
        impl From<$error> for StoreError {
            fn from(error: $error) -> Self {
                Self::Database(error.into())
            }
        }
    )*};
}
database_errors!(
    redb::CommitError,
    redb::DatabaseError,
    redb::StorageError,
    redb::TableError,
    redb::TransactionError,
    std::io::Error
);

impl StoreError {
    /// The I/O error, if its cause is a lack of space.
    fn as_disk_full(&self) -> Option<&std::io::Error> {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let Self::Database(redb::Error::Io(cause)) = self else { return None };
        matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge).then_some(cause)
    }
}

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        match (error.as_disk_full(), &error) {
            (Some(cause), _) => Self::resource_exhausted(format!("{DISK_FULL}: {cause}")),
            (None, StoreError::Closed) => crate::error::shutting_down(),
            _ => Self::internal(format!("the daemon's data folder failed: {error}")),
        }
    }
}

/// Whether `status` comes from a write that did not fit on the disk.
pub fn is_disk_full(status: &Status) -> bool {
    status.code() == Code::ResourceExhausted && status.message().starts_with(DISK_FULL)
}

/// Where a store keeps its database.
#[derive(Debug, PartialEq)]
pub enum Storage {
    /// The data folder, which is created if it does not exist.
    Folder(PathBuf),
    /// Nothing is written to disk, and everything is lost when the store is closed.
    Memory,
}

impl Storage {
    pub fn folder(&self) -> Option<&Path> {
        match self {
            Self::Folder(path) => Some(path),
            Self::Memory => None,
        }
    }
}

pub struct Store {
    handles: RwLock<StoreHandles>,
    /// Held during a write, so that no other write uses or refills the reserve meanwhile.
    writing: Mutex<()>,
    /// Whether anything may have been deleted since the free pages were last reclaimed.
    has_deletions: AtomicBool,
}

#[derive(Default)]
struct StoreHandles {
    /// `None` once the store is closed, or if the database could not be reopened after an I/O error.
    database: Option<Database>,
    /// `None` once the store is closed, or if it is in memory. The folder holds the lock, so it
    /// must be dropped after the database.
    folder: Option<DataFolder>,
}

impl StoreHandles {
    fn in_memory() -> Result<Self, StoreError> {
        let database = builder().create_with_backend(InMemoryBackend::new())?;
        create_tables(&database)?;
        Ok(Self { database: Some(database), folder: None })
    }

    /// An error is the rest of a sentence that starts "the data folder PATH".
    fn in_folder(path: &Path) -> Result<Self, String> {
        let folder = DataFolder::open(path, create_tables)?;
        check_database(&folder.database_path())
            .map_err(|error| format!("is damaged, and was left as it is: {error}"))?;
        let database =
            open_database(&folder).map_err(|error| format!("cannot be opened: {error}"))?;
        if let Err(error) = folder.reserve.refill() {
            tracing::warn!(cause = %error, "cannot reserve disk space for deletions");
        }
        Ok(Self { database: Some(database), folder: Some(folder) })
    }
}

impl Store {
    /// A data folder that cannot be opened is named in the error, and left unchanged.
    pub fn open(storage: &Storage) -> Result<Self, String> {
        let handles = match storage {
            Storage::Folder(path) => StoreHandles::in_folder(path)
                .map_err(|cause| format!("the data folder {} {cause}", path.display())),
            Storage::Memory => StoreHandles::in_memory()
                .map_err(|error| format!("cannot create the in-memory store: {error}")),
        };
        // An earlier run may have deleted something.
        let has_deletions = AtomicBool::new(true);
        Ok(Self { handles: RwLock::new(handles?), writing: Mutex::default(), has_deletions })
    }

    /// Waits for the calls in progress, and unlocks the folder for another daemon.
    pub fn close(&self) {
        let _writing = self.writing.lock();
        *self.handles.write() = StoreHandles::default();
    }

    /// The space for new data, including that of deleted data, measured up to `limit` bytes.
    pub fn free_space(&self, limit: u64) -> u64 {
        let _writing = self.writing.lock();
        let Some(reserve) = self.reserve() else { return limit };
        let measure = || reserve.free_space(limit).unwrap_or(0);
        let free = measure();
        if free < limit && self.reclaim_deleted() { measure() } else { free }
    }

    fn read<T>(
        &self,
        read: impl Fn(&ReadTransaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.with_database(|database| read(&database.begin_read()?))
    }

    /// Commits `write`. It runs a second time if the disk was full and space could be reclaimed.
    fn write<T>(
        &self,
        priority: Priority,
        write: impl Fn(&WriteTransaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let commit = || {
            self.with_database(|database| {
                let transaction = begin_write(database)?;
                let result = write(&transaction)?;
                transaction.commit()?;
                Ok(result)
            })
        };
        let _writing = self.writing.lock();
        let Some(reserve) = self.reserve() else { return commit() };
        // The reserve gets free space before new data does. If it stays short, the write may still
        // fit in the database's own free pages.
        if priority == Priority::Normal && reserve.refill().is_err() {
            self.reclaim_deleted();
        }
        match reserve.with_priority(priority, commit) {
            Err(error) if error.as_disk_full().is_some() => {
                // With the reserve used up, even the pages that failed writes left are needed.
                let reclaimed = match priority {
                    Priority::Cleanup => self.reclaim(),
                    _ => self.reclaim_deleted(),
                };
                if reclaimed { reserve.with_priority(priority, commit) } else { Err(error) }
            }
            result => result,
        }
    }

    /// `None` if the store is closed or in memory.
    fn reserve(&self) -> Option<Arc<Reserve>> {
        self.handles.read().folder.as_ref().map(|folder| folder.reserve.clone())
    }

    fn note_deletion(&self) {
        self.has_deletions.store(true, Ordering::Relaxed);
    }

    /// Reclaiming reads the whole database, so it is not repeated for every write that fails.
    fn reclaim_deleted(&self) -> bool {
        self.has_deletions.load(Ordering::Relaxed) && self.reclaim()
    }

    /// Returns the free pages to the file system, where the reserve gets them first. Returns whether
    /// that was possible. The caller must hold `writing`.
    fn reclaim(&self) -> bool {
        self.has_deletions.store(false, Ordering::Relaxed);
        let mut handles = self.handles.write();
        let StoreHandles { database, folder } = &mut *handles;
        let Some(folder) = folder.as_ref().filter(|_| reclaim::IS_SUPPORTED) else { return false };
        // The next call reopens the database.
        *database = None;
        if let Err(error) = reclaim::reclaim_free_pages(&folder.database_path()) {
            tracing::warn!(cause = %error, "cannot return the store's free space to the disk");
            return false;
        }
        // If the disk is still too full for the whole reserve, the next write tries again.
        drop(folder.reserve.refill());
        true
    }

    /// After an I/O error, `redb` fails every operation until it is reopened. So the call that
    /// hits a full disk fails, and the next call reopens the database at its last commit.
    fn with_database<T>(
        &self,
        work: impl Fn(&Database) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        match self.handles.read().database.as_ref().map(&work) {
            None | Some(Err(StoreError::Database(redb::Error::PreviousIo))) => {}
            Some(result) => return result,
        }
        let mut handles = self.handles.write();
        let StoreHandles { database, folder } = &mut *handles;
        let folder = folder.as_ref().ok_or(StoreError::Closed)?;
        *database = None;
        work(database.insert(open_database(folder)?))
    }
}

/// Finds any damage, without changing the file.
fn check_database(path: &Path) -> Result<(), StoreError> {
    integrity::verify(path)?;
    let database = builder().create_with_backend(Overlay::open(path)?)?;
    let transaction = database.begin_read()?;
    jobs::unfinished(&transaction, 0)?;
    dictionaries::records(&transaction)?;
    Ok(())
}

fn open_database(folder: &DataFolder) -> Result<Database, StoreError> {
    let backend = ReserveBackend::open(&folder.database_path(), folder.reserve.clone())?;
    Ok(builder().create_with_backend(backend)?)
}

fn builder() -> redb::Builder {
    let mut builder = Database::builder();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

fn create_tables(database: &Database) -> Result<(), StoreError> {
    let transaction = begin_write(database)?;
    jobs::create_tables(&transaction)?;
    dictionaries::create_tables(&transaction)?;
    Ok(transaction.commit()?)
}

fn begin_write(database: &Database) -> Result<WriteTransaction, StoreError> {
    let mut transaction = database.begin_write()?;
    // Quick repair commits in two phases, so a corrupt last commit is reported instead of being
    // mistaken for a crash and rolled back. It also avoids a full repair, which needs free space.
    transaction.set_quick_repair(true);
    Ok(transaction)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Dictionary;

    #[test]
    fn an_in_memory_store_keeps_a_file_until_it_is_deleted() {
        let store = Store::open(&Storage::Memory).unwrap();
        let dictionary = Dictionary { name: "large".into(), ..Dictionary::default() };
        // Several chunks.
        let bytes: Vec<_> = (0..=250).cycle().take(1 << 20).collect();
        let file = WordFile { key: [7; 32], encoding: "UTF-8".into(), bytes };
        store.put_dictionary(&dictionary, &file).unwrap();
        assert!(store.word_file(file.key).unwrap().unwrap().bytes == file.bytes);

        store.delete_dictionary("large").unwrap();
        assert!(store.word_file(file.key).unwrap().is_none());
        store.close();
        assert!(matches!(store.dictionaries(), Err(StoreError::Closed)));
    }
}
