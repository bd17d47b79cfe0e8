//! The dictionary tables.
//!
//! Files are content-addressed: each is stored once, under the hash of its contents, for as long as
//! it has a holder. A holder is a dictionary's name or an unfinished job. So a job keeps the words
//! that it started with, even if the dictionary is replaced or deleted.

use prost::Message;
use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};

use super::{Priority, Store, StoreError};
use crate::input::ReaderVersion;
use crate::request::ContentsKey;
use crate::schema::Dictionary;

const RECORDS: TableDefinition<&str, &[u8]> = TableDefinition::new("dictionary_records");
/// Chunk 0 of a file is the name of its encoding. The other chunks are its bytes.
const CHUNKS: TableDefinition<(ContentsKey, u32), &[u8]> = TableDefinition::new("dictionary_parts");
/// A holder is a dictionary's name or `job NUMBER`. The two cannot collide, as names have no spaces.
const HOLDERS: TableDefinition<(ContentsKey, &str), ()> =
    TableDefinition::new("dictionary_holders");

/// `redb` rounds an allocation up to a power of two. With its header, a chunk fits in 256 KiB.
const CHUNK_BYTES: usize = 254 << 10;

#[derive(Clone, PartialEq, Message)]
pub struct DictionaryRecord {
    #[prost(message, required, tag = "1")]
    pub dictionary: Dictionary,
    #[prost(bytes, tag = "2")]
    pub contents: Vec<u8>,
    /// The `ReaderVersion` that accepted the file, or 0 for version 1.
    #[prost(uint32, tag = "3")]
    pub reader_version: u32,
}

/// A word list file, exactly as it was uploaded or read.
pub struct WordFile {
    pub key: ContentsKey,
    /// The WHATWG name of the encoding.
    pub encoding: String,
    pub bytes: Vec<u8>,
}

pub(super) fn create_tables(transaction: &WriteTransaction) -> Result<(), StoreError> {
    transaction.open_table(RECORDS)?;
    transaction.open_table(CHUNKS)?;
    transaction.open_table(HOLDERS)?;
    Ok(())
}

pub(super) fn records(transaction: &ReadTransaction) -> Result<Vec<DictionaryRecord>, StoreError> {
    let table = transaction.open_table(RECORDS)?;
    table.iter()?.map(|entry| Ok(DictionaryRecord::decode(entry?.1.value())?)).collect()
}

/// Adds `holder` to the file's holders, and stores the file if it is new.
pub(super) fn retain_file(
    transaction: &WriteTransaction,
    file: &WordFile,
    holder: &str,
) -> Result<(), StoreError> {
    transaction.open_table(HOLDERS)?.insert((file.key, holder), ())?;
    let mut chunks = transaction.open_table(CHUNKS)?;
    if chunks.get((file.key, 0))?.is_none() {
        for (number, chunk) in
            (0..).zip([file.encoding.as_bytes()].into_iter().chain(file.bytes.chunks(CHUNK_BYTES)))
        {
            chunks.insert((file.key, number), chunk)?;
        }
    }
    Ok(())
}

/// Removes `holder`, and also the file if it has no other holder. An empty `key` means no file.
/// Returns whether the file was removed.
pub(super) fn release_file(
    transaction: &WriteTransaction,
    key: &[u8],
    holder: &str,
) -> Result<bool, StoreError> {
    let Ok(key) = ContentsKey::try_from(key) else { return Ok(false) };
    let mut holders = transaction.open_table(HOLDERS)?;
    holders.remove((key, holder))?;
    let next = holders.range((key, "")..)?.next().transpose()?;
    let is_unused = next.is_none_or(|(held, _)| held.value().0 != key);
    if is_unused {
        transaction.open_table(CHUNKS)?.retain_in((key, 0)..=(key, u32::MAX), |_, _| false)?;
    }
    Ok(is_unused)
}

/// Removes the dictionary `name`, if it exists. Returns whether its file was removed too.
fn remove(transaction: &WriteTransaction, name: &str) -> Result<bool, StoreError> {
    let mut records = transaction.open_table(RECORDS)?;
    let Some(bytes) = records.remove(name)? else { return Ok(false) };
    release_file(transaction, &DictionaryRecord::decode(bytes.value())?.contents, name)
}

impl Store {
    pub fn dictionaries(&self) -> Result<Vec<DictionaryRecord>, StoreError> {
        self.read(records)
    }

    /// Replaces any dictionary of the same name.
    pub fn put_dictionary(
        &self,
        dictionary: &Dictionary,
        file: &WordFile,
    ) -> Result<(), StoreError> {
        let record = DictionaryRecord {
            dictionary: dictionary.clone(),
            contents: file.key.to_vec(),
            reader_version: ReaderVersion::CURRENT as u32,
        };
        let removed_file = self.write(Priority::Normal, |transaction| {
            let removed_file = remove(transaction, &dictionary.name)?;
            transaction
                .open_table(RECORDS)?
                .insert(dictionary.name.as_str(), &*record.encode_to_vec())?;
            retain_file(transaction, file, &dictionary.name)?;
            Ok(removed_file)
        })?;
        if removed_file {
            self.note_deletion();
        }
        Ok(())
    }

    pub fn delete_dictionary(&self, name: &str) -> Result<(), StoreError> {
        self.write(Priority::Cleanup, |transaction| remove(transaction, name))?;
        self.note_deletion();
        Ok(())
    }

    /// The size of a file in bytes. Only its last chunk is read.
    pub fn word_file_size(&self, key: ContentsKey) -> Result<Option<usize>, StoreError> {
        self.read(|transaction| {
            let table = transaction.open_table(CHUNKS)?;
            let last = table.range((key, 1)..=(key, u32::MAX))?.next_back().transpose()?;
            Ok(last.map(|(key, chunk)| {
                (key.value().1 as usize - 1) * CHUNK_BYTES + chunk.value().len()
            }))
        })
    }

    pub fn word_file(&self, key: ContentsKey) -> Result<Option<WordFile>, StoreError> {
        self.read(|transaction| {
            let table = transaction.open_table(CHUNKS)?;
            let mut chunks = table.range((key, 0)..=(key, u32::MAX))?;
            let Some((_, encoding)) = chunks.next().transpose()? else { return Ok(None) };
            let mut file = WordFile {
                key,
                encoding: String::from_utf8_lossy(encoding.value()).into(),
                bytes: Vec::new(),
            };
            for chunk in chunks {
                file.bytes.extend(chunk?.1.value());
            }
            Ok(Some(file))
        })
    }
}
