//! The registry of the daemon's dictionaries: uploads, configured files, the system word list and
//! the built-in one.

mod build_queue;
mod cache;
mod file;
mod local;
mod resolve;
mod source;
mod upload;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Weak};

pub use local::{BUILT_IN_NAME, LocalFile, LocalFiles};
use parking_lot::{Mutex, RwLock};
pub use source::{DictionarySource, LoadError, LoadedFile};
use tonic::Status;
pub use upload::Upload;

use self::build_queue::BuildQueue;
use self::cache::IndexCache;
use self::local::BUILT_IN;
use self::source::FileLocation;
use crate::error;
use crate::input::{ReaderVersion, check_name, quote};
use crate::memory::MemoryBudget;
use crate::request::ContentsKey;
use crate::schema::Dictionary;
use crate::store::Store;

const MAX_UPLOADED: usize = 1_000;

type DictionaryMap = BTreeMap<String, (Dictionary, DictionarySource)>;

pub struct DictionaryRegistry {
    store: Arc<Store>,
    /// A name is looked up in these three maps, in this order. The built-in list comes last.
    configured: DictionaryMap,
    uploaded: RwLock<DictionaryMap>,
    system: DictionaryMap,
    /// Held while the stored dictionaries change.
    update_lock: Mutex<()>,
    memory: MemoryBudget,
    cache: Arc<IndexCache>,
    build_queue: BuildQueue,
    /// The stored files that are in memory because jobs are being created with them.
    loaded_files: tokio::sync::Mutex<HashMap<ContentsKey, Weak<LoadedFile>>>,
}

impl DictionaryRegistry {
    pub fn open(
        store: Arc<Store>,
        files: LocalFiles,
        memory: MemoryBudget,
        cache_bytes: usize,
    ) -> Result<Self, String> {
        let entry = |(name, local): (String, Arc<LocalFile>)| {
            (name, (local.dictionary.clone(), local_source(&local)))
        };
        let cache = Arc::new(IndexCache::new(cache_bytes));
        memory.add_cache(Arc::<IndexCache>::downgrade(&cache));
        let registry = Self {
            store,
            configured: files.configured.into_iter().map(entry).collect(),
            uploaded: RwLock::default(),
            system: files.system.into_iter().map(entry).collect(),
            update_lock: Mutex::default(),
            memory,
            cache,
            build_queue: BuildQueue::default(),
            loaded_files: Default::default(),
        };
        registry.reload().map_err(|status| status.message().to_owned())?;
        Ok(registry)
    }

    /// Sorted by name.
    pub fn list(&self) -> Vec<Dictionary> {
        let uploaded = self.uploaded.read();
        let named = self.system.values().chain(uploaded.values()).chain(self.configured.values());
        let all = [&BUILT_IN.dictionary].into_iter().chain(named.map(|(dictionary, _)| dictionary));
        let visible: BTreeMap<_, _> =
            all.map(|dictionary| (&dictionary.name, dictionary)).collect();
        visible.into_values().cloned().collect()
    }

    pub async fn delete(self: &Arc<Self>, name: String) -> Result<(), Status> {
        check_name("name", &name)?;
        let registry = self.clone();
        error::blocking(move || {
            registry.change(|store| match registry.source(&name).map(|source| source.location) {
                Some(FileLocation::Stored(_)) => Ok(store.delete_dictionary(&name)?),
                Some(FileLocation::InMemory(_)) => Err(read_only(&name)),
                None => Err(not_found(&name)),
            })
        })
        .await
    }

    fn source(&self, name: &str) -> Option<DictionarySource> {
        let uploaded = self.uploaded.read();
        let named = [&self.configured, &*uploaded, &self.system]
            .into_iter()
            .find_map(|dictionaries| dictionaries.get(name));
        let built_in = || (name == BUILT_IN_NAME).then(|| local_source(&BUILT_IN));
        named.map(|(_, source)| source.clone()).or_else(built_in)
    }

    fn reload(&self) -> Result<(), Status> {
        self.change(|_| Ok(()))
    }

    /// Applies `change` to the store, and then reloads the uploaded dictionaries, even if it failed.
    fn change(&self, change: impl FnOnce(&Store) -> Result<(), Status>) -> Result<(), Status> {
        let _guard = self.update_lock.lock();
        let changed = change(&self.store);
        let entries = self.store.dictionaries()?.into_iter().filter_map(|record| {
            let reader_version = ReaderVersion::from_stored(record.reader_version);
            let source = DictionarySource::stored(record.contents.try_into().ok()?, reader_version);
            Some((record.dictionary.name.clone(), (record.dictionary, source)))
        });
        *self.uploaded.write() = entries.collect();
        changed
    }
}

/// A local file is read again at each start, so any reader may read it.
fn local_source(local: &LocalFile) -> DictionarySource {
    let location = FileLocation::InMemory(local.file.clone());
    DictionarySource { location, reader_version: ReaderVersion::CURRENT }
}

fn not_found(name: &str) -> Status {
    Status::not_found(format!("there is no dictionary {}", quote(name)))
}

fn read_only(name: &str) -> Status {
    let name = quote(name);
    Status::failed_precondition(format!(
        "dictionary {name} is a local file of the daemon, so only the operator can change it"
    ))
}
