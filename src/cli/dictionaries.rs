//! The `dictionary` commands, and how the list of `--words` gets to the solver.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use futures_util::stream;
use sha2::{Digest, Sha256};
use tonic::{Code, Status};

use super::connection::Connection;
use super::error::{CliError, Result};
use super::files::{InputFile, sniff_encoding};
use super::flags::{DictionaryCommand, WordListFlags};
use super::json::JsonLines;
use super::output::Output;
use super::terminal::{escape_controls, format_count};
use super::verdict::Verdict;
use crate::schema::*;
use crate::words::Entries;

const CHUNK_BYTES: usize = 1 << 20;

/// A list up to this size goes in the request, where it leaves room for the largest board.
const MOST_INLINE_BYTES: usize = 1 << 20;

/// What a word takes in a request besides its text.
const FRAMING_BYTES: usize = 3;

/// How often a list is uploaded before its loss is taken for a fault.
const MOST_ATTEMPTS: usize = 8;

pub async fn run(
    command: DictionaryCommand,
    connection: &Connection,
    is_json: bool,
) -> Result<Verdict> {
    let dictionaries = match command {
        DictionaryCommand::List => {
            let listed =
                connection.dictionaries().list_dictionaries(ListDictionariesRequest {}).await;
            listed?.into_inner().dictionaries
        }
        DictionaryCommand::Upload { name, file, encoding } => {
            vec![
                WordListFile::read(&file, encoding, "--encoding")?
                    .upload(&name, connection)
                    .await?,
            ]
        }
        DictionaryCommand::Delete { name } => {
            delete(name, connection).await.map(|()| Vec::new())?
        }
    };
    let mut output = Output::standard();
    for dictionary in &dictionaries {
        let words = format_count(dictionary.word_count, "word");
        match is_json {
            true => JsonLines::of("Dictionary").write(dictionary, &mut output)?,
            false => writeln!(output, "{}  {words}", escape_controls(&dictionary.name))?,
        }
    }
    output.finish()?;
    Ok(Verdict::Success)
}

async fn delete(name: String, connection: &Connection) -> std::result::Result<(), Status> {
    connection.dictionaries().delete_dictionary(DeleteDictionaryRequest { name }).await?;
    Ok(())
}

/// The list that the flags describe. A file too large for it is left in `large_word_list`.
pub fn word_list(
    flags: &WordListFlags,
    large_word_list: &mut Option<WordListFile>,
) -> Result<WordList> {
    let mut list = WordList {
        dictionary: flags.dictionary.clone().unwrap_or_default(),
        words: Vec::new(),
        exclude: flags.exclude.clone(),
        min_score: flags.min_score.unwrap_or_default(),
    };
    let Some(path) = &flags.words else { return Ok(list) };
    let file = WordListFile::read(path, flags.words_encoding, "--words-encoding")?;
    match file.inline()? {
        Some(words) => list.words = words,
        None if flags.dictionary.is_none() => {
            list.dictionary = file.temporary_name();
            *large_word_list = Some(file);
        }
        None => {
            return Err(CliError::about(file.name, "is too large to be laid over a --dictionary"));
        }
    }
    Ok(list)
}

pub struct WordListFile {
    name: String,
    bytes: Arc<[u8]>,
    encoding: &'static Encoding,
    /// The flag that names its encoding.
    encoding_flag: &'static str,
}

impl WordListFile {
    fn read(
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
        Entries::from_file(&self.bytes, self.encoding, crate::input::ReaderVersion::CURRENT)
            .map_err(|cause| self.fault(&cause))
    }

    /// Its bytes and the name of their encoding, if it is a sound list.
    #[cfg(feature = "temporal")]
    pub fn checked_contents(&self) -> Result<(Vec<u8>, &'static str)> {
        self.entries().map(|_| (self.bytes.to_vec(), self.encoding.name()))
    }

    /// The entries as a request has them, if they can go in one.
    fn inline(&self) -> Result<Option<Vec<String>>> {
        if self.bytes.len() > MOST_INLINE_BYTES {
            return Ok(None);
        }
        let entries = self.entries()?;
        let words: Vec<_> = entries.iter().map(|(word, score)| format!("{word};{score}")).collect();
        let fits = words.iter().map(|word| word.len() + FRAMING_BYTES).sum::<usize>()
            <= MOST_INLINE_BYTES
            && !entries.iter().any(|(word, _)| word.contains([';', '"']));
        Ok(fits.then_some(words))
    }

    /// Made of the contents, since tokens and jobs know a request by the name of its dictionary too.
    fn temporary_name(&self) -> String {
        let digest = Sha256::new().chain_update(self.encoding.name()).chain_update(&self.bytes);
        let digits = digest.finalize().into_iter().take(16).map(|byte| format!("{byte:02x}"));
        format!("temporary-{}", digits.collect::<String>())
    }

    /// Has the list on the server just while `call` starts a search, which keeps the words that
    /// it began with. The upload is never given up, since it might still land.
    pub async fn lend<T>(
        &self,
        connection: &Connection,
        call: impl AsyncFn() -> std::result::Result<T, Status>,
    ) -> Result<std::result::Result<T, Status>> {
        let is_missing = |status: &Status| status.code() == Code::NotFound;
        let name = self.temporary_name();
        let mut attempts = 0;
        // Another client with the same list may delete it at any moment.
        let answer = loop {
            self.upload(&name, connection).await?;
            attempts += 1;
            match call().await {
                Err(status) if is_missing(&status) && attempts < MOST_ATTEMPTS => {}
                answer => break answer,
            }
        };
        match delete(name, connection).await {
            Err(status) if !is_missing(&status) => Err(status.into()),
            _ => Ok(answer),
        }
    }

    async fn upload(&self, name: &str, connection: &Connection) -> Result<Dictionary> {
        let head = UploadDictionaryRequest {
            name: name.to_owned(),
            encoding: self.encoding.name().to_owned(),
            chunk: Vec::new(),
        };
        let bytes = self.bytes.clone();
        let chunks = (0..bytes.len()).step_by(CHUNK_BYTES).map(move |start| {
            let chunk = bytes[start..bytes.len().min(start + CHUNK_BYTES)].to_vec();
            UploadDictionaryRequest { chunk, ..Default::default() }
        });
        let requests = stream::iter(std::iter::once(head).chain(chunks));
        match connection.dictionaries().upload_dictionary(requests).await {
            Ok(reply) => Ok(reply.into_inner().dictionary.unwrap_or_default()),
            Err(status) => Err(match status.message().strip_prefix("chunk: ") {
                Some(cause) if status.code() == Code::InvalidArgument => self.fault(cause),
                _ => status.into(),
            }),
        }
    }

    fn fault(&self, cause: &str) -> CliError {
        match cause.contains("encoding") {
            true => {
                CliError::about(&self.name, format_args!("{cause}, with {}", self.encoding_flag))
            }
            false => CliError::about(&self.name, cause),
        }
    }
}
