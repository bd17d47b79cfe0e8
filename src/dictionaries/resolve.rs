//! Resolves the dictionaries that a request names to indexes, from the cache or by building them.

use std::sync::Arc;
use std::time::Instant;

use tonic::Status;

use super::{DictionaryRegistry, FileLocation, file, not_found};
use crate::error;
use crate::request::{self, IndexHandle, IndexKind, IndexRequest, ResolvedIndexes};
use crate::schema::Problem;
use crate::store::WordFile;
use crate::words::Index;

/// The limit on the indexes of one batch. A dictionary needs one for each `Matching` and index type.
const MAX_BATCH_INDEXES: usize = 256;

impl DictionaryRegistry {
    /// If an index is not ready by `deadline`, its handle has none, and a build that has started
    /// continues in the background.
    pub async fn resolve(
        self: &Arc<Self>,
        problems: &[Problem],
        deadline: Option<Instant>,
    ) -> ResolvedIndexes {
        let (mut indexes, mut bytes) = (ResolvedIndexes::default(), 0);
        for index_request in problems.iter().filter_map(request::index_request) {
            // A handle keeps its index in memory even after eviction, so bound their total size.
            if indexes.get(index_request).is_none()
                && indexes.len() < MAX_BATCH_INDEXES
                && bytes <= self.cache.lock().max_bytes()
            {
                let handle = self.resolve_by_name(index_request, deadline).await;
                bytes += handle
                    .iter()
                    .flat_map(|handle| &handle.index)
                    .map(|index| index.bytes())
                    .sum::<usize>();
                indexes.add(index_request, handle);
            }
        }
        indexes
    }

    /// Resolves the request to an index of `file`, whatever its dictionary name now refers to.
    pub async fn resolve_file(
        self: &Arc<Self>,
        index_request: IndexRequest<'_>,
        file: Arc<WordFile>,
    ) -> Result<ResolvedIndexes, Status> {
        let (contents, mut indexes) = (file.key, ResolvedIndexes::default());
        let index = self.index(FileLocation::InMemory(file), index_request.kind).await?;
        indexes.add(index_request, Ok(IndexHandle { contents, index }));
        Ok(indexes)
    }

    /// The file that `name` currently refers to.
    pub async fn word_file(self: &Arc<Self>, name: &str) -> Result<Arc<WordFile>, Status> {
        // Retry if the dictionary was replaced between the lookup and the load.
        loop {
            let (location, registry) =
                (self.location(name).ok_or_else(|| not_found(name))?, self.clone());
            if let Some(file) = error::blocking(move || registry.load(location)).await? {
                return Ok(file);
            }
        }
    }

    async fn resolve_by_name(
        self: &Arc<Self>,
        index_request: IndexRequest<'_>,
        deadline: Option<Instant>,
    ) -> Result<IndexHandle, Status> {
        loop {
            let location = self
                .location(index_request.dictionary)
                .ok_or_else(|| not_found(index_request.dictionary))?;
            let (contents, index) = (location.key(), self.index(location, index_request.kind));
            let index = match deadline {
                Some(deadline) => tokio::time::timeout_at(deadline.into(), index).await.ok(),
                None => Some(index.await),
            };
            match index.transpose()? {
                // The dictionary was replaced or deleted, so look its name up again.
                Some(None) => {}
                index => return Ok(IndexHandle { contents, index: index.flatten() }),
            }
        }
    }

    /// `None` if the file is no longer in the store.
    async fn index(
        self: &Arc<Self>,
        location: FileLocation,
        kind: IndexKind,
    ) -> Result<Option<Arc<dyn Index>>, Status> {
        let cached = self.cache.lock().get(&location.key(), kind);
        if cached.is_some() {
            return Ok(cached);
        }
        self.run_exclusively(move |registry| {
            // The previous holder of the permit may have built it.
            if let Some(index) = registry.cache.lock().get(&location.key(), kind) {
                return Ok(Some(index));
            }
            let Some(file) = registry.load(location)? else { return Ok(None) };
            let began = Instant::now();
            let index = kind.build(&file::entries(&file).map_err(Status::internal)?);
            tracing::info!(bytes = index.bytes(), elapsed = ?began.elapsed(), "index built");
            registry.cache.lock().insert(file.key, kind, index.clone());
            Ok(Some(index))
        })
        .await
    }

    /// `None` if the dictionary has been replaced or deleted since it was looked up.
    fn load(&self, location: FileLocation) -> Result<Option<Arc<WordFile>>, Status> {
        match location {
            FileLocation::InMemory(file) => Ok(Some(file)),
            FileLocation::Stored(key) => {
                let file = self.store.word_file(key)?;
                if file.is_none() {
                    self.reload()?;
                }
                Ok(file.map(Arc::new))
            }
        }
    }
}
