use crate::clblas_in;

#[test]
fn it_shows_the_settings_and_the_reasons_for_its_choices() {
    let environment =
        [("CLBLAS_KERNEL_STYLE", "gpu"), ("CLBLAS_TENSOR_CORES", "0"), ("CLBLAS_WORKSPACE_MB", "9")];
    let shown = clblas_in(&environment, &["info", "--shapes"]).success();
    for part in [
        "CLBLAS_WORKSPACE_MB=9",
        "up to 9 MB",
        "gpu, because CLBLAS_KERNEL_STYLE",
        "else portable",
        "portable.s",
    ] {
        assert!(shown.contains(part), "no `{part}` in: {shown}");
    }
}

#[test]
fn it_advises_pinning_only_where_that_is_left_to_do() {
    let shown = |affinity, threads| {
        let threads = [("POCL_MAX_PTHREAD_COUNT", threads), ("POCL_CPU_MAX_CU_COUNT", threads)];
        clblas_in(&[&[("POCL_AFFINITY", affinity)], &threads[..]].concat(), &["info"]).success()
    };
    let (advice, unpinned) = ("set POCL_AFFINITY=1", shown("0", "2"));
    let is_on_pocl = unpinned.to_lowercase().contains("pocl hstr");
    assert_eq!(unpinned.contains(advice), is_on_pocl && cfg!(target_os = "linux"), "{unpinned}");
    assert!(!shown("1", "2").contains(advice));
    assert!(!shown("0", "1").contains(advice));
}

#[test]
fn it_says_what_to_install_when_there_is_no_device() {
    let no_drivers = tempfile::tempdir().unwrap();
    let environment = [("OCL_ICD_VENDORS", no_drivers.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
    clblas_in(&environment, &["info"]).fails_with("pocl-opencl-icd");
}
