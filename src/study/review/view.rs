//! A review as people read it, in the terminal and on the page alike.

use std::path::Path;

use itertools::Itertools;

use super::cited::{CitedGame, FEW_GAMES};
use super::judging::ReviewMetric::{
    self, Decided, DecidingTurn, Lost, LostBy, LostFromOpening, Mistakes,
};
use super::judging::Span;
use super::mistakes::{MistakeRow, probably};
use super::summary::ReviewRow;
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{Labels, Plan};
use crate::experiment::results::doubt_among;
use crate::game::{Game, VariantName};
use crate::render::table::{
    Bounds, Table, Unit, Value, counted, read_rows, read_rows_where, row, thousands,
};

/// The players after so many are left to the table.
const MOST_TOLD: usize = 3;

pub struct ReviewView {
    /// With each level under its name.
    pub rows: Vec<ReviewRow>,
    pub games: Vec<ToldGame>,
    /// It is of so few people's games that it tells each, and counts where it would estimate.
    pub is_of_few_games: bool,
    /// What led up to the players' own turns, if anything is known to have.
    opening: Option<&'static str>,
}

pub struct ToldGame {
    pub cited: CitedGame,
    pub game: Game,
    /// In the order of play.
    pub mistakes: Vec<MistakeRow>,
}

impl ReviewView {
    pub fn of(mut rows: Vec<ReviewRow>, folder: &Path, plan: &Plan) -> Result<Self> {
        let labels = Labels::of(plan);
        labels.relabel(rows.iter_mut().map(|row| &mut row.engine));
        let games = told_games(folder, &labels)?;
        let sides: u64 = rows.iter().filter(|row| row.metric == Lost).map(|row| row.total).sum();
        let is_of_few_games = (sides.div_ceil(2).max(1) as usize..=FEW_GAMES)
            .contains(&games.len())
            && games.iter().all(|told| told.cited.cell.is_empty());
        let opening = match () {
            () if plan.cells.iter().any(|cell| cell.opening_turns > Some(0)) => {
                Some("the random opening")
            }
            () if plan.cells.iter().any(|cell| !cell.opening.is_empty()) => {
                Some("the given opening")
            }
            () => None,
        };
        Ok(Self { rows, games, is_of_few_games, opening })
    }

    pub fn judge_of(&self, variant: &VariantName) -> PlayerName {
        let row = self.rows.iter().find(|row| row.variant == *variant);
        row.map(|row| row.judge.clone()).unwrap_or_default()
    }

    /// With the variant, if there are several.
    pub fn player(&self, row: &ReviewRow) -> String {
        match self.rows[0].variant == self.rows[self.rows.len() - 1].variant {
            true => row.engine.to_string(),
            false => format!("{} in {}", row.engine, row.variant),
        }
    }

    /// How each of the first few players came to lose, a line each.
    pub fn answer(&self) -> String {
        let by_player =
            self.rows.chunk_by(|a, b| (&a.variant, &a.engine) == (&b.variant, &b.engine));
        let text = by_player.filter_map(|own| self.losses(own)).take(MOST_TOLD).join("\n");
        if text.is_empty() { "No game was lost.".into() } else { text }
    }

    fn losses(&self, own: &[ReviewRow]) -> Option<String> {
        let count = |is_it: fn(ReviewMetric) -> bool| -> u64 {
            let counted = own.iter().filter(|row| row.phase == Span::WHOLE && is_it(row.metric));
            counted.map(|row| row.count).sum()
        };
        let lost = Some(count(|metric| metric == Lost)).filter(|&games| games > 0)?;
        let decided = count(|metric| metric == Decided);
        let from_opening = count(|metric| metric == LostFromOpening);
        let forfeited = count(|metric| matches!(metric, LostBy(ending) if ending.is_forfeit()));
        let unexplained = lost.saturating_sub(decided + from_opening + forfeited);
        let most = of_phases(own, Decided).max_by_key(|row| row.count);
        let (phase, probably) = (most.map_or("", |row| row.phase.name()), probably(&own[0].judge));
        let often = if most.is_some_and(|row| row.count < decided) { "most often " } else { "" };
        let some = |games: u64| if lost == 1 { "it".into() } else { thousands(games) };
        let were =
            |games: u64| format!("{} {}", some(games), if games == 1 { "was" } else { "were" });
        let before_its_turn = match self.opening {
            Some(opening) => format!("{opening} had {probably}already lost {}", some(from_opening)),
            None => {
                format!("{} {probably}lost already before their first turn", were(from_opening))
            }
        };
        let causes = [
            (
                decided,
                format!("a mistake {probably}decided {}, {often}while {phase}", some(decided)),
            ),
            (from_opening, before_its_turn),
            (forfeited, format!("{} forfeited", were(forfeited))),
            (
                unexplained,
                format!("{} lost by no mistake that the judge could see", were(unexplained)),
            ),
        ];
        let told =
            causes.into_iter().filter(|(games, _)| *games > 0).map(|cause| cause.1).join("; ");
        Some(format!("{} lost {}: {told}.", self.player(&own[0]), counted(lost, "game")))
    }

    /// A line for each player and phase.
    pub fn digest(&self) -> Table<'static> {
        let is_same = |a: &ReviewRow, b: &ReviewRow| {
            (&a.variant, &a.engine, &a.phase) == (&b.variant, &b.engine, &b.phase)
        };
        let shown = |row: &ReviewRow| match (row.metric, self.is_of_few_games) {
            (DecidingTurn, true) => {
                Value::from(Unit::Plain.round(Bounds::bare(row.bounds.estimate)))
            }
            (DecidingTurn, false) => Unit::Plain.round(row.bounds).into(),
            (_, true) => format!("{} of {}", row.count, row.total).into(),
            (_, false) => Unit::Percent.round(row.bounds).into(),
        };
        let line = |rows: &[ReviewRow]| {
            let of = |metric| rows.iter().find(|row| row.metric == metric).map(shown);
            let mut endings = rows.iter().filter_map(|row| match row.metric {
                LostBy(ending) => Some(format!("{} {ending}", row.count)),
                _ => None,
            });
            let (player, phase) = (self.player(&rows[0]), rows[0].phase.name());
            row![player, phase, of(Mistakes), of(Decided), of(DecidingTurn), endings.join(", ")]
        };
        let has_engines_only = self.rows.iter().all(|row| row.engine.meaning().is_some());
        let player = if has_engines_only { "engine" } else { "player" };
        let columns =
            [player, "phase", "mistakes per turn", "losses decided", "at turn", "losses ended"];
        Table::with_columns(columns, self.rows.chunk_by(is_same).map(line).collect_vec())
    }

    /// Of a metric's intervals by phase.
    pub fn doubt(&self, metric: ReviewMetric) -> Option<String> {
        let name = |row: &ReviewRow| format!("{} while {}", self.player(row), row.phase.name());
        doubt_among(of_phases(&self.rows, metric).map(|row| (name(row), row.rough)))
    }

    /// Each of a game's mistakes in words, with the number of its turn.
    pub fn notes_on(&self, told: &ToldGame) -> Vec<(usize, String)> {
        let judge = self.judge_of(&told.cited.variant);
        let note = |row: &MistakeRow| {
            (row.turn, format!("{} plays {}. {}", row.engine, row.played, row.cost(&judge)))
        };
        told.mistakes.iter().map(note).collect()
    }
}

impl ToldGame {
    /// Two games of a file may have one number.
    pub fn has(&self, mistake: &MistakeRow) -> bool {
        let played = self.game.turns().get(mistake.turn.wrapping_sub(1));
        (&mistake.cell, mistake.game) == (&self.cited.cell, self.cited.game)
            && played.is_some_and(|turn| turn.to_string() == mistake.played)
            && self.game.after(mistake.turn - 1).position().to_string() == mistake.position
    }

    pub fn players(&self) -> String {
        match [&*self.cited.first, &*self.cited.second] {
            ["first", "second"] => "The players are not named".into(),
            [first, second] => format!("{first} moves first against {second}"),
        }
    }
}

pub fn of_phases(rows: &[ReviewRow], metric: ReviewMetric) -> impl Iterator<Item = &ReviewRow> {
    rows.iter().filter(move |row| row.metric == metric && row.phase != Span::WHOLE)
}

fn told_games(folder: &Path, labels: &Labels) -> Result<Vec<ToldGame>> {
    let cited: Vec<CitedGame> = read_rows(folder)?;
    let numbers = cited.iter().map(|cited| cited.game.to_string()).collect_vec();
    let wanted = numbers.iter().map(|number| ("game", &**number)).collect_vec();
    let mut mistakes: Vec<MistakeRow> =
        if cited.is_empty() { Vec::new() } else { read_rows_where(folder, &wanted)? };
    labels.relabel(mistakes.iter_mut().map(|row| &mut row.engine));
    mistakes.sort_by_key(|row| row.turn);
    let tell = |mut cited: CitedGame| {
        let game = cited.replayed()?;
        labels.relabel([&mut cited.first, &mut cited.second]);
        let told = ToldGame { cited, game, mistakes: Vec::new() };
        let own = mistakes.iter().filter(|row| told.has(row)).unique_by(|row| row.turn);
        Some(ToldGame { mistakes: own.cloned().collect(), ..told })
    };
    Ok(cited.into_iter().filter_map(tell).collect())
}
