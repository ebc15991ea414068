//! The engines and variants that an experiment file gives names of its own.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::fields::{Field, Fields};
use crate::engine::external::Declaration;
use crate::engine::{EngineSpec, Kind};
use crate::error::{Locate, Result, bad_input};
use crate::game::{Rules, Variant};
use crate::input::{Settings, quoted, split_spec, whole};

const DEFAULT_DEADLINE_MS: u64 = 10_000;

pub struct Declarations<'a> {
    folder: &'a Path,
    engines: Vec<EngineSpec>,
    /// Each name, and the spec that it stands for.
    variants: Vec<(&'a str, String)>,
}

impl<'a> Declarations<'a> {
    pub fn read(fields: &'a Fields, guests: &[EngineSpec]) -> Result<Self> {
        let named = |key| Ok(fields.tables(key)?.iter().flat_map(Fields::iter).collect_vec());
        let mut engines = guests.to_vec();
        for field in named("external")? {
            check_engine_name(&field.written).at(&field.place)?;
            engines.push(EngineSpec(Kind::External(Arc::new(external(field, &fields.folder)?))));
        }
        let variants = named("variants")?
            .into_iter()
            .map(|field| Ok((field.written.as_str(), variant(field)?)));
        Ok(Self { folder: &fields.folder, engines, variants: variants.collect::<Result<_>>()? })
    }

    /// An engine, and the settings that its spec names.
    pub fn engine(&self, spec: &str) -> Result<(EngineSpec, Vec<String>)> {
        // Weights and tables lie where the experiment's other files do.
        let (name, settings) = split_spec(spec)?;
        let located = settings.iter().map(|(key, value)| match self.folder.join(value) {
            file if ["weights", "tables"].contains(&&**key) && file.exists() => {
                format!("{key}={}", file.display())
            }
            _ => format!("{key}={value}"),
        });
        EngineSpec::parse_naming(&format!("{name}:{}", located.format(",")), &self.engines)
    }

    /// A variant, and the options that its spec names.
    pub fn variant(&self, spec: &str) -> Result<(Variant, Vec<String>)> {
        let (name, options) = split_spec(spec)?;
        let declared =
            self.variants.iter().find(|(declared, _)| declared.eq_ignore_ascii_case(name));
        let base = declared.map_or(name, |(_, spec)| spec);
        let mut variant: Variant = base.parse()?;
        options.iter().try_for_each(|(key, value)| variant.rules.set(key, value))?;
        Ok((variant, split_spec(base)?.1.into_iter().chain(options).map(|(key, _)| key).collect()))
    }
}

/// A name stands in CSV files and in specs, so it is kept plain.
pub fn check_engine_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    match name.parse::<EngineSpec>() {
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

fn external(field: &Field, folder: &Path) -> Result<Declaration> {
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
            folder.join(&command)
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

/// The spec of a base with overrides.
fn variant(field: &Field) -> Result<String> {
    let table = only_table(field)?;
    if field.written.parse::<Variant>().is_ok() {
        return Err(field.error("this is the name of a built-in variant: choose another"));
    }
    table.allow_only(Rules::keys().chain(["base"]))?;
    let mut variant: Variant = table.required("base", str::parse)?;
    for key in Rules::keys() {
        table.one(key, |value| (Rules::setting(key)?.set)(&mut variant.rules, value))?;
    }
    Ok(variant.to_string())
}
