//! Puts the generated headers into the folder that is its argument.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or(io::Error::other("name a folder"))?);
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("clblast.h"), include_str!(concat!(env!("OUT_DIR"), "/clblast.h")))?;
    fs::write(folder.join("clblast_c.h"), include_str!(concat!(env!("OUT_DIR"), "/clblast_c.h")))
}
