//! Converting games between CSV and PGN, with every tag, column and comment kept.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::left_out::LeftOut;
use super::reader::GamesReader;
use super::replay::GameSetup;
use super::sheet_games::{ColumnNames, Needs};
use super::whole_game::{ANNOTATED, WholeGame};
use crate::base::disk::{check_is_new, check_is_other, open_atomically};
use crate::base::error::{Locate, OnPath, Result, bad_input};
use crate::base::input::file::{OR_NAME_ENCODING, TextFile};
use crate::game::Variant;
use crate::render::table::{counted_with, guarded};

/// The order of a CSV's columns. Any others follow as they come up.
const ORDER: [&str; 10] =
    ["cell", "game", "pair", "variant", "first", "second", "result", "ending", "turns", "moves"];
const MOST_COLUMNS: usize = 1000;

pub struct Converted {
    pub games: u64,
    pub notes: Vec<String>,
}

struct Conversion<'a> {
    from: &'a TextFile,
    names: &'a ColumnNames,
    variant: Option<Variant>,
}

/// The ending of `to` gives the format. `variant` stands in place of the file's own.
pub fn convert(
    from: &TextFile,
    to: &Path,
    names: &ColumnNames,
    variant: Option<Variant>,
    force: bool,
) -> Result<Converted> {
    let name = to.display().to_string().to_lowercase();
    let ending = name.trim_end_matches(".gz").rsplit_once('.').map(|it| it.1);
    let Some(ending @ ("csv" | "pgn")) = ending else {
        return Err(bad_input!("{} must end in .csv or .pgn, or in either with .gz", to.display()));
    };
    check_is_other(to, &from.path)?;
    check_is_new(to, force)?;
    let conversion = Conversion { from, names, variant };
    let mut file = open_atomically(to)?;
    let write = |out: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 18, out);
        let converted = match ending {
            "csv" => conversion.write_csv(&mut out, to)?,
            _ => conversion.write_pgn(&mut out, to)?,
        };
        out.flush().on(to).map(|()| converted)
    };
    let converted = if name.ends_with(".gz") {
        let mut packed = GzEncoder::new(&mut file.content, Compression::new(2));
        write(&mut packed).and_then(|converted| packed.try_finish().on(to).map(|()| converted))
    } else {
        write(&mut file.content)
    }?;
    file.commit().on(to).map(|()| converted)
}

impl Conversion<'_> {
    fn each_game(&self, mut visit: impl FnMut(WholeGame) -> Result<()>) -> Result<Converted> {
        let mut reader = GamesReader::open(self.from, self.names, Needs::Either)?;
        let (mut setup, mut games, mut illegal) = (GameSetup::new(self.variant, None), 0, 0);
        let (path, mut left_out) = (&self.from.path, LeftOut::default());
        while let Some(row) = reader.next_game()? {
            let (place, mut read) = (format!("{}:{}", path.display(), row.line), None);
            left_out.attempt(path, &row, |row| {
                WholeGame::new(row, games, &mut setup).map(|it| read = Some(it))
            })?;
            let Some((mut game, is_illegal)) = read else { continue };
            game.add_others(reader.other_fields());
            if game.fields.iter().any(|field| field.0.contains(char::REPLACEMENT_CHARACTER)) {
                return Err(bad_input!(
                    "{}: the header is not UTF-8: save the file as CSV UTF-8{OR_NAME_ENCODING}",
                    path.display()
                ));
            }
            visit(game).at(&place)?;
            (games, illegal) = (games + 1, illegal + u64::from(is_illegal));
        }
        let mut notes = [reader.notes(), left_out.notes()?].concat();
        if games == 0 {
            return Err(bad_input!("{} holds no game", path.display()));
        }
        if illegal > 0 {
            let verbs = [
                "breaks the rules, and is written as it is",
                "break the rules, and are written as they are",
            ];
            notes.push(counted_with(illegal, "game", verbs) + ": `verify` tells why");
        }
        Ok(Converted { games, notes })
    }

    fn write_pgn(&self, out: &mut impl Write, path: &Path) -> Result<Converted> {
        let mut text = String::new();
        self.each_game(|game| {
            text.clear();
            game.write_pgn(&mut text)?;
            out.write_all(text.as_bytes()).on(path)
        })
    }

    /// It reads the games twice, as the header must name the tags of them all.
    fn write_csv(&self, out: &mut impl Write, path: &Path) -> Result<Converted> {
        let mut columns: Vec<String> = Vec::new();
        self.each_game(|game| {
            for (column, _) in game.fields {
                columns.extend((!columns.contains(&column)).then_some(column));
            }
            if columns.len() > MOST_COLUMNS {
                return Err(bad_input!("the games have over 1,000 kinds of tag"));
            }
            Ok(())
        })?;
        let place = |column: &String| ORDER.iter().position(|usual| usual == column);
        columns.sort_by_key(|column| place(column).unwrap_or(ORDER.len()));
        let mut writer = csv::Writer::from_writer(out);
        let mut write = |values: &mut dyn Iterator<Item = &str>| {
            writer.write_record(values.map(guarded)).map_err(io::Error::from).on(path)
        };
        write(&mut columns.iter().map(String::as_str))?;
        let mut converted = self.each_game(|game| {
            write(&mut columns.iter().map(|column| game.field(column).unwrap_or_default()))
        })?;
        if columns.iter().any(|column| column == ANNOTATED) {
            let note = format!("comments and variations are kept in the column `{ANNOTATED}`");
            converted.notes.push(note);
        }
        writer.flush().on(path).map(|()| converted)
    }
}
