//! The handlers of `DictionaryService`.

use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use tonic::{Request, Response, Status, Streaming};

use super::Reply;
use super::offload::offload;
use crate::dictionaries::{DictionaryRegistry, Upload};
use crate::input::{InputError, quote};
use crate::schema::dictionary_service_server::DictionaryService;
use crate::schema::*;
use crate::text::hex;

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
}

#[tonic::async_trait]
impl DictionaryService for DictionaryHandler {
    async fn upload_dictionary(
        &self,
        request: Request<Streaming<UploadDictionaryRequest>>,
    ) -> Reply<UploadDictionaryResponse> {
        let _permit = self.uploads.try_acquire().map_err(|_| Upload::too_many())?;
        // Inflating and hashing a message of 4 MiB takes milliseconds.
        let (upload, checksum) =
            offload(receive(self.registry.clone(), request.into_inner(), self.idle_timeout))
                .await?;
        // tonic ends a cancelled stream just like a complete one. hyper notices the cancellation,
        // and drops this future, only when it yields. Without this, a partial file would be stored.
        tokio::task::yield_now().await;
        checksum.verify()?;
        Ok(Response::new(upload.finish().await?))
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

/// Reads the messages of an upload to their end.
async fn receive(
    registry: Arc<DictionaryRegistry>,
    mut messages: Streaming<UploadDictionaryRequest>,
    idle_timeout: Duration,
) -> Result<(Upload, Checksum), Status> {
    let mut message = next_message(&mut messages, idle_timeout).await?.unwrap_or_default();
    let mut upload = Upload::begin(registry, message.name, &message.encoding)?;
    let mut checksum = Checksum::new(message.sha256)?;
    loop {
        upload.add(&message.chunk)?;
        checksum.add(&message.chunk);
        drop(message.chunk);
        match next_message(&mut messages, idle_timeout).await? {
            Some(next) => message = next,
            None => return Ok((upload, checksum)),
        }
    }
}

async fn next_message<T>(
    messages: &mut Streaming<T>,
    idle_timeout: Duration,
) -> Result<Option<T>, Status> {
    let stalled = |_| Status::deadline_exceeded("the upload was idle for too long");
    tokio::time::timeout(idle_timeout, messages.message()).await.map_err(stalled)?
}

/// Compares an upload's bytes with its `sha256`, if it has one.
struct Checksum {
    /// Hexadecimal digits in either case, or empty.
    expected: String,
    received: Sha256,
}

impl Checksum {
    fn new(expected: String) -> Result<Self, InputError> {
        let is_hash = expected.len() == 64 && expected.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_hash && !expected.is_empty() {
            let cause = format!("is {}, but must be 64 hexadecimal digits", quote(&expected));
            return Err(InputError::new("sha256", cause));
        }
        Ok(Self { expected, received: Sha256::new() })
    }

    fn add(&mut self, chunk: &[u8]) {
        if !self.expected.is_empty() {
            self.received.update(chunk);
        }
    }

    fn verify(self) -> Result<(), InputError> {
        let Self { expected, received } = self;
        let actual = hex(&received.finalize());
        if expected.is_empty() || expected.eq_ignore_ascii_case(&actual) {
            return Ok(());
        }
        let cause = format!("is {expected}, but the bytes received have the hash {actual}");
        Err(InputError::new("sha256", cause))
    }
}
