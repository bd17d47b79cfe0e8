//! `DictionaryService`.

use std::sync::Arc;

use tonic::{Request, Response, Streaming};

use super::Reply;
use crate::dictionaries::{Library, Upload};
use crate::schema::dictionary_service_server::DictionaryService;
use crate::schema::*;

#[tonic::async_trait]
impl DictionaryService for Arc<Library> {
    async fn upload_dictionary(
        &self,
        request: Request<Streaming<UploadDictionaryRequest>>,
    ) -> Reply<UploadDictionaryResponse> {
        let mut parts = request.into_inner();
        let first = parts.message().await?.unwrap_or_default();
        let mut upload = Upload::begin(self.clone(), first.name, &first.encoding)?;
        upload.add(&first.chunk)?;
        while let Some(part) = parts.message().await? {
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
        Ok(Response::new(ListDictionariesResponse { dictionaries: self.list() }))
    }

    async fn delete_dictionary(
        &self,
        request: Request<DeleteDictionaryRequest>,
    ) -> Reply<DeleteDictionaryResponse> {
        self.delete(request.into_inner().name).await?;
        Ok(Response::new(DeleteDictionaryResponse {}))
    }
}
