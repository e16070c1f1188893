use std::sync::OnceLock;

use crate::bench::bench;
use crate::{clblas, clblas_with_fault, shared_library};

/// The word that names `faulty_lapack.c` as a peer.
fn lapack() -> &'static str {
    static PEER: OnceLock<String> = OnceLock::new();
    let libraries = ["-Wl,--no-as-needed", "-l:liblapack.so.3"];
    PEER.get_or_init(|| format!("openblas={}", shared_library("faulty_lapack", &libraries)))
}

#[test]
fn the_systems_lapack_passes() {
    let printed = clblas(&["verify", "--quick", "solvers", "--peer", lapack()]).success();
    assert!(printed.contains(" 68 routines"), "{printed}");
}

#[test]
fn each_kind_of_fault_in_a_solver_is_found_and_its_call_repeats_it() {
    let faults = [
        ("value", "the test ratio of P L U - A is"),
        ("lazy", "too large for partial pivoting"),
        ("from-zero", "the pivot of row 1 is 0"),
        ("last-zero", "info is"),
        ("squares", "P L U - A is NaN"),
        ("overrun", "of the buffer of ipiv must not change"),
    ];
    for (fault, message) in faults {
        let verify = |what: &str| clblas_with_fault(fault, &["verify", "--peer", lapack(), what]);
        let finished = verify("dgetrf");
        finished.fails_with(message);
        verify(finished.stdout.lines().find_map(|line| line.strip_prefix("FAILED ")).unwrap())
            .fails_with(message);
    }
}

#[test]
fn a_solver_is_checked_and_timed_beside_lapack() {
    let report = bench("none", &["--peers", lapack(), "dgetrf:90"]);
    for timing in [0, 1].map(|index| &report["rows"][0]["timings"][index]) {
        let [value, seconds] = ["value", "seconds"].map(|key| timing[key].as_f64().unwrap());
        assert_eq!((value * seconds * 1e9).round(), f64::from(2 * 90 * 90 * 90 / 3));
    }
    let report = bench("lazy", &["--peers", lapack(), "dgetrf:90"]);
    assert!(report["rows"][0]["timings"][1]["error"].as_str().unwrap().contains("wrong result"));
}

#[test]
fn the_projects_files_hold_a_solver_to_its_goal() {
    let files = ["--expect=../../bench/goals.toml", "--calls=../../bench/solver-calls.txt"];
    let report = bench("none", &[&["--peers=none", "--filter=dpotrf:1024"], &files[..]].concat());
    assert_eq!(report["rows"][0]["group"], "cholesky");
}
