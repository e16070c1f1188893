use serde_json::Value;

use crate::{clblas, clblas_with_fault, faulty_peer};

fn bench(fault: &str, arguments: &[&str]) -> Value {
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
fn a_standard_row_is_held_to_its_target() {
    let report = bench("none", &["--peers", "none", "--filter", "3200x1x3200"]);
    let (row, seconds) =
        (&report["rows"][0], |index: usize| report["rows"][0]["timings"][index]["seconds"].as_f64());
    assert_eq!(names(&row["timings"]), ["clblas-rs", "sgemv:3200"]);
    let [wanted, ratio] = ["wanted", "ratio"].map(|key| row["targets"][0][key].as_f64().unwrap());
    assert!((ratio - seconds(1).unwrap() / seconds(0).unwrap()).abs() < 1e-9);
    assert_eq!(row["targets"][0]["met"], ratio >= wanted);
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

#[test]
fn the_json_becomes_a_chart_and_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("results.json");
    let file = file.to_str().unwrap();
    let table = clblas(&["bench", "--time=0", "--peers", faulty_peer(), "--json", file, "saxpy:64,256,4096"])
        .success();
    assert_eq!(table.lines().filter(|line| line.starts_with("saxpy:")).count(), 3);

    let chart = clblas(&["chart", file]).success();
    assert!(chart.starts_with("<svg") && chart.contains("saxpy, GB/s"));
    assert_eq!([chart.matches("<polyline").count(), chart.matches("<circle").count()], [2, 6]);
    let markdown = clblas(&["chart", "--markdown", file]).success();
    assert_eq!(markdown.lines().filter(|line| line.starts_with("| saxpy:")).count(), 3);

    std::fs::write(file, "{}").unwrap();
    clblas(&["chart", file]).fails_with("is not from `clblas bench --json`");
}
