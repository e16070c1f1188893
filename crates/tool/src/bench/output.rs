//! Shows each row as soon as it is known, so that a run that is cut short keeps what it has.

use std::path::Path;

use anyhow::{Context, Result};

use super::report::{Build, Builds, Record, Report};
use super::table::{Table, cells, figure};

pub struct Output<'a> {
    pub report: Report,
    json_file: Option<&'a Path>,
    /// Standard output has either the table or the JSON.
    prints_table: bool,
    name_width: usize,
}

impl<'a> Output<'a> {
    /// A `json` of `-` means standard output.
    pub fn start(report: Report, json: Option<&'a Path>, name_width: usize) -> Result<Self> {
        let prints_table = json != Some(Path::new("-"));
        let output = Self { report, json_file: json.filter(|_| prints_table), prints_table, name_width };
        output.save()?;
        if prints_table {
            println!("{}", output.report.caption());
            print_line(&Table::of_rows(&output.report).headings, name_width);
        }
        Ok(output)
    }

    pub fn add(&mut self, records: Vec<Record>) -> Result<()> {
        records.iter().for_each(|record| self.print(record));
        self.report.rows.extend(records);
        self.save()
    }

    /// A sweep is too long to read through, so what it flagged is listed again.
    pub fn finish(&self, repeats_flagged: bool) -> Result<()> {
        self.save()?;
        if !self.prints_table {
            println!("{}", serde_json::to_string_pretty(&self.report)?);
            return Ok(());
        }
        let rows = || self.report.rows.iter();
        let flagged: Vec<_> = rows().filter(|row| row.is_flagged() || row.failed()).collect();
        if repeats_flagged {
            println!("\n{} of {} cases are flagged.", flagged.len(), rows().len());
            flagged.into_iter().for_each(|record| self.print(record));
        } else if rows().any(Record::has_targets) {
            let judged = || rows().filter(|row| row.has_targets());
            println!(
                "{} of {} rows meet their targets.",
                judged().filter(|row| !row.misses()).count(),
                judged().count()
            );
        }
        let Table { headings, lines } = Table::of_summaries(&self.report);
        if let Some(width) = lines.iter().map(|cells| cells[0].len().max(headings[0].len())).max() {
            println!();
            [headings].iter().chain(&lines).for_each(|cells| print_line(cells, width));
        }
        Ok(())
    }

    fn print(&self, record: &Record) {
        if self.prints_table {
            print_line(&cells(&self.report, record), self.name_width);
            for timing in &record.timings {
                timing.error.iter().for_each(|error| println!("    {}: {error}", timing.name));
                timing.builds.iter().for_each(|builds| println!("    {}: {}", timing.name, describe(builds)));
            }
        }
    }

    fn save(&self) -> Result<()> {
        let Some(path) = self.json_file else { return Ok(()) };
        std::fs::write(path, serde_json::to_string_pretty(&self.report)? + "\n")
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

fn print_line(cells: &[String], name_width: usize) {
    if let [name, figures @ .., notes] = cells {
        let figures: String = figures.iter().map(|figure| format!(" {figure:>9}")).collect();
        println!("{}", format!("{name:<name_width$}{figures}  {notes}").trim_end());
    }
}

fn describe(Builds { seconds, programs }: &Builds) -> String {
    let programs = programs.iter().map(|Build { name, seconds }| format!("; {name} {}", figure(*seconds)));
    format!("builds take {} s{}", figure(*seconds), programs.collect::<String>())
}
