//! The tables that hold dictionaries.
//!
//! A file is stored once, under the hash of its contents, for as long as anything holds it: a
//! dictionary's name, or an unfinished job. That is how a job keeps the words that it began with.

use prost::Message;
use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};

use super::{Store, StoreError};
use crate::request::ContentsKey;
use crate::schema::Dictionary;

const RECORDS: TableDefinition<&str, &[u8]> = TableDefinition::new("dictionary_records");
/// Part 0 of a file is its encoding's name. The others are its bytes.
const PARTS: TableDefinition<(ContentsKey, u32), &[u8]> = TableDefinition::new("dictionary_parts");
/// A holder is a dictionary's name, or `job` and a number with a space between, which no name has.
const HOLDERS: TableDefinition<(ContentsKey, &str), ()> =
    TableDefinition::new("dictionary_holders");

/// With its header, this fits the pages that `redb` rounds up to.
const PART_BYTES: usize = 254 << 10;

#[derive(Clone, PartialEq, Message)]
pub struct DictionaryRecord {
    #[prost(message, required, tag = "1")]
    pub dictionary: Dictionary,
    #[prost(bytes, tag = "2")]
    pub contents: Vec<u8>,
}

/// A word list as it was given.
pub struct WordFile {
    pub key: ContentsKey,
    /// A WHATWG name.
    pub encoding: String,
    pub bytes: Vec<u8>,
}

pub(super) fn create_tables(transaction: &WriteTransaction) -> Result<(), StoreError> {
    transaction.open_table(RECORDS)?;
    transaction.open_table(PARTS)?;
    transaction.open_table(HOLDERS)?;
    Ok(())
}

pub(super) fn records(transaction: &ReadTransaction) -> Result<Vec<DictionaryRecord>, StoreError> {
    let table = transaction.open_table(RECORDS)?;
    table.iter()?.map(|entry| Ok(DictionaryRecord::decode(entry?.1.value())?)).collect()
}

pub(super) fn hold(
    transaction: &WriteTransaction,
    file: &WordFile,
    holder: &str,
) -> Result<(), StoreError> {
    transaction.open_table(HOLDERS)?.insert((file.key, holder), ())?;
    let mut parts = transaction.open_table(PARTS)?;
    if parts.get((file.key, 0))?.is_none() {
        for (number, part) in
            (0..).zip([file.encoding.as_bytes()].into_iter().chain(file.bytes.chunks(PART_BYTES)))
        {
            parts.insert((file.key, number), part)?;
        }
    }
    Ok(())
}

/// Removes the file if nothing else holds it. An empty `key` names none.
pub(super) fn release(
    transaction: &WriteTransaction,
    key: &[u8],
    holder: &str,
) -> Result<(), StoreError> {
    let Ok(key) = ContentsKey::try_from(key) else { return Ok(()) };
    let mut holders = transaction.open_table(HOLDERS)?;
    holders.remove((key, holder))?;
    let next = holders.range((key, "")..)?.next().transpose()?;
    if next.is_none_or(|(held, _)| held.value().0 != key) {
        transaction.open_table(PARTS)?.retain_in((key, 0)..=(key, u32::MAX), |_, _| false)?;
    }
    Ok(())
}

/// Takes `name` off its file, if it has one.
fn remove(transaction: &WriteTransaction, name: &str) -> Result<(), StoreError> {
    let mut records = transaction.open_table(RECORDS)?;
    let Some(bytes) = records.remove(name)? else { return Ok(()) };
    release(transaction, &DictionaryRecord::decode(bytes.value())?.contents, name)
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
        let record =
            DictionaryRecord { dictionary: dictionary.clone(), contents: file.key.to_vec() };
        self.write(|transaction| {
            remove(transaction, &dictionary.name)?;
            transaction
                .open_table(RECORDS)?
                .insert(dictionary.name.as_str(), &*record.encode_to_vec())?;
            hold(transaction, file, &dictionary.name)
        })
    }

    pub fn delete_dictionary(&self, name: &str) -> Result<(), StoreError> {
        self.write(|transaction| remove(transaction, name))
    }

    pub fn word_file(&self, key: ContentsKey) -> Result<Option<WordFile>, StoreError> {
        self.read(|transaction| {
            let table = transaction.open_table(PARTS)?;
            let mut parts = table.range((key, 0)..=(key, u32::MAX))?;
            let Some((_, encoding)) = parts.next().transpose()? else { return Ok(None) };
            let mut file = WordFile {
                key,
                encoding: String::from_utf8_lossy(encoding.value()).into(),
                bytes: Vec::new(),
            };
            for part in parts {
                file.bytes.extend(part?.1.value());
            }
            Ok(Some(file))
        })
    }
}
