//! Stores jobs and dictionaries in one `redb` database, in a data folder or in memory.
//!
//! Every method blocks. In a data folder, a write is durable when it returns.

mod dictionaries;
mod dry_run;
mod folder;
mod jobs;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub use dictionaries::WordFile;
pub use jobs::{JobRecord, SolutionChunk};
use parking_lot::RwLock;
use redb::backends::InMemoryBackend;
use redb::{Database, ReadTransaction, ReadableDatabase, WriteTransaction};
use tonic::Status;

use self::dry_run::dry_run_open;
use self::folder::DataFolder;

/// Solutions are written once and read in order, so a larger cache would only waste memory.
const CACHE_BYTES: usize = 8 << 20;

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

impl From<StoreError> for Status {
    fn from(error: StoreError) -> Self {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        match &error {
            StoreError::Database(redb::Error::Io(cause))
                if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                Self::resource_exhausted(format!(
                    "the disk of the daemon's data folder is full: {cause}"
                ))
            }
            StoreError::Closed => crate::error::shutting_down(),
            _ => Self::internal(format!("the daemon's data folder failed: {error}")),
        }
    }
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
        let checked = dry_run_open(&folder.database_path(), builder()).and_then(|database| {
            let transaction = database.begin_read()?;
            jobs::unfinished(&transaction).and(dictionaries::records(&transaction))
        });
        checked.map_err(|error| format!("is damaged, and was left as it is: {error}"))?;
        let database = builder().open(folder.database_path());
        let database = database.map_err(|error| format!("cannot be opened: {error}"))?;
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
        Ok(Self { handles: RwLock::new(handles?) })
    }

    /// Waits for the calls in progress, and unlocks the folder for another daemon.
    pub fn close(&self) {
        *self.handles.write() = StoreHandles::default();
    }

    fn read<T>(
        &self,
        read: impl Fn(&ReadTransaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.with_database(|database| read(&database.begin_read()?))
    }

    fn write<T>(
        &self,
        write: impl Fn(&WriteTransaction) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        self.with_database(|database| {
            let transaction = begin_write(database)?;
            let result = write(&transaction)?;
            transaction.commit()?;
            Ok(result)
        })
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
        let path = handles.folder.as_ref().ok_or(StoreError::Closed)?.database_path();
        handles.database = None;
        work(handles.database.insert(builder().open(path)?))
    }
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
