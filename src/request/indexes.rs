//! The dictionary indexes that a request needs. They are resolved before it is planned, because
//! building an index can take seconds, and a worker must not wait for that.

use std::any::{Any, TypeId};
use std::sync::Arc;

use tonic::Status;

use super::{BuildContext, fields};
use crate::formats::word_list;
use crate::input::{InputError, ReaderVersion, check_name, is_name};
use crate::schema::{Matching, WordList};
use crate::words::{DictionaryIndex, Entries, Folding};

/// The SHA-256 of a dictionary's encoding and bytes.
pub type ContentsKey = [u8; 32];

/// A dictionary's name, and the kind of index that a problem needs for it.
#[derive(Clone, Copy)]
pub struct IndexRequest<'a> {
    pub dictionary: &'a str,
    pub kind: IndexKind,
}

/// An index's type and the folding of its words.
#[derive(Clone, Copy)]
pub struct IndexKind {
    folding: Folding,
    index_type: TypeId,
    build: fn(&Entries, Folding) -> Arc<dyn DictionaryIndex>,
}

impl PartialEq for IndexKind {
    fn eq(&self, other: &Self) -> bool {
        (self.folding, self.index_type) == (other.folding, other.index_type)
    }
}

impl IndexKind {
    pub fn reader_version(&self) -> ReaderVersion {
        self.folding.reader_version()
    }

    pub fn build(&self, entries: &Entries) -> Arc<dyn DictionaryIndex> {
        (self.build)(entries, self.folding)
    }
}

impl<'a> IndexRequest<'a> {
    /// `None` if the list names no dictionary, or has an error that planning will report.
    pub(super) fn of<I: DictionaryIndex>(
        list: Option<&'a WordList>,
        matching: Option<&Matching>,
        reader_version: ReaderVersion,
    ) -> Option<Self> {
        let dictionary = Some(list?.dictionary.as_str()).filter(|name| is_name(name))?;
        let build = |entries: &Entries, folding| {
            Arc::new(I::build(entries, folding)) as Arc<dyn DictionaryIndex>
        };
        let folding = fields::folding(matching, reader_version).ok()?;
        Some(Self { dictionary, kind: IndexKind { folding, index_type: TypeId::of::<I>(), build } })
    }
}

/// A resolved index.
#[derive(Clone)]
pub struct IndexHandle {
    pub contents: ContentsKey,
    /// Whether the dictionary was stored with an older reader than the problem uses.
    pub has_older_reader: bool,
    /// `None` if the call's time ran out before the index was built.
    pub index: Option<Arc<dyn DictionaryIndex>>,
}

impl IndexHandle {
    /// Identifies the words in the index, for a token's fingerprint.
    pub(super) fn identity(&self) -> Vec<u8> {
        self.contents.into_iter().chain(self.has_older_reader.then_some(1)).collect()
    }
}

#[derive(Clone, Default)]
pub struct ResolvedIndexes {
    /// A list is enough: there is one entry for most requests, and a few for a batch.
    handles: Vec<(String, IndexKind, Result<IndexHandle, Status>)>,
}

impl ResolvedIndexes {
    pub fn get(&self, index_request: IndexRequest<'_>) -> Option<&Result<IndexHandle, Status>> {
        let found = self.handles.iter().find(|(name, kind, _)| {
            name == index_request.dictionary && *kind == index_request.kind
        });
        found.map(|(_, _, handle)| handle)
    }

    pub(super) fn handle(&self, index_request: IndexRequest<'_>) -> Result<&IndexHandle, Status> {
        let too_many =
            || Status::resource_exhausted("the batch uses too many dictionaries at once");
        self.get(index_request).ok_or_else(too_many)?.as_ref().map_err(Status::clone)
    }

    fn indexes(&self) -> impl Iterator<Item = (&str, &dyn DictionaryIndex)> {
        self.handles.iter().filter_map(|(name, _, handle)| {
            Some((name.as_str(), handle.as_ref().ok()?.index.as_deref()?))
        })
    }

    /// The size of the largest index of `dictionary`.
    pub(super) fn index_bytes(&self, dictionary: &str) -> Option<usize> {
        self.indexes().filter(|&(name, _)| name == dictionary).map(|(_, index)| index.bytes()).max()
    }

    pub fn total_bytes(&self) -> usize {
        self.indexes().map(|(_, index)| index.bytes()).sum()
    }

    pub fn len(&self) -> usize {
        self.handles.len()
    }

    pub fn add(&mut self, index_request: IndexRequest<'_>, handle: Result<IndexHandle, Status>) {
        self.handles.push((index_request.dictionary.to_owned(), index_request.kind, handle));
    }
}

/// A `WordList` message that has been validated.
pub(super) struct GivenList<I> {
    pub dictionary: Option<Arc<I>>,
    pub words: Entries,
    pub exclude: Entries,
    pub min_score: i32,
}

impl<I: DictionaryIndex> GivenList<I> {
    pub fn read(list: Option<&WordList>, context: &BuildContext<'_>) -> Result<Self, InputError> {
        let empty =
            || InputError::new("word_list", "is empty: it needs a dictionary or some words");
        let list = list.ok_or_else(empty)?;
        let words = word_list::read_request("word_list.words", &list.words)?;
        match list.dictionary.as_str() {
            "" if words.is_empty() => return Err(empty()),
            "" => {}
            name => check_name("word_list.dictionary", name)?,
        }
        fields::limit("word_list.min_score", list.min_score.into())?;
        let index = context.index.and_then(|handle| handle.index.clone());
        let downcast = |index| {
            (index as Arc<dyn Any + Send + Sync>)
                .downcast()
                .expect("an index has the type that was requested")
        };
        let exclude = word_list::read_request("word_list.exclude", &list.exclude)?;
        Ok(Self { dictionary: index.map(downcast), words, exclude, min_score: list.min_score })
    }
}
