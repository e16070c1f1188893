use serde_json::json;

use crate::bench::bench;
use crate::{Scratch, clblas, faulty_peer};

pub fn for_any_device(table: &str, lines: &str) -> String {
    format!("[cpu.{table}]\n{lines}\n[gpu.{table}]\n{lines}\n")
}

#[test]
fn the_projects_files_hold_a_standard_row_to_its_goal() {
    let report = bench("none", &["--peers=none", "--filter=3200x1x3200", "--expect=../../bench/goals.toml"]);
    let row = &report["rows"][0];
    let seconds = |index: usize| row["timings"][index]["seconds"].as_f64().unwrap();
    let [wanted, ratio] = ["wanted", "ratio"].map(|key| row["targets"][0][key].as_f64().unwrap());
    assert!((ratio - seconds(1) / seconds(0)).abs() < 1e-9);
    assert_eq!(row["targets"][0]["met"], ratio >= wanted);

    let files = ["--expect=../../bench/goals-pinned.toml", "--calls=../../bench/gpu-calls.txt"];
    let report = bench("none", &[&["--peers=none", "--filter=dscal:10000"], &files[..]].concat());
    assert_eq!(report["rows"][0]["group"], "level1");
}

#[test]
fn rows_and_groups_are_judged() {
    let goals = [
        for_any_device("Rows.CLBLAS", "'SAXPY: 2^7, 200' = 1e-9\nstandard = 5"),
        for_any_device("rows.'2 saxpy:64'", "'saxpy:128' = 1000000"),
        for_any_device("groups.clblas", "'Small ' = { Mean = 1e-9, worst = 1e9 }"),
    ];
    let goals = Scratch::holding(&format!("\u{feff}{}", goals.concat().replace('\n', "\r\n")));
    let list = Scratch::holding("small saxpy:128,300");
    let words = ["--peers", faulty_peer(), "--expect", goals.path(), "--calls", list.path()];
    let report = bench("none", &words);
    let targets = report["rows"][0]["targets"].as_array().unwrap().iter();
    let verdicts: Vec<_> = targets.map(|target| json!([target["against"], target["met"]])).collect();
    assert_eq!(verdicts, [json!(["clBLAS", true]), json!(["2 saxpy:64", false])]);
    assert_eq!(report["rows"][1]["targets"], json!([]));
    let of_group =
        json!([{"of": "mean", "wanted": 1e-9, "met": true}, {"of": "worst", "wanted": 1e9, "met": false}]);
    assert_eq!(report["summaries"][1]["targets"], of_group);

    let table = clblas(&[&["bench", "--time=0"], &words[..]].concat()).success();
    assert!(table.contains("x 2 saxpy:64: UNMET") && table.contains("0 of 1 rows meet"), "{table}");
    let part = bench("none", &[&words[..], &["--filter=300"]].concat());
    assert_eq!(part["summaries"][1]["targets"], json!([]));
}

#[test]
fn a_fault_in_the_file_is_named_with_its_line() {
    let cases = [
        ("# Nothing yet", "holds no goal"),
        ("[tpu.rows.copy]", ":1: `tpu` is none of gpu, cpu"),
        ("[gpu.row.copy]", ":1: `row` is none of rows, drawn"),
        ("\n[gpu.rows.MKL]", ":2: expected a peer, `copy` or a call"),
        ("[gpu.rows.copy]\n'sgemm:8x8' = 1", ":2: `sgemm:8x8`: sgemm takes 3 sizes"),
        ("[gpu.rows.copy]\n'sgemm:8' = '1,5'", ":2: expected a number above 0, not \"1,5\""),
        ("[gpu.rows.copy]\n'sgemm:8' = 1\n'sgemm:2^3' = 2", ":3: sgemm:8 already has a goal against copy"),
        ("[gpu.rows.copy]\nsgemm:8 = 1", "line 2"),
        ("[cpu.drawn.OpenBLAS]\nq = { mean = 1 }", ":2: the precisions are"),
        ("[cpu.drawn.OpenBLAS]\ns = { median = 1 }", ":2: `median` is none of mean, worst"),
        ("[cpu.drawn.OpenBLAS]\ns = 1", ":2: expected a table, not 1"),
        ("[cpu.groups.copy]", ":1: `copy` is not a peer"),
        ("[gpu.seconds]\n'sgemm:8' = { builds = 1 }", ":2: only a first run"),
    ];
    for (text, message) in cases {
        clblas(&["bench", "saxpy:8", "--expect", Scratch::holding(text).path()]).fails_with(message);
    }
}
