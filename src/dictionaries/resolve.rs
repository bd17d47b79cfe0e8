//! Fetches the indexes that a request needs, building each only once.

use std::sync::Arc;
use std::time::Instant;

use tonic::Status;

use super::{DictionaryRegistry, Source, file, not_found};
use crate::error;
use crate::request::{self, IndexHandle, IndexKind, IndexRequest, ResolvedIndexes};
use crate::schema::Problem;
use crate::store::WordFile;
use crate::words::Index;

/// The most dictionaries in one batch, counting each matching apart.
const MAX_BATCH_INDEXES: usize = 256;

impl DictionaryRegistry {
    /// An index that is not ready by `deadline` is left out, and goes on being built.
    pub async fn resolve(
        self: &Arc<Self>,
        problems: &[Problem],
        deadline: Option<Instant>,
    ) -> ResolvedIndexes {
        let (mut indexes, mut bytes) = (ResolvedIndexes::default(), 0);
        for index_request in problems.iter().filter_map(request::index_request) {
            // What is lent stays in memory whatever the cache does.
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

    /// Lends `file` in place of whatever the need's name stands for now.
    pub async fn resolve_file(
        self: &Arc<Self>,
        index_request: IndexRequest<'_>,
        file: Arc<WordFile>,
    ) -> Result<ResolvedIndexes, Status> {
        let (contents, mut indexes) = (file.key, ResolvedIndexes::default());
        let index = self.index(Source::InMemory(file), index_request.kind).await?;
        indexes.add(index_request, Ok(IndexHandle { contents, index }));
        Ok(indexes)
    }

    /// The file that `name` stands for now.
    pub async fn word_file(self: &Arc<Self>, name: &str) -> Result<Arc<WordFile>, Status> {
        // It is missing only if it was replaced just now.
        loop {
            let (source, registry) =
                (self.source(name).ok_or_else(|| not_found(name))?, self.clone());
            if let Some(file) = error::blocking(move || registry.load(source)).await? {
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
            let source = self
                .source(index_request.dictionary)
                .ok_or_else(|| not_found(index_request.dictionary))?;
            let (contents, index) = (source.key(), self.index(source, index_request.kind));
            let index = match deadline {
                Some(deadline) => tokio::time::timeout_at(deadline.into(), index).await.ok(),
                None => Some(index.await),
            };
            match index.transpose()? {
                Some(None) => {}
                index => return Ok(IndexHandle { contents, index: index.flatten() }),
            }
        }
    }

    /// `None` if the file has gone from the store.
    async fn index(
        self: &Arc<Self>,
        source: Source,
        kind: IndexKind,
    ) -> Result<Option<Arc<dyn Index>>, Status> {
        let cached = self.cache.lock().get(&source.key(), kind);
        if cached.is_some() {
            return Ok(cached);
        }
        self.in_turn(move |registry| {
            // Whoever had the turn before may have built it.
            if let Some(index) = registry.cache.lock().get(&source.key(), kind) {
                return Ok(Some(index));
            }
            let Some(file) = registry.load(source)? else { return Ok(None) };
            let began = Instant::now();
            let index = kind.build(&file::entries(&file).map_err(Status::internal)?);
            tracing::info!(bytes = index.bytes(), elapsed = ?began.elapsed(), "index built");
            registry.cache.lock().insert(file.key, kind, index.clone());
            Ok(Some(index))
        })
        .await
    }

    /// `None` if its name has since been given to other contents, or deleted.
    fn load(&self, source: Source) -> Result<Option<Arc<WordFile>>, Status> {
        match source {
            Source::InMemory(file) => Ok(Some(file)),
            Source::Stored(key) => {
                let file = self.store.word_file(key)?;
                if file.is_none() {
                    self.change(|_| Ok(()))?;
                }
                Ok(file.map(Arc::new))
            }
        }
    }
}
