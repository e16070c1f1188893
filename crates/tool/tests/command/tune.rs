use std::fs;

use crate::{Finished, Scratch, clblas, clblas_in, shared_library};

/// The slowest legal shape of `asum` in the CPU style.
const POOR: &str =
    "group_rows = 1\ngroup_columns = 1\nitem_rows = 1\nitem_columns = 1\ndepth = 1\nwidth = 1\n";

fn table(kernel: &str, fields: &str) -> String {
    let info = clblas(&["info"]).success();
    let line = info.lines().find_map(|line| line.strip_suffix(" (this tool's default)")).unwrap();
    format!("[device.{:?}.cpu.{kernel}]\n{fields}", line.split_once(": ").unwrap().1)
}

/// Runs the tool with this tuning file, and returns the file's text afterwards too.
fn with_file(text: &str, arguments: &[&str]) -> (Finished, String) {
    with_file_in(&[], text, arguments)
}

fn with_file_in(environment: &[(&str, &str)], text: &str, arguments: &[&str]) -> (Finished, String) {
    let file = Scratch::holding(text);
    let settings = [("CLBLAS_TUNING_FILE", file.path()), ("CLBLAS_KERNEL_STYLE", "cpu")];
    (clblas_in(&[environment, &settings].concat(), arguments), fs::read_to_string(file.path()).unwrap())
}

#[test]
fn the_library_takes_legal_entries_and_names_the_others() {
    let tables = [table("asum.s", POOR), table("asum.c", POOR), table("assume.s", POOR)];
    let (run, _) = with_file(&format!("\u{FEFF}{}", tables.concat().replace('\n', "\r\n")), &["info"]);
    let warnings: Vec<_> = run.stderr.lines().collect();
    assert!(
        matches!(warnings[..], [illegal, unknown]
            if illegal.contains(":8: ") && illegal.contains("width") && unknown.contains("`assume`")),
        "{warnings:?}"
    );
    assert!(run.success().contains("1 from the tuning file"));
}

#[test]
fn an_entry_counts_in_any_case_and_in_joined_files() {
    let typed = table("asum.s", POOR).replace("\".cpu", " \".cpu").to_uppercase();
    let (run, _) =
        with_file(&format!("version = 1\n{typed}version = 1\n{}", table("dot.s", POOR)), &["info"]);
    assert_eq!(run.stderr, "");
    assert!(run.success().contains("2 from the tuning file"));
}

/// By the clock of `simulated_clock.c`, one shape is three times as fast as the poor one, and it is not the shipped one.
#[test]
fn the_fastest_shape_is_found_and_saved_and_then_left_alone() {
    let clock = shared_library("simulated_clock", &[]);
    let tune = |text: &str| {
        let (run, after) = with_file_in(&[("LD_PRELOAD", &clock)], text, &["tune", "asum.s"]);
        let report = run.success();
        (report.lines().find(|line| line.starts_with("asum.s")).unwrap().to_owned(), after)
    };
    let other = format!("# Mine.\n[device.Other.cpu.asum.s]\n{POOR}");
    let fastest = POOR.replace("item_rows = 1", "item_rows = 2").replace("width = 1", "width = 2");

    let (row, tuned) = tune(&format!("{other}{}", table("asum.s", POOR)));
    assert_eq!(tuned, format!("{other}{}", table("asum.s", &fastest)), "{row}");
    let (_, shape) = row.split_once(" 3.00x  ").expect(&row);
    let info = with_file(&tuned, &["info", "--shapes"]).0.success();
    assert!(info.lines().any(|line| line.contains("asum.s") && line.contains(shape)), "{row}\n{info}");

    let (row, again) = tune(&tuned);
    assert!(row.ends_with(" 1.00x  unchanged"), "{row}");
    assert_eq!(again, tuned);
}

#[test]
fn a_file_that_it_cannot_read_in_full_is_left_alone() {
    for (text, why) in [("version = 2\n", "version 2 is newer"), ("[device\n", "line 1")] {
        let (run, after) = with_file(text, &["tune"]);
        run.fails_with(why);
        assert_eq!(after, text);
    }
}

#[test]
fn bad_arguments_are_explained() {
    with_file("", &["tune", "sgemn"]).0.fails_with("`sgemn` is none of");
    with_file("", &["tune", "srotg"]).0.fails_with("only one shape");
    with_file("", &["tune", "portable"]).0.fails_with("uses no such kernel");
    with_file("", &["tune", "givens"]).0.fails_with("only one shape");
    with_file("", &["tune", "--file", "/"]).0.fails_with("is not a file");
}

#[test]
fn the_rates_are_measured_and_saved_beside_the_shapes() {
    let shapes = table("asum.s", POOR);
    let (run, text) = with_file(&(shapes.clone() + &table("rates", "stale = 1\n")), &["tune", "--rates"]);
    assert!(run.success().contains("GOP/s"));
    let rates = text.strip_prefix(&(shapes + &table("rates", ""))).expect(&text);
    let names: Vec<_> = rates.lines().map(|line| line.split_once(" = ").unwrap().0).collect();
    assert_eq!(names, ["floats", "doubles", "bytes", "memory"]);
    assert_eq!(with_file(&text, &["info"]).0.stderr, "");

    let (run, _) = with_file(&table("rates", "floats = 1\ndoubles = 0\nbytes = 1\nmemory = 1\n"), &["info"]);
    assert!(run.stderr.contains("doubles is not a number"), "{}", run.stderr);
}
