//! Returns a database's free pages to the file system, by mark and sweep.
//!
//! `redb` keeps the disk blocks of the pages that it frees, and its allocator cannot tell those
//! pages from the holes in its sparse file. So on a full disk a write can fail even after a large
//! deletion. Compaction does not help, because it needs free space to move pages. Instead, the
//! integrity check marks the pages in use, and the sweep punches holes in all the others.

use std::fs::{File, OpenOptions};
use std::io;
use std::ops::Range;
use std::path::Path;

use super::{StoreError, integrity};

/// Elsewhere, free pages stay in the file until `redb` reuses them or truncates it.
pub const IS_SUPPORTED: bool = cfg!(target_os = "linux");

/// The database must be closed. A crash at any point is harmless, because only pages that the last
/// commit cannot reach are changed, and a two-phase commit is never rolled back.
pub fn reclaim_free_pages(path: &Path) -> Result<(), StoreError> {
    let file = OpenOptions::new().write(true).open(path)?;
    // The commit that the check sees must be the one that would survive a power failure.
    file.sync_all()?;
    for gap in integrity::verify(path)?.gaps(file.metadata()?.len()) {
        punch_hole(&file, gap)?;
    }
    Ok(file.sync_all()?)
}

#[cfg(target_os = "linux")]
fn punch_hole(file: &File, bytes: Range<u64>) -> io::Result<()> {
    use rustix::fs::{FallocateFlags, fallocate};
    let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
    Ok(fallocate(file, flags, bytes.start, bytes.end - bytes.start)?)
}

#[cfg(not(target_os = "linux"))]
fn punch_hole(_: &File, _: Range<u64>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;
    use std::os::unix::fs::MetadataExt;

    use super::*;
    use crate::schema::Dictionary;
    use crate::store::{Storage, Store, WordFile};

    #[test]
    fn reclaiming_frees_the_deleted_files_and_keeps_the_others() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store.redb");
        let (mut random, mut expected) = (fastrand::Rng::with_seed(3), BTreeMap::new());
        for round in 0..8 {
            let store = Store::open(&Storage::Folder(folder.path().into())).unwrap();
            for (&number, bytes) in &expected {
                assert!(store.word_file([number; 32]).unwrap().unwrap().bytes == *bytes);
            }
            for number in 6 * round..6 * (round + 1) {
                let name = number.to_string();
                let mut bytes = vec![0; 1 << random.u8(..20)];
                random.fill(&mut bytes);
                let file = WordFile { key: [number; 32], encoding: "UTF-8".into(), bytes };
                store.put_dictionary(&Dictionary { name, ..Dictionary::default() }, &file).unwrap();
                expected.insert(number, file.bytes);
            }
            expected.retain(|number, _| {
                random.bool() || store.delete_dictionary(&number.to_string()).is_err()
            });
            // Every other round continues from the file as a crash would leave it.
            let crashed = fs::read(&path).unwrap();
            store.close();
            if round % 2 == 0 {
                fs::write(&path, crashed).unwrap();
            }

            reclaim_free_pages(&path).unwrap();
            // Allocations are rounded up to a power of two.
            let limit = 2 * expected.values().map(Vec::len).sum::<usize>() + (512 << 10);
            assert!(fs::metadata(&path).unwrap().blocks() * 512 <= limit as u64);
        }
    }
}
