//! Reads a word list, and sends it to the server: inside the request if it is small, and otherwise
//! as a temporary dictionary.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use futures_util::stream;
use sha2::{Digest, Sha256};
use tonic::{Code, Status};

use super::connection::Connection;
use super::error::{CliError, Result};
use super::files::{InputFile, sniff_encoding};
use super::flags::WordListFlags;
use crate::input::ReaderVersion;
use crate::schema::{DeleteDictionaryRequest, Dictionary, UploadDictionaryRequest, WordList};
use crate::text::hex;
use crate::words::Entries;

const CHUNK_BYTES: usize = 1 << 20;

/// A list up to this size is sent in the request. It leaves enough room for the largest board.
const MAX_INLINE_BYTES: usize = 1 << 20;

/// The bytes that protobuf adds to each word's text.
const FRAMING_BYTES: usize = 3;

/// How many times a list is uploaded before its disappearance is reported as an error.
const MAX_UPLOAD_ATTEMPTS: usize = 8;

/// The list that the flags describe, and the file to upload if it is too large for a request.
pub fn read_word_list(flags: &WordListFlags) -> Result<(WordList, Option<WordListFile>)> {
    let mut list = WordList {
        dictionary: flags.dictionary.clone().unwrap_or_default(),
        words: Vec::new(),
        exclude: flags.exclude.clone(),
        min_score: flags.min_score.unwrap_or_default(),
    };
    let Some(path) = &flags.words else { return Ok((list, None)) };
    let file = WordListFile::read(path, flags.words_encoding, "--words-encoding")?;
    match file.inline_words()? {
        Some(words) => list.words = words,
        None if flags.dictionary.is_none() => {
            list.dictionary = file.temporary_name();
            return Ok((list, Some(file)));
        }
        None => {
            return Err(CliError::about(
                file.name,
                "is too large to be combined with --dictionary",
            ));
        }
    }
    Ok((list, None))
}

pub struct WordListFile {
    name: String,
    bytes: Arc<[u8]>,
    encoding: &'static Encoding,
    /// The flag that sets the encoding, for error messages.
    encoding_flag: &'static str,
}

impl WordListFile {
    pub fn read(
        path: &Path,
        encoding: Option<&'static Encoding>,
        encoding_flag: &'static str,
    ) -> Result<Self> {
        let mut source = InputFile::open(path, encoding)?;
        let bytes = source.read_bytes()?;
        let encoding = encoding.unwrap_or_else(|| sniff_encoding(&bytes));
        Ok(Self { name: source.name, bytes: bytes.into(), encoding, encoding_flag })
    }

    fn entries(&self) -> Result<Entries> {
        Entries::from_file(&self.bytes, self.encoding, ReaderVersion::CURRENT)
            .map_err(|cause| self.error(&cause))
    }

    /// Validates the list, and returns its bytes and the name of their encoding.
    #[cfg(feature = "temporal")]
    pub fn checked_contents(&self) -> Result<(Vec<u8>, &'static str)> {
        self.entries().map(|_| (self.bytes.to_vec(), self.encoding.name()))
    }

    /// The entries in a request's format, or `None` if they cannot be sent that way.
    fn inline_words(&self) -> Result<Option<Vec<String>>> {
        if self.bytes.len() > MAX_INLINE_BYTES {
            return Ok(None);
        }
        let entries = self.entries()?;
        let words: Vec<_> = entries.iter().map(|(word, score)| format!("{word};{score}")).collect();
        let fits = words.iter().map(|word| word.len() + FRAMING_BYTES).sum::<usize>()
            <= MAX_INLINE_BYTES
            && !entries.iter().any(|(word, _)| word.contains([';', '"']));
        Ok(fits.then_some(words))
    }

    /// A hash of the contents. The name must be the same on every run, because resume tokens and
    /// jobs identify a request partly by its dictionary's name.
    fn temporary_name(&self) -> String {
        let digest = Sha256::new().chain_update(self.encoding.name()).chain_update(&self.bytes);
        format!("temporary-{}", hex(&digest.finalize()[..16]))
    }

    /// Uploads the list, runs `call` to start a search, and deletes the list. A running search
    /// keeps its words. The upload is never cancelled, since it could then complete unnoticed.
    pub async fn with_upload<T>(
        &self,
        connection: &Connection,
        call: impl AsyncFn() -> std::result::Result<T, Status>,
    ) -> Result<std::result::Result<T, Status>> {
        let is_missing = |status: &Status| status.code() == Code::NotFound;
        let name = self.temporary_name();
        let mut attempts = 0;
        // Another client with the same list may delete it at any moment.
        let result = loop {
            self.upload(&name, connection).await?;
            attempts += 1;
            match call().await {
                Err(status) if is_missing(&status) && attempts < MAX_UPLOAD_ATTEMPTS => {}
                result => break result,
            }
        };
        match connection.dictionaries().delete_dictionary(DeleteDictionaryRequest { name }).await {
            Err(status) if !is_missing(&status) => Err(status.into()),
            _ => Ok(result),
        }
    }

    pub async fn upload(&self, name: &str, connection: &Connection) -> Result<Dictionary> {
        let header = UploadDictionaryRequest {
            name: name.to_owned(),
            encoding: self.encoding.name().to_owned(),
            chunk: Vec::new(),
            sha256: hex(&Sha256::digest(&self.bytes)),
        };
        let bytes = self.bytes.clone();
        let chunks = (0..bytes.len()).step_by(CHUNK_BYTES).map(move |start| {
            let chunk = bytes[start..bytes.len().min(start + CHUNK_BYTES)].to_vec();
            UploadDictionaryRequest { chunk, ..Default::default() }
        });
        let requests = stream::iter(std::iter::once(header).chain(chunks));
        match connection.dictionaries().upload_dictionary(requests).await {
            Ok(reply) => Ok(reply.into_inner().dictionary.unwrap_or_default()),
            Err(status) => Err(match status.message().strip_prefix("chunk: ") {
                Some(cause) if status.code() == Code::InvalidArgument => self.error(cause),
                _ => status.into(),
            }),
        }
    }

    fn error(&self, cause: &str) -> CliError {
        match cause.contains("encoding") {
            true => {
                CliError::about(&self.name, format_args!("{cause}, with {}", self.encoding_flag))
            }
            false => CliError::about(&self.name, cause),
        }
    }
}
