//! The files of a data folder, its format version and its lock.
//!
//! ```text
//! format       "backtrack data format 1\n"; a running daemon holds a lock on it
//! store.redb   the database
//! reserve      filler that is given up when the disk is full; it is recreated if it is missing
//! ```
//!
//! The version is outside the database, so that it stays readable even if a later release changes
//! the database's format. A new folder is set up in an order that survives a crash at any point:
//! create the database under a temporary name, write the version, and then rename the database.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use redb::Database;

use super::StoreError;
use super::reserve::Reserve;

const FORMAT_VERSION: u32 = 1;
const FORMAT_PREFIX: &str = "backtrack data format ";

const FORMAT_FILE: &str = "format";
const DATABASE_FILE: &str = "store.redb";
const RESERVE_FILE: &str = "reserve";
const TEMPORARY_FILE: &str = "store.redb.draft";

/// A data folder of the current format, locked until this is dropped.
pub struct DataFolder {
    path: PathBuf,
    format_file: File,
    pub reserve: Arc<Reserve>,
}

impl DataFolder {
    /// `initialize` prepares the database of a new folder. An error is the rest of a sentence that
    /// starts "the data folder PATH".
    pub fn open(
        path: &Path,
        initialize: impl FnOnce(&Database) -> Result<(), StoreError>,
    ) -> Result<Self, String> {
        let unusable = |error: io::Error| format!("cannot be used: {error}");
        let damaged = |cause: &str| format!("is damaged, and was left as it is: {cause}");
        fs::create_dir_all(path).map_err(unusable)?;
        let has_database = || path.join(DATABASE_FILE).exists();

        let opened = OpenOptions::new()
            .read(true)
            .append(true)
            .create(!has_database())
            .open(path.join(FORMAT_FILE));
        let format_file = opened.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => damaged(&format!("its file {FORMAT_FILE:?} is missing")),
            _ => unusable(error),
        })?;
        format_file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                "is in use by another daemon; choose a different folder with --data-dir".to_owned()
            }
            TryLockError::Error(error) => unusable(error),
        })?;
        let reserve = Arc::new(Reserve::new(path.join(RESERVE_FILE), path.join(DATABASE_FILE)));
        let folder = Self { path: path.to_owned(), format_file, reserve };

        let mut format = Vec::new();
        (&folder.format_file).take(256).read_to_end(&mut format).map_err(unusable)?;
        let format = String::from_utf8_lossy(&format);
        match format
            .strip_prefix(FORMAT_PREFIX)
            .and_then(|rest| rest.split_whitespace().next()?.parse().ok())
        {
            Some(FORMAT_VERSION) => {}
            Some(version) if version > FORMAT_VERSION => {
                return Err(format!(
                    "was written by a newer release: it has format {version}, and this daemon \
                     supports formats only up to {FORMAT_VERSION}"
                ));
            }
            None if format.is_empty() && !has_database() => {
                folder
                    .create_database(initialize)
                    .map_err(|error| format!("cannot be set up: {error}"))?;
            }
            _ => {
                return Err(damaged(&format!(
                    "its file {FORMAT_FILE:?} contains no format version"
                )));
            }
        }

        if !has_database() {
            if !path.join(TEMPORARY_FILE).exists() {
                return Err(damaged(&format!("its file {DATABASE_FILE:?} is missing")));
            }
            fs::rename(path.join(TEMPORARY_FILE), folder.database_path()).map_err(unusable)?;
            folder.sync().map_err(unusable)?;
        }
        Ok(folder)
    }

    pub fn database_path(&self) -> PathBuf {
        self.path.join(DATABASE_FILE)
    }

    fn create_database(
        &self,
        initialize: impl FnOnce(&Database) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let temporary = self.path.join(TEMPORARY_FILE);
        // Truncate any file that an interrupted attempt left behind.
        File::create(&temporary)?;
        let database = Database::create(&temporary)?;
        initialize(&database)?;
        database.close()?;
        self.sync()?;
        (&self.format_file).write_all(format!("{FORMAT_PREFIX}{FORMAT_VERSION}\n").as_bytes())?;
        Ok(self.format_file.sync_all()?)
    }

    /// Makes the folder's entries durable. This is possible, and necessary, only on Unix.
    fn sync(&self) -> io::Result<()> {
        if cfg!(unix) { File::open(&self.path)?.sync_all() } else { Ok(()) }
    }
}
