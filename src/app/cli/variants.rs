use itertools::{Itertools, chain};

use super::options::FormatFlag;
use super::terminal::{CommandResult, print, print_table};
use crate::base::input::Settings;
use crate::game::{Rules, Variant};
use crate::render::table::{Format, Table, Value, row};

/// List the variants and their rules
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  millstat variants\n  millstat variants morabaraba:fly_at=0")]
pub struct VariantsArgs {
    /// A variant whose rules to spell out in words
    variant: Option<Variant>,
    #[command(flatten)]
    format: FormatFlag,
}

impl VariantsArgs {
    pub fn run(self) -> CommandResult {
        let variants =
            self.variant.map_or_else(|| Variant::family().collect(), |variant| vec![variant]);
        let (format, usual) = (self.format.format, Variant::default().rules);
        let differs =
            |key: &&str| variants.iter().any(|variant| variant.rules.get(key) != usual.get(key));
        let (keys, shared): (Vec<_>, Vec<_>) =
            Rules::keys().partition(|key| format != Format::Table || differs(key));
        let rows = variants.iter().map(|variant| {
            let options =
                keys.iter().map(|key| Value::infer(&variant.rules.get(key).unwrap_or_default()));
            chain(row![variant.to_string(), variant.rules.board.points.len()], options).collect()
        });
        let table = Table::with_columns(chain(["variant", "points"], keys.clone()), rows);
        match (format, self.variant) {
            (Format::Table, None) => print(|to| {
                table.write(format, to)?;
                let setting = |key: &&str| format!("{key}={}", usual.get(key).unwrap_or_default());
                writeln!(to, "\nIn all of them: {}.", shared.iter().map(setting).format(", "))
            }),
            (Format::Table, Some(variant)) => print(|to| write!(to, "{}", variant.rules_as_text())),
            _ => print_table(table, format),
        }
    }
}
