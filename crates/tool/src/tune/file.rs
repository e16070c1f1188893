//! The tuning file on disk.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clBLAS::kernel::tuning_file;
use tempfile::NamedTempFile;

use crate::sys;

pub struct TuningFile(PathBuf);

impl TuningFile {
    /// Fails now, and not after the search, if the file cannot be written.
    pub fn open(path: &Path) -> Result<Self> {
        // A link is followed, so that saving does not replace it.
        let file = Self(path.canonicalize().or_else(|_| std::path::absolute(path))?);
        ensure!(file.0.is_file() || !file.0.exists(), "{} is not a file", path.display());
        file.draft().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(file)
    }

    pub fn read(&self) -> Result<String> {
        match tuning_file::read_text(&self.0) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            text => text.with_context(|| format!("cannot read {}", self.0.display())),
        }
    }

    fn draft(&self) -> Result<NamedTempFile> {
        let folder = self.0.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        Ok(NamedTempFile::new_in(folder)?)
    }

    /// A program that starts meanwhile sees the old file or the new one.
    pub fn write(&self, text: &str) -> Result<()> {
        let replace = || {
            let mut draft = self.draft()?;
            let permissions = self.0.metadata().ok().map(|old| old.permissions());
            if let Some(permissions) = permissions.or_else(sys::public_permissions) {
                draft.as_file().set_permissions(permissions)?;
            }
            draft.write_all(text.as_bytes())?;
            anyhow::Ok(draft.persist(&self.0)?)
        };
        replace().map(drop).with_context(|| format!("cannot write {}", self.0.display()))
    }
}
