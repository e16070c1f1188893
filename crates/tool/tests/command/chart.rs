use serde_json::{Value, json};

use crate::{Scratch, clblas, faulty_peer};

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

/// A report of rows with a name, a unit, and our seconds and the peer's.
fn report(rows: &[(&str, &str, f64, f64)]) -> Value {
    let row = |&(name, unit, ours, theirs): &(&str, &str, f64, f64)| {
        let timings = json!([{"name": "clblas-rs", "seconds": ours}, {"name": "cuBLAS", "seconds": theirs}]);
        json!({"name": name, "unit": unit, "timings": timings, "targets": []})
    };
    let libraries = json!([{"name": "clblas-rs", "version": "2"}, {"name": "cuBLAS", "version": "13"}]);
    json!({"device": "A GPU", "driver": "1", "libraries": libraries, "rows": rows.iter().map(row).collect::<Value>()})
}

fn chart(report: &Value) -> String {
    clblas(&["chart", Scratch::holding(&report.to_string()).path()]).success()
}

#[test]
fn rows_in_microseconds_are_drawn_as_rates() {
    let rows = |unit| [("sgemm:256", unit, 8e-6, 16e-6), ("sgemm:512", "GFLOP/s", 20e-6, 19e-6)];
    let drawn = chart(&report(&rows("us")));
    assert_eq!(drawn.matches("<circle").count(), 4);
    assert_eq!(drawn, chart(&report(&rows("GFLOP/s"))));
}

#[test]
fn a_draw_is_a_dot_for_each_call_on_a_logarithmic_axis() {
    let rows = [("sgemm:64", 0.5), ("strsm:64", 1.0), ("ssyrk:64", 2.0), ("dgemm:64", 4.0)];
    let mut report = report(&rows.map(|(name, ratio)| (name, "GFLOP/s", 1.0, ratio)));
    let summary = |letter, mean| {
        json!({"set": {"precision": letter}, "against": "cuBLAS", "calls": 1, "compared": 1, "mean": mean,
               "worst": 0.5, "worst_call": "", "targets": []})
    };
    report["summaries"] = json!([summary("s", 1.0), summary("d", 4.0)]);
    let drawn = chart(&report);
    let places =
        drawn.split("<circle cx=\"").skip(1).map(|rest| rest.split('"').next().unwrap().parse().unwrap());
    let places: Vec<f64> = places.collect();
    let step = places[1] - places[0];
    assert!(
        places.len() == 4
            && step > 0.0
            && places.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 0.2)
    );
    assert!(drawn.contains(">double<") && drawn.contains(">4.00<"));
}
