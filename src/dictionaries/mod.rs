//! The daemon's dictionaries: those uploaded, those named by a flag, and the system's.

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

use self::cache::Cache;
use crate::error;
use crate::input::{MAX_FILE_BYTES, check_name, quote};
use crate::request::ContentsKey;
use crate::schema::Dictionary;
use crate::store::{Store, WordFile};

const MAX_UPLOADED: usize = 1_000;

/// The most that all unfinished uploads may hold together.
const MAX_UPLOADING_BYTES: usize = 4 * MAX_FILE_BYTES;

type Catalogue = BTreeMap<String, (Dictionary, Source)>;

pub struct DictionaryRegistry {
    store: Arc<Store>,
    /// A name is looked for in these three, in order.
    flagged: Catalogue,
    uploaded: RwLock<Catalogue>,
    system: Catalogue,
    /// Held while the stored dictionaries change.
    changing: Mutex<()>,
    cache: Mutex<Cache>,
    /// Files are read and indexed one at a time, which bounds the memory and the threads for it.
    turn: Arc<Semaphore>,
    upload_bytes: Arc<Semaphore>,
}

/// Where a dictionary's file is.
#[derive(Clone)]
enum Source {
    InMemory(Arc<WordFile>),
    Stored(ContentsKey),
}

impl Source {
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
            (name, (local.dictionary.clone(), Source::InMemory(local.file.clone())))
        };
        let registry = Self {
            store,
            flagged: files.flagged.into_iter().map(entry).collect(),
            uploaded: RwLock::default(),
            system: files.system.into_iter().map(entry).collect(),
            changing: Mutex::default(),
            cache: Mutex::new(Cache::new(cache_bytes)),
            turn: Arc::new(Semaphore::new(1)),
            upload_bytes: Arc::new(Semaphore::new(MAX_UPLOADING_BYTES)),
        };
        registry.change(|_| Ok(())).map_err(|status| status.message().to_owned())?;
        Ok(registry)
    }

    /// Sorted by name.
    pub fn list(&self) -> Vec<Dictionary> {
        let uploaded = self.uploaded.read();
        let visible: BTreeMap<_, _> =
            self.system.iter().chain(&*uploaded).chain(&self.flagged).collect();
        visible.into_values().map(|(dictionary, _)| dictionary.clone()).collect()
    }

    pub async fn delete(self: &Arc<Self>, name: String) -> Result<(), Status> {
        check_name("name", &name)?;
        let registry = self.clone();
        error::blocking(move || {
            registry.change(|store| match registry.source(&name) {
                Some(Source::Stored(_)) => Ok(store.delete_dictionary(&name)?),
                Some(Source::InMemory(_)) => Err(read_only(&name)),
                None => Err(not_found(&name)),
            })
        })
        .await
    }

    fn source(&self, name: &str) -> Option<Source> {
        let uploaded = self.uploaded.read();
        let (_, source) = [&self.flagged, &*uploaded, &self.system]
            .into_iter()
            .find_map(|catalogue| catalogue.get(name))?;
        Some(source.clone())
    }

    /// Changes the store, and then reads its catalogue again, whether that worked or not.
    fn change(&self, change: impl FnOnce(&Store) -> Result<(), Status>) -> Result<(), Status> {
        let _changing = self.changing.lock();
        let changed = change(&self.store);
        let entries = self.store.dictionaries()?.into_iter().filter_map(|record| {
            let source = Source::Stored(record.contents.try_into().ok()?);
            Some((record.dictionary.name.clone(), (record.dictionary, source)))
        });
        *self.uploaded.write() = entries.collect();
        changed
    }

    /// Runs heavy work on a thread of its own. Once begun, it goes on even if the caller leaves.
    async fn in_turn<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let (turn, registry) = (self.turn.clone().acquire_owned().await, self.clone());
        error::blocking(move || {
            let _turn = turn;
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
        "dictionary {name} is a file of the daemon's, and only its operator can change it"
    ))
}
