//! A run's games with all that is known of their cells, as a regression wants them.

use std::iter;
use std::path::Path;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::absent::to_repeat;
use crate::base::error::{Error, Locate, Result, bad_input};
use crate::base::input::{Named, whole};
use crate::experiment::definition::{CellInfo, Plan};
use crate::experiment::results::Caveats;
use crate::experiment::results::tables::CellColumns;
use crate::game::Side;
use crate::render::table::{Table, Value, cells_of, counted, row};
use crate::run::archive::{GameRow, GamesReader, WrittenGame};
use crate::run::store::{Games, GamesFormat, Manifest};
use crate::study::report::Clusters;

/// They follow those of the cell.
const OF_THE_GAME: [&str; 8] =
    ["game", "pair", "a_side", "a_score", "first_score", "ending", "turns", "cluster"];

#[derive(Default, Serialize)]
struct CellPart {
    cell: CellColumns,
    /// Where both engines have the same.
    depth: Option<u32>,
    a_name: String,
    b_name: String,
}

pub struct TidyGames<'a> {
    plan: &'a Plan,
    games: GamesFile,
    clusters: Clusters<'a>,
    /// Each cell's place in the plan, by its name.
    places: FxHashMap<&'a str, usize>,
    /// The cell of the last game, with its columns.
    last_cell: Option<(usize, Vec<Value>)>,
    /// What has cut the table short.
    failure: Option<Error>,
    /// What to know before fitting a model to it.
    pub note: Option<String>,
}

enum GamesFile {
    Text(GamesReader, Option<Box<WrittenGame>>),
    #[cfg(feature = "parquet")]
    Parquet(Box<dyn Iterator<Item = std::io::Result<Vec<String>>>>, Vec<String>),
}

impl<'a> TidyGames<'a> {
    pub fn open(folder: &Path, manifest: &'a Manifest, caveats: &Caveats) -> Result<Self> {
        let name = folder.display();
        let run @ Games { experiment: plan, .. } = manifest.job.played().ok_or_else(|| {
            let job = manifest.job.description();
            bad_input!("--tidy needs the games of one run, and {name} is {job}")
        })?;
        let format = GamesFormat::of_run(folder, manifest)?.ok_or_else(|| {
            let again = to_repeat(folder, manifest);
            bad_input!("--tidy needs the games, and {name} holds none. To write them: {again}")
        })?;
        let counts = run.cells.iter().map(|cell| cell.games).collect_vec();
        let clusters = Clusters::new(plan, &counts, caveats, run.shard);
        let note = clusters.openings().map(|openings| {
            let games = counted(run.count(), "game");
            format!("the {games} come from {openings}, so a model needs errors that are clustered by `cluster`")
        });
        Ok(Self {
            plan,
            games: GamesFile::open(&folder.join(format.file_name()), format)?,
            clusters,
            places: plan.cells.iter().map(|cell| &*cell.cell).zip(0..).collect(),
            last_cell: None,
            failure: None,
            note,
        })
    }

    /// Its rows are read as they are written. Ask `finish` whether they were all.
    pub fn table(&mut self) -> Table<'_> {
        let pattern = CellPart { cell: CellColumns::blank(self.plan), ..CellPart::default() };
        let columns = cells_of(&pattern).into_iter().map(|(name, _)| name);
        let rows = iter::from_fn(|| {
            self.next_row().unwrap_or_else(|failure| {
                self.failure = Some(failure);
                None
            })
        });
        Table::with_columns(columns.chain(OF_THE_GAME.map(Into::into)), rows)
    }

    pub fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    fn next_row(&mut self) -> Result<Option<Vec<Value>>> {
        let Some(game) = self.games.next_game()? else { return Ok(None) };
        let place = format_args!("line {} of the games", game.line);
        let cell = self.places.get(game.cell.unwrap_or_default());
        let cell = *cell.ok_or_else(|| bad_input!("{place}: this game is not of this run"))?;
        let number = whole(game.game.unwrap_or_default(), 0..=u64::MAX).at("`game`").at(place)?;
        let (winner, a_side) = (game.winner().at(place)?, Side::of_game(number));
        let score = |side| winner.map_or(Value::Real(0.5), |it| u32::from(it == side).into());
        let own = row![
            number,
            number / 2,
            a_side.name(),
            score(a_side),
            score(Side::First),
            game.ending,
            game.turns.and_then(|turns| turns.parse::<u64>().ok()),
            self.clusters.number(cell, number, game.moves.unwrap_or_default()),
        ];
        self.last_cell.take_if(|(last, _)| *last != cell);
        let of_cell = || (cell, cell_part(self.plan, &self.plan.cells[cell]));
        let (_, shared) = self.last_cell.get_or_insert_with(of_cell);
        Ok(Some(shared.iter().cloned().chain(own).collect()))
    }
}

fn cell_part(plan: &Plan, cell: &CellInfo) -> Vec<Value> {
    let part = CellPart {
        cell: CellColumns::new(plan, cell),
        depth: cell.a_depth.filter(|_| cell.a_depth == cell.b_depth),
        a_name: cell.a.bare(),
        b_name: cell.b.bare(),
    };
    cells_of(&part).into_iter().map(|(_, value)| value).collect()
}

impl GamesFile {
    fn open(path: &Path, format: GamesFormat) -> Result<Self> {
        match format {
            GamesFormat::Csv | GamesFormat::Gzip => {
                GamesReader::of_moves(&path.into()).map(|reader| Self::Text(reader, None))
            }
            #[cfg(feature = "parquet")]
            GamesFormat::Parquet => {
                use crate::base::error::OnPath;
                let lines = crate::run::store::rows::parquet_lines(path).on(path)?;
                Ok(Self::Parquet(Box::new(lines.skip(1)), Vec::new()))
            }
        }
    }

    fn next_game(&mut self) -> Result<Option<GameRow<'_>>> {
        match self {
            Self::Text(reader, game) => {
                *game = reader.next_game()?.map(Box::new);
                game.as_deref().map(WrittenGame::as_row).transpose()
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(lines, line) => {
                let Some(next) = lines.next() else { return Ok(None) };
                *line = next.map_err(|cause| bad_input!("games.parquet: {cause}"))?;
                let [cell, game, _, _, _, _, result, ending, turns, moves] =
                    std::array::from_fn(|column| line.get(column).map(String::as_str));
                Ok(Some(GameRow { cell, game, result, ending, turns, moves, ..GameRow::default() }))
            }
        }
    }
}
