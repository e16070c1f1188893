use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::clblas_in;

#[test]
fn what_warm_builds_is_loaded_by_calls_until_it_is_cleared() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("programs");
    let environment = [("CLBLAS_CACHE_PATH", folder.to_str().unwrap()), ("CLBLAS_LOG", "info")];
    let clblas = |arguments: &[&str]| clblas_in(&environment, arguments);

    assert!(clblas(&["warm", "asum", "--precision", "s"]).success().contains("1 programs"));
    let call = clblas(&["verify", "sasum:100"]);
    assert!(call.succeeded && call.stderr.contains("asum.s: loaded from the disk cache"), "{}", call.stderr);
    assert!(clblas(&["cache"]).success().contains("1 programs"));
    assert!(clblas(&["cache", "--clear"]).success().contains("0 programs"));
}

#[test]
fn warm_takes_kernels_as_people_type_them_and_as_info_prints_them() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("programs");
    let warm = |words: &[&str]| {
        clblas_in(&[("CLBLAS_CACHE_PATH", folder.to_str().unwrap())], &[&["warm"], words].concat())
    };
    let cases: [(&[&str], _); 4] = [
        (&["DOT", "-p", "s"], 1),
        (&["dot,asum", "-p", "s"], 2),
        (&["dot.s"], 1),
        (&["Dot.S,", "asum.s\r"], 2),
    ];
    for (words, count) in cases {
        assert!(warm(words).success().starts_with(&format!("{count} kernels are ready")), "{words:?}");
    }
    warm(&["dot.q"]).fails_with("the precisions are");
}

#[test]
fn a_routine_that_was_warmed_builds_nothing() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("programs");
    let environment = [("CLBLAS_CACHE_PATH", folder.to_str().unwrap()), ("CLBLAS_LOG", "info")];
    let clblas = |arguments: &[&str]| clblas_in(&environment, arguments);
    // Later routines need more, so that what is in the cache already hides little.
    let routines: [(&str, &[&str]); 12] = [
        ("cblas_sscal", &["sscal:100:alpha=0,2"]),
        ("amin", &["isamin:100000"]),
        ("sger", &["sger:5x900,300"]),
        ("gemv", &["sgemv:3x9000,9000x3,300:N,T:alpha=0,1"]),
        ("SGEMM", &["sgemm:5,300,1x40x40,8x8x20000:NN,TT"]),
        ("trsm", &["strsm:300,300x1"]),
        ("potri", &["spotri:200"]),
        ("posv", &["sposv:200x3"]),
        ("gesv", &["sgesv:200x3"]),
        ("gels", &["sgels:2100x40x2,40x70x2"]),
        ("gesvd", &["sgesvd:5,300x5,90x70:jobu=none,all:jobvt=none"]),
        ("cheevd", &["cheevd:5,70:jobz=none,all"]),
    ];
    for (routine, calls) in routines {
        // A complex eigenvalue problem also needs real kernels.
        clblas(&["warm", routine, "-p", if routine == "cheevd" { "c" } else { "s" }]).success();
        let log = clblas(&[&["verify"], calls].concat());
        assert!(log.succeeded && log.stderr.contains("loaded from the disk cache"), "{}", log.stderr);
        assert!(!log.stderr.contains("built from source"), "{routine}: {}", log.stderr);
    }
    assert!(clblas(&["warm", "trsm.s"]).success().starts_with("1 kernels are ready"));
    clblas(&["warm", "gemn"]).fails_with("nor is it a routine");
}

#[test]
fn a_cache_that_cannot_be_used_is_explained() {
    clblas_in(&[("CLBLAS_CACHE_PATH", "")], &["warm"]).fails_with("the disk cache is off");
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    let environment = [("CLBLAS_CACHE_PATH", folder.path().to_str().unwrap())];
    clblas_in(&environment, &["cache"]).fails_with("other users can write");
}
