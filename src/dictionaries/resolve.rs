//! Resolves the dictionaries that a request names to indexes, from the cache or by building them.

use std::sync::Arc;
use std::time::Instant;

use tonic::Status;

use super::cache::IndexKey;
use super::{DictionaryRegistry, DictionarySource, FileLocation, LoadError, file, not_found};
use crate::memory::{MemoryBudget, MemoryUse};
use crate::request::{self, IndexHandle, IndexKind, IndexRequest, ResolvedIndexes};
use crate::schema::Problem;
use crate::words::DictionaryIndex;

/// The limit on the indexes of one batch. A dictionary needs one for each `Matching` and index type.
const MAX_BATCH_INDEXES: usize = 256;

impl DictionaryRegistry {
    /// If an index is not ready by `deadline`, its handle has none, and a build that has started
    /// continues in the background. `tree_version` is that of the request's token, if it has one.
    pub async fn resolve(
        self: &Arc<Self>,
        problems: &[Problem],
        tree_version: Option<u32>,
        deadline: Option<Instant>,
    ) -> ResolvedIndexes {
        let (mut indexes, mut bytes) = (ResolvedIndexes::default(), 0);
        let index_request = |problem| request::index_request(problem, tree_version);
        for index_request in problems.iter().filter_map(index_request) {
            // An index cannot be evicted while a call holds it, so bound what one call may hold.
            if indexes.get(index_request).is_none()
                && indexes.len() < MAX_BATCH_INDEXES
                && bytes <= self.cache.max_bytes()
            {
                let handle = self.resolve_by_name(index_request, deadline).await;
                let index = handle.as_ref().ok().and_then(|handle| handle.index.as_ref());
                bytes += index.map_or(0, |index| index.bytes());
                indexes.add(index_request, handle);
            }
        }
        indexes
    }

    /// Like [`resolve`](Self::resolve), for a call that needs at most one index.
    pub async fn resolve_one(
        self: &Arc<Self>,
        index_request: Option<IndexRequest<'_>>,
        deadline: Option<Instant>,
    ) -> ResolvedIndexes {
        let mut indexes = ResolvedIndexes::default();
        if let Some(index_request) = index_request {
            indexes.add(index_request, self.resolve_by_name(index_request, deadline).await);
        }
        indexes
    }

    async fn resolve_by_name(
        self: &Arc<Self>,
        IndexRequest { dictionary, kind }: IndexRequest<'_>,
        deadline: Option<Instant>,
    ) -> Result<IndexHandle, Status> {
        loop {
            let source = self.source(dictionary).ok_or_else(|| not_found(dictionary))?;
            let late = source.handle(kind, None);
            let resolved = self.resolve_source(source, kind, &self.memory);
            let resolved = match deadline {
                Some(deadline) => {
                    tokio::time::timeout_at(deadline.into(), resolved).await.unwrap_or(Ok(late))
                }
                None => resolved.await,
            };
            match resolved {
                // The dictionary was replaced or deleted, so look its name up again.
                Err(LoadError::Removed) => {}
                resolved => return Ok(resolved?),
            }
        }
    }

    /// Resolves one file, whatever name now refers to it. A build reserves from `memory`.
    pub async fn resolve_source(
        self: &Arc<Self>,
        source: DictionarySource,
        kind: IndexKind,
        memory: &MemoryBudget,
    ) -> Result<IndexHandle, LoadError> {
        let reader_version = source.reader_version.min(kind.reader_version());
        let key = IndexKey { contents: source.location.key(), reader_version, kind };
        if let Some(index) = self.cache.get(key) {
            return Ok(source.handle(kind, Some(index)));
        }
        let file_bytes = self.file_size(&source.location).await?;
        let (registry, memory, location) = (self.clone(), memory.clone(), source.location.clone());
        let build = move || registry.build_index(key, &location, file_bytes, &memory);
        let index = self.build_queue.run(file_bytes, move || Ok(build())).await??;
        Ok(source.handle(kind, Some(index)))
    }

    fn build_index(
        &self,
        key: IndexKey,
        location: &FileLocation,
        file_bytes: usize,
        memory: &MemoryBudget,
    ) -> Result<Arc<dyn DictionaryIndex>, LoadError> {
        // A call that was ahead in the queue may have built it.
        if let Some(index) = self.cache.get(key) {
            return Ok(index);
        }
        let reservation = memory.reserve(MemoryUse::Index, file::INDEXING_FACTOR * file_bytes)?;
        let file = self.load(location)?;
        let began = Instant::now();
        let entries = file::entries(&file, key.reader_version);
        let index = key.kind.build(&entries.map_err(Status::failed_precondition)?);
        tracing::info!(bytes = index.bytes(), elapsed = ?began.elapsed(), "index built");
        self.cache.insert(key, &index, reservation);
        Ok(index)
    }
}
