//! The files of a data folder, its format version and its lock.
//!
//! ```text
//! format       "backtrack data format 1\n"; a running daemon holds a lock on it
//! store.redb   the database
//! ```
//!
//! The version stands outside the database so that it can be read whatever a later release does
//! to that. A new folder is made in an order that a crash may cut anywhere: the database under a
//! draft name, then the version, then the rename.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use redb::Database;

use super::StoreError;

const FORMAT_VERSION: u32 = 1;
const FORMAT_PREFIX: &str = "backtrack data format ";

const FORMAT_FILE: &str = "format";
const DATABASE_FILE: &str = "store.redb";
const DRAFT_FILE: &str = "store.redb.draft";

/// A data folder of the current format, locked for as long as this lives.
pub struct DataFolder {
    path: PathBuf,
    format_file: File,
}

impl DataFolder {
    /// `fill` prepares the database of a new folder. An error completes "the data folder ...".
    pub fn open(
        path: &Path,
        fill: impl FnOnce(&Database) -> Result<(), StoreError>,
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
                "is in use by another daemon; name another with --data-dir".to_owned()
            }
            TryLockError::Error(error) => unusable(error),
        })?;
        let folder = Self { path: path.to_owned(), format_file };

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
                    "was written by a newer release: it has format {version}, and this daemon knows \
                     only up to {FORMAT_VERSION}"
                ));
            }
            None if format.is_empty() && !has_database() => {
                folder.draft(fill).map_err(|error| format!("cannot be set up: {error}"))?;
            }
            _ => return Err(damaged(&format!("its file {FORMAT_FILE:?} names no format"))),
        }

        if !has_database() {
            if !path.join(DRAFT_FILE).exists() {
                return Err(damaged(&format!("its file {DATABASE_FILE:?} is missing")));
            }
            fs::rename(path.join(DRAFT_FILE), folder.database_path()).map_err(unusable)?;
            folder.sync().map_err(unusable)?;
        }
        Ok(folder)
    }

    pub fn database_path(&self) -> PathBuf {
        self.path.join(DATABASE_FILE)
    }

    fn draft(
        &self,
        fill: impl FnOnce(&Database) -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        let draft = self.path.join(DRAFT_FILE);
        // Empties what an earlier attempt may have left.
        File::create(&draft)?;
        let database = Database::create(&draft)?;
        fill(&database)?;
        database.close()?;
        self.sync()?;
        (&self.format_file).write_all(format!("{FORMAT_PREFIX}{FORMAT_VERSION}\n").as_bytes())?;
        Ok(self.format_file.sync_all()?)
    }

    /// Makes the names in the folder durable. Only Unix can open a folder to do so, or needs to.
    fn sync(&self) -> io::Result<()> {
        if cfg!(unix) { File::open(&self.path)?.sync_all() } else { Ok(()) }
    }
}
