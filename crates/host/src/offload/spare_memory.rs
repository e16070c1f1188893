//! How much more memory the program could use. Shared memory is given on trust, and a process that then touches too
//! much of it is killed.

use std::fs::read_to_string;
use std::path::Path;

pub fn bytes() -> usize {
    in_machine().into_iter().chain(in_control_groups()).min().unwrap_or(usize::MAX)
}

fn in_machine() -> Option<usize> {
    Some(field(&read_to_string("/proc/meminfo").ok()?, "MemAvailable:")? << 10)
}

/// The least in our group and those above it, in either version. Cached files do not count as used.
fn in_control_groups() -> Option<usize> {
    let spare_in = |line: &str| {
        let (root, limit, used, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", ["anon", "shmem"], group),
            [_, "memory", group] => {
                ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", ["total_rss", "total_shmem"], group)
            }
            _ => return None,
        };
        let spare = |group: &Path| {
            let read = |file| read_to_string(format!("{root}{}/{file}", group.display())).ok();
            let (limit, counts) = (read(limit)?.trim().parse::<usize>().ok()?, read("memory.stat")?);
            Some(limit.saturating_sub(used.iter().filter_map(|name| field(&counts, name)).sum()))
        };
        Path::new(group).ancestors().filter_map(spare).min()
    };
    read_to_string("/proc/self/cgroup").ok()?.lines().filter_map(spare_in).min()
}

fn field(text: &str, name: &str) -> Option<usize> {
    text.split_whitespace().skip_while(|&word| word != name).nth(1)?.parse().ok()
}
