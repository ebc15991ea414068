//! Writing a table in each format.

use std::io::{self, Write};

use comfy_table::{ContentArrangement, presets};
use itertools::Itertools;

use super::rounded::Unit;
use super::rows::{Format, Table};
use super::value::{Value, escape, printable};

impl Table<'_> {
    pub fn into_text(self, format: Format) -> String {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes).expect("memory takes any table");
        String::from_utf8(bytes).expect("every format is text")
    }

    pub fn write(self, format: Format, to: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => self.write_for_terminal(to),
            Format::Csv => self.write_csv(to),
            Format::Json => self.write_json(to),
            Format::Markdown => PrintedTable::new(self).write_markdown(to),
            Format::Latex => PrintedTable::new(self).write_latex(to),
        }
    }

    fn write_for_terminal(self, to: &mut dyn Write) -> io::Result<()> {
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
        if let Some((_, width)) = console::Term::stdout().size_checked() {
            table.set_width(width);
        }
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
            writer.write_record(row.into_iter().map(Value::into_csv_text)).map_err(plain_error)?;
        }
        writer.flush()
    }

    fn write_json(self, to: &mut dyn Write) -> io::Result<()> {
        let keys =
            self.columns.into_iter().map(|name| Value::Text(name).json() + ":").collect_vec();
        let mut line = String::from("[");
        for (index, row) in self.rows.enumerate() {
            line += if index == 0 { "\n  {" } else { ",\n  {" };
            for (column, (key, value)) in keys.iter().zip(row).enumerate() {
                line.extend([if column == 0 { "" } else { "," }, key, &value.json()]);
            }
            line.push('}');
            to.write_all(line.as_bytes())?;
            line.clear();
        }
        writeln!(to, "{line}\n]")
    }
}

/// A table for a document: Markdown or LaTeX.
struct PrintedTable {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    is_numeric: Vec<bool>,
    /// It is for a paper, and not a copy of a file.
    is_rounded: bool,
}

impl PrintedTable {
    /// A unit that a whole column shares moves to its header.
    fn new(table: Table) -> Self {
        let rows = table.rows.collect_vec();
        let column = |index: usize| {
            rows.iter().map(move |row| &row[index]).filter(|it| **it != Value::Empty)
        };
        let unit = |value: &Value| {
            if let Value::Rounded(rounded) = value { Some(rounded.unit) } else { None }
        };
        let is_rounded =
            table.is_rounded || rows.iter().flatten().any(|value| unit(value).is_some());
        let indices = 0..table.columns.len();
        let shared_unit = |index| column(index).map(unit).all_equal_value().ok()?;
        let shared = indices.clone().map(shared_unit).collect_vec();
        let heading = |(name, unit): (&String, &Option<Unit>)| match unit {
            _ if !is_rounded => name.clone(),
            None | Some(Unit::Plain) => name.replace('_', " "),
            Some(unit) => format!("{} ({})", name.replace('_', " "), unit.suffix().trim()),
        };
        let text = |(value, unit): (&Value, &Option<Unit>)| match value {
            Value::Rounded(rounded) => rounded.for_print(unit.is_none()),
            _ => value.text().into_owned(),
        };
        let is_number = |value: &Value| match value {
            Value::Text(text) => is_rounded && text.chars().all(|c| c.is_ascii_digit() || c == ','),
            _ => true,
        };
        Self {
            header: table.columns.iter().zip(&shared).map(heading).collect(),
            rows: rows.iter().map(|row| row.iter().zip(&shared).map(text).collect()).collect(),
            is_numeric: indices.map(|index| column(index).all(is_number)).collect(),
            is_rounded,
        }
    }

    fn write_markdown(&self, to: &mut dyn Write) -> io::Result<()> {
        let rule = |is_numeric: &bool| if *is_numeric && self.is_rounded { "--:|" } else { "---|" };
        writeln!(to, "| {} |", self.header.iter().map(|text| markdown(text)).format(" | "))?;
        writeln!(to, "|{}", self.is_numeric.iter().map(rule).format(""))?;
        for row in &self.rows {
            writeln!(to, "| {} |", row.iter().map(|text| markdown(text)).format(" | "))?;
        }
        Ok(())
    }

    /// A rounded table has the rules of the package booktabs. A plain one needs no package.
    fn write_latex(&self, to: &mut dyn Write) -> io::Result<()> {
        let [top, middle, bottom] =
            if self.is_rounded { ["toprule", "midrule", "bottomrule"] } else { ["hline"; 3] };
        let line = |texts: &[String]| texts.iter().map(|text| latex(text)).join(" & ") + r" \\";
        let alignment =
            self.is_numeric.iter().map(|&is_numeric| if is_numeric { 'r' } else { 'l' });
        writeln!(to, "\\begin{{tabular}}{{{}}}\n\\{top}", alignment.format(""))?;
        writeln!(to, "{}\n\\{middle}", line(&self.header))?;
        self.rows.iter().try_for_each(|row| writeln!(to, "{}", line(row)))?;
        writeln!(to, "\\{bottom}\n\\end{{tabular}}")
    }
}

/// An underscore within a word starts no italics, and is left alone.
pub fn markdown(text: &str) -> String {
    let text = escape(text, |c| "\\|*`[]<>&~$".contains(c).then(|| format!("\\{c}")));
    let is_in_word = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    text.char_indices()
        .map(|(at, c)| if c == '_' && !is_in_word(at) { r"\_".into() } else { c.to_string() })
        .collect()
}

fn latex(text: &str) -> String {
    escape(text, |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => Some(format!("\\{c}")),
        // After `\\`, a bracket or a star would be read as part of that command.
        '[' | '*' => Some(format!("{{{c}}}")),
        '\\' => Some(r"\textbackslash{}".into()),
        '~' => Some(r"\textasciitilde{}".into()),
        '^' => Some(r"\textasciicircum{}".into()),
        '<' | '>' | '|' => Some(format!("${c}$")),
        '–' => Some("--".into()),
        '−' => Some("$-$".into()),
        '∞' => Some(r"$\infty$".into()),
        _ => None,
    })
}
