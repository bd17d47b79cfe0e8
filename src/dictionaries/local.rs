//! The word lists that a process has from its own machine: those that a flag names, and the system's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::UTF_8;

use super::file;
use crate::schema::Dictionary;
use crate::store::WordFile;

const SYSTEM_NAME: &str = "system";
const SYSTEM_PATHS: [&str; 2] = ["/usr/share/dict/words", "/usr/dict/words"];

/// A word list that has been checked, and is kept in memory.
pub struct LocalFile {
    pub dictionary: Dictionary,
    pub(super) file: Arc<WordFile>,
}

#[derive(Default)]
pub struct LocalFiles {
    pub(super) flagged: BTreeMap<String, Arc<LocalFile>>,
    pub(super) system: BTreeMap<String, Arc<LocalFile>>,
}

impl LocalFiles {
    /// Reads the `flagged` files now, so that a bad one stops the process at start.
    pub fn read(flagged: &[(String, PathBuf)]) -> Result<Self, String> {
        let system = SYSTEM_PATHS.iter().map(Path::new).find(|path| path.exists());
        let system = system.and_then(|path| {
            let warn = |cause: &String| tracing::warn!(cause, "the system's word list is left out");
            read(SYSTEM_NAME, path).inspect_err(warn).ok()
        });
        let flagged = flagged.iter().map(|(name, path)| read(name, path));
        Ok(Self {
            flagged: flagged.collect::<Result<_, _>>()?,
            system: system.into_iter().collect(),
        })
    }

    #[cfg(feature = "temporal")]
    pub fn get(&self, name: &str) -> Option<Arc<LocalFile>> {
        self.flagged.get(name).or_else(|| self.system.get(name)).cloned()
    }
}

/// A worker of a cluster has no store and no library.
#[cfg(feature = "temporal")]
impl LocalFile {
    pub fn of_bytes(bytes: Vec<u8>, encoding: &str) -> Result<Self, String> {
        let (dictionary, file) = file::check("", bytes, file::encoding(encoding)?)?;
        Ok(Self { dictionary, file: Arc::new(file) })
    }

    /// Builds an index, each time.
    pub fn resolve(
        &self,
        kind: crate::request::IndexKind,
    ) -> Result<crate::request::IndexHandle, tonic::Status> {
        let index = kind.build(&file::entries(&self.file).map_err(tonic::Status::internal)?);
        Ok(crate::request::IndexHandle { contents: self.file.key, index: Some(index) })
    }
}

fn read(name: &str, path: &Path) -> Result<(String, Arc<LocalFile>), String> {
    let checked = file::read_path(path).and_then(|bytes| file::check(name, bytes, UTF_8));
    let (dictionary, file) =
        checked.map_err(|cause| format!("dictionary {name}: {}: {cause}", path.display()))?;
    Ok((name.to_owned(), Arc::new(LocalFile { dictionary, file: Arc::new(file) })))
}
