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
fn it_says_what_to_install_when_there_is_no_device() {
    let no_drivers = tempfile::tempdir().unwrap();
    let environment = [("OCL_ICD_VENDORS", no_drivers.path().to_str().unwrap()), ("OCL_ICD_FILENAMES", "")];
    clblas_in(&environment, &["info"]).fails_with("pocl-opencl-icd");
}
