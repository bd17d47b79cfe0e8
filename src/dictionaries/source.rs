//! Where a dictionary's file is, and how it is loaded and shared.

use std::sync::Arc;

use tonic::Status;

use super::{DictionaryRegistry, not_found};
use crate::error;
use crate::input::ReaderVersion;
use crate::memory::{MemoryBudget, MemoryUse, OutOfMemory, Reservation};
use crate::request::{ContentsKey, IndexHandle, IndexKind};
use crate::store::WordFile;
use crate::words::DictionaryIndex;

/// A word list file, and the newest reader that may read it.
#[derive(Clone)]
pub struct DictionarySource {
    pub(super) location: FileLocation,
    /// For an upload, the reader that accepted it. A newer one might find other words in it.
    pub reader_version: ReaderVersion,
}

#[derive(Clone)]
pub(super) enum FileLocation {
    InMemory(Arc<WordFile>),
    Stored(ContentsKey),
}

/// A file in memory, which all concurrent calls share.
pub struct LoadedFile {
    pub file: Arc<WordFile>,
    _memory: Option<Reservation>,
}

/// Why a dictionary could not be loaded or indexed.
#[derive(Debug)]
pub enum LoadError {
    /// The file has been removed from the store since its name was looked up.
    Removed,
    OutOfMemory(OutOfMemory),
    Other(Status),
}

impl From<OutOfMemory> for LoadError {
    fn from(error: OutOfMemory) -> Self {
        Self::OutOfMemory(error)
    }
}

impl From<Status> for LoadError {
    fn from(status: Status) -> Self {
        Self::Other(status)
    }
}

impl From<LoadError> for Status {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Removed => Self::not_found("the dictionary's file is no longer stored"),
            LoadError::OutOfMemory(error) => error.into(),
            LoadError::Other(status) => status,
        }
    }
}

impl FileLocation {
    pub fn key(&self) -> ContentsKey {
        match self {
            Self::InMemory(file) => file.key,
            Self::Stored(key) => *key,
        }
    }
}

impl DictionarySource {
    pub fn stored(key: ContentsKey, reader_version: ReaderVersion) -> Self {
        Self { location: FileLocation::Stored(key), reader_version }
    }

    pub(super) fn handle(
        &self,
        kind: IndexKind,
        index: Option<Arc<dyn DictionaryIndex>>,
    ) -> IndexHandle {
        let has_older_reader = self.reader_version < kind.reader_version();
        IndexHandle { contents: self.location.key(), has_older_reader, index }
    }
}

impl DictionaryRegistry {
    /// The file that `name` currently refers to, for a job to keep. The source stays valid while
    /// the loaded file is held, even if the dictionary is deleted.
    pub async fn load_by_name(
        self: &Arc<Self>,
        name: &str,
        memory: &MemoryBudget,
    ) -> Result<(DictionarySource, Arc<LoadedFile>), LoadError> {
        loop {
            let source = self.source(name).ok_or_else(|| not_found(name))?;
            match self.load_shared(source.location, memory.clone()).await {
                // The dictionary was replaced or deleted, so look its name up again.
                Err(LoadError::Removed) => {}
                Err(error) => return Err(error),
                Ok(loaded) => {
                    let location = FileLocation::InMemory(loaded.file.clone());
                    return Ok((DictionarySource { location, ..source }, loaded));
                }
            }
        }
    }

    async fn load_shared(
        self: &Arc<Self>,
        location: FileLocation,
        memory: MemoryBudget,
    ) -> Result<Arc<LoadedFile>, LoadError> {
        let key = match location {
            FileLocation::InMemory(file) => {
                return Ok(Arc::new(LoadedFile { file, _memory: None }));
            }
            FileLocation::Stored(key) => key,
        };
        // Held during the load, so that concurrent calls wait for one copy.
        let mut loaded_files = self.loaded_files.lock().await;
        loaded_files.retain(|_, file| file.strong_count() > 0);
        if let Some(loaded) = loaded_files.get(&key).and_then(std::sync::Weak::upgrade) {
            return Ok(loaded);
        }
        let reservation = memory.reserve(MemoryUse::Index, self.file_size(&location).await?)?;
        let registry = self.clone();
        let file = error::blocking(move || Ok(registry.load(&location))).await??;
        let loaded = Arc::new(LoadedFile { file, _memory: Some(reservation) });
        loaded_files.insert(key, Arc::downgrade(&loaded));
        Ok(loaded)
    }

    pub(super) async fn file_size(
        self: &Arc<Self>,
        location: &FileLocation,
    ) -> Result<usize, LoadError> {
        let (registry, key) = match location {
            FileLocation::InMemory(file) => return Ok(file.bytes.len()),
            FileLocation::Stored(key) => (self.clone(), *key),
        };
        error::blocking(move || Ok(registry.unless_removed(registry.store.word_file_size(key)?)))
            .await?
    }

    /// Blocks while a stored file is read.
    pub(super) fn load(&self, location: &FileLocation) -> Result<Arc<WordFile>, LoadError> {
        match location {
            FileLocation::InMemory(file) => Ok(file.clone()),
            FileLocation::Stored(key) => {
                self.unless_removed(self.store.word_file(*key).map_err(Status::from)?.map(Arc::new))
            }
        }
    }

    /// If the file is gone, first reloads the names, so that looking it up again cannot loop.
    fn unless_removed<T>(&self, found: Option<T>) -> Result<T, LoadError> {
        if found.is_none() {
            self.reload()?;
        }
        found.ok_or(LoadError::Removed)
    }
}
