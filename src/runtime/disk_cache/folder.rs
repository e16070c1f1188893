//! The cache's files: whom they are trusted from, how they appear, and when they go.

use std::fmt::Display;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::sys;

const ENTRY: &str = ".clblas";
const UNFINISHED: &str = ".clblas-part";

/// A write takes milliseconds, so the writer of an unfinished file of this age has died.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub programs: usize,
    pub bytes: u64,
}

#[derive(Debug)]
pub struct Folder(PathBuf);

struct Listed {
    path: PathBuf,
    bytes: u64,
    used: SystemTime,
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        sys::create_private_folder(path)?;
        // A binary is code that this process will run.
        sys::require_trusted_folder(path)?;
        Ok(Self(path.to_owned()))
    }

    fn entry(&self, key: &impl Display) -> PathBuf {
        self.0.join(format!("{key}{ENTRY}"))
    }

    pub fn read(&self, key: &impl Display, most_bytes: u64) -> io::Result<Vec<u8>> {
        let file = sys::open_without_waiting(&self.entry(key))?;
        // The open file is checked as well as the folder, which may have been swapped since.
        sys::require_trusted_file(&file)?;
        let mut contents = Vec::new();
        (&file).take(most_bytes).read_to_end(&mut contents)?;
        // The date records the last use. A read-only cache does without.
        let _ = sys::touch(&self.entry(key));
        Ok(contents)
    }

    pub fn write(&self, key: &impl Display, contents: &[u8]) -> io::Result<()> {
        // Random, because processes in different containers can have the same id.
        let unique = RandomState::new().hash_one(std::process::id());
        let unfinished = self.0.join(format!("{key}.{unique:016x}{UNFINISHED}"));
        let mut file = sys::create_own_file(&unfinished)?;
        let written = file.write_all(contents).and_then(|()| fs::rename(&unfinished, self.entry(key)));
        if written.is_err() {
            let _ = fs::remove_file(&unfinished);
        }
        written
    }

    pub fn usage(&self) -> io::Result<Usage> {
        let entries = self.list(ENTRY)?;
        Ok(Usage { programs: entries.len(), bytes: entries.iter().map(|entry| entry.bytes).sum() })
    }

    /// Removes abandoned files, and all but the most recently used `limit` bytes of entries.
    pub fn trim(&self, limit: u64) -> io::Result<()> {
        let mut doomed = self.list(UNFINISHED)?;
        doomed.retain(|file| file.used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
        let mut entries = self.list(ENTRY)?;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.used));
        let mut total = 0;
        doomed.extend(entries.into_iter().skip_while(|entry| {
            total += entry.bytes.max(1);
            total <= limit
        }));
        doomed.iter().try_for_each(|file| match fs::remove_file(&file.path) {
            // Another process is trimming too.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        })
    }

    /// Our files of one kind. The folder may hold anything else.
    fn list(&self, suffix: &str) -> io::Result<Vec<Listed>> {
        let ours = |item: fs::DirEntry| {
            let name = item.file_name();
            let key = name.to_str()?.strip_suffix(suffix)?.split('.').next()?;
            let is_key = key.len() == 32 && key.bytes().all(|digit| digit.is_ascii_hexdigit());
            let metadata = item.metadata().ok().filter(|metadata| is_key && metadata.is_file())?;
            Some(Listed { path: item.path(), bytes: metadata.len(), used: metadata.modified().ok()? })
        };
        Ok(fs::read_dir(&self.0)?.flatten().filter_map(ours).collect())
    }
}
