//! Which rows a command line asks for.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clBLAS::model::Precision;

use super::goals::Goals;
use super::report::{Draw, Set};
use super::rows::{Goal, Row, Yardstick, standard_rows};
use super::{draw, list, sweep};
use crate::call::Call;
use crate::device::Device;
use crate::library::peer::CLBLAST;
use crate::selection::{Selection, parse_precision, patterns_and_names};
use crate::typed;

const USUAL_SEED: u64 = 1;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Calls (sgemm:4096x16x4096:TN, gemm:512,1024), the first run of an LU decomposition
    /// (lu:8000), or the routines whose rows to run (sgemm, gemm, level2, solvers) [default: all standard rows]
    #[arg(value_name = "WHAT")]
    wanted: Vec<String>,
    /// Only the rows whose name or group contains one of these
    #[arg(short, long, value_delimiter = ',', value_name = "TEXT")]
    filter: Vec<String>,
    /// Only the rows of these precisions, of s, d, c, z and h
    #[arg(short, long, value_delimiter = ',', value_parser = parse_precision)]
    precision: Vec<Precision>,
    /// In place of the standard rows, many sizes, shapes and flags; flags cliffs and losses to CLBlast
    #[arg(long, group = "source")]
    pub sweep: bool,
    /// In place of the standard rows, so many level-3 calls drawn at random
    #[arg(long, group = "source", value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    draw: Option<u32>,
    /// Picks other calls for --draw [default: 1]
    #[arg(long, requires = "draw", conflicts_with_all = ["sweep", "calls"])]
    seed: Option<u64>,
    /// In place of the standard rows, the calls of this file: one on each line, after its group if it has one
    #[arg(long, group = "source", value_name = "FILE")]
    calls: Option<PathBuf>,
}

/// The options, checked as far as they can be without a device.
pub struct Choice<'a> {
    options: &'a Options,
    /// The rows that the command line spells out.
    pub typed: Vec<Row>,
    listed: Option<Vec<Row>>,
    selection: Selection,
    names_routines: bool,
}

impl<'a> Choice<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let (patterns, names) = patterns_and_names(&options.wanted)?;
        let typed = patterns
            .iter()
            .map(|pattern| Row::expand(pattern, &options.precision))
            .collect::<Result<Vec<_>>>()?
            .concat();
        let choice = Self {
            options,
            typed,
            listed: options.calls.as_deref().map(list::read).transpose()?,
            selection: Selection::new(&names, &options.precision)?,
            names_routines: !names.is_empty(),
        };
        ensure!(choice.typed.is_empty() || !choice.has_summaries(), "--draw and --calls take no other calls");
        Ok(choice)
    }

    pub fn draw(&self) -> Option<Draw> {
        self.options.draw.map(|count| Draw { count, seed: self.options.seed.unwrap_or(USUAL_SEED) })
    }

    /// Whether every word of the command line was a whole call, and there was one.
    pub fn is_only_typed(&self) -> bool {
        !self.typed.is_empty() && !self.names_routines
    }

    pub fn has_summaries(&self) -> bool {
        self.options.draw.is_some() || self.listed.is_some()
    }

    /// Drops the goals of sets that this run does not time whole.
    pub fn narrow(&self, goals: &mut Goals) {
        let Options { filter, precision, draw, .. } = self.options;
        goals.sets.retain(|goal| match &goal.set {
            _ if self.names_routines => false,
            Set::Precision(_) | Set::Gemm(_) => draw.is_some() && filter.is_empty(),
            Set::All => draw.is_some() && filter.is_empty() && precision.is_empty(),
            Set::Group(group) => precision.is_empty() && self.passes_filter(group),
        });
    }

    /// The rows to run, each with its neighbours. Outside a sweep a row has none.
    pub fn neighbourhoods(&self, device: &Device, goals: &Goals) -> Vec<Vec<Row>> {
        let is_gpu = device.info.is_gpu;
        let standard = standard_rows(is_gpu);
        let alone = |mut row: Row| {
            let same = standard.iter().find(|same| same.name == row.name);
            if let Some(same) = same {
                row = Row { group: row.group, ..same.clone() };
            }
            goals.attach(&mut row, same.is_some());
            vec![row]
        };
        let mut all: Vec<_> = self.typed.iter().cloned().map(alone).collect();
        let is_selected = |call: &Call| self.selection.includes(call) && device.admit(call).is_ok();
        if let Some(draw) = self.draw() {
            all.extend(self.drawn(draw, device).into_iter().map(Row::new).map(alone));
        } else if let Some(listed) = &self.listed {
            all.extend(listed.iter().filter(|row| self.selection.includes(&row.call)).cloned().map(alone));
        } else if self.typed.is_empty() || self.names_routines {
            if self.options.sweep {
                let plain = Call::of_every_function().filter(is_selected);
                let swept = plain.flat_map(|plain| sweep::neighbourhoods(&plain, is_gpu));
                let level = Goal { against: Yardstick::Peer(CLBLAST), ratio: sweep::LEVEL };
                let row = |call| Row { goals: vec![level.clone()], ..Row::new(call) };
                all.extend(swept.map(|calls| calls.into_iter().filter(is_selected).map(row).collect()));
            } else {
                let is_wanted =
                    |row: &&Row| is_selected(&row.call) && (!self.names_routines || row.calls().len() == 1);
                let wanted: Vec<_> = standard.iter().filter(is_wanted).cloned().collect();
                let has_row =
                    |plain: &Call| wanted.iter().any(|row| row.call.function.symbol == plain.function.symbol);
                let others: Vec<_> =
                    (self.selection.routines().filter(|functions| !functions.iter().any(has_row)))
                        .flatten()
                        .filter(is_selected)
                        .filter_map(|plain| Row::at_a_usual_size(&plain, is_gpu))
                        .collect();
                all.extend(wanted.into_iter().chain(others).map(alone));
            }
        }
        for rows in &mut all {
            rows.retain(|row| [&row.name].into_iter().chain(&row.group).any(|text| self.passes_filter(text)));
        }
        all.retain(|rows| !rows.is_empty());
        all
    }

    /// Calls that are not wanted are passed over, so those that are stay the same for a seed.
    fn drawn(&self, Draw { count, seed }: Draw, device: &Device) -> Vec<Call> {
        let info = &device.info;
        // A CPU's peers have no half precision.
        let has_halves = info.is_gpu || !self.options.precision.is_empty();
        let is_wanted = |call: &Call| {
            self.selection.includes(call)
                && (info.has_doubles || !call.precision().is_double())
                && (has_halves || call.precision() != Precision::Half)
        };
        let count = if draw::candidates().any(|call| is_wanted(&call)) { count as usize } else { 0 };
        let bounds = if info.is_gpu { draw::ON_A_GPU } else { draw::ON_A_CPU };
        draw::calls(seed, &bounds).filter(is_wanted).take(count).collect()
    }

    fn passes_filter(&self, text: &str) -> bool {
        let filter = &self.options.filter;
        filter.is_empty() || filter.iter().any(|part| typed::word(text).contains(&typed::word(part)))
    }
}
