//! The problem of a count, in the form that is sent to the workers.
//!
//! A problem may be twice as large as Temporal allows one message to be, and its word list far
//! larger. A history also has no room for a copy for each shard. So the problem is compressed and
//! split into chunks, which enter the history once, as signals. Every other message refers to it by
//! a [`PayloadRef`].

use std::collections::BTreeMap;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use prost::Message;
use sha2::{Digest, Sha256};
use tonic::Status;

use super::messages::{PayloadChunk, PayloadRef};
use crate::schema::{Problem, Strategy};
use crate::text::hex;

/// In base64, a chunk stays under the 512 KiB at which Temporal warns about a message's size.
const CHUNK_BYTES: usize = 360 << 10;

/// In base64, this leaves a third of a history's 50 MiB for the count's other events.
const MAX_COMPRESSED_BYTES: usize = 24 << 20;

/// This exceeds the largest request and the largest word list together.
const MAX_UNCOMPRESSED_BYTES: u64 = 80 << 20;

#[derive(Clone, PartialEq, Message)]
pub struct ProblemPayload {
    #[prost(message, required, tag = "1")]
    pub problem: Problem,
    #[prost(enumeration = "Strategy", tag = "2")]
    pub strategy: i32,
    /// The file of the dictionary that the problem names, unless the workers have their own copy.
    #[prost(bytes, optional, tag = "3")]
    pub word_file: Option<Vec<u8>>,
    /// The WHATWG label of the file's encoding.
    #[prost(string, tag = "4")]
    pub encoding: String,
}

impl ProblemPayload {
    pub(super) fn to_chunks(&self) -> Result<(PayloadRef, Vec<PayloadChunk>), String> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let compressed = encoder.write_all(&self.encode_to_vec()).and_then(|()| encoder.finish());
        let compressed = compressed.expect("writing to memory cannot fail");
        if compressed.len() > MAX_COMPRESSED_BYTES {
            return Err(format!(
                "the word list is over {} MiB even when compressed, which is more than Temporal \
                 can store: give it to each worker with --dictionary NAME=PATH, and name it here \
                 with --dictionary NAME",
                MAX_COMPRESSED_BYTES >> 20
            ));
        }
        let chunks = compressed.chunks(CHUNK_BYTES).map(|bytes| STANDARD.encode(bytes)).enumerate();
        let chunks: Vec<_> = chunks.map(|(index, base64)| PayloadChunk { index, base64 }).collect();
        Ok((PayloadRef { sha256: sha256(&compressed), chunks: chunks.len() }, chunks))
    }

    pub(super) fn from_chunks(
        reference: &PayloadRef,
        chunks: &BTreeMap<usize, PayloadChunk>,
    ) -> Result<Self, Status> {
        let damaged = || Status::data_loss("the problem in the count's history is damaged");
        let mut compressed = Vec::new();
        for chunk in chunks.values() {
            STANDARD.decode_vec(&chunk.base64, &mut compressed).map_err(|_| damaged())?;
        }
        if sha256(&compressed) != reference.sha256 {
            return Err(damaged());
        }
        let mut bytes = Vec::new();
        let mut decoder = DeflateDecoder::new(&compressed[..]).take(MAX_UNCOMPRESSED_BYTES);
        decoder.read_to_end(&mut bytes).map_err(|_| damaged())?;
        let payload = Self::decode(&bytes[..]).map_err(|_| damaged())?;
        // Decoding drops the fields that a later release added, which would change the problem.
        if payload.encoded_len() != bytes.len() {
            return Err(Status::failed_precondition("the problem needs a newer release"));
        }
        Ok(payload)
    }
}

fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use temporalio_common::protos::temporal::api::history::v1::History;
    use temporalio_common::protos::temporal::api::history::v1::history_event::Attributes;
    use tonic::Code;

    use super::*;
    use crate::cluster::messages::WorkflowInput;
    use crate::schema::problem;

    fn incompressible(bytes: usize) -> ProblemPayload {
        let mut file = vec![0; bytes];
        fastrand::Rng::with_seed(1).fill(&mut file);
        ProblemPayload { word_file: Some(file), ..ProblemPayload::default() }
    }

    fn by_index(chunks: impl IntoIterator<Item = PayloadChunk>) -> BTreeMap<usize, PayloadChunk> {
        chunks.into_iter().map(|chunk| (chunk.index, chunk)).collect()
    }

    #[test]
    fn a_payload_round_trips_and_a_missing_chunk_is_detected() {
        for bytes in [0, 1, CHUNK_BYTES, 3 * CHUNK_BYTES + 1] {
            let payload = incompressible(bytes);
            let (reference, chunks) = payload.to_chunks().unwrap();
            assert!(
                chunks.iter().all(|chunk| serde_json::to_vec(chunk).unwrap().len() < 512 << 10)
            );
            let mut chunks = by_index(chunks.into_iter().rev());
            assert_eq!(ProblemPayload::from_chunks(&reference, &chunks).unwrap(), payload);
            chunks.pop_last();
            assert_eq!(
                ProblemPayload::from_chunks(&reference, &chunks).unwrap_err().code(),
                Code::DataLoss
            );
        }
    }

    #[test]
    fn a_payload_of_format_1_is_decoded() {
        let history = include_bytes!("../../tests/data/cluster_format_1/count.binpb");
        let events = History::decode(&history[..]).unwrap().events;
        let mut inputs = events.into_iter().filter_map(|event| match event.attributes? {
            Attributes::WorkflowExecutionStartedEventAttributes(start) => start.input,
            Attributes::WorkflowExecutionSignaledEventAttributes(signal) => signal.input,
            _ => None,
        });
        let started = serde_json::from_slice(&inputs.next().unwrap().payloads[0].data);
        let Ok(WorkflowInput::Count(request)) = started else { panic!("{started:?}") };
        let chunk = serde_json::from_slice(&inputs.next().unwrap().payloads[0].data);
        let payload =
            ProblemPayload::from_chunks(&request.payload, &by_index([chunk.unwrap()])).unwrap();
        let Some(problem::Kind::Crossword(crossword)) = payload.problem.kind else { panic!() };
        assert_eq!((crossword.grid.len(), crossword.word_list.unwrap().words.len()), (2, 9));
    }

    #[test]
    fn a_word_list_too_large_for_a_history_is_refused() {
        assert_eq!(
            incompressible(MAX_COMPRESSED_BYTES).to_chunks().unwrap_err(),
            "the word list is over 24 MiB even when compressed, which is more than Temporal can \
             store: give it to each worker with --dictionary NAME=PATH, and name it here with \
             --dictionary NAME"
        );
    }

    #[test]
    fn a_problem_with_a_field_from_a_later_release_is_refused() {
        // Field 1 holds a `Problem` whose field 127 is 1.
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&[0x0A, 3, 0xF8, 0x07, 1]).unwrap();
        let compressed = encoder.finish().unwrap();
        let reference = PayloadRef { sha256: sha256(&compressed), chunks: 1 };
        let chunks = by_index([PayloadChunk { index: 0, base64: STANDARD.encode(compressed) }]);
        assert_eq!(
            ProblemPayload::from_chunks(&reference, &chunks).unwrap_err().code(),
            Code::FailedPrecondition
        );
    }
}
