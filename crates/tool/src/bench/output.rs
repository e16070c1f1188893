//! Shows each row as soon as it is known, so that a run that is cut short keeps what it has.

use std::path::Path;

use anyhow::{Context, Result};

use super::report::{Record, Report};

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
            output.print_line(&output.report.headings());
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
        if !self.prints_table {
            println!("{}", serde_json::to_string_pretty(&self.report)?);
            return Ok(());
        }
        let rows = || self.report.rows.iter();
        let flagged: Vec<_> = rows().filter(|row| row.is_flagged() || row.failed()).collect();
        if repeats_flagged {
            println!("\n{} of {} cases are flagged.", flagged.len(), rows().len());
            flagged.into_iter().for_each(|record| self.print(record));
        } else if rows().any(|row| !row.targets.is_empty()) {
            let judged = || rows().filter(|row| !row.targets.is_empty());
            println!(
                "{} of {} rows meet their targets.",
                judged().filter(|row| !row.misses()).count(),
                judged().count()
            );
        }
        Ok(())
    }

    fn print(&self, record: &Record) {
        if self.prints_table {
            self.print_line(&self.report.cells(record));
            for timing in &record.timings {
                timing.error.iter().for_each(|error| println!("    {}: {error}", timing.name));
            }
        }
    }

    fn print_line(&self, cells: &[String]) {
        if let [name, figures @ .., verdict] = cells {
            let figures: String = figures.iter().map(|figure| format!(" {figure:>9}")).collect();
            println!("{}", format!("{name:<width$}{figures}  {verdict}", width = self.name_width).trim_end());
        }
    }

    fn save(&self) -> Result<()> {
        let Some(path) = self.json_file else { return Ok(()) };
        std::fs::write(path, serde_json::to_string_pretty(&self.report)? + "\n")
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
