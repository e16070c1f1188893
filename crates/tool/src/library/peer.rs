//! The other libraries that can stand beside this one.

use std::ffi::{CStr, c_char, c_int};
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail, ensure};

use super::cuda::Nvidia;
use super::dialect::Dialect;
use super::memory::{HostMemory, Memory};
use super::shared::Shared;
use crate::device::Device;
use crate::{sys, typed};

pub const CLBLAST: &str = "CLBlast";
pub const OPENBLAS: &str = "OpenBLAS";
pub const CUBLAS: &str = "cuBLAS";
pub const CUSOLVER: &str = "cuSOLVER";
pub const OTHER_CLBLAS: &str = "clBLAS";
pub const NAMES: [&str; 5] = [CLBLAST, OPENBLAS, CUBLAS, CUSOLVER, OTHER_CLBLAS];

/// `name`, or `name=path`.
#[derive(Clone, Debug)]
pub struct Peer {
    pub name: &'static str,
    pub path: Option<String>,
}

/// A peer's library, ready for calls.
pub(super) struct Loaded {
    pub shared: Shared,
    pub version: String,
    pub dialect: Dialect,
    /// What it has in place of an OpenCL queue: its memory, and its handle.
    pub own_memory: Option<(Box<dyn Memory>, usize)>,
}

impl FromStr for Peer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, path) =
            text.split_once('=').map_or((text, None), |(name, path)| (name, Some(path.trim().to_owned())));
        let Ok(name) = typed::choose(name, &NAMES, |name| name) else {
            bail!("the peers are clblast, openblas, cublas, cusolver and clblas=PATH, or none")
        };
        ensure!(name != OTHER_CLBLAS || path.is_some(), "say which libclBLAS: clblas=PATH");
        Ok(Self { name, path })
    }
}

impl fmt::Display for Peer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)?;
        self.path.iter().try_for_each(|path| write!(formatter, "={path}"))
    }
}

impl Peer {
    /// The peers that run on the same hardware as `device`.
    pub fn usual(device: &Device) -> Vec<Self> {
        let native: &[_] = match device.info.ptx_level {
            _ if !device.info.is_gpu => &[OPENBLAS],
            Some(_) => &[CUBLAS, CUSOLVER],
            None => &[],
        };
        native.iter().chain(&[CLBLAST]).map(|name| Self { name, path: None }).collect()
    }

    pub(super) fn load(&self, device: &Device) -> Result<Loaded> {
        let open =
            |usual| self.path.as_deref().map_or_else(|| Shared::open(usual), |path| Shared::open(&[path]));
        let of_nvidia = |Nvidia { library, handle, version, memory }, dialect| Loaded {
            shared: library,
            version,
            dialect,
            own_memory: Some((Box::new(memory), handle)),
        };
        Ok(match self.name {
            CUBLAS => of_nvidia(Nvidia::cublas(self.path.as_deref(), &device.info.name)?, Dialect::Cublas),
            CUSOLVER => {
                of_nvidia(Nvidia::cusolver(self.path.as_deref(), &device.info.name)?, Dialect::Cusolver)
            }
            OPENBLAS => {
                let (shared, own_memory) = (open(sys::OPENBLAS_FILES)?, Some((Box::new(HostMemory) as _, 0)));
                Loaded { version: openblas_version(&shared)?, shared, dialect: Dialect::Cblas, own_memory }
            }
            CLBLAST => {
                let shared = open(sys::CLBLAST_FILES)?;
                Loaded {
                    version: clblast_version(&shared)?,
                    shared,
                    dialect: Dialect::Clblast,
                    own_memory: None,
                }
            }
            _ => {
                let shared = open(&[])?;
                Loaded {
                    version: set_up_clblas(&shared)?,
                    shared,
                    dialect: Dialect::Clblas,
                    own_memory: None,
                }
            }
        })
    }
}

/// Undoes what would keep OpenBLAS from its best kernels. Old releases do not know new processors,
/// and fall back to slow kernels unless they are told.
///
/// # Safety
/// The process has one thread.
pub unsafe fn prepare_openblas() {
    #[cfg(target_arch = "x86_64")]
    let best = match () {
        () if is_x86_feature_detected!("avx512vl") => Some("SkylakeX"),
        () if is_x86_feature_detected!("avx2") => Some("Haswell"),
        () => None,
    };
    #[cfg(not(target_arch = "x86_64"))]
    let best: Option<&str> = None;
    // SAFETY: no other thread reads the environment.
    unsafe {
        std::env::remove_var("OPENBLAS_L2_SIZE");
        match best {
            Some(core) => std::env::set_var("OPENBLAS_CORETYPE", core),
            None => std::env::remove_var("OPENBLAS_CORETYPE"),
        }
    }
}

fn openblas_version(shared: &Shared) -> Result<String> {
    // SAFETY: these are the declared types, and the strings are static.
    let (config, core, threads) = unsafe {
        let text =
            |name| shared.get::<extern "C" fn() -> *const c_char>(name).map(|get| CStr::from_ptr(get()));
        let threads = shared.get::<extern "C" fn() -> c_int>("openblas_get_num_threads")?();
        (
            text("openblas_get_config")?.to_string_lossy(),
            text("openblas_get_corename")?.to_string_lossy(),
            threads,
        )
    };
    ensure!(!config.contains("USE64BITINT"), "this OpenBLAS takes 64-bit integers");
    Ok(format!("{}, {core} kernels, {threads} threads", config.split_whitespace().nth(1).unwrap_or("?")))
}

/// CLBlast tells its version only in the name of its file.
fn clblast_version(shared: &Shared) -> Result<String> {
    if shared.address("clblasReportError").is_some() {
        return Ok("as served by clblas-rs".into());
    }
    ensure!(shared.address("CLBlastSgemm").is_some(), "the library has no CLBlastSgemm");
    let file = shared.file_of("CLBlastSgemm").unwrap_or_default();
    let file = file.to_string_lossy();
    let version =
        file.rsplit_once(".so.").map(|(_, version)| version).filter(|version| version.contains('.'));
    Ok(version.unwrap_or("of unknown version").into())
}

fn set_up_clblas(shared: &Shared) -> Result<String> {
    let [mut major, mut minor, mut patch] = [0; 3];
    // SAFETY: these are the declared types.
    let status = unsafe {
        let version =
            shared.get::<extern "C" fn(&mut u32, &mut u32, &mut u32) -> c_int>("clblasGetVersion")?;
        version(&mut major, &mut minor, &mut patch);
        shared.get::<extern "C" fn() -> c_int>("clblasSetup")?()
    };
    ensure!(status == 0, "clblasSetup returned {status}");
    Ok(format!("{major}.{minor}.{patch}"))
}
