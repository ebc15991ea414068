//! Converting games between CSV and PGN, with every tag, column and comment kept.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use itertools::Itertools;

use super::left_out::LeftOut;
use super::reader::{GamesReader, WrittenGame};
use super::replay::GameSetup;
use super::sheet_games::{ColumnNames, Needs};
use super::whole_game::{ANNOTATED, WholeGame};
use crate::base::disk::{check_is_new, check_is_other, open_atomically};
use crate::base::error::{Locate, OnPath, Result, bad_input};
use crate::base::input::file::{OR_NAME_ENCODING, TextFile};
use crate::game::Variant;
use crate::render::table::counted_with;
use crate::run::store::GamesFormat;
use crate::run::store::rows::{ColumnType, Field, RowBlock, RowFile};

/// The order of a CSV's columns. Any others follow as they come up.
const ORDER: [&str; 10] =
    ["cell", "game", "pair", "variant", "first", "second", "result", "ending", "turns", "moves"];
const MOST_COLUMNS: usize = 1000;

pub struct Converted {
    pub games: u64,
    pub notes: Vec<String>,
}

pub struct Conversion<'a> {
    pub from: &'a TextFile,
    pub names: &'a ColumnNames,
    /// It stands in place of the file's own.
    pub variant: Option<Variant>,
    pub threads: usize,
}

impl Conversion<'_> {
    /// The ending of `to` gives the format.
    pub fn write(&self, to: &Path, force: bool) -> Result<Converted> {
        let name = to.display().to_string().to_lowercase();
        let ending = name.trim_end_matches(".gz").rsplit_once('.').map(|it| it.1);
        let Some(ending @ ("csv" | "pgn")) = ending else {
            let to = to.display();
            return Err(bad_input!("{to} must end in .csv or .pgn, or in either with .gz"));
        };
        check_is_other(to, &self.from.path)?;
        check_is_new(to, force)?;
        let new = open_atomically(to)?;
        // The header must name the tags of all games, so they are read twice.
        let columns = if ending == "csv" { self.columns()? } else { Vec::new() };
        let header = columns.iter().map(|name| (&**name, ColumnType::Text)).collect_vec();
        let packing = if name.ends_with(".gz") { GamesFormat::Gzip } else { GamesFormat::Csv };
        let file = RowFile::new(&new.content, to, packing, &header)?;
        let spell = |game: WholeGame| {
            file.pack()?;
            if ending == "pgn" {
                return Ok(RowBlock::Text(game.into_pgn()?.into_bytes()));
            }
            let field = |name: &String| game.field(name).map_or(Field::Empty, Field::Text);
            let mut row = RowBlock::Text(Vec::with_capacity(1 << 10));
            row.push(&columns.iter().map(field).collect_vec());
            Ok(row)
        };
        let add = |row| {
            file.add(|block| block.append(&row));
            Ok(())
        };
        let mut converted = self.each_game(&spell, add)?;
        if columns.iter().any(|column| column == ANNOTATED) {
            let note = format!("comments and variations are kept in the column `{ANNOTATED}`");
            converted.notes.push(note);
        }
        file.finish()?;
        new.commit().on(to).map(|()| converted)
    }

    fn columns(&self) -> Result<Vec<String>> {
        let mut columns: Vec<String> = Vec::new();
        let names = |game: WholeGame| Ok(game.fields.into_iter().map(|it| it.0.into()).collect());
        self.each_game(&names, |names: Vec<String>| {
            for name in names {
                columns.extend((!columns.contains(&name)).then_some(name));
            }
            if columns.len() > MOST_COLUMNS {
                return Err(bad_input!("the games have over 1,000 kinds of tag"));
            }
            Ok(())
        })?;
        let place = |column: &String| ORDER.iter().position(|usual| usual == column);
        columns.sort_by_key(|column| place(column).unwrap_or(ORDER.len()));
        Ok(columns)
    }

    /// Threads `shape` the games side by side, and `collect` gets the results in order.
    fn each_game<T: Send>(
        &self,
        shape: &(dyn Fn(WholeGame) -> Result<T> + Sync),
        mut collect: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<Converted> {
        let mut reader = GamesReader::open(self.from, self.names, Needs::Either)?;
        let (path, mut left_out) = (&self.from.path, LeftOut::default());
        let (mut games, mut illegal, passed_over) = (0, 0, &AtomicU64::new(0));
        let read = |written: &WrittenGame, number, setup: &mut GameSetup| {
            let game = WholeGame::new(written, number, setup)?;
            Ok((game.is_illegal, game.has_garbled_header(), shape(game)))
        };
        let hire = || {
            let mut setup = GameSetup::new(self.variant, None);
            move |written: &WrittenGame, place: u64| {
                let number = place - passed_over.load(Relaxed);
                (number, read(written, number, &mut setup))
            }
        };
        reader.side_by_side(self.threads, hire, |written, (number, mut shaped)| {
            // A game that is left out gets no number, which the threads ahead could not know.
            if number != games {
                shaped = read(written, games, &mut GameSetup::new(self.variant, None));
            }
            let row = written.as_row()?;
            let Some((is_illegal, is_garbled, shaped)) = left_out.unless_bad(path, &row, shaped)?
            else {
                return Ok(_ = passed_over.fetch_add(1, Relaxed));
            };
            if is_garbled {
                return Err(bad_input!(
                    "{}: the header is not UTF-8: save the file as CSV UTF-8{OR_NAME_ENCODING}",
                    path.display()
                ));
            }
            (games, illegal) = (games + 1, illegal + u64::from(is_illegal));
            shaped.and_then(&mut collect).at(format_args!("{}:{}", path.display(), row.line))
        })?;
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
}
