//! Reads, validates and hashes a word list file.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use sha2::{Digest, Sha256};

use crate::formats::{self, Notes, word_list};
use crate::input::{MAX_FILE_BYTES, ReaderVersion, TextError};
use crate::schema::Dictionary;
use crate::store::WordFile;
use crate::text::hex;
use crate::words::{Entries, Folding};

/// The peak memory of validating a file, and of indexing it, for each of its bytes. Both are
/// measured on English word lists, and rounded up.
pub const VALIDATION_FACTOR: usize = 8;
pub const INDEXING_FACTOR: usize = 28;

pub fn too_large() -> String {
    format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
}

/// UTF-8 for an empty label.
pub fn encoding(label: &str) -> Result<&'static Encoding, TextError> {
    Ok(formats::encoding_for_label(label)?.unwrap_or(UTF_8))
}

pub fn read_path(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
    file.take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| error.to_string())?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Parses the whole file to validate it, and describes it.
pub fn validate(
    name: &str,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    reader_version: ReaderVersion,
    notes: &mut Notes,
) -> Result<(Dictionary, WordFile), TextError> {
    let entries = word_list::read_file(&bytes, encoding, reader_version, notes)?;
    Ok(describe(name, bytes, encoding, count_distinct(&entries)))
}

/// Hashes a file that is known to be valid.
pub fn describe(
    name: &str,
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    word_count: usize,
) -> (Dictionary, WordFile) {
    let digest = Sha256::digest(&bytes);
    let dictionary =
        Dictionary { name: name.to_owned(), word_count: word_count as i64, sha256: hex(&digest) };
    let key = Sha256::new().chain_update(digest).chain_update(encoding.name()).finalize().into();
    (dictionary, WordFile { key, encoding: encoding.name().to_owned(), bytes })
}

/// The entries of a file that has passed [`validate`].
pub fn entries(file: &WordFile, reader_version: ReaderVersion) -> Result<Entries, String> {
    let read =
        |encoding| word_list::read_file(&file.bytes, encoding, reader_version, &mut Notes::new(0));
    encoding(&file.encoding).and_then(read).map_err(|error| error.to_string())
}

fn count_distinct(entries: &Entries) -> usize {
    let mut folded = Entries::default();
    for (word, score) in entries.iter() {
        folded.add(&Folding::default().fold(word), score);
    }
    let mut order: Vec<u32> = (0..folded.len() as u32).collect();
    let word = |&entry: &u32| folded.spelling(entry as usize);
    order.sort_unstable_by_key(word);
    order.dedup_by_key(|entry| word(entry));
    order.iter().filter(|entry| !word(entry).is_empty()).count()
}
