use std::ptr::null_mut;

use cl_sys::*;

use super::{handle, query, query_list, query_text};
use crate::error::Result;

const COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
const COMPUTE_CAPABILITY_MINOR_NV: u32 = 0x4001;
const NUM_EUS_PER_SUB_SLICE_INTEL: u32 = 0x4254;
const BYTE_DOT_PRODUCT_ACCELERATION_KHR: u32 = 0x1074;

handle!(
    /// A `cl_device_id`.
    Device
);

/// Asks for a count, then for that many handles. A failure counts as none: that is how OpenCL says so.
fn handles(ask: impl Fn(u32, *mut *mut c_void, *mut u32) -> cl_int) -> Vec<*mut c_void> {
    let mut count = 0;
    ask(0, null_mut(), &mut count);
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 && ask(count, handles.as_mut_ptr(), null_mut()) == CL_SUCCESS { handles } else { Vec::new() }
}

impl Device<'static> {
    /// The devices of all platforms. They live as long as the process.
    pub fn all() -> impl Iterator<Item = Self> {
        let devices_of = |platform| {
            // SAFETY: `place` has room for `room` handles.
            handles(|room, place, count| unsafe {
                clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, room, place, count)
            })
        };
        // SAFETY: as above.
        let platforms = handles(|room, place, count| unsafe { clGetPlatformIDs(room, place, count) });
        platforms.into_iter().flat_map(devices_of).map(Self::new)
    }
}

impl Device<'_> {
    pub fn shares_host_memory(self) -> bool {
        self.number::<u32>(CL_DEVICE_HOST_UNIFIED_MEMORY).is_ok_and(|answer| answer != 0)
    }

    /// Whether its floats, or its doubles, round as the host's do and have infinities, NaN and subnormal numbers.
    pub fn has_ieee_numbers(self, in_double: bool) -> bool {
        const WANTED: u64 = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
        let name = if in_double { CL_DEVICE_DOUBLE_FP_CONFIG } else { CL_DEVICE_SINGLE_FP_CONFIG };
        self.number::<u64>(name).is_ok_and(|features| features & WANTED == WANTED)
    }

    /// For the types in here that keep the device alive themselves.
    pub(super) fn detached(self) -> Device<'static> {
        Device::new(self.0)
    }

    fn number<T: Copy + Default>(self, name: u32) -> Result<T> {
        query("clGetDeviceInfo", T::default(), |room, place| {
            // SAFETY: `place` has `room` bytes.
            unsafe { clGetDeviceInfo(self.0, name, room, place, null_mut()) }
        })
    }

    fn sizes(self, name: u32) -> Result<Vec<usize>> {
        query_list("clGetDeviceInfo", 0, |room, place, needed| {
            // SAFETY: `place` has `room` bytes.
            unsafe { clGetDeviceInfo(self.0, name, room, place, needed) }
        })
    }

    fn text(self, name: u32) -> Result<String> {
        query_text("clGetDeviceInfo", |room, place, needed| {
            // SAFETY: `place` has `room` bytes.
            unsafe { clGetDeviceInfo(self.0, name, room, place, needed) }
        })
    }

    fn platform_name(self) -> Result<String> {
        let platform = self.number::<usize>(CL_DEVICE_PLATFORM)? as cl_platform_id;
        query_text("clGetPlatformInfo", |room, place, needed| {
            // SAFETY: the driver gave the platform, and `place` has `room` bytes.
            unsafe { clGetPlatformInfo(platform, CL_PLATFORM_NAME, room, place, needed) }
        })
    }

    fn bytes(self, name: u32) -> Result<usize> {
        Ok(usize::try_from(self.number::<u64>(name)?).unwrap_or(usize::MAX))
    }
}

/// What a device says of itself. `device::Capabilities` draws the conclusions.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub name: String,
    pub vendor: String,
    pub vendor_id: u32,
    pub platform: String,
    /// The OpenCL version, followed by whatever the vendor adds.
    pub version: String,
    pub driver_version: String,
    /// The OpenCL C version as (major, minor).
    pub language_version: (u32, u32),
    pub is_gpu: bool,
    pub is_cpu: bool,
    pub compute_units: usize,
    pub megahertz: u32,
    /// The most work-items in a one-dimensional group.
    pub max_group_size: usize,
    pub local_bytes: usize,
    pub global_bytes: usize,
    pub max_buffer_bytes: usize,
    /// Bytes in a vector register, as far as the device tells.
    pub vector_bytes: usize,
    pub has_doubles: bool,
    pub has_exact_division: bool,
    /// By `cl_khr_integer_dot_product`, and in hardware.
    pub has_byte_dots: bool,
    pub is_arm_cpu: bool,
    /// Only the embedded profile allows this.
    pub lacks_long_integers: bool,
    /// Given only with NVIDIA's own compiler. PoCL can tell it too, but knows neither PTX nor NVIDIA's options.
    pub compute_capability: Option<(u32, u32)>,
    /// Intel's execution units that share one local memory.
    pub units_in_subslice: Option<usize>,
}

impl Device<'_> {
    pub fn report(self) -> Result<Report> {
        let extensions = self.text(CL_DEVICE_EXTENSIONS)?;
        let has = |wanted: &str| extensions.split_whitespace().any(|name| name == wanted);
        let kinds: u64 = self.number(CL_DEVICE_TYPE)?;
        let is_gpu = kinds & CL_DEVICE_TYPE_GPU != 0;
        let arithmetic: u64 = self.number(CL_DEVICE_SINGLE_FP_CONFIG)?;
        let first_dimension = self.sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES)?.first().copied().unwrap_or(1);
        let compute_capability = if has("cl_nv_device_attribute_query") && has("cl_nv_compiler_options") {
            Some((self.number(COMPUTE_CAPABILITY_MAJOR_NV)?, self.number(COMPUTE_CAPABILITY_MINOR_NV)?))
        } else {
            None
        };
        let units_in_subslice = has("cl_intel_device_attribute_query")
            .then(|| self.number::<u32>(NUM_EUS_PER_SUB_SLICE_INTEL).ok())
            .flatten();
        Ok(Report {
            name: self.text(CL_DEVICE_NAME)?,
            vendor: self.text(CL_DEVICE_VENDOR)?,
            vendor_id: self.number(CL_DEVICE_VENDOR_ID)?,
            platform: self.platform_name()?,
            version: self.text(CL_DEVICE_VERSION)?,
            driver_version: self.text(CL_DRIVER_VERSION)?,
            language_version: parse_language_version(&self.text(CL_DEVICE_OPENCL_C_VERSION)?),
            is_gpu,
            is_cpu: kinds & CL_DEVICE_TYPE_CPU != 0,
            compute_units: self.number::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)?.max(1) as usize,
            megahertz: self.number(CL_DEVICE_MAX_CLOCK_FREQUENCY)?,
            max_group_size: self.number::<usize>(CL_DEVICE_MAX_WORK_GROUP_SIZE)?.min(first_dimension),
            local_bytes: self.bytes(CL_DEVICE_LOCAL_MEM_SIZE)?,
            global_bytes: self.bytes(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_buffer_bytes: self.bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            vector_bytes: 4 * self.number::<u32>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)? as usize,
            has_doubles: has("cl_khr_fp64"),
            has_exact_division: arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            has_byte_dots: has("cl_khr_integer_dot_product")
                && self
                    .number::<[u32; 6]>(BYTE_DOT_PRODUCT_ACCELERATION_KHR)
                    .is_ok_and(|[_, unsigned, ..]| unsigned != 0),
            is_arm_cpu: !is_gpu && cfg!(target_arch = "aarch64"),
            lacks_long_integers: self.text(CL_DEVICE_PROFILE)? == "EMBEDDED_PROFILE"
                && !has("cles_khr_int64"),
            compute_capability,
            units_in_subslice: units_in_subslice.map(|units| units as usize),
        })
    }
}

/// Reads "OpenCL C 1.2 ...". Anything else counts as the oldest version.
fn parse_language_version(text: &str) -> (u32, u32) {
    let parsed = || {
        let (major, minor) = text.split_whitespace().nth(2)?.split_once('.')?;
        Some((major.parse().ok()?, minor.parse().ok()?))
    };
    parsed().unwrap_or((1, 0))
}
