//! Verifies the checksum of every page of a database, in one pass and without changing its file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use redb::{DatabaseError, RepairSession};

use super::dry_run::{Overlay, PageSet};
use super::{StoreError, builder};

/// `redb`'s integrity check verifies the checksums, reports this progress, and then reads every
/// page again to rebuild its allocator.
const CHECKSUMS_VERIFIED: f64 = 0.6;

/// Returns the pages that the last commit uses, since those are the ones that the check reads.
pub fn verify(path: &Path) -> Result<PageSet, StoreError> {
    let overlay = Overlay::open(path)?;
    let pages_read = overlay.pages_read();
    let mut builder = builder();
    builder.set_check_integrity_on_open(true);
    // Every commit saves the allocator under a checksum, so the second pass is skipped. But loading
    // the saved allocator panics if the file has lost pages, where rebuilding it reports an error.
    if !is_truncated(path)? {
        builder.set_repair_callback(|session: &mut RepairSession| {
            if session.progress() >= CHECKSUMS_VERIFIED {
                session.abort();
            }
        });
    }
    match builder.create_with_backend(overlay) {
        Ok(_) | Err(DatabaseError::RepairAborted) => Ok(std::mem::take(&mut pages_read.lock())),
        Err(error) => Err(error.into()),
    }
}

/// Whether the file is shorter than the layout in its header. After a crash, `redb` takes the
/// layout from the file's length instead, and so does not notice this itself.
fn is_truncated(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut header = [[0; 4]; 8];
    file.read_exact(header.as_flattened_mut())?;
    let [.., page_bytes, region_header_pages, region_data_pages, full_regions, trailing_pages] =
        header.map(|field| u128::from(u32::from_le_bytes(field)));
    let pages = 1 + full_regions * (region_header_pages + region_data_pages) + trailing_pages;
    Ok(u128::from(file.metadata()?.len()) < pages * page_bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::schema::Dictionary;
    use crate::store::{Storage, Store, WordFile};

    fn put_dictionary(store: &Store, number: u8, bytes: usize) {
        let dictionary = Dictionary { name: number.to_string(), ..Dictionary::default() };
        let file = WordFile { key: [number; 32], encoding: "UTF-8".into(), bytes: vec![1; bytes] };
        store.put_dictionary(&dictionary, &file).unwrap();
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_file_is_read_once() {
        let bytes_read = || -> usize {
            let counters = fs::read_to_string("/proc/thread-self/io").unwrap();
            counters.split_whitespace().nth(1).unwrap().parse().unwrap()
        };
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Storage::Folder(folder.path().into())).unwrap();
        let size = 3 * crate::store::CACHE_BYTES;
        put_dictionary(&store, 0, size);
        store.close();

        let before = bytes_read();
        verify(&folder.path().join("store.redb")).unwrap();
        let read = bytes_read() - before;
        assert!((size..size + size / 4).contains(&read), "read {read} bytes of {size}");
    }

    /// Cutting off only free pages is harmless, so such a file may be accepted.
    #[test]
    fn a_file_truncated_after_a_crash_is_rejected_or_intact() {
        let (folder, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let store = Store::open(&Storage::Folder(folder.path().into())).unwrap();
        put_dictionary(&store, 0, 10_000);
        put_dictionary(&store, 1, 300_000);
        store.delete_dictionary("1").unwrap();
        // The store is still open, so its file looks as it would after a crash.
        let crashed = fs::read(folder.path().join("store.redb")).unwrap();
        assert!(!is_truncated(&folder.path().join("store.redb")).unwrap());
        fs::copy(folder.path().join("format"), copy.path().join("format")).unwrap();

        let mut rejected = 0;
        for length in (4096..crashed.len()).step_by(5 * 4096) {
            fs::write(copy.path().join("store.redb"), &crashed[..length]).unwrap();
            match Store::open(&Storage::Folder(copy.path().into())) {
                Ok(store) => {
                    assert_eq!(store.word_file([0; 32]).unwrap().unwrap().bytes, [1; 10_000])
                }
                Err(error) => {
                    assert!(error.contains("is damaged"), "{error}");
                    rejected += 1;
                }
            }
        }
        assert!(rejected > 0);
    }
}
