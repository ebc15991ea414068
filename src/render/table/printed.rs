//! Tables for documents: Markdown and LaTeX.

use std::io::{self, Write};

use itertools::Itertools;

use super::rounded::Unit;
use super::rows::Table;
use super::text::escape;
use super::value::Value;

pub struct PrintedTable {
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    is_numeric: Vec<bool>,
    /// It is for a paper, and not a copy of a file.
    is_rounded: bool,
}

impl PrintedTable {
    /// A unit that a whole column shares moves to its header.
    pub fn new(table: Table) -> Self {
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
        let shared = indices
            .clone()
            .map(|index| column(index).map(unit).all_equal_value().ok()?)
            .collect_vec();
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

    pub fn write_markdown(&self, to: &mut dyn Write) -> io::Result<()> {
        let rule = |is_numeric: &bool| if *is_numeric && self.is_rounded { "--:|" } else { "---|" };
        writeln!(to, "| {} |", self.header.iter().map(|text| markdown(text)).format(" | "))?;
        writeln!(to, "|{}", self.is_numeric.iter().map(rule).format(""))?;
        for row in &self.rows {
            writeln!(to, "| {} |", row.iter().map(|text| markdown(text)).format(" | "))?;
        }
        Ok(())
    }

    /// A rounded table has the rules of the package booktabs. A plain one needs no package.
    pub fn write_latex(&self, to: &mut dyn Write) -> io::Result<()> {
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
fn markdown(text: &str) -> String {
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
