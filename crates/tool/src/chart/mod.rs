//! `clblas chart`: the benchmark's JSON as a picture or as Markdown tables.

mod rates;
mod ratios;
mod svg;

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::bench::Table;
use crate::bench::report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// What `clblas bench --json` wrote
    file: PathBuf,
    /// Print all rows and summaries as Markdown tables, in place of the chart
    #[arg(long)]
    markdown: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let path = options.file.display();
    let text = std::fs::read_to_string(&options.file).with_context(|| format!("cannot read {path}"))?;
    let report: Report =
        serde_json::from_str(&text).with_context(|| format!("{path} is not from `clblas bench --json`"))?;
    if options.markdown {
        print!("{}.\n\n{}", report.caption(), markdown(Table::of_rows(&report)));
        if !report.summaries.is_empty() {
            print!("\n{}", markdown(Table::of_summaries(&report)));
        }
    } else if report.summaries.is_empty() {
        print!("{}", rates::svg(&report)?);
    } else {
        print!("{}", ratios::svg(&report)?);
    }
    Ok(())
}

fn markdown(Table { headings, lines }: Table) -> String {
    let line = |cells: &Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = format!("|---|{}---|\n", "--:|".repeat(headings.len() - 2));
    line(&headings) + &rule + &lines.iter().map(line).collect::<String>()
}
