//! What is on disk: one folder, with one `redb` database in it.
//!
//! Every method blocks, and a write is durable when it returns.

mod dictionaries;
mod folder;
mod jobs;
mod rehearsal;

use std::io::ErrorKind;
use std::path::Path;

pub use dictionaries::WordFile;
pub use jobs::{Chunk, JobRecord};
use parking_lot::RwLock;
use redb::{Database, ReadTransaction, ReadableDatabase, WriteTransaction};
use tonic::Status;

use self::folder::Folder;

/// Solutions are written once and read in order, so a large cache would only grow with them.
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

pub struct Store {
    state: RwLock<State>,
}

struct State {
    /// `None` after an I/O error, until it has been opened again.
    database: Option<Database>,
    /// `None` once closed. It is dropped after the database, and holds the lock until then.
    folder: Option<Folder>,
}

impl Store {
    /// Opens the folder, making it if it is new. An error names it, and leaves it as it was.
    pub fn open(path: &Path) -> Result<Self, String> {
        let open = || {
            let folder = Folder::open(path, |database| {
                let transaction = begin_write(database)?;
                jobs::create_tables(&transaction)?;
                dictionaries::create_tables(&transaction)?;
                Ok(transaction.commit()?)
            })?;
            let checked =
                rehearsal::open(&folder.database_path(), builder()).and_then(|database| {
                    let transaction = database.begin_read()?;
                    jobs::unfinished(&transaction).and(dictionaries::records(&transaction))
                });
            checked.map_err(|error| format!("is damaged, and was left as it is: {error}"))?;
            let database = builder().open(folder.database_path());
            let database = database.map_err(|error| format!("cannot be opened: {error}"))?;
            Ok(Self {
                state: RwLock::new(State { database: Some(database), folder: Some(folder) }),
            })
        };
        open().map_err(|cause: String| format!("the data folder {} {cause}", path.display()))
    }

    /// Waits for the calls under way, and frees the folder for another daemon.
    pub fn close(&self) {
        *self.state.write() = State { database: None, folder: None };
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

    /// After one I/O error `redb` refuses everything until it is opened again. So the call that
    /// meets a full disk fails, and the next one starts afresh from the last commit.
    fn with_database<T>(
        &self,
        work: impl Fn(&Database) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        match self.state.read().database.as_ref().map(&work) {
            None | Some(Err(StoreError::Database(redb::Error::PreviousIo))) => {}
            Some(result) => return result,
        }
        let mut state = self.state.write();
        let path = state.folder.as_ref().ok_or(StoreError::Closed)?.database_path();
        state.database = None;
        work(state.database.insert(builder().open(path)?))
    }
}

fn builder() -> redb::Builder {
    let mut builder = Database::builder();
    builder.set_cache_size(CACHE_BYTES);
    builder
}

fn begin_write(database: &Database) -> Result<WriteTransaction, StoreError> {
    let mut transaction = database.begin_write()?;
    // This commits in two phases, so damage to the last commit is reported, not taken for a crash
    // and rolled back. It also spares a repair, which a full disk would have no room for.
    transaction.set_quick_repair(true);
    Ok(transaction)
}
