use std::process::Command;

use crate::{Finished, clblas, clblas_in, finish};

#[test]
fn a_malformed_call_is_explained() {
    let cases = [
        ("xgemm:8", "there is no routine `xgemm`"),
        ("sgemm:8:alpha=", "`alpha=` has no value"),
        (" ", "name is empty"),
        ("sgemm:TN", "needs a size"),
        ("sgemm:8x8", "sgemm takes 3 sizes, not 2"),
        ("sgemm:0x8x8", "a size is 0"),
        ("sgemm:2^40", "not a number below 2^31"),
        ("sgemm:8:T", "sgemm takes no flag `T`"),
        ("sgemm:8:upper", "sgemm takes no flag `upper`"),
        ("cherk:8:T", "cherk takes no flag `T`"),
        ("sgemm:8:lda=7", "lda must be at least 8"),
        ("sgemm:8:incx=2", "sgemm takes no `incx`"),
        ("saxpy:8:incx=0", "`0` is no increment"),
        ("saxpy:8:alpha=nan", "is not a number such as"),
        ("cherk:8:alpha=1+2i", "must be real"),
        ("sgemm:8:data=lu", "only a solve takes a factor"),
        ("sgemm:8:engine=steam", "none of direct, vector, portable, tensor, scaled, streamed, mma, residues"),
        ("sgemmstridedbatched:8:batch=2:stridec=0", "stridec must be at least 64"),
        ("sgemm:8:data=glued", "`glued` is none of uniform"),
        ("sgetrf:8:data=indefinite", "`indefinite` is none of uniform"),
        ("sgetrf:8:jobz=none", "sgetrf takes no `jobz`"),
        ("sgesvd:8:jobu=some", "`some` is none of thin, none, all"),
        ("sgelsd:8:alpha=1", "sgelsd takes no `alpha`"),
        ("sorgqr:4x8x2", "the sizes must not rise"),
        ("sormqr:4x8x6", "more reflectors than Q has rows"),
        ("cunmqr:8:T", "cunmqr takes no flag `T`"),
        ("slaswp:8x8x5x9", "K1 <= K2 <= M"),
        ("spotrfstridedbatched:8:strideinfo=2", "takes no `strideinfo`"),
        ("sgetrf:2000000000", "does not fit"),
        ("skron:2000000000", "does not fit"),
        ("sgemm:2000000000", "does not fit"),
    ];
    for (call, message) in cases {
        clblas(&["verify", call]).fails_with(message);
    }
    clblas(&["bench", "sgemm:8x8"]).fails_with("sgemm takes 3 sizes");
}

#[test]
fn a_filter_that_leaves_nothing_is_an_error() {
    clblas(&["verify", "gemn"]).fails_with("there is no routine `gemn`");
    clblas(&["verify", "herk", "--precision", "s"]).fails_with("none of these routines has that precision");
    clblas(&["verify", "axpy", "--engine", "vector"]).fails_with("can run none of these routines");
    clblas(&["bench", "--filter", "nothing"]).fails_with("no row matches");
    clblas(&["bench", "--once", "gemm"]).fails_with("--once takes calls with their sizes");
    clblas(&["bench", "--peers", "mkl"]).fails_with("the peers are");
}

#[test]
fn a_device_is_chosen_by_index_or_name() {
    let unknown = clblas(&["--device", "99", "verify", "saxpy:4"]);
    unknown.fails_with("no device matches `99`");
    let name = unknown.stderr.lines().find_map(|line| line.strip_prefix("  0: ")).unwrap();
    for choice in ["0", &name.to_uppercase()] {
        assert!(clblas(&["verify", "saxpy:4", "--device", choice]).success().starts_with(name));
    }
}

#[test]
fn every_subcommand_takes_a_kind_of_device() {
    let cache = tempfile::tempdir().unwrap();
    let (programs, tuning) = (cache.path().join("programs"), cache.path().join("tuning.toml"));
    let environment = [("CLBLAS_CACHE_PATH", programs.to_str().unwrap())];
    let subcommands: [&[&str]; 5] = [
        &["info"],
        &["verify", "saxpy:4"],
        &["bench", "saxpy:4", "--peers", "none", "--time", "0"],
        &["warm", "map.s"],
        &["tune", "asum.s", "--seconds", "1", "--file", tuning.to_str().unwrap()],
    ];
    for words in subcommands {
        clblas_in(&environment, &[words, &["--device", " CPU"]].concat()).success();
    }
    // The default is the first GPU if there is one, and `gpu` never settles for anything else.
    let name = |finished: Finished| finished.success().lines().next().map(String::from);
    let on = |device| clblas(&["verify", "saxpy:4", "--device", device]);
    let gpu = on("gpu");
    if gpu.succeeded {
        let gpu = name(gpu);
        assert!(gpu == name(on("auto")) && gpu != name(on("cpu")));
    } else {
        gpu.fails_with("no device matches `gpu`");
        assert_eq!(name(on("auto")), name(on("0")));
    }
}

#[test]
fn routines_are_named_with_or_without_a_precision_and_as_in_c() {
    let cases: [(&[&str], _); 7] = [
        (&["gemm:8"], "sgemm:8 dgemm:8 cgemm:8 zgemm:8 hgemm:8"),
        (&["axpy,sscal:8", "-p", "d,z"], "daxpy:8 zaxpy:8 sscal:8"),
        (&["axpy:8:alpha=1+2i"], "caxpy:8:alpha=1+2i zaxpy:8:alpha=1+2i"),
        (&["nrm2:8", "amax:8", "-p", "c"], "scnrm2:8 icamax:8"),
        (
            &["clblasSgemm,cblas_dgemm,SGEMM_,CLBlastSgemm,cublasDgemm:8"],
            "sgemm:8 dgemm:8 sgemm:8 sgemm:8 dgemm:8",
        ),
        (&["gemm_batched:8", "-p", "s"], "sgemmbatched:8"),
        (&["clblasTrsm:8", "-p", "s"], "strsm:8"),
    ];
    let calls = |printed: String| {
        let first_words = printed.lines().filter_map(|line| line.split(' ').next());
        first_words.filter(|word| word.contains(":8")).collect::<Vec<_>>().join(" ")
    };
    for (words, expected) in cases {
        for subcommand in [&["verify", "--verbose"][..], &["bench", "--peers", "none", "--time", "0"]] {
            assert_eq!(calls(clblas(&[subcommand, words].concat()).success()), expected);
        }
    }
    clblas(&["bench", "gemm:8x8"]).fails_with("sgemm takes 3 sizes");
    clblas(&["verify", "herk:8", "-p", "s"]).fails_with("`herk` has none of these precisions");
}

#[test]
fn bench_times_a_routine_that_has_no_standard_row() {
    let printed =
        clblas(&["bench", "rotg", "cblas_sspr", "-p", "s", "--peers", "none", "--time", "0"]).success();
    assert!(printed.contains("\nsrotg") && printed.contains("\nsspr:"), "{printed}");
}

#[test]
fn a_call_prints_as_it_is_typed() {
    let calls = [
        "sgemm:5x3x2:TN:row:alpha=2:beta=0:offa=1:lda=9:data=integers:seed=7:engine=direct",
        "caxpy:9:alpha=1-2i:offx=3:incx=-2",
        "sgbmv:7x5x2x1:T",
        "dgesvd:7x5:row:jobu=none:jobvt=all:ldvt=6:offinfo=1:data=graded",
        "dgelsd:4x6x2:rcond=0.001:offrank=2:data=rank-deficient",
        "dlaswp:6x3x2x5:incipiv=-2",
    ];
    let printed = clblas(&[&["verify", "--verbose"], &calls[..]].concat()).success();
    assert_eq!(printed.lines().skip(1).take(calls.len()).collect::<Vec<_>>(), calls);
}

#[test]
fn case_and_spaces_do_not_count() {
    let calls = |words: &[&str]| {
        let printed = clblas(&[&["verify", "--verbose"], words].concat()).success();
        printed.lines().skip(1).filter(|line| line.contains(':')).collect::<Vec<_>>().join(" ")
    };
    let cases: [(&[&str], _); 10] = [
        (&["sgemm:32x16x8:tn"], "sgemm:32x16x8:TN"),
        (&["SGEMM:32X16X8:ROW"], "sgemm:32x16x8:row"),
        (&["sgemm:8:Alpha=2:LDA = 9:Data=Integers"], "sgemm:8:alpha=2:lda=9:data=integers"),
        (&["sgemm, dgemm:32"], "sgemm:32 dgemm:32"),
        (&["sgemm,", "dgemm:32"], "sgemm:32 dgemm:32"),
        (&["sgemm:32 "], "sgemm:32"),
        (&["sgemm:32\r"], "sgemm:32"),
        (&[" sgemm : 4 x 3 × 2 : nt :"], "sgemm:4x3x2:NT"),
        (&["caxpy:2 ^ 3:alpha=1 - 2I"], "caxpy:8:alpha=1-2i"),
        (&["sgemm:8", "--engine", "Direct ", "--style", "CPU"], "sgemm:8:engine=direct:style=cpu"),
    ];
    for (typed, clean) in cases {
        assert_eq!(calls(typed), clean);
    }
    let quick = |words: &[&str]| calls(&[&["--quick", "-j1"], words].concat());
    assert_eq!(quick(&["Axpy, COPY\r", "-p", "S, d "]), quick(&["axpy", "copy", "-p", "s,d"]));
}

#[test]
fn a_call_beyond_the_hosts_memory_is_refused_with_its_size() {
    // Each of the three operands has 400 MB, which any device takes.
    let batch = "sgemmstridedbatched:100:batch=10000";
    for (subcommand, call) in [("verify", batch), ("bench", &format!("{batch}:data=ones"))] {
        let mut limited = Command::new("sh");
        limited.args(["-c", r#"ulimit -v 2000000 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_clblas")]);
        let few_threads = [("POCL_MAX_PTHREAD_COUNT", "2"), ("OPENBLAS_NUM_THREADS", "1")];
        finish(limited, &few_threads, &[subcommand, call]).fails_with("MB of the host's memory");
    }
}
