//! Writes the generated headers of `include/` into a folder. `make headers` runs it.
//!
//! Usage: `headers EXPANDED FOLDER`, where EXPANDED is the library's source with its macros expanded.
//! Each template beside this file has marks such as `@capi::routines::level1@`, which stand for the
//! prototypes of that module.

mod legacy;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use quote::ToTokens;
use syn::Item;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let [_, expanded, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: headers EXPANDED FOLDER".into());
    };
    let library = syn::parse_file(&fs::read_to_string(expanded)?)?;
    let fill = |template| fill_marks(template, |module| prototypes(&library.items, module));
    let classic = fill(include_str!("clBLAS.h.in"))?;
    let legacy = fill_marks(include_str!("clAmdBlas.h.in"), |part| legacy::part(part, &classic))?;
    let extensions = fill(include_str!("clBLAS-ext.h.in"))?;
    let solvers = fill(include_str!("clBLAS-solvers.h.in"))?;
    for (name, text) in [
        ("clBLAS.h", classic),
        ("clBLAS-ext.h", extensions),
        ("clBLAS-solvers.h", solvers),
        ("clAmdBlas.h", legacy),
    ] {
        fs::write(Path::new(folder).join(name), text)?;
    }
    Ok(())
}

/// Replaces each line of the form `@mark@`.
fn fill_marks(template: &str, text_for: impl Fn(&str) -> Result<String>) -> Result<String> {
    let fill = |line: &str| match line.strip_prefix('@').and_then(|rest| rest.strip_suffix('@')) {
        Some(mark) => Ok(format!("{}\n", text_for(mark)?.trim())),
        None => Ok(format!("{line}\n")),
    };
    template.lines().map(fill).collect()
}

/// What cbindgen makes of the functions in one module.
fn prototypes(library: &[Item], module: &str) -> Result<String> {
    let mut items = library;
    for name in module.split("::") {
        let inner = items.iter().find_map(|item| match item {
            Item::Mod(inner) if inner.ident == name => inner.content.as_ref(),
            _ => None,
        });
        items = &inner.ok_or_else(|| format!("there is no module {module}"))?.1;
    }
    let source = tempfile::NamedTempFile::new()?;
    fs::write(&source, items.iter().map(|item| item.to_token_stream().to_string()).collect::<String>())?;
    let config =
        cbindgen::Config::from_file(concat!(env!("CARGO_MANIFEST_DIR"), "/packaging/headers/cbindgen.toml"))?;
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(source.path()).generate()?.write(&mut text);
    Ok(String::from_utf8(text)?)
}
