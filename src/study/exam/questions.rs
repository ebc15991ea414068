//! An exam's positions, each with the turns that keep its true value.

use std::io::Read;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::base::dice::short_hash;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::file::{self, OR_NAME_ENCODING, TextFile};
use crate::base::input::sheet::Sheet;
use crate::game::{Game, Position, Symmetry, Turn, Variant, parse_turns};
use crate::render::table::{Table, counted_with};
use crate::solve::are_alike_but_for_draws;

const BUILT_IN: [(&str, &str); 2] = [
    ("morabaraba", include_str!("morabaraba.csv")),
    ("nine-mens-morris", include_str!("nine-mens-morris.csv")),
];
const COLUMNS: [&str; 2] = ["position", "best"];
const MOST_QUESTIONS: usize = 1_000_000;

pub struct Question {
    pub position: Position,
    pub best: Vec<Turn>,
}

#[derive(Default, Serialize)]
struct QuestionRow {
    position: String,
    best: String,
    variant: String,
}

/// No two are alike up to symmetry.
pub struct Questions {
    pub variant: Variant,
    pub all: Vec<Question>,
}

impl Questions {
    pub fn built_in(variant: Variant) -> Result<Self> {
        let text = BUILT_IN.iter().find(|it| {
            it.0.parse()
                .is_ok_and(|own: Variant| are_alike_but_for_draws(&own.rules, &variant.rules))
        });
        let (name, text) = text.ok_or_else(|| {
            bad_input!(
                "there are built-in positions only for morabaraba and nine-mens-morris. For {variant}, give your own \
                 with --positions, which `solve` and `exam --tables` can make"
            )
        })?;
        // Their answers are the same with the usual limit and with none.
        let limits = [0, Variant::default().rules.three_piece_limit];
        if !limits.contains(&variant.rules.three_piece_limit) || variant.rules.quiet_limit > 0 {
            return Err(bad_input!(
                "the built-in answers do not hold under the limits of {variant}: give your own with --positions"
            ));
        }
        Self::parse(text.as_bytes(), name, Some(variant), &mut Vec::new())
    }

    /// With no `variant`, they are of the game that the file names.
    pub fn read(
        file: &TextFile,
        variant: Option<Variant>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        Self::parse(file::open_as(file)?, &file.path.display().to_string(), variant, notes)
    }

    fn parse(
        source: impl Read,
        name: &str,
        mut variant: Option<Variant>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let is_header =
            |names: &[String]| COLUMNS.iter().all(|column| names.iter().any(|it| it == column));
        let mut sheet = Sheet::find(source, name, is_header)?.ok_or_else(|| {
            bad_input!("{name} has no header line with the columns `position` and `best`")
        })?;
        sheet.advice = OR_NAME_ENCODING;
        let columns =
            [sheet.column(&["position"])?, sheet.column(&["best"])?, sheet.column(&["variant"])?];
        let (mut all, mut seen, mut repeats) = (Vec::new(), FxHashSet::default(), 0_u64);
        while let Some(row) = sheet.next_row()? {
            let [position, best, named] = columns.map(|column| column.map_or("", |it| row.get(it)));
            let place = format_args!("{name}:{}", row.line);
            let game = *variant.insert(game_of_row(named, variant).at(place)?);
            let question = Question::parse(position, best, &game).at(place)?;
            match seen.insert(Symmetry::canonical(&game.rules.board, question.position).0) {
                true => all.push(question),
                false => repeats += 1,
            }
            if all.len() > MOST_QUESTIONS {
                return Err(bad_input!("{name} has over 1,000,000 positions, which is the limit"));
            }
        }
        if repeats > 0 {
            let verbs = [
                "repeats an earlier one, and is left out",
                "repeat earlier ones, and are left out",
            ];
            let repeated = counted_with(repeats, "position", verbs);
            notes.push(format!("{name}: up to symmetry, {repeated}"));
        }
        let variant = variant.filter(|_| !all.is_empty());
        Ok(Self { variant: variant.ok_or_else(|| bad_input!("{name} holds no position"))?, all })
    }

    pub fn table(&self) -> Table<'_> {
        Table::of(self.all.iter().map(|it| QuestionRow {
            position: it.position.to_string(),
            best: it.best.iter().join(" "),
            variant: self.variant.to_string(),
        }))
    }

    /// A name for them, wherever their file lies.
    pub fn name(&self) -> String {
        let line = |Question { position, best }: &Question| {
            format!("{position} {}", best.iter().join(" "))
        };
        short_hash(&self.all.iter().map(line).join("\n"))
    }
}

/// `chosen` is the game that was asked for, or that of the rows before.
fn game_of_row(named: &str, chosen: Option<Variant>) -> Result<Variant> {
    if named.trim().is_empty() {
        return chosen.ok_or_else(|| {
            bad_input!("no column `variant` names its game: name it with --variant")
        });
    }
    let own = Variant::from_any_name(named).at("`variant`")?;
    let played = chosen.unwrap_or(own);
    own.check_is_played_as(&played).map(|()| played)
}

impl Question {
    fn parse(position: &str, best: &str, variant: &Variant) -> Result<Self> {
        let position = variant.position(position).at("`position`")?;
        let best = parse_turns(best).at("`best`")?;
        let game = Game::from_position(*variant, position);
        if let Some(outcome) = game.outcome() {
            return Err(bad_input!("`position`: the game is over there, as {}", outcome.reason()));
        }
        if best.is_empty() {
            return Err(bad_input!(
                "`best` is empty: list the turns that keep the true value, with spaces between"
            ));
        }
        let checked = best.iter().try_for_each(|&turn| game.check(turn));
        checked.at(format_args!("`best` in {variant}"))?;
        Ok(Self { position, best })
    }
}
