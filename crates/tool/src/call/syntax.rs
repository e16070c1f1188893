//! Calls as text: a routine, then sizes, flags and `key=value` fields, with colons between them.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use clBLAS::engines::{ENGINES, Engine};
use clBLAS::model::{Precision, Style};
use num_complex::Complex64;

use super::{
    Access, Call, Conditions, Data, Diag, Family, Job, Mode, Operand, Order, Parameter, SIZE_COUNT, Side,
    Storage, Transpose, Uplo, Window,
};
use crate::typed::{self, choose};

/// The bandwidth of a call that gives one size for all.
const USUAL_BANDWIDTH: usize = 32;
/// Peers take 32-bit sizes, and the product of two of these cannot overflow.
const LARGEST_NUMBER: usize = i32::MAX as usize;

pub fn parse_engine(name: &str) -> Result<&'static str> {
    choose(name, ENGINES, Engine::name).map(Engine::name)
}

pub fn parse_style(name: &str) -> Result<Style> {
    choose(name, &Style::ALL, Style::name)
}

/// Reads `4096` or `2^12`.
fn parse_count(text: &str) -> Result<usize> {
    let count = match text.split_once('^') {
        Some((base, power)) => base
            .trim()
            .parse::<usize>()
            .ok()
            .zip(power.trim().parse().ok())
            .and_then(|(b, p)| b.checked_pow(p)),
        None => text.parse().ok(),
    };
    count
        .filter(|&count| count <= LARGEST_NUMBER)
        .with_context(|| format!("`{text}` is not a number below 2^31"))
}

/// Reads `64x32`.
fn parse_counts(text: &str) -> Result<Vec<usize>> {
    text.split(['x', '×']).map(str::trim).map(parse_count).collect()
}

fn parse_scalar(text: &str) -> Result<Complex64> {
    let scalar = text.parse().ok().filter(|scalar: &Complex64| scalar.is_finite());
    scalar.with_context(|| format!("`{text}` is not a number such as 0.5 or 1-2i"))
}

impl FromStr for Call {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (text, mut fields) = (text.trim(), typed::items(text, ':').into_iter());
        let name = fields.next().unwrap_or_default();
        let named = Self::named(name);
        ensure!(!named.is_empty(), "there is no routine `{name}`; names are like sgemm, gemm and isamax");
        let Ok([mut call]) = <[Self; 1]>::try_from(named) else {
            bail!("`{text}` must be one call, so `{name}` needs the letter of a precision");
        };
        let has_sizes = fields.clone().any(is_sizes) || call.routine.size_indices().count() == 0;
        ensure!(has_sizes, "`{text}` needs a size, as in {name}:1024");
        fields
            .try_for_each(|field| call.set(field))
            .and_then(|()| call.validate())
            .map_err(|error| anyhow!("`{text}`: {error}"))?;
        Ok(call)
    }
}

fn is_sizes(field: &str) -> bool {
    field.starts_with(|first: char| first.is_ascii_digit())
}

impl Call {
    /// Parses a pattern whose fields may list alternatives: `sgemm,dgemm:512,1024:NN,TN:beta=0,1`.
    /// A routine without the letter of a precision stands for each of `precisions` that takes the other
    /// fields, or for each of all if that list is empty.
    pub fn expand(pattern: &str, precisions: &[Precision]) -> Result<Vec<Self>> {
        let mut texts = vec![String::new()];
        for field in typed::items(pattern, ':') {
            let (key, values) = field.split_at(field.find('=').map_or(0, |index| index + 1));
            let values = typed::items(values, ',');
            ensure!(!values.is_empty(), "`{}`: `{field}` has no value", pattern.trim());
            let extend =
                |text: &String| values.iter().map(|value| format!("{text}:{key}{value}")).collect::<Vec<_>>();
            texts = texts.iter().flat_map(extend).collect();
        }
        let calls =
            texts.iter().map(|text| Self::in_each_precision(text.trim_start_matches(':'), precisions));
        Ok(calls.collect::<Result<Vec<_>>>()?.concat())
    }

    fn in_each_precision(text: &str, precisions: &[Precision]) -> Result<Vec<Self>> {
        let (name, fields) = text.split_at(text.find(':').unwrap_or(text.len()));
        let mut named = Self::named(name);
        if named.len() < 2 {
            return Ok(vec![text.parse()?]);
        }
        named.retain(|call| precisions.is_empty() || precisions.contains(&call.precision()));
        let parse = |call: &Self| format!("{}{fields}", call.function.name()).parse();
        let first = named.first().with_context(|| format!("`{name}` has none of these precisions"))?;
        let calls: Vec<_> = named.iter().flat_map(parse).collect();
        if calls.is_empty() { parse(first).map(|call| vec![call]) } else { Ok(calls) }
    }

    fn set(&mut self, field: &str) -> Result<()> {
        let routine = self.routine;
        if let Some((key, value)) = field.split_once('=') {
            return self.set_value(&typed::word(key), &typed::word(value));
        } else if is_sizes(field) {
            return self.set_sizes(&typed::word(field));
        } else if let Some(order) = Order::from_word(field).filter(|_| routine.takes(Parameter::Order)) {
            self.order = order;
        } else if let Some(side) = Side::from_word(field).filter(|_| routine.takes(Parameter::Side)) {
            self.side = side;
        } else if let Some(uplo) = Uplo::from_word(field).filter(|_| routine.takes(Parameter::Uplo)) {
            self.uplo = uplo;
        } else if let Some(diag) = Diag::from_word(field).filter(|_| routine.takes(Parameter::Diag)) {
            self.diag = diag;
        } else if let Some(mode) = Mode::from_word(field).filter(|_| routine.takes(Parameter::Mode)) {
            self.mode = mode;
        } else {
            let accepted = routine.transposes(self.precision());
            let transpose =
                |letter: char| Transpose::from_word(&letter.to_string()).filter(|t| accepted.contains(t));
            match (field.chars().map(transpose).collect::<Vec<_>>().as_slice(), self.transposes().len()) {
                (&[Some(a)], 1) => self.trans_a = a,
                (&[Some(a), Some(b)], 2) => (self.trans_a, self.trans_b) = (a, b),
                _ => bail!("{} takes no flag `{field}`", self.function.name()),
            }
        }
        Ok(())
    }

    fn set_sizes(&mut self, field: &str) -> Result<()> {
        let sizes = parse_counts(field)?;
        let wanted = self.routine.size_indices().count();
        match sizes[..] {
            [size] if wanted > 0 && self.routine.is_band() => {
                let bandwidth = USUAL_BANDWIDTH.min(size.saturating_sub(1));
                self.sizes[..4].copy_from_slice(&[size, size, bandwidth, bandwidth]);
            }
            [size] if self.family() == Family::Laswp => self.sizes = [size, size, 1, size],
            [size] if wanted > 0 => self.sizes = [size; SIZE_COUNT],
            _ if sizes.len() == wanted => *self = self.clone().with_sizes(&sizes),
            _ => bail!("{} takes {wanted} sizes, not {}", self.function.name(), sizes.len()),
        }
        Ok(())
    }

    fn set_value(&mut self, key: &str, value: &str) -> Result<()> {
        if let Some(index) = self.routine.job_keys().iter().position(|&own| own == key) {
            return choose(value, Job::ALL, Job::word).map(|job| self.jobs[index] = job);
        }
        match key {
            _ if key == self.routine.alpha_key() && self.routine.takes(Parameter::Alpha) => {
                self.alpha = parse_scalar(value)?
            }
            "beta" if self.routine.takes(Parameter::Beta) => self.beta = parse_scalar(value)?,
            "batch" if self.routine.takes(Parameter::BatchCount) => self.batch_count = parse_count(value)?,
            "data" => self.data = choose(value, Data::of(self.family()), Data::word)?,
            "seed" => self.seed = parse_count(value)? as u64,
            "engine" => self.conditions.engine = Some(parse_engine(value)?),
            "tile" => self.conditions.has_plain_tile = choose(value, &[true], |_| "plain")?,
            "kernel" => {
                let kernels: Vec<_> =
                    clBLAS::engines::ENGINES.iter().flat_map(|engine| engine.kernels()).copied().collect();
                let kernel = choose(value, &kernels, |kernel| kernel.name)?;
                self.conditions.engine = clBLAS::engines::owner(kernel).map(|engine| engine.name());
                self.conditions.kernel = Some(kernel.name);
            }
            "style" => self.conditions.style = Some(parse_style(value)?),
            "workspace" => self.conditions.workspace_mb = Some(parse_count(value)?),
            _ if Window::KEYS.contains(&key) && self.routine.takes(Parameter::Window) => {
                self.window.set(key, &parse_counts(value)?)?
            }
            _ => return self.set_placement(key, value),
        }
        Ok(())
    }

    /// Takes keys such as `offx`, `lda`, `incy` and `strideb`.
    fn set_placement(&mut self, key: &str, value: &str) -> Result<()> {
        let unknown = anyhow!("{} takes no `{key}`", self.function.name());
        let named = |operand: Operand| {
            let kind = key.strip_suffix(&operand.word.to_lowercase())?;
            (operand.access != Access::Scratch).then_some((kind, operand))
        };
        let Some((kind, operand)) = self.operands().into_iter().find_map(named) else { return Err(unknown) };
        let placement = self.placements.entry(operand.name).or_default();
        match (kind, operand.storage) {
            ("off", _) => placement.offset = parse_count(value)?,
            ("ld", Storage::Dense(_) | Storage::Band(_)) => {
                placement.leading_dimension = Some(parse_count(value)?)
            }
            ("inc", Storage::Vector(_)) => {
                let increment = value.parse().ok().filter(|&increment| increment != 0);
                placement.increment = Some(increment.with_context(|| format!("`{value}` is no increment"))?);
            }
            ("stride", _) if operand.takes_stride => placement.stride = Some(parse_count(value)?),
            _ => return Err(unknown),
        }
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        let may_be_zero = |index| {
            if self.routine.is_band() { index >= 2 } else { index == 2 && self.family() == Family::Gemm }
        };
        let has_zero = self.routine.size_indices().any(|index| self.sizes[index] == 0 && !may_be_zero(index));
        ensure!(!has_zero && self.batch_count > 0, "a size is 0");
        for (scalar, precision) in [self.alpha, self.beta].into_iter().zip(self.scalar_precisions()) {
            ensure!(scalar.im == 0.0 || precision.is_complex(), "{scalar} must be real");
        }
        let takes_factors = self.family().solves() || self.family().is_solver();
        ensure!(takes_factors || !Data::FACTORS.contains(&self.data), "only a solve takes a factor");
        let [m, n, k, l] = self.sizes;
        match self.family() {
            Family::Orgqr => ensure!(m >= n && n >= k, "the sizes must not rise"),
            Family::Ormqr => {
                ensure!(k <= self.operands()[0].rows, "there are more reflectors than Q has rows")
            }
            Family::Laswp => ensure!(k <= l && l <= m, "the sizes are MxNxK1xK2, with K1 <= K2 <= M"),
            _ => {}
        }
        for operand in self.operands() {
            let name = operand.word.to_lowercase();
            if let (Some(given), Some(least)) =
                (self.placement(operand.name).leading_dimension, operand.line_length())
            {
                ensure!(given >= least, "ld{name} must be at least {least}");
            }
            let is_shared_input = operand.stride == 0 && !operand.is_output();
            let least = operand.extent();
            ensure!(operand.stride >= least || is_shared_input, "stride{name} must be at least {least}");
        }
        Ok(())
    }

    fn transposes(&self) -> Vec<Transpose> {
        let both = [(Parameter::TransA, self.trans_a), (Parameter::TransB, self.trans_b)];
        both.into_iter()
            .filter(|&(parameter, _)| self.routine.takes(parameter))
            .map(|(_, flag)| flag)
            .collect()
    }
}

/// Writes `:key=value`, if there is a value.
fn field(formatter: &mut fmt::Formatter<'_>, key: &str, value: Option<impl fmt::Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(formatter, ":{key}={value}"))
}

/// Leaves out whatever has its default value.
impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = Self::plainest(self.routine, self.function);
        formatter.write_str(&self.function.name())?;

        let mut sizes: Vec<_> =
            self.routine.size_indices().map(|index| self.sizes[index].to_string()).collect();
        if !self.routine.is_band()
            && self.family() != Family::Laswp
            && sizes.iter().all(|size| *size == sizes[0])
        {
            sizes.truncate(1);
        }
        let words = [
            (!sizes.is_empty(), sizes.join("x")),
            (
                (self.trans_a, self.trans_b) != (plain.trans_a, plain.trans_b),
                self.transposes().into_iter().map(Transpose::word).collect(),
            ),
            (self.order != plain.order, self.order.word().into()),
            (self.side != plain.side, self.side.word().into()),
            (self.uplo != plain.uplo, self.uplo.word().into()),
            (self.diag != plain.diag, self.diag.word().into()),
            (self.mode != plain.mode, self.mode.word().into()),
        ];
        words.iter().filter(|(shown, _)| *shown).try_for_each(|(_, word)| write!(formatter, ":{word}"))?;

        for (key, job) in self.routine.job_keys().iter().zip(self.jobs) {
            field(formatter, key, (job != Job::default()).then_some(job.word()))?;
        }
        self.window.fmt(formatter)?;
        field(formatter, "batch", (self.batch_count != plain.batch_count).then_some(self.batch_count))?;
        let scalars = [
            (self.routine.alpha_key(), Parameter::Alpha, self.alpha, plain.alpha),
            ("beta", Parameter::Beta, self.beta, plain.beta),
        ];
        for (key, parameter, value, usual) in scalars {
            let text = if value.im == 0.0 { value.re.to_string() } else { value.to_string() };
            field(formatter, key, (self.routine.takes(parameter) && value != usual).then_some(text))?;
        }
        for kind in self.routine.operands {
            let (name, placement) = (kind.word.to_lowercase(), self.placement(kind.name));
            field(formatter, &format!("off{name}"), (placement.offset != 0).then_some(placement.offset))?;
            field(formatter, &format!("ld{name}"), placement.leading_dimension)?;
            field(formatter, &format!("inc{name}"), placement.increment)?;
            field(formatter, &format!("stride{name}"), placement.stride)?;
        }
        field(formatter, "data", (self.data != plain.data).then_some(self.data.word()))?;
        field(formatter, "seed", (self.seed != plain.seed).then_some(self.seed))?;
        self.conditions.fmt(formatter)
    }
}

/// The fields that end a call, each after its colon.
impl fmt::Display for Conditions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        field(formatter, "engine", self.engine)?;
        field(formatter, "kernel", self.kernel)?;
        field(formatter, "tile", self.has_plain_tile.then_some("plain"))?;
        field(formatter, "style", self.style.map(Style::name))?;
        field(formatter, "workspace", self.workspace_mb)
    }
}
