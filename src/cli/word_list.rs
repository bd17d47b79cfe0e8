//! Reads a word list, and sends it to the server: inside the request if it is small, and otherwise
//! as a temporary dictionary.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use futures_util::stream;
use sha2::{Digest, Sha256};
use tonic::{Code, Status};

use super::connection::Connection;
use super::error::{CliError, Result};
use super::flags::WordListFlags;
use super::input_file::InputFile;
use crate::formats::sniff_encoding;
use crate::formats::word_list::{self, WordLayout};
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
    let (file, entries) =
        WordListFile::read(path, flags.words_encoding, "--words-encoding", flags.words_layout)?;
    match file.inline_words(&entries) {
        Some(words) => list.words = words,
        None if flags.dictionary.is_none() => {
            list.dictionary = file.temporary_name.clone();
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
    /// The dictionary's name on the server, if it is uploaded only for one command.
    temporary_name: String,
}

impl WordListFile {
    /// `encoding_flag` is the flag that sets the encoding, for error messages.
    pub fn read(
        path: &Path,
        encoding: Option<&'static Encoding>,
        encoding_flag: &str,
        layout: Option<WordLayout>,
    ) -> Result<(Self, Entries)> {
        let (mut file, mut source) = InputFile::open(path, encoding)?;
        let bytes = file.read(|_| source.read_bytes())?;
        let encoding = encoding.unwrap_or_else(|| sniff_encoding(&bytes));
        let entries = file.read(|notes| {
            let text = word_list::decode(&bytes, encoding).map_err(|mut error| {
                error.cause += &format!(", with {encoding_flag}");
                error
            })?;
            word_list::read(&text, layout, notes)
        })?;
        // The server has no option for the layout, so it gets a file that needs none.
        let (bytes, encoding) =
            if layout.is_some() { (word_list::write(&entries), UTF_8) } else { (bytes, encoding) };
        // The name must be the same on every run, because resume tokens and jobs identify a request
        // partly by its dictionary's name.
        let digest = Sha256::new().chain_update(encoding.name()).chain_update(&bytes).finalize();
        let temporary_name = format!("temporary-{}", hex(&digest[..16]));
        Ok((Self { name: file.name, bytes: bytes.into(), encoding, temporary_name }, entries))
    }

    /// The file's bytes, and the name of their encoding.
    #[cfg(feature = "temporal")]
    pub fn contents(&self) -> (Vec<u8>, &'static str) {
        (self.bytes.to_vec(), self.encoding.name())
    }

    /// The entries in a request's format, or `None` if they cannot be sent that way.
    fn inline_words(&self, entries: &Entries) -> Option<Vec<String>> {
        if self.bytes.len() > MAX_INLINE_BYTES {
            return None;
        }
        let words: Vec<_> = entries.iter().map(|(word, score)| format!("{word};{score}")).collect();
        let fits = words.iter().map(|word| word.len() + FRAMING_BYTES).sum::<usize>()
            <= MAX_INLINE_BYTES
            && !entries.iter().any(|(word, _)| word.contains([';', '"']));
        fits.then_some(words)
    }

    /// Gives the list a name that no other client uses or deletes, so that it can serve many calls.
    pub fn make_private(&mut self, list: &mut WordList) {
        self.temporary_name = format!("temporary-{}", uuid::Uuid::new_v4().simple());
        list.dictionary.clone_from(&self.temporary_name);
    }

    /// Uploads the list, runs `call` to start a search, and deletes the list. A running search
    /// keeps its words. The upload is never cancelled, since it could then complete unnoticed.
    pub async fn with_upload<T>(
        &self,
        connection: &Connection,
        call: impl AsyncFn() -> std::result::Result<T, Status>,
    ) -> Result<std::result::Result<T, Status>> {
        let mut attempts = 0;
        // Another client with the same list may delete it at any moment.
        let result = loop {
            self.upload_temporarily(connection).await?;
            attempts += 1;
            match call().await {
                Err(status) if is_missing(&status) && attempts < MAX_UPLOAD_ATTEMPTS => {}
                result => break result,
            }
        };
        self.delete(connection).await.map(|()| result)
    }

    pub async fn upload_temporarily(&self, connection: &Connection) -> Result<()> {
        self.upload(&self.temporary_name, connection).await.map(drop)
    }

    pub async fn delete(&self, connection: &Connection) -> Result<()> {
        let name = self.temporary_name.clone();
        match connection.dictionaries().delete_dictionary(DeleteDictionaryRequest { name }).await {
            Err(status) if !is_missing(&status) => Err(status.into()),
            _ => Ok(()),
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
        let reply = connection.dictionaries().upload_dictionary(requests).await?;
        Ok(reply.into_inner().dictionary.unwrap_or_default())
    }
}

fn is_missing(status: &Status) -> bool {
    status.code() == Code::NotFound
}
