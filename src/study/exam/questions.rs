//! An exam's positions, each with the turns that keep its true value.

use std::io::Read;

use itertools::Itertools;
use serde::Serialize;

use crate::base::dice::short_hash;
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::file::{self, OR_NAME_ENCODING, TextFile};
use crate::base::input::sheet::Sheet;
use crate::game::{Game, Position, Turn, Variant, parse_turns};
use crate::render::table::Table;
use crate::solve::have_same_values;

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
}

pub struct Questions(pub Vec<Question>);

impl Questions {
    pub fn built_in(variant: &Variant) -> Result<Self> {
        let text = BUILT_IN.iter().find(|it| {
            it.0.parse().is_ok_and(|own: Variant| have_same_values(&own.rules, &variant.rules))
        });
        let (name, text) = text.ok_or_else(|| {
            bad_input!(
                "there are built-in positions only for morabaraba and nine-mens-morris. For {variant}, give your own \
                 with --positions, which `solve` and `exam --tables` can make"
            )
        })?;
        Self::parse(text.as_bytes(), name, variant)
    }

    pub fn read(file: &TextFile, variant: &Variant) -> Result<Self> {
        Self::parse(file::open_as(file)?, &file.path.display().to_string(), variant)
    }

    fn parse(source: impl Read, name: &str, variant: &Variant) -> Result<Self> {
        let is_header =
            |names: &[String]| COLUMNS.iter().all(|column| names.iter().any(|it| it == column));
        let mut sheet = Sheet::find(source, name, is_header)?.ok_or_else(|| {
            bad_input!("{name} has no header line with the columns `position` and `best`")
        })?;
        sheet.advice = OR_NAME_ENCODING;
        let columns: Vec<_> = COLUMNS.iter().map(|column| sheet.column(&[column])).try_collect()?;
        let mut questions = Vec::new();
        while let Some(row) = sheet.next_row()? {
            let [position, best] = [0, 1].map(|at| row.get(columns[at].unwrap_or(at)));
            questions.push(
                Question::parse(position, best, variant).at(format_args!("{name}:{}", row.line))?,
            );
            if questions.len() > MOST_QUESTIONS {
                return Err(bad_input!("{name} has over 1,000,000 positions, which is the limit"));
            }
        }
        if questions.is_empty() {
            Err(bad_input!("{name} holds no position"))
        } else {
            Ok(Self(questions))
        }
    }

    pub fn table(&self) -> Table<'_> {
        Table::of(self.0.iter().map(|it| QuestionRow {
            position: it.position.to_string(),
            best: it.best.iter().join(" "),
        }))
    }

    /// A name for them, wherever their file lies.
    pub fn name(&self) -> String {
        short_hash(
            &self
                .0
                .iter()
                .map(|it| format!("{} {}", it.position, it.best.iter().join(" ")))
                .join("\n"),
        )
    }
}

impl Question {
    fn parse(position: &str, best: &str, variant: &Variant) -> Result<Self> {
        let position = variant.position(position).at("`position`")?;
        let (game, best) =
            (Game::from_position(*variant, position), parse_turns(best).at("`best`")?);
        if let Some(outcome) = game.outcome() {
            return Err(bad_input!("`position`: the game is over there, as {}", outcome.reason()));
        }
        if best.is_empty() {
            return Err(bad_input!(
                "`best` is empty: list the turns that keep the true value, with spaces between"
            ));
        }
        best.iter()
            .try_for_each(|&turn| game.check(turn))
            .at(format_args!("`best` in {variant}"))?;
        Ok(Self { position, best })
    }
}
