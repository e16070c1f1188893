//! One form of a kernel in one precision: its programs, and the simpler form that takes over if they fail.

use std::ops::Deref;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::build::{Builder, Compiled, Recipe, Verdict};
use super::turn::take_turn;
use crate::error::{Error, Result};
use crate::kernel::{Kernel, Shape, Source};
use crate::model::Precision;

/// The fields of its [`Recipe`] count as its own.
pub struct Form {
    recipe: Recipe,
    /// Why it is of no use here, once that is known.
    pub(super) retirement: OnceCell<Error>,
    simpler: OnceCell<Option<Box<Form>>>,
    /// The main entry's, then those of the preparations.
    programs: Vec<OnceCell<Compiled>>,
    /// With it, racing threads build each once. One that cannot wait for its turn builds them too.
    building: Mutex<()>,
}

impl Form {
    pub(super) fn new(
        builder: &Builder,
        (kernel, precision, has_float_output): (&'static Kernel, Precision, bool),
        shape: Shape,
        is_plain: bool,
    ) -> Box<Self> {
        let description = kernel.on(builder.target(precision, is_plain));
        let description = if has_float_output { description.with_float_output() } else { description };
        let programs = (0..=description.preparations.len()).map(|_| OnceCell::new()).collect();
        let (retirement, simpler, building) = Default::default();
        Box::new(Self {
            recipe: Recipe { kernel, precision, has_float_output, description, shape, is_plain },
            retirement,
            simpler,
            programs,
            building,
        })
    }

    /// The main entry, if all are built and the form is in use.
    #[inline]
    pub(super) fn ready(&self) -> Option<&Compiled> {
        self.programs.last()?.get().and(self.programs[0].get()).filter(|_| self.retirement.get().is_none())
    }

    pub(super) fn built(&self) -> impl Iterator<Item = &Compiled> {
        self.programs.iter().filter_map(OnceCell::get)
    }

    /// Builds the main entry, which may shrink, and then its preparations to match.
    pub(super) fn build_all(&self, builder: &Builder) -> Result<&Compiled> {
        let _turn = take_turn(&self.building);
        let build = |index: usize, entry, main| match self.programs[index].get() {
            Some(built) => Ok(built),
            None => builder.compile(self, entry, main).map(|own| self.programs[index].get_or_init(|| own)),
        };
        let main = build(0, &self.description.main, None)?;
        for (index, entry) in (1..).zip(&self.description.preparations) {
            build(index, entry, Some(main))?;
        }
        Ok(main)
    }

    /// The same shape without PTX and NVIDIA's options, or else a smaller one.
    pub(super) fn simpler(&self, builder: &Builder) -> Option<&Self> {
        let Recipe { kernel, precision, has_float_output, shape, is_plain, .. } = self.recipe;
        let options = |form: &Self| {
            let (own, on) = (&form.description, builder.target(precision, form.is_plain));
            Source::new(own, &own.main, shape, own.group_size(&own.main, shape), on).options
        };
        let find = || {
            let plain = Self::new(builder, (kernel, precision, has_float_output), shape, true);
            if self.description.is_used && !plain.description.is_used {
                return None;
            }
            if options(&plain) != options(self) {
                return Some(plain);
            }
            let smaller = self.description.fallback(shape, builder.target(precision, is_plain))?;
            Some(Self::new(builder, (kernel, precision, has_float_output), smaller, is_plain))
        };
        self.simpler.get_or_init(find).as_deref()
    }

    /// The form that holds `program`: this one, or a simpler one.
    pub(super) fn holder_of(&self, program: &Compiled) -> Option<&Self> {
        std::iter::successors(Some(self), |form| form.simpler.get()?.as_deref())
            .find(|form| form.built().any(|own| std::ptr::eq(own, program)))
    }

    /// It stands only if each of the programs has it.
    pub(super) fn verdict(&self) -> Verdict {
        let common = |one, other| if one == other { one } else { Verdict::Open };
        self.built().map(Compiled::verdict).reduce(common).unwrap_or(Verdict::Open)
    }
}

impl Deref for Form {
    type Target = Recipe;

    fn deref(&self) -> &Recipe {
        &self.recipe
    }
}
