//! Writing a table in each format.

use std::io::{self, Write};

use comfy_table::{ContentArrangement, presets};
use itertools::Itertools;

use super::format::Format;
use super::printed::PrintedTable;
use super::rows::Table;
use super::text::printable;
use super::value::Value;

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
}
