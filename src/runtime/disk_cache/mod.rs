//! Program binaries, kept on disk for later processes.
//!
//! An entry is one file: a checksum, then the verdict of its proof and the binary. It is written under a temporary name and
//! renamed, so processes share the folder without a lock. No fault in here fails a call: the
//! program is built from source, as if there were no cache.

mod folder;
#[cfg(test)]
mod tests;

use std::fmt;
use std::io::{self, ErrorKind};

use xxhash_rust::xxh3::Xxh3Default;

use crate::cl::Report;
use crate::device::Capabilities;
use crate::diag::log;
use crate::settings::Settings;
use folder::Folder;
pub use folder::Usage;

/// Part of every key, so that a library with another layout of entries, or another proof, uses other files.
const FORMAT: &str = "clblas program 3";

/// A digest of everything that decides what the compiler produces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u128);

impl Key {
    pub fn new(device: &Report, source: &str, options: &str) -> Self {
        let Report { name, vendor, version, driver_version, .. } = device;
        Self(digest(&[FORMAT, name, vendor, version, driver_version, options, source].map(str::as_bytes)))
    }

    /// Covers the key too, so that a sound entry under another's name is refused.
    fn checksum(&self, binary: &[u8]) -> [u8; 16] {
        digest(&[&self.0.to_le_bytes(), binary]).to_le_bytes()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:032x}", self.0)
    }
}

fn digest(parts: &[&[u8]]) -> u128 {
    let mut hasher = Xxh3Default::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.digest128()
}

#[derive(Debug)]
pub struct DiskCache {
    folder: Folder,
    limit: u64,
}

impl DiskCache {
    /// `None` if the settings turn the cache off, or if its folder is unfit, which the log then says.
    pub fn open(settings: &Settings) -> Option<Self> {
        Self::try_open(settings).unwrap_or_else(|error| {
            // Many services run without a home folder, and that is no fault.
            if settings.cache_is_requested {
                log::warning(format_args!("CLBLAS_CACHE_PATH: {error}; using no disk cache"));
            } else {
                log::info(format_args!("no disk cache: {error}"));
            }
            None
        })
    }

    /// Like [`Self::open`], but hands the reason back.
    pub fn try_open(settings: &Settings) -> io::Result<Option<Self>> {
        let Some(path) = settings.cache_path.as_ref().filter(|_| settings.cache_limit > 0) else {
            return Ok(None);
        };
        match Folder::open(path) {
            Ok(folder) => Ok(Some(Self { folder, limit: settings.cache_limit as u64 })),
            Err(error) => Err(io::Error::new(error.kind(), format!("{}: {error}", path.display()))),
        }
    }

    /// Whether calls should store what they build. With a cache in the driver, that costs more than it saves.
    pub fn is_worth_filling(device: &Capabilities, settings: &Settings) -> bool {
        settings.cache_is_requested || !device.caches_programs
    }

    pub fn load(&self, key: &Key) -> Option<Vec<u8>> {
        let checked = self.folder.read(key, self.limit).and_then(|entry| match entry.split_first_chunk() {
            Some((checksum, binary)) if *checksum == key.checksum(binary) => Ok(binary.to_vec()),
            _ => Err(io::Error::other("it is damaged")),
        });
        if let Err(error) = &checked
            && error.kind() != ErrorKind::NotFound
        {
            log::info(format_args!("ignoring disk cache entry {key}: {error}"));
        }
        checked.ok()
    }

    /// Adds or replaces an entry, and drops the least recently used ones that no longer fit.
    pub fn store(&self, key: &Key, binary: &[u8]) {
        let entry = [&key.checksum(binary)[..], binary].concat();
        let stored = if entry.len() as u64 > self.limit {
            Err(io::Error::other("it is larger than CLBLAS_CACHE_MB"))
        } else {
            self.folder.write(key, &entry)
        };
        // Trim after a failure too: abandoned files may be what fills the disk.
        if let Err(error) = stored.and(self.folder.trim(self.limit)) {
            log::info(format_args!("storing disk cache entry {key}: {error}"));
        }
    }

    pub fn usage(&self) -> io::Result<Usage> {
        self.folder.usage()
    }

    /// Removes every entry. Files that are not ours stay.
    pub fn clear(&self) -> io::Result<()> {
        self.folder.trim(0)
    }
}
