//! The engines and variants that an experiment file gives names of its own.

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::fields::{Field, Fields};
use super::keys;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::{Named, Settings, Sources, Stated, quoted, split_spec, whole};
use crate::engine::program::{Declaration, OptionValue, Protocol};
use crate::engine::{CustomEngine, CustomEngines, LoadedSpec, PlayerSpec};
use crate::game::{Rules, Variant};

pub struct Declarations<'a> {
    sources: &'a Sources,
    engines: Vec<Arc<dyn CustomEngine>>,
    variants: Vec<(&'a str, Stated<Variant>)>,
    /// The options that are lists, each with its engine's name.
    pub option_lists: Vec<(&'a str, &'a Field)>,
}

impl<'a> Declarations<'a> {
    pub fn read(
        fields: &'a Fields,
        sources: &'a Sources,
        custom: &[Arc<dyn CustomEngine>],
    ) -> Result<Self> {
        let (mut engines, mut option_lists) = (custom.to_vec(), Vec::new());
        for field in fields.entries(keys::EXTERNAL)? {
            // This name was free before there was a v4, so a stored experiment may have it.
            let keeps_its_name = field.key == "v4" && fields.may_be_old;
            if !keeps_its_name {
                check_engine_name(&field.written).at(&field.place)?;
            }
            engines.push(Arc::new(external(field, sources)?));
            let options = only_table(field)?.entries("options")?;
            let lists = options.filter(|option| option.is_list);
            option_lists.extend(lists.map(|option| (&*field.written, option)));
        }
        let variants = fields.entries(keys::VARIANTS)?;
        let variants = variants.map(|field| Ok((field.written.as_str(), variant(field)?)));
        Ok(Self { sources, engines, option_lists, variants: variants.collect::<Result<_>>()? })
    }

    pub fn engine(&self, text: &str) -> Result<Stated<LoadedSpec>> {
        open_engine(text, &self.engines, self.sources)
    }

    pub fn variant(&self, text: &str) -> Result<Stated<Variant>> {
        Stated::<Variant>::parse(text, &self.variants)
    }
}

/// Reads an engine that the user names, which may be a program's path.
pub fn open_engine(
    text: &str,
    declared: &CustomEngines,
    sources: &Sources,
) -> Result<Stated<LoadedSpec>> {
    let (name, mut known) = (split_spec(text)?.0, declared.to_vec());
    let mut text = text.to_owned();
    if !declared.iter().any(|engine| engine.name().eq_ignore_ascii_case(name))
        && let Some(program) = Declaration::implied(name, sources)?
    {
        // One from git goes by its commit from here on.
        text = text.replacen(name, &program.name, 1);
        known.push(Arc::new(program));
    }
    let Stated { spec, keys } = Stated::<PlayerSpec>::parse(&text, &known)?;
    Ok(Stated { spec: spec.load(sources)?, keys })
}

/// A name stands in CSV files and in specs, so it is kept plain.
pub fn check_engine_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let shown = quoted(name);
    match name.parse::<PlayerSpec>() {
        Ok(_) => Err(bad_input!("{shown} is the name of a built-in engine: choose another")),
        Err(_) if is_plain => Ok(()),
        Err(_) => Err(bad_input!(
            "an engine's name is a letter and then letters, digits, - _ or ., not {shown}"
        )),
    }
}

fn only_table(field: &Field) -> Result<&Fields> {
    field.tables()?.iter().exactly_one().map_err(|_| field.error("expected one table"))
}

fn external(field: &Field, sources: &Sources) -> Result<Declaration> {
    let table = only_table(field)?;
    let keys_of_starting = ["command", "protocol", "args", "dir", "files", "env"];
    let keys_of_playing = ["options", "go", "seed_option", "deadline_ms"];
    table.allow_only(keys_of_starting.into_iter().chain(keys_of_playing))?;
    // A line break would let a value pass for a command of its own.
    let one_line = |text: &str| match text.contains(char::is_control) {
        true => Err(bad_input!("{} must be one line of text", quoted(text))),
        false => Ok(text.to_owned()),
    };
    let option = |field: &Field| {
        let value = match field.is_list {
            true => OptionValue::Axis(field.values()?.to_vec()),
            false => OptionValue::One(one_line(&field.values()?[0])?),
        };
        Ok((one_line(&field.written)?, value))
    };
    let variable = |field: &Field| {
        let value = if field.is_list { "" } else { &field.values()?[0] };
        Ok((one_line(&field.written)?, one_line(value)?))
    };
    let list = |key| table.get(key).map(Field::list).transpose();
    let protocol = table.one("protocol", Protocol::from_name)?.unwrap_or_default();
    let uci_key = table.get("go").or(table.get("seed_option"));
    if let Some(key) = uci_key.filter(|_| protocol == Protocol::Json) {
        return Err(key.error("this is for UCI, and has no effect with protocol = \"json\""));
    }
    let mut it = Declaration::new(&field.written, &table.required("command", one_line)?, protocol);
    it.options = table.entries("options")?.map(|it| option(it).at(&it.place)).try_collect()?;
    it.line.env = table.entries("env")?.map(|it| variable(it).at(&it.place)).try_collect()?;
    it.line.args = list("args")?.map_or(it.line.args, <[_]>::to_vec);
    it.line.files = list("files")?.unwrap_or_default().to_vec();
    it.line.dir = table.one("dir", one_line)?;
    it.go = table.one("go", one_line)?.unwrap_or_default();
    it.seed_option = table.one("seed_option", one_line)?.or(it.seed_option);
    it.deadline =
        table.one("deadline_ms", |text| whole(text, 1..=86_400_000))?.map(Duration::from_millis);
    it.located(sources).at(&field.place)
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
