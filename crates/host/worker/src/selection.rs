//! Which of the devices this process uses.

use clBLAS::cl::{Device, Report};
use clblas_host_common::settings::{DEVICES, Offload, Settings};
use clblas_host_common::words::{folded, word};

#[derive(Clone)]
pub struct Description {
    /// As `clblas info` counts.
    pub index: usize,
    pub id: Device<'static>,
    pub report: Report,
}

/// Where launchers put a rank's place on its node, and the number of ranks there: Open MPI, MPICH and Intel MPI,
/// MVAPICH, Cray's PALS, and Slurm, which is last because the others may run under it.
const LAUNCHERS: [[&str; 2]; 5] = [
    ["OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"],
    ["MPI_LOCALRANKID", "MPI_LOCALNRANKS"],
    ["MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"],
    ["PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"],
    ["SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"],
];

pub fn choose(settings: &Settings, warnings: &mut Vec<String>) -> Vec<Description> {
    let reports = Device::all().filter_map(|id| Some((id, id.report().ok()?)));
    let all: Vec<_> =
        reports.enumerate().map(|(index, (id, report))| Description { index, id, report }).collect();
    let is_forced = settings.offload == Offload::Always;
    if all.is_empty() {
        let warning =
            "there is no OpenCL device, so only the host BLAS is used; install your GPU's OpenCL driver";
        warnings.extend((is_forced || settings.devices.is_some()).then(|| warning.into()));
        return all;
    }
    let listed = settings.devices.as_ref().and_then(|list| {
        named(&all, list).or_else(|| {
            let names: Vec<_> =
                all.iter().map(|device| format!("{}: {}", device.index, device.report.name)).collect();
            let names = names.join("; ");
            warnings.push(format!(
                "{DEVICES}={list:?} is not a list of this machine's devices ({names}); using auto"
            ));
            None
        })
    });
    let chosen = listed.unwrap_or_else(|| like_gpus(&all));
    if chosen.is_empty() && is_forced {
        warnings.push(format!(
            "there is no GPU, so only the host BLAS is used; {DEVICES} can name another device"
        ));
    }
    let (rank, ranks) = local_rank().unwrap_or((0, 1));
    let hands = ranks.min(chosen.len()).max(1);
    chosen.into_iter().skip(rank % hands).step_by(hands).collect()
}

/// `None` if an item of the list matches nothing.
fn named(all: &[Description], list: &str) -> Option<Vec<Description>> {
    let matches = |item: &str, device: &Description| match (item, item.parse::<usize>()) {
        ("all", _) => true,
        ("gpu", _) => device.report.is_gpu,
        ("cpu", _) => device.report.is_cpu,
        // Longer numbers are parts of names, such as 4090.
        (_, Ok(index)) if item.len() <= 2 => index == device.index,
        _ => folded(&format!("{} {}", device.report.vendor, device.report.name)).contains(item),
    };
    let items: Vec<_> = list.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
    let chosen = all.iter().filter(|device| items.iter().any(|item| matches(item, device)));
    let is_found = |item: &&str| all.iter().any(|device| matches(item, device));
    (!items.is_empty() && items.iter().all(is_found)).then(|| chosen.cloned().collect())
}

/// Shares are equal, so a weaker GPU would hold the others back. One with memory of its own sets the kind.
fn like_gpus(all: &[Description]) -> Vec<Description> {
    let gpus = all.iter().filter(|device| device.report.is_gpu);
    let Some(first) = gpus.clone().min_by_key(|gpu| gpu.id.shares_host_memory()) else { return Vec::new() };
    gpus.filter(|gpu| gpu.report.name == first.report.name && gpu.report.platform == first.report.platform)
        .cloned()
        .collect()
}

fn local_rank() -> Option<(usize, usize)> {
    // Slurm writes "4(x2)" for four ranks on each of two nodes.
    let number = |name| word(name)?.split(['(', ',']).next()?.parse::<usize>().ok();
    LAUNCHERS.into_iter().find_map(|[rank, ranks]| Some((number(rank)?, number(ranks)?)))
}
