//! The handlers of `DictionaryService`.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tonic::{Request, Response, Status, Streaming};

use super::Reply;
use crate::dictionaries::{DictionaryRegistry, Upload};
use crate::schema::dictionary_service_server::DictionaryService;
use crate::schema::*;

/// Each upload may buffer a 4 MiB message before that counts toward the registry's limit in bytes.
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

    async fn next_message<T>(&self, messages: &mut Streaming<T>) -> Result<Option<T>, Status> {
        let stalled = |_| Status::deadline_exceeded("the upload was idle for too long");
        tokio::time::timeout(self.idle_timeout, messages.message()).await.map_err(stalled)?
    }
}

#[tonic::async_trait]
impl DictionaryService for DictionaryHandler {
    async fn upload_dictionary(
        &self,
        request: Request<Streaming<UploadDictionaryRequest>>,
    ) -> Reply<UploadDictionaryResponse> {
        let mut messages = request.into_inner();
        let _permit = self.uploads.try_acquire().map_err(|_| Upload::too_many())?;
        let first = self.next_message(&mut messages).await?.unwrap_or_default();
        let mut upload = Upload::begin(self.registry.clone(), first.name, &first.encoding)?;
        upload.add(&first.chunk)?;
        while let Some(message) = self.next_message(&mut messages).await? {
            upload.add(&message.chunk)?;
        }
        // tonic ends a cancelled stream just like a complete one. hyper notices the cancellation,
        // and drops this future, only when it yields. Without this, a partial file would be stored.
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
