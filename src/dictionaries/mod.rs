//! The registry of the daemon's dictionaries: uploads, configured files and the system word list.

mod cache;
mod file;
mod local;
mod resolve;
mod upload;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use local::{LocalFile, LocalFiles};
use parking_lot::{Mutex, RwLock};
use tokio::sync::Semaphore;
use tonic::Status;
pub use upload::Upload;

use self::cache::IndexCache;
use crate::error;
use crate::input::{MAX_FILE_BYTES, check_name, quote};
use crate::request::ContentsKey;
use crate::schema::Dictionary;
use crate::store::{Store, WordFile};

const MAX_UPLOADED: usize = 1_000;

/// The limit on the total size of all uploads in progress.
const MAX_UPLOADING_BYTES: usize = 4 * MAX_FILE_BYTES;

type DictionaryMap = BTreeMap<String, (Dictionary, FileLocation)>;

pub struct DictionaryRegistry {
    store: Arc<Store>,
    /// A name is looked up in these three maps, in this order.
    configured: DictionaryMap,
    uploaded: RwLock<DictionaryMap>,
    system: DictionaryMap,
    /// Held while the stored dictionaries change.
    update_lock: Mutex<()>,
    cache: Mutex<IndexCache>,
    /// Has one permit. Parsing and indexing one file at a time bounds their memory and threads.
    parse_permit: Arc<Semaphore>,
    /// Has one permit per byte of `MAX_UPLOADING_BYTES`.
    upload_bytes: Arc<Semaphore>,
}

/// Where a dictionary's file is kept.
#[derive(Clone)]
enum FileLocation {
    InMemory(Arc<WordFile>),
    Stored(ContentsKey),
}

impl FileLocation {
    fn key(&self) -> ContentsKey {
        match self {
            Self::InMemory(file) => file.key,
            Self::Stored(key) => *key,
        }
    }
}

impl DictionaryRegistry {
    pub fn open(store: Arc<Store>, files: LocalFiles, cache_bytes: usize) -> Result<Self, String> {
        let entry = |(name, local): (String, Arc<LocalFile>)| {
            (name, (local.dictionary.clone(), FileLocation::InMemory(local.file.clone())))
        };
        let registry = Self {
            store,
            configured: files.configured.into_iter().map(entry).collect(),
            uploaded: RwLock::default(),
            system: files.system.into_iter().map(entry).collect(),
            update_lock: Mutex::default(),
            cache: Mutex::new(IndexCache::new(cache_bytes)),
            parse_permit: Arc::new(Semaphore::new(1)),
            upload_bytes: Arc::new(Semaphore::new(MAX_UPLOADING_BYTES)),
        };
        registry.reload().map_err(|status| status.message().to_owned())?;
        Ok(registry)
    }

    /// Sorted by name.
    pub fn list(&self) -> Vec<Dictionary> {
        let uploaded = self.uploaded.read();
        let visible: BTreeMap<_, _> =
            self.system.iter().chain(&*uploaded).chain(&self.configured).collect();
        visible.into_values().map(|(dictionary, _)| dictionary.clone()).collect()
    }

    pub async fn delete(self: &Arc<Self>, name: String) -> Result<(), Status> {
        check_name("name", &name)?;
        let registry = self.clone();
        error::blocking(move || {
            registry.change(|store| match registry.location(&name) {
                Some(FileLocation::Stored(_)) => Ok(store.delete_dictionary(&name)?),
                Some(FileLocation::InMemory(_)) => Err(read_only(&name)),
                None => Err(not_found(&name)),
            })
        })
        .await
    }

    fn location(&self, name: &str) -> Option<FileLocation> {
        let uploaded = self.uploaded.read();
        let (_, location) = [&self.configured, &*uploaded, &self.system]
            .into_iter()
            .find_map(|dictionaries| dictionaries.get(name))?;
        Some(location.clone())
    }

    fn reload(&self) -> Result<(), Status> {
        self.change(|_| Ok(()))
    }

    /// Applies `change` to the store, and then reloads the uploaded dictionaries, even if it failed.
    fn change(&self, change: impl FnOnce(&Store) -> Result<(), Status>) -> Result<(), Status> {
        let _guard = self.update_lock.lock();
        let changed = change(&self.store);
        let entries = self.store.dictionaries()?.into_iter().filter_map(|record| {
            let location = FileLocation::Stored(record.contents.try_into().ok()?);
            Some((record.dictionary.name.clone(), (record.dictionary, location)))
        });
        *self.uploaded.write() = entries.collect();
        changed
    }

    /// Runs `work` on a blocking thread, while holding `parse_permit`. Once it has started, it runs
    /// to completion even if the caller is cancelled.
    async fn run_exclusively<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let (permit, registry) = (self.parse_permit.clone().acquire_owned().await, self.clone());
        error::blocking(move || {
            let _permit = permit;
            work(&registry)
        })
        .await
    }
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
