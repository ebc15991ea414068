//! A table, and the formats that it can be written in.

use std::io::{self, Write};

use comfy_table::{ContentArrangement, presets};
use itertools::Itertools;

use super::value::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Csv,
    Json,
    Markdown,
    Latex,
}

/// Its rows are made as they are written, so a long table takes no memory.
pub struct Table<'a> {
    pub columns: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Vec<Value>> + 'a>,
}

impl<'a> Table<'a> {
    /// `columns` has commas between the names, as a CSV header does.
    pub fn new(columns: &str, rows: impl IntoIterator<Item = Vec<Value>> + 'a) -> Self {
        Self::with_columns(columns.split(',').map(str::to_owned).collect(), rows)
    }

    pub fn with_columns(
        columns: Vec<String>,
        rows: impl IntoIterator<Item = Vec<Value>> + 'a,
    ) -> Self {
        Self { columns, rows: Box::new(rows.into_iter()) }
    }

    /// A table of one row, as a column of names and a column of values.
    pub fn transposed(self) -> Self {
        let named = self.columns.into_iter().zip(self.rows.flatten());
        Self::new("name,value", named.map(|(name, value)| vec![name.into(), value]))
    }

    pub fn write(self, format: Format, to: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => self.write_for_terminal(to),
            Format::Csv => self.write_csv(to),
            Format::Json => self.write_json(to),
            Format::Markdown => self.write_markdown(to),
            Format::Latex => self.write_latex(to),
        }
    }

    fn write_for_terminal(self, to: &mut dyn Write) -> io::Result<()> {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
        table.set_header(self.columns.iter().map(|name| printable(name)));
        table.add_rows(self.rows.map(|row| row.iter().map(|v| printable(&v.text())).collect_vec()));
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 1)));
        writeln!(to, "{}", table.trim_fmt())
    }

    fn write_csv(self, to: &mut dyn Write) -> io::Result<()> {
        let plain_error = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        let mut writer = csv::Writer::from_writer(to);
        let header = self.columns.into_iter().map(Value::Text).collect();
        for row in std::iter::once(header).chain(self.rows) {
            writer.write_record(row.iter().map(Value::csv_text)).map_err(plain_error)?;
        }
        writer.flush()
    }

    fn write_json(self, to: &mut dyn Write) -> io::Result<()> {
        write!(to, "[")?;
        for (index, row) in self.rows.enumerate() {
            let fields = self.columns.iter().cloned().zip(row.iter().map(Value::json));
            let object = serde_json::Value::Object(fields.collect());
            write!(to, "{}\n  {object}", if index == 0 { "" } else { "," })?;
        }
        writeln!(to, "\n]")
    }

    fn write_markdown(self, to: &mut dyn Write) -> io::Result<()> {
        let escaped =
            |text: &str| escape(text, |c| "\\|*`[]<>&~$".contains(c).then(|| format!("\\{c}")));
        writeln!(to, "| {} |", self.columns.iter().map(|name| escaped(name)).format(" | "))?;
        writeln!(to, "|{}", "---|".repeat(self.columns.len()))?;
        for row in self.rows {
            writeln!(to, "| {} |", row.iter().map(|value| escaped(&value.text())).format(" | "))?;
        }
        Ok(())
    }

    fn write_latex(self, to: &mut dyn Write) -> io::Result<()> {
        let escaped = |text: &str| {
            escape(text, |c| match c {
                '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
                // After `\\`, a bracket or a star would be read as part of that command.
                '[' | '*' => Some(format!("{{{c}}}")),
                '\\' => Some(r"\textbackslash{}".into()),
                '~' => Some(r"\textasciitilde{}".into()),
                '^' => Some(r"\textasciicircum{}".into()),
                '<' | '>' | '|' => Some(format!("${c}$")),
                _ => None,
            })
        };
        let rows = self.rows.collect_vec();
        let is_text = |column: usize| rows.iter().any(|row| matches!(row[column], Value::Text(_)));
        let alignment =
            (0..self.columns.len()).map(|column| if is_text(column) { 'l' } else { 'r' });
        writeln!(to, "\\begin{{tabular}}{{{}}}\n\\hline", alignment.format(""))?;
        writeln!(
            to,
            "{} \\\\\n\\hline",
            self.columns.iter().map(|name| escaped(name)).format(" & ")
        )?;
        for row in &rows {
            writeln!(to, "{} \\\\", row.iter().map(|value| escaped(&value.text())).format(" & "))?;
        }
        writeln!(to, "\\hline\n\\end{{tabular}}")
    }
}

/// Text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    escape(text, |_| None)
}

fn escape(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let plain = |c: char| if c.is_control() { ' ' } else { c }.to_string();
    text.chars().map(|c| special(c).unwrap_or_else(|| plain(c))).collect()
}
