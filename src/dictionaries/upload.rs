//! An upload in progress. Nothing is stored until the whole file has arrived and been validated.

use std::sync::Arc;

use encoding_rs::Encoding;
use tonic::Status;

use super::{DictionaryRegistry, MAX_UPLOADED, file, read_only};
use crate::formats::Notes;
use crate::input::{InputError, MAX_FILE_BYTES, ReaderVersion, check_name};
use crate::memory::{MemoryUse, Reservation};
use crate::schema::UploadDictionaryResponse;

pub struct Upload {
    registry: Arc<DictionaryRegistry>,
    name: String,
    encoding: &'static Encoding,
    bytes: Vec<u8>,
    memory: Reservation,
}

impl Upload {
    pub fn begin(
        registry: Arc<DictionaryRegistry>,
        name: String,
        encoding: &str,
    ) -> Result<Self, Status> {
        check_name("name", &name)?;
        let encoding = file::encoding(encoding).map_err(|error| error.in_field("encoding"))?;
        if registry.configured.contains_key(&name) {
            return Err(read_only(&name));
        }
        let memory = registry.memory.reserve(MemoryUse::Upload, 0)?;
        Ok(Self { memory, registry, name, encoding, bytes: Vec::new() })
    }

    pub fn too_many() -> Status {
        Status::resource_exhausted("too many uploads are in progress: try again later")
    }

    pub fn add(&mut self, chunk: &[u8]) -> Result<(), Status> {
        if self.bytes.len() + chunk.len() > MAX_FILE_BYTES {
            return Err(InputError::new("chunk", file::too_large()).into());
        }
        // The buffer grows by doubling.
        self.memory.resize(2 * (self.bytes.len() + chunk.len()))?;
        self.bytes.extend(chunk);
        Ok(())
    }

    pub async fn finish(self) -> Result<UploadDictionaryResponse, Status> {
        let Self { registry, name, encoding, bytes, mut memory } = self;
        let (queue_owner, file_bytes) = (registry.clone(), bytes.len());
        let validate = move || {
            memory.resize(file::VALIDATION_FACTOR * file_bytes)?;
            let mut notes = Notes::for_reply();
            let (dictionary, file) =
                file::validate(&name, bytes, encoding, ReaderVersion::CURRENT, &mut notes)
                    .map_err(|error| error.in_field("chunk"))?;
            registry.change(|store| {
                let uploaded = registry.uploaded.read();
                if uploaded.len() >= MAX_UPLOADED && !uploaded.contains_key(&name) {
                    let message = format!(
                        "the daemon has {MAX_UPLOADED} uploaded dictionaries, which is its limit"
                    );
                    return Err(Status::resource_exhausted(message));
                }
                Ok(store.put_dictionary(&dictionary, &file)?)
            })?;
            tracing::info!(name, words = dictionary.word_count, "dictionary uploaded");
            Ok(UploadDictionaryResponse {
                dictionary: Some(dictionary),
                notes: notes.into_strings(),
            })
        };
        queue_owner.build_queue.run(file_bytes, validate).await
    }
}
