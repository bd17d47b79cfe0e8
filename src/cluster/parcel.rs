//! A problem on its way to the workers.
//!
//! A problem may be twice Temporal's limit on a payload, and its word list far more. Nor could a
//! history hold a copy for each shard. So it is deflated and cut into parts, which go into the
//! history once, as signals, and everything else names it by a [`Label`].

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

use super::messages::{Label, Part};
use crate::schema::{Problem, Strategy};

/// In base64, this stays under the 512 KiB at which Temporal warns of a payload.
const PART_BYTES: usize = 360 << 10;

/// In base64, this leaves a third of a history's 50 MiB to the count itself.
const MAX_PACKED_BYTES: usize = 24 << 20;

/// More than the largest request and the largest word list together.
const MAX_UNPACKED_BYTES: u64 = 80 << 20;

#[derive(Clone, PartialEq, Message)]
pub struct Parcel {
    #[prost(message, required, tag = "1")]
    pub problem: Problem,
    #[prost(enumeration = "Strategy", tag = "2")]
    pub strategy: i32,
    /// The file of the dictionary that the problem names, unless that is one of the workers' own.
    #[prost(bytes, optional, tag = "3")]
    pub word_file: Option<Vec<u8>>,
    /// That file's WHATWG label.
    #[prost(string, tag = "4")]
    pub encoding: String,
}

impl Parcel {
    pub(super) fn pack(&self) -> Result<(Label, Vec<Part>), String> {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        let packed = encoder.write_all(&self.encode_to_vec()).and_then(|()| encoder.finish());
        let packed = packed.expect("memory takes every write");
        if packed.len() > MAX_PACKED_BYTES {
            return Err(format!(
                "the word list is over {} MiB even when compressed, which is more than Temporal \
                 can carry: give it to each worker with --dictionary NAME=PATH, and name it here \
                 with --dictionary NAME",
                MAX_PACKED_BYTES >> 20
            ));
        }
        let parts = packed.chunks(PART_BYTES).map(|bytes| STANDARD.encode(bytes)).enumerate();
        let parts: Vec<_> = parts.map(|(index, base64)| Part { index, base64 }).collect();
        Ok((Label { sha256: sha256(&packed), parts: parts.len() }, parts))
    }

    pub(super) fn unpack(label: &Label, parts: &BTreeMap<usize, Part>) -> Result<Self, Status> {
        let damaged = || Status::data_loss("the problem in the count's history is damaged");
        let mut packed = Vec::new();
        for part in parts.values() {
            STANDARD.decode_vec(&part.base64, &mut packed).map_err(|_| damaged())?;
        }
        if sha256(&packed) != label.sha256 {
            return Err(damaged());
        }
        let mut bytes = Vec::new();
        let mut decoder = DeflateDecoder::new(&packed[..]).take(MAX_UNPACKED_BYTES);
        decoder.read_to_end(&mut bytes).map_err(|_| damaged())?;
        let parcel = Self::decode(&bytes[..]).map_err(|_| damaged())?;
        // Decoding skips the fields of a later release, and what is left is another problem.
        if parcel.encoded_len() != bytes.len() {
            return Err(Status::failed_precondition("the problem needs a newer release"));
        }
        Ok(parcel)
    }
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use temporalio_common::protos::temporal::api::history::v1::History;
    use temporalio_common::protos::temporal::api::history::v1::history_event::Attributes;
    use tonic::Code;

    use super::*;
    use crate::cluster::messages::Assignment;
    use crate::schema::problem;

    fn noise(bytes: usize) -> Parcel {
        let mut file = vec![0; bytes];
        fastrand::Rng::with_seed(1).fill(&mut file);
        Parcel { word_file: Some(file), ..Parcel::default() }
    }

    fn by_index(parts: impl IntoIterator<Item = Part>) -> BTreeMap<usize, Part> {
        parts.into_iter().map(|part| (part.index, part)).collect()
    }

    #[test]
    fn a_parcel_comes_back_whole_or_not_at_all() {
        for bytes in [0, 1, PART_BYTES, 3 * PART_BYTES + 1] {
            let parcel = noise(bytes);
            let (label, parts) = parcel.pack().unwrap();
            assert!(parts.iter().all(|part| serde_json::to_vec(part).unwrap().len() < 512 << 10));
            let mut parts = by_index(parts.into_iter().rev());
            assert_eq!(Parcel::unpack(&label, &parts).unwrap(), parcel);
            parts.pop_last();
            assert_eq!(Parcel::unpack(&label, &parts).unwrap_err().code(), Code::DataLoss);
        }
    }

    #[test]
    fn a_parcel_of_format_1_opens() {
        let history = include_bytes!("../../tests/data/cluster_format_1/count.binpb");
        let events = History::decode(&history[..]).unwrap().events;
        let mut inputs = events.into_iter().filter_map(|event| match event.attributes? {
            Attributes::WorkflowExecutionStartedEventAttributes(start) => start.input,
            Attributes::WorkflowExecutionSignaledEventAttributes(signal) => signal.input,
            _ => None,
        });
        let started = serde_json::from_slice(&inputs.next().unwrap().payloads[0].data);
        let Ok(Assignment::Count(order)) = started else { panic!("{started:?}") };
        let part = serde_json::from_slice(&inputs.next().unwrap().payloads[0].data);
        let parcel = Parcel::unpack(&order.parcel, &by_index([part.unwrap()])).unwrap();
        let Some(problem::Kind::Crossword(crossword)) = parcel.problem.kind else { panic!() };
        assert_eq!((crossword.grid.len(), crossword.word_list.unwrap().words.len()), (2, 9));
    }

    #[test]
    fn a_list_too_large_for_a_history_is_refused_with_the_way_out() {
        assert!(noise(MAX_PACKED_BYTES).pack().unwrap_err().contains("--dictionary NAME=PATH"));
    }

    #[test]
    fn a_problem_with_a_field_of_a_later_release_is_not_taken_for_another() {
        // Field 1 holds a `Problem` whose field 127 is 1.
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&[0x0A, 3, 0xF8, 0x07, 1]).unwrap();
        let packed = encoder.finish().unwrap();
        let label = Label { sha256: sha256(&packed), parts: 1 };
        let parts = by_index([Part { index: 0, base64: STANDARD.encode(packed) }]);
        assert_eq!(Parcel::unpack(&label, &parts).unwrap_err().code(), Code::FailedPrecondition);
    }
}
