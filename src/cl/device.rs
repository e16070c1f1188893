use std::ptr::null_mut;

use cl_sys::*;

use super::{handle, query, query_list, query_text};
use crate::error::Result;

const NVIDIA_VENDOR_ID: u32 = 0x10DE;
const COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
const COMPUTE_CAPABILITY_MINOR_NV: u32 = 0x4001;

handle!(
    /// A `cl_device_id`.
    Device
);

impl Device {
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

    fn bytes(self, name: u32) -> Result<usize> {
        Ok(usize::try_from(self.number::<u64>(name)?).unwrap_or(usize::MAX))
    }
}

/// Everything that the library needs to know about a device, asked for once.
#[derive(Clone, Debug, Default)]
pub struct DeviceInfo {
    pub name: String,
    pub vendor: String,
    /// The OpenCL version, followed by whatever the vendor adds.
    pub version: String,
    pub driver_version: String,
    /// The OpenCL C version as (major, minor).
    pub language_version: (u32, u32),
    pub is_gpu: bool,
    pub compute_units: usize,
    /// The most work-items in a one-dimensional group.
    pub max_group_size: usize,
    pub local_bytes: usize,
    pub global_bytes: usize,
    pub max_buffer_bytes: usize,
    /// Bytes in a vector register, as far as the device tells.
    pub vector_bytes: usize,
    pub has_doubles: bool,
    pub has_exact_division: bool,
    /// Whether the processor is an ARM one, which has 32 vector registers of 16 bytes.
    pub is_arm: bool,
    /// The CUDA compute capability, on NVIDIA's own driver.
    pub compute_capability: Option<(u32, u32)>,
}

impl DeviceInfo {
    pub fn is_pocl(&self) -> bool {
        self.version.to_lowercase().contains("pocl")
    }

    /// The CPU driver of PoCL 5 and 6 gives wrong results, or crashes, when a group of several work-items
    /// meets a barrier. Version 4 lies between those and the last that is known to be sound.
    fn miscompiles_groups(&self) -> bool {
        let major = self.driver_version.split('.').next().and_then(|major| major.parse().ok());
        self.is_pocl() && self.name.starts_with("cpu") && matches!(major, Some(4..=6u32))
    }

    pub fn query(device: Device) -> Result<Self> {
        let extensions = device.text(CL_DEVICE_EXTENSIONS)?;
        let has = |wanted: &str| extensions.split_whitespace().any(|name| name == wanted);
        let is_gpu = device.number::<u64>(CL_DEVICE_TYPE)? & CL_DEVICE_TYPE_GPU != 0;
        let arithmetic: u64 = device.number(CL_DEVICE_SINGLE_FP_CONFIG)?;
        let first_dimension = device.sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES)?.first().copied().unwrap_or(1);
        let is_nvidia = device.number::<u32>(CL_DEVICE_VENDOR_ID)? == NVIDIA_VENDOR_ID;
        let compute_capability = if is_nvidia && has("cl_nv_device_attribute_query") {
            Some((device.number(COMPUTE_CAPABILITY_MAJOR_NV)?, device.number(COMPUTE_CAPABILITY_MINOR_NV)?))
        } else {
            None
        };
        let reported = Self {
            name: device.text(CL_DEVICE_NAME)?,
            vendor: device.text(CL_DEVICE_VENDOR)?,
            version: device.text(CL_DEVICE_VERSION)?,
            driver_version: device.text(CL_DRIVER_VERSION)?,
            language_version: parse_language_version(&device.text(CL_DEVICE_OPENCL_C_VERSION)?),
            is_gpu,
            compute_units: device.number::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)?.max(1) as usize,
            max_group_size: device.number::<usize>(CL_DEVICE_MAX_WORK_GROUP_SIZE)?.min(first_dimension),
            local_bytes: device.bytes(CL_DEVICE_LOCAL_MEM_SIZE)?,
            global_bytes: device.bytes(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_buffer_bytes: device.bytes(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            vector_bytes: 4 * device.number::<u32>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)? as usize,
            has_doubles: has("cl_khr_fp64"),
            has_exact_division: arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0,
            is_arm: !is_gpu && cfg!(target_arch = "aarch64"),
            compute_capability,
        };
        Ok(if reported.miscompiles_groups() { Self { max_group_size: 1, ..reported } } else { reported })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_cpu_driver_of_pocl_4_to_6_is_kept_to_groups_of_one() {
        let is_limited = |name: &str, version: &str, driver_version: &str| {
            let [name, version, driver_version] = [name, version, driver_version].map(String::from);
            DeviceInfo { name, version, driver_version, ..DeviceInfo::default() }.miscompiles_groups()
        };
        assert!(is_limited("cpu-haswell-Intel", "OpenCL 3.0 PoCL HSTR: cpu", "5.0+debian"));
        assert!(!is_limited("cpu-haswell-Intel", "OpenCL 3.0 PoCL HSTR: cpu", "7.1"));
        assert!(!is_limited("NVIDIA H200", "OpenCL 3.0 PoCL HSTR: CUDA-sm_90", "6.0"));
        assert!(!is_limited("cpu", "OpenCL 1.2 Other", "6.0"));
    }
}
