use std::fs;

use crate::{Finished, clblas, clblas_in};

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
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let environment = [("CLBLAS_TUNING_FILE", file.path().to_str().unwrap()), ("CLBLAS_KERNEL_STYLE", "cpu")];
    (clblas_in(&environment, arguments), fs::read_to_string(&file).unwrap())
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

/// Which shape wins is a matter of timing, so this holds the file to what the tool reports.
#[test]
fn the_file_gets_what_is_reported_and_keeps_the_rest() {
    let other = format!("# Mine.\n[device.Other.cpu.asum.s]\n{POOR}");
    let before = format!("{other}{}", table("asum.s", POOR));
    let (run, after) = with_file(&before, &["tune", "asum", "--precision", "s", "--seconds", "1"]);
    let report = run.success();
    let row = report.lines().find(|line| line.starts_with("asum.s")).unwrap();
    match row.rsplit_once("x  ").unwrap().1 {
        "unchanged" => assert_eq!(after, before),
        shape => {
            let info = with_file(&after, &["info", "--shapes"]).0.success();
            assert!(
                info.lines().any(|line| line.contains("asum.s") && line.contains(shape)),
                "{report}{info}"
            );
            assert!(after.starts_with(&other), "{after}");
        }
    }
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
