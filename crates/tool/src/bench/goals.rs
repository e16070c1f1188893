//! The file of `--expect`: how fast rows, and sets of rows, are meant to be.

use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use toml_edit::{Document, Item, Key};

use super::report::Set;
use super::rows::{Goal, Limit, Row, Spending, Yardstick};
use crate::selection::parse_precision;
use crate::typed;

/// Stands for each standard row that has no goal of its own against that yardstick.
const STANDARD: &str = "standard";

/// The least mean and worst ratios of a set of rows to a peer.
pub struct SetGoal {
    pub set: Set,
    pub against: &'static str,
    pub mean: Option<f64>,
    pub worst: Option<f64>,
}

/// The goals for one kind of device. Rows go by their names.
#[derive(Default)]
pub struct Goals {
    rows: Vec<(String, Goal)>,
    limits: Vec<(String, Limit)>,
    pub sets: Vec<SetGoal>,
}

impl Goals {
    /// Finds faults in the goals of the other kind of device too.
    pub fn read(path: &Path, is_gpu: bool) -> Result<Self> {
        let text =
            std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let document =
            Document::parse(text.as_str()).with_context(|| format!("{} is not TOML", path.display()))?;
        ensure!(!document.is_empty(), "{} holds no goal", path.display());
        let (mut on_gpu, mut on_cpu) = (Self::default(), Self::default());
        let read = for_each_key(document.as_item(), |kind, sections| {
            let goals = if typed::choose(kind, &["gpu", "cpu"], |name| name)? == "gpu" {
                &mut on_gpu
            } else {
                &mut on_cpu
            };
            for_each_key(sections, |section, table| goals.add_section(section, table))
        });
        read.map_err(|error| match error.downcast() {
            Ok(Fault { offset, message }) => {
                anyhow!("{}:{}: {message}", path.display(), 1 + text[..offset].matches('\n').count())
            }
            Err(error) => error,
        })?;
        Ok(if is_gpu { on_gpu } else { on_cpu })
    }

    /// Gives `row` its goals, in the order of the file.
    pub fn attach(&self, row: &mut Row, is_standard: bool) {
        for name in [row.name.as_str(), STANDARD].into_iter().take(if is_standard { 2 } else { 1 }) {
            for (_, goal) in self.rows.iter().filter(|(own, _)| own == name) {
                if row.goals.iter().all(|known| known.against != goal.against) {
                    row.goals.push(goal.clone());
                }
            }
        }
        row.limits.extend(self.limits.iter().filter(|(name, _)| *name == row.name).map(|&(_, limit)| limit));
    }

    fn add_section(&mut self, section: &str, table: &Item) -> Result<()> {
        let section = typed::choose(section, &["rows", "drawn", "groups", "seconds"], |name| name)?;
        for_each_key(table, |key, item| match section {
            "seconds" => self.add_limits(key, item),
            "rows" => {
                let against: Yardstick = key.parse()?;
                for_each_key(item, |rows, ratio| {
                    self.add_rows(rows, Goal { against: against.clone(), ratio: number(ratio)? })
                })
            }
            _ => {
                let Yardstick::Peer(peer) = key.parse()? else { bail!("`{key}` is not a peer") };
                for_each_key(item, |name, ratios| {
                    let set = match typed::word(name) {
                        group if section == "groups" => Set::Group(group),
                        word if word == "all" => Set::All,
                        word => match word.strip_suffix("gemm") {
                            Some(letter) => Set::Gemm(parse_precision(letter)?.letter()),
                            None => Set::Precision(parse_precision(&word)?.letter()),
                        },
                    };
                    self.add_set(set, peer, ratios)
                })
            }
        })
    }

    fn add_rows(&mut self, pattern: &str, goal: Goal) -> Result<()> {
        let names = match typed::word(pattern) {
            name if name == STANDARD => vec![name],
            _ => Row::expand(pattern, &[])?.into_iter().map(|row| row.name).collect(),
        };
        for name in names {
            let is_known = self.rows.iter().any(|(own, known)| *own == name && known.against == goal.against);
            ensure!(!is_known, "{name} already has a goal against {}", goal.against);
            self.rows.push((name, goal.clone()));
        }
        Ok(())
    }

    fn add_limits(&mut self, pattern: &str, table: &Item) -> Result<()> {
        let rows = Row::expand(pattern, &[])?;
        ensure!(
            rows.iter().all(Row::is_first_run),
            "only a first run, such as `first sgemm:1024`, has builds"
        );
        for_each_key(table, |key, seconds| {
            let on = typed::choose(key, &[Spending::Builds, Spending::LongestBuild], Spending::name)?;
            let limit = Limit { on, seconds: number(seconds)? };
            self.limits.extend(rows.iter().map(|row| (row.name.clone(), limit)));
            Ok(())
        })
    }

    fn add_set(&mut self, set: Set, against: &'static str, table: &Item) -> Result<()> {
        let is_known = self.sets.iter().any(|known| known.set == set && known.against == against);
        ensure!(!is_known, "{set} already has a goal against {against}");
        let mut goal = SetGoal { set, against, mean: None, worst: None };
        for_each_key(table, |key, ratio| {
            let is_mean = typed::choose(key, &["mean", "worst"], |name| name)? == "mean";
            *(if is_mean { &mut goal.mean } else { &mut goal.worst }) = Some(number(ratio)?);
            Ok(())
        })?;
        self.sets.push(goal);
        Ok(())
    }
}

/// An error, with the place in the file of the innermost key that has it.
#[derive(Debug)]
struct Fault {
    offset: usize,
    message: String,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

fn for_each_key(item: &Item, mut visit: impl FnMut(&str, &Item) -> Result<()>) -> Result<()> {
    let table = item.as_table_like().with_context(|| format!("expected a table, not {}", described(item)))?;
    table.iter().try_for_each(|(key, item)| {
        let offset = table.key(key).and_then(Key::span).map_or(0, |span| span.start);
        let place = |error: Error| {
            if error.is::<Fault>() { error } else { anyhow!(Fault { offset, message: format!("{error:#}") }) }
        };
        visit(key, item).map_err(place)
    })
}

fn number(item: &Item) -> Result<f64> {
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64));
    let positive = number.filter(|&number| number > 0.0 && number.is_finite());
    positive.with_context(|| format!("expected a number above 0, not {}", described(item)))
}

fn described(item: &Item) -> String {
    item.as_value().map_or("a table".into(), |value| value.to_string().trim().into())
}
