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
fn a_cache_that_cannot_be_used_is_explained() {
    clblas_in(&[("CLBLAS_CACHE_PATH", "")], &["warm"]).fails_with("the disk cache is off");
    let folder = tempfile::tempdir().unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
    let environment = [("CLBLAS_CACHE_PATH", folder.path().to_str().unwrap())];
    clblas_in(&environment, &["cache"]).fails_with("other users can write");
}
