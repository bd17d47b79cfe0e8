//! `DictionaryService`.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tonic::{Request, Response, Status, Streaming};

use super::Reply;
use crate::dictionaries::{DictionaryRegistry, Upload};
use crate::schema::dictionary_service_server::DictionaryService;
use crate::schema::*;

/// Each may hold a message of 4 MiB before it counts toward the library's bound.
const MAX_UPLOADS: usize = 64;

pub struct DictionaryHandler {
    registry: Arc<DictionaryRegistry>,
    idle_timeout: Duration,
    uploads: Semaphore,
}

impl DictionaryHandler {
    pub fn new(registry: Arc<DictionaryRegistry>, idle_timeout: Duration) -> Self {
        Self { registry, idle_timeout, uploads: Semaphore::new(MAX_UPLOADS) }
    }

    async fn next_part<T>(&self, parts: &mut Streaming<T>) -> Result<Option<T>, Status> {
        let stalled = |_| Status::deadline_exceeded("the upload sent nothing for too long");
        tokio::time::timeout(self.idle_timeout, parts.message()).await.map_err(stalled)?
    }
}

#[tonic::async_trait]
impl DictionaryService for DictionaryHandler {
    async fn upload_dictionary(
        &self,
        request: Request<Streaming<UploadDictionaryRequest>>,
    ) -> Reply<UploadDictionaryResponse> {
        let mut parts = request.into_inner();
        let _place = self.uploads.try_acquire().map_err(|_| Upload::too_many())?;
        let first = self.next_part(&mut parts).await?.unwrap_or_default();
        let mut upload = Upload::begin(self.registry.clone(), first.name, &first.encoding)?;
        upload.add(&first.chunk)?;
        while let Some(part) = self.next_part(&mut parts).await? {
            upload.add(&part.chunk)?;
        }
        // tonic ends a cancelled stream like a complete one. hyper looks for the cancellation only
        // when a call waits, and then drops it; without this wait, half a file would be stored.
        tokio::task::yield_now().await;
        Ok(Response::new(UploadDictionaryResponse { dictionary: Some(upload.finish().await?) }))
    }

    async fn list_dictionaries(
        &self,
        _: Request<ListDictionariesRequest>,
    ) -> Reply<ListDictionariesResponse> {
        Ok(Response::new(ListDictionariesResponse { dictionaries: self.registry.list() }))
    }

    async fn delete_dictionary(
        &self,
        request: Request<DeleteDictionaryRequest>,
    ) -> Reply<DeleteDictionaryResponse> {
        self.registry.delete(request.into_inner().name).await?;
        Ok(Response::new(DeleteDictionaryResponse {}))
    }
}
