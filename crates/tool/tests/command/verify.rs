use crate::{clblas, clblas_in, clblas_with_fault, faulty_peer, shared_library};

#[test]
fn each_kind_of_fault_is_found_and_its_call_repeats_it() {
    let faults = [
        ("value", "Y(0) is"),
        ("reads", "is NaN"),
        ("overrun", "of the buffer of Y must not change"),
        ("input", "of the buffer of X must not change"),
        ("jitter", "a second run leaves other bits in Y"),
        ("status", "status -5"),
    ];
    for (fault, message) in faults {
        let verify = |what| clblas_with_fault(fault, &["verify", "--quick", "--peer", faulty_peer(), what]);
        let finished = verify("axpy");
        finished.fails_with(message);
        finished.fails_with("wrong results from saxpy");
        let call = finished.stdout.lines().find_map(|line| line.strip_prefix("FAILED ")).unwrap();
        clblas_with_fault(fault, &["verify", "--peer", faulty_peer(), call]).fails_with(message);
    }
}

#[test]
fn one_wrong_entry_in_a_large_product_is_found() {
    let arguments = ["verify", "--peer", faulty_peer(), "sgemm:300x300x100:beta=1:data=integers"];
    clblas(&arguments).success();
    clblas_with_fault("value", &arguments).fails_with("C(150, 100) is");
}

#[test]
fn a_library_without_a_fault_passes() {
    let printed = clblas(&["verify", "axpy", "--peer", faulty_peer()]).success();
    assert!(printed.contains(" 1 routines") && printed.ends_with("All results are right.\n"), "{printed}");
}

#[test]
fn a_kernel_that_gives_way_to_another_is_reported() {
    let (compiler, arguments) =
        (shared_library("refusing_compiler", &[]), ["verify", "sgemm:40:engine=portable"]);
    let printed = clblas_in(&[("LD_PRELOAD", &compiler), ("CLBLAS_CACHE_PATH", "")], &arguments).success();
    assert!(printed.contains("another was checked in its place"), "{printed}");
    assert!(!clblas(&arguments).success().contains("in its place"));
}

#[test]
fn every_engine_and_style_gets_a_pass() {
    let printed = clblas(&["verify", "--quick", "sgemm"]).success();
    for pass in [
        "default",
        "style=",
        "engine=direct",
        "engine=vector",
        "engine=portable",
        "engine=residues",
        "workspace=0",
    ] {
        assert!(printed.lines().any(|line| line.starts_with(pass) && line.ends_with("ok")), "{printed}");
    }
}

#[test]
fn one_pass_leaves_out_the_other_settings_and_the_suites() {
    let printed = clblas(&["verify", "--quick", "--one-pass", "--jobs=1", "--precision=h"]).success();
    let lines: Vec<_> = printed.lines().collect();
    assert!(
        matches!(lines[..], [_, pass, "All results are right."] if pass.starts_with("default")),
        "{printed}"
    );
}

#[test]
fn the_seed_decides_the_calls() {
    let calls = |seed| {
        let printed =
            clblas(&["verify", "axpy", "--quick", "-v", "--peer", faulty_peer(), "--seed", seed]).success();
        printed.lines().filter(|line| line.starts_with("saxpy:")).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(calls("1"), calls("1"));
    assert_ne!(calls("1"), calls("2"));
}

#[test]
fn each_product_of_a_batch_has_its_own_scales_and_strays() {
    let calls =
        "sgemmstridedbatched:40x24x400:batch=3:engine=scaled:tile=plain:data=scaled-lines,spiked,sparse";
    assert!(clblas(&["verify", calls]).success().contains("All results are right"));
}
