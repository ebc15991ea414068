//! The engines and variants that an experiment file gives names of its own.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::fields::{Field, Fields};
use crate::engine::{CustomEngine, LoadedSpec, PlayerSpec};
use crate::error::{Locate, Result, bad_input};
use crate::game::{Rules, Variant};
use crate::input::{Settings, Sources, Stated, quoted, whole};
use crate::uci::Declaration;

const DEFAULT_DEADLINE_MS: u64 = 10_000;

pub struct Declarations<'a> {
    sources: &'a Sources,
    engines: Vec<Arc<dyn CustomEngine>>,
    variants: Vec<(&'a str, Stated<Variant>)>,
}

impl<'a> Declarations<'a> {
    pub fn read(
        fields: &'a Fields,
        sources: &'a Sources,
        guests: &[Arc<dyn CustomEngine>],
    ) -> Result<Self> {
        let named = |key| Ok(fields.tables(key)?.iter().flat_map(Fields::iter).collect_vec());
        let mut engines = guests.to_vec();
        for field in named("external")? {
            check_engine_name(&field.written).at(&field.place)?;
            engines.push(Arc::new(external(field, sources)?));
        }
        let variants = named("variants")?
            .into_iter()
            .map(|field| Ok((field.written.as_str(), variant(field)?)));
        Ok(Self { sources, engines, variants: variants.collect::<Result<_>>()? })
    }

    pub fn engine(&self, text: &str) -> Result<Stated<LoadedSpec>> {
        let Stated { spec, keys } = Stated::<PlayerSpec>::parse(text, &self.engines)?;
        Ok(Stated { spec: spec.load(self.sources)?, keys })
    }

    pub fn variant(&self, text: &str) -> Result<Stated<Variant>> {
        Stated::<Variant>::parse(text, &self.variants)
    }
}

/// A name stands in CSV files and in specs, so it is kept plain.
pub fn check_engine_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    match name.parse::<PlayerSpec>() {
        Ok(_) => {
            Err(bad_input!("{} is the name of a built-in engine: choose another", quoted(name)))
        }
        Err(_) if is_plain => Ok(()),
        Err(_) => Err(bad_input!(
            "an engine's name is a letter and then letters, digits, - _ or ., not {}",
            quoted(name)
        )),
    }
}

fn only_table(field: &Field) -> Result<&Fields> {
    field.tables()?.iter().exactly_one().map_err(|_| field.error("expected one table"))
}

fn external(field: &Field, sources: &Sources) -> Result<Declaration> {
    let table = only_table(field)?;
    table.allow_only(["command", "args", "options", "go", "seed_option", "deadline_ms"])?;
    // A line break would let a value pass for a command of its own.
    let one_line = |text: &str| match text.contains(char::is_control) {
        true => Err(bad_input!("{} must be one line of text", quoted(text))),
        false => Ok(text.to_owned()),
    };
    let command = table.required("command", one_line)?;
    let mut options = Vec::new();
    for group in table.tables("options")? {
        for option in group.iter() {
            options.push((
                one_line(&option.written).at(&option.place)?,
                group.required(&option.key, one_line)?,
            ));
        }
    }
    let deadline = table.one("deadline_ms", |text| whole(text, 1..=86_400_000))?;
    Ok(Declaration {
        name: field.written.clone(),
        program: if command.contains(['/', '\\']) {
            sources.locate(&command)
        } else {
            (&command).into()
        },
        command,
        args: table.get("args").map_or(Ok(&[][..]), Field::list)?.to_vec(),
        options,
        go: table.one("go", one_line)?.unwrap_or_default(),
        seed_option: table.one("seed_option", one_line)?,
        deadline: Duration::from_millis(deadline.unwrap_or(DEFAULT_DEADLINE_MS)),
    })
}

/// A base with overrides.
fn variant(field: &Field) -> Result<Stated<Variant>> {
    let table = only_table(field)?;
    if field.written.parse::<Variant>().is_ok() {
        return Err(field.error("this is the name of a built-in variant: choose another"));
    }
    table.allow_only(Rules::keys().chain(["base"]))?;
    let mut variant = table.required("base", |text| Stated::<Variant>::parse(text, &[]))?;
    for key in Rules::keys().filter(|key| table.get(key).is_some()) {
        table.one(key, |value| (Rules::setting(key)?.set)(&mut variant.spec.rules, value))?;
        variant.keys.push(key.to_owned());
    }
    Ok(variant)
}
