use serde_json::{Value, json};

use crate::goals::for_any_device;
use crate::{Scratch, clblas, clblas_in, clblas_with_fault, faulty_peer};

pub fn bench(fault: &str, arguments: &[&str]) -> Value {
    let arguments = [&["bench", "--time", "0", "--json", "-"], arguments].concat();
    serde_json::from_str(&clblas_with_fault(fault, &arguments).success()).unwrap()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn the_json_has_a_rate_for_each_call_and_library() {
    let report = bench("none", &["--peers", faulty_peer(), "dgemm:24x16x8:NN,TN", "saxpy:2^11"]);
    assert!(report["device"].is_string());
    assert_eq!(names(&report["libraries"]), ["clblas-rs", "clBLAS"]);
    assert_eq!(report["libraries"][1]["version"], "1.2.3");
    assert_eq!(names(&report["rows"]), ["dgemm:24x16x8", "dgemm:24x16x8:TN", "saxpy:2048"]);
    let expected = [(0, "GFLOP/s", 2 * 24 * 16 * 8, 1), (2, "GB/s", 3 * 4 * 2048, 2)];
    for (index, unit, amount, libraries) in expected {
        let row = &report["rows"][index];
        assert_eq!(names(&row["timings"]).len(), libraries);
        let [value, seconds] = ["value", "seconds"].map(|key| row["timings"][0][key].as_f64().unwrap());
        assert_eq!(row["unit"], unit);
        assert_eq!((value * seconds * 1e9).round(), f64::from(amount));
    }
}

#[test]
fn a_peer_that_fails_gets_no_rate_and_ends_nothing() {
    for (fault, message) in [("value", "wrong result"), ("status", "status -5")] {
        let report = bench(fault, &["--peers", faulty_peer(), "saxpy:100,200"]);
        for row in [0, 1].map(|index| &report["rows"][index]) {
            assert!(row["timings"][0]["value"].is_number() && row["timings"][1]["value"].is_null());
            assert!(row["timings"][1]["error"].as_str().unwrap().contains(message));
        }
    }
    let without = bench("none", &["--peers", "clblast=./no-such-library.so", "saxpy:100"]);
    assert_eq!(names(&without["libraries"]), ["clblas-rs"]);
}

#[test]
fn a_standard_row_has_its_yardstick_but_no_target_of_its_own() {
    let report = bench("none", &["--peers", "none", "--filter", "3200x1x3200"]);
    assert_eq!(names(&report["rows"][0]["timings"]), ["clblas-rs", "sgemv:3200"]);
    assert_eq!(report["rows"][0]["targets"], json!([]));
}

#[test]
fn a_sweep_visits_powers_of_two_their_neighbours_and_primes() {
    let report = bench("none", &["--peers", "none", "--sweep", "saxpy"]);
    let sizes: Vec<usize> =
        names(&report["rows"]).iter().map(|name| name["saxpy:".len()..].parse().unwrap()).collect();
    let &[power, below, above, prime] = sizes.last_chunk().unwrap();
    assert!(power.is_power_of_two() && (below, above) == (power - 1, power + 1));
    assert!((2..=prime.isqrt()).all(|divisor| prime % divisor != 0));
}

/// The mean and the worst ratio of the rows whose names start with one of `starts`.
fn mean_and_worst(report: &Value, starts: &[&str]) -> [f64; 2] {
    let rows = report["rows"].as_array().unwrap().iter();
    let rows = rows.filter(|row| starts.iter().any(|start| row["name"].as_str().unwrap().starts_with(start)));
    let seconds = |row: &Value, index: usize| row["timings"][index]["seconds"].as_f64();
    let ratios: Vec<_> = rows.filter_map(|row| Some(seconds(row, 1)? / seconds(row, 0)?)).collect();
    [
        ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64),
        ratios.into_iter().fold(f64::MAX, f64::min),
    ]
}

#[test]
fn a_list_ends_with_each_precision_and_each_group() {
    let list = Scratch::holding(
        "\u{feff}# Small calls\r\nLevel 1\tSAXPY:100, 200 # two\r\n\r\nlevel 1 scopy:9\r\nsquare sgemm:8\r\nsgemm:9x8x7\r\n",
    );
    let report = bench("none", &["--peers", faulty_peer(), "--calls", list.path()]);
    assert_eq!(names(&report["rows"]), ["saxpy:100", "saxpy:200", "scopy:9", "sgemm:8", "sgemm:9x8x7"]);
    let expected = [
        (json!({"precision": "s"}), 5, 4, &["s"][..]),
        (json!({"group": "level 1"}), 3, 2, &["saxpy"]),
        (json!({"group": "square"}), 1, 1, &["sgemm:8"]),
        (json!("all"), 5, 4, &["s"]),
    ];
    assert_eq!(report["summaries"].as_array().unwrap().len(), expected.len());
    for (index, (set, calls, compared, starts)) in expected.into_iter().enumerate() {
        let summary = &report["summaries"][index];
        assert_eq!(
            [&summary["set"], &summary["calls"], &summary["compared"]],
            [&set, &json!(calls), &json!(compared)]
        );
        for (key, wanted) in ["mean", "worst"].into_iter().zip(mean_and_worst(&report, starts)) {
            assert!((summary[key].as_f64().unwrap() / wanted - 1.0).abs() < 1e-9);
        }
    }
    let table =
        clblas(&["bench", "--time=0", "--peers", faulty_peer(), "--calls", list.path(), "-f", "Square"]);
    let table = table.success();
    assert!(table.contains("\nsquare ") && !table.contains("saxpy"), "{table}");
}

#[test]
fn a_bad_list_names_its_line() {
    for (text, message) in
        [("a sgemm:8\nb sgemm:8x8\n", ":2: `sgemm:8x8`: sgemm takes 3"), ("# none\n", "lists no call")]
    {
        clblas(&["bench", "--calls", Scratch::holding(text).path()]).fails_with(message);
    }
    clblas(&["bench", "--calls", "no-such-file"]).fails_with("cannot read no-such-file");
}

#[test]
fn a_draw_follows_its_seed_and_precisions() {
    let drawn = |arguments: &[&str]| {
        let report = bench("none", &[&["--peers=none", "-p", "s", "gemm"], arguments].concat());
        names(&report["rows"]).join(" ")
    };
    let three = drawn(&["--draw=3", "--seed=9"]);
    assert_eq!(three.matches("sgemm:").count(), 3);
    assert!(three.starts_with(&drawn(&["--draw=2", "--seed=9"])));
    assert!(!three.starts_with(&drawn(&["--draw=1", "--seed=10"])));
    clblas(&["bench", "--draw=3", "axpy"]).fails_with("no row matches");
    clblas(&["bench", "--draw=3", "sgemm:8"]).fails_with("take no other calls");
    clblas(&["bench", "--draw=3", "--sweep"]).fails_with("cannot be used with");
}

#[test]
fn the_first_run_of_an_lu_builds_its_programs_whatever_is_cached() {
    let goals =
        Scratch::holding(&for_any_device("seconds.'first lu:40'", "builds = 1e-6\nlongest_build = 1000"));
    let cache = tempfile::tempdir().unwrap();
    let environment = [("CLBLAS_CACHE_PATH", cache.path().to_str().unwrap())];
    let words = ["bench", "--time=0", "--peers=none", "--json=-", "--expect", goals.path(), "lu:40"];
    let report: Value = serde_json::from_str(&clblas_in(&environment, &words).success()).unwrap();
    let (row, builds) = (&report["rows"][0], &report["rows"][0]["timings"][0]["builds"]);
    assert_eq!([&row["name"], &row["unit"]], ["first lu:40", "s"]);
    assert!(builds["seconds"].as_f64().unwrap() < row["timings"][0]["seconds"].as_f64().unwrap());
    assert!(names(&builds["programs"]).iter().any(|name| name.starts_with("trsm")), "{builds}");
    assert_eq!([0, 1].map(|index| &row["time_targets"][index]["met"]), [false, true]);
    assert_eq!(cache.path().read_dir().unwrap().count(), 0);
}
