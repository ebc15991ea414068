//! An experiment as plain data with every default filled in: what the manifest stores, and all
//! that is needed to turn games into tables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::claims::{Claim, Contrast, Landmark};
use super::conditions::Refereeing;
use super::keys;
use super::line::{OpeningLine, is_set_up};
use super::openings::STANDARD;
use super::scales::RatingPlan;
use super::starts::{STANDARD_TURNS, Starts};
use crate::base::error::{Result, bad_input};
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::metrics::{Metric, StopRule};
use crate::game::VariantName;
use crate::render::table::counted;
use crate::stats::{COMPARISON_GROUPS, Confidence, Design, Inference, Sprt};

/// It may stand for another person in every game.
pub const UNKNOWN_PLAYER: &str = "?";
pub const FROM_THE_EMPTY_BOARD: &str = "from the empty board";
/// A cell's groups take up to 50 KB. Beyond so many cells, only a claim or a contrast gets them.
const MOST_GROUPED_UNASKED: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    pub description: String,
    /// What a report opens with. In the answer, `{NAME}` stands for a claim's or contrast's estimate.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub question: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub answer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metric: Option<Metric>,
    pub seed: u64,
    /// For each cell; a cap where there is a stopping rule.
    pub games: u64,
    #[serde(flatten)]
    pub inference: Inference,
    pub stop: Option<StopRule>,
    pub branching: bool,
    pub ratings: Option<Ratings>,
    /// Some of its cells differ in nothing but four or more depths in a row.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_parity: bool,
    /// The engines of `a` are rated on a scale, whose rungs are those of `b`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rating: Option<RatingPlan>,
    /// The games are also summed up all together, whoever played them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_pools: bool,
    pub claims: Vec<Claim>,
    pub contrasts: Vec<Contrast>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Landmark>,
    /// The levels that the experiment calls by name, if that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub levels: Option<Vec<String>>,
    /// For each list, the length of each opening in the order of play, or one length for them all.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub opening_lengths: BTreeMap<String, Vec<u32>>,
    /// The declarations of the other programs that play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub external: Vec<String>,
    /// A hash of each program's files. A folder from before there were hashes has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub contents: BTreeMap<String, String>,
    /// What each revision of a program from git stood for, under a name such as `git:HEAD`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub commits: BTreeMap<String, String>,
    /// For each list, its openings in the order of play.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub opening_lists: BTreeMap<String, Vec<String>>,
    /// The lists with positions that are played under seeded symmetries.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mirrored_lists: Vec<String>,
    /// For each list, the name of its file.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub opening_files: BTreeMap<String, String>,
    #[serde(flatten)]
    pub refereeing: Refereeing,
    /// It writes `turns.csv`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub notes_turns: bool,
    /// Its cells are to be set beside those of another run.
    #[serde(skip)]
    pub is_compared: bool,
    /// It is one of those that `reproduce` plays, whose design is not the user's to change.
    #[serde(skip)]
    pub is_built_in: bool,
    /// The axes that have no column of their own among the fixed ones.
    pub axes: Vec<String>,
    pub cells: Vec<CellInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ratings {
    /// The engine rated zero. With none, the ratings average zero.
    pub anchor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellInfo {
    pub cell: String,
    pub variant: VariantName,
    pub a: PlayerName,
    pub b: PlayerName,
    pub a_depth: Option<u32>,
    pub b_depth: Option<u32>,
    /// The random ones, with those of a standard opening. `None` for games from a file that does not tell.
    pub opening_turns: Option<u32>,
    /// The position if it is set up and the fixed first turns, the name that a list has by its content,
    /// or `standard`.
    pub opening: String,
    /// The length of the list of openings, if there is one.
    pub openings: Option<u64>,
    /// The values of the plan's `axes`.
    pub axes: Vec<String>,
    pub design: Design,
    /// An engine is another program, or is limited by time.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrepeatable: bool,
    /// The tables of a `perfect` do not reach where its games begin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fallback_plays: bool,
    /// The number of pairs after which the games can only repeat, if there is one.
    pub exhausted_after: Option<u64>,
}

/// An experiment's name, with nothing in it that means something to a file system.
pub fn file_name_for(name: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    let name: String = name.chars().take(50).map(safe).collect();
    Some(name.trim_matches('-')).filter(|name| !name.is_empty()).unwrap_or("experiment").into()
}

impl Plan {
    /// Checks what the rest of the program relies on, in a plan that was read from a file.
    pub fn check(&self) -> Result<()> {
        let measurements = self.claims.iter().map(|claim| &claim.measurement);
        let mut measurements = measurements.chain(self.contrasts.iter().map(|c| &c.measurement));
        let fits = |cell: &CellInfo| cell.axes.len() == self.axes.len() && cell.openings != Some(0);
        let is_a_cell = |index: usize| index < self.cells.len();
        let is_sound = self.cells.iter().all(fits)
            && self.marks.iter().flat_map(|mark| &mark.cells).copied().all(is_a_cell)
            && self.rating.as_ref().is_none_or(|rating| rating.fits(self.cells.len()))
            && self.opening_lengths.values().all(|lengths| !lengths.is_empty())
            && self.inference.confidence.level().to_string().parse::<Confidence>().is_ok()
            && measurements.all(|m| !m.cells.is_empty() && m.all_cells().all(is_a_cell));
        if is_sound { Ok(()) } else { Err(bad_input!("its experiment contradicts itself")) }
    }

    /// How it is sampled and refereed, by the keys of an experiment.
    pub fn settings(&self) -> Vec<(&'static str, Option<String>)> {
        let sampling = [
            (keys::SEED.name, Some(self.seed.to_string())),
            (keys::GAMES.name, Some(self.games.to_string())),
            (keys::INTERVAL.name, Some(self.inference.interval.name().into())),
            (keys::TURNS.name, self.notes_turns.then(|| "true".into())),
        ];
        let (sprt, precision) = match self.stop {
            Some(StopRule::Sprt(Sprt { elo0, elo1, scale, alpha, beta })) => {
                let details = format!("{}, alpha {alpha}, beta {beta}", scale.name());
                (Some(format!("{elo0},{elo1} ({details})")), None)
            }
            Some(StopRule::Precision { half_width, metric }) => {
                (None, Some(format!("{half_width} on {}", metric.name())))
            }
            None => (None, None),
        };
        let stopping = [(keys::SPRT, sprt), (keys::PRECISION, precision)];
        [&self.refereeing.settings()[..], &sampling, &stopping].concat()
    }

    /// Whether its tables need the turns of the games, even where no games file is written.
    pub fn needs_turns(&self) -> bool {
        self.branching || self.notes_turns
    }

    pub fn without_questions(self) -> Self {
        Self { claims: Vec::new(), contrasts: Vec::new(), ratings: None, has_parity: false, ..self }
    }

    /// The half-width that its ratings are played to. That rule stops all cells at once.
    pub fn rating_precision(&self) -> Option<f64> {
        match self.stop.filter(|_| self.rating.is_some())? {
            StopRule::Precision { half_width, .. } => Some(half_width),
            StopRule::Sprt(_) => None,
        }
    }

    /// The rule that stops each cell by itself.
    pub fn stop_of_cells(&self) -> Option<StopRule> {
        self.stop.filter(|_| self.rating.is_none())
    }

    /// With so many games in each cell, and no rule to stop it sooner.
    pub fn of_fixed_size(&self, games: u64) -> Self {
        Self { games, stop: None, ..self.clone() }
    }

    pub fn is_self_play(&self) -> bool {
        self.cells.iter().all(|cell| cell.a == cell.b)
    }

    pub fn has_sequential_test(&self) -> bool {
        matches!(self.stop, Some(StopRule::Sprt(_)))
    }

    pub fn has_standard_openings_only(&self) -> bool {
        !self.cells.is_empty() && self.cells.iter().all(CellInfo::has_standard_openings)
    }

    /// Whether its games were read from a file that does not tell how they were played, or by whom.
    pub fn is_from_file(&self) -> bool {
        self.cells.first().is_some_and(|cell| cell.opening_turns.is_none())
    }

    pub fn word_for_player(&self) -> &'static str {
        if self.is_from_file() { "player" } else { "engine" }
    }

    /// The metric that the experiment is about, whether or not it names one.
    pub fn main_metric(&self) -> Metric {
        let watched = self.stop_of_cells().map(|rule| match rule {
            StopRule::Precision { metric, .. } => metric,
            StopRule::Sprt(_) => Metric::AScore,
        });
        (self.metric.or(watched))
            .or(self.claims.first().map(|claim| claim.measurement.metric))
            .or(self.contrasts.first().map(|contrast| contrast.measurement.metric))
            .unwrap_or(if self.is_self_play() { Metric::FirstWinDecided } else { Metric::AScore })
    }

    /// How many turns are played before the engines take over, for each pair in turn and then over
    /// again. `None` for a list in a manifest that does not tell.
    pub fn opening_lengths(&self, cell: &CellInfo) -> Option<Vec<usize>> {
        let listed = || self.opening_lengths.get(&cell.opening).cloned();
        let fixed =
            cell.fixed_opening().map(|line| vec![line.turns.len() as u32]).or_else(listed)?;
        Some(fixed.iter().map(|fixed| (fixed + cell.opening_turns.unwrap_or(0)) as usize).collect())
    }

    /// Where each pair of a cell begins, unless all begin at the start of their variant.
    pub fn set_ups(&self, cell: &CellInfo) -> Option<Starts> {
        let (lines, variant) = (self.set_up_lines(cell)?, cell.variant.meaning()?);
        let position = |text: &String| {
            let given = OpeningLine::parse(text).ok()?.position;
            given.map(|it| variant.rules.fitted(it)).transpose().ok()
        };
        let positions: Option<Vec<_>> = lines.iter().map(position).collect();
        let is_mirrored = self.mirrored_lists.contains(&cell.opening);
        Some(Starts::new(variant, positions?.into_iter(), is_mirrored, self.seed))
    }

    pub fn has_set_ups(&self) -> bool {
        let lists = self.opening_lists.values().flatten();
        lists.chain(self.cells.iter().map(|cell| &cell.opening)).any(|line| is_set_up(line))
    }

    fn set_up_lines<'a>(&'a self, cell: &'a CellInfo) -> Option<&'a [String]> {
        let listed = self.opening_lists.get(&cell.opening);
        let lines = listed.map_or(std::slice::from_ref(&cell.opening), Vec::as_slice);
        lines.iter().any(|line| is_set_up(line)).then_some(lines)
    }

    /// The number of groups that a cell's pairs are tallied in.
    pub fn groups(&self, cell: &CellInfo) -> u64 {
        let combines = |claim: &Claim| claim.measurement.combines_cells() && !claim.each;
        let is_small = self.cells.len() <= MOST_GROUPED_UNASKED && cell.opening_turns.is_some();
        let is_compared = self.is_compared
            || is_small && (self.has_parity || self.ratings.is_some())
            || self.rating.is_some()
            || !self.contrasts.is_empty()
            || self.claims.iter().any(combines);
        let needs_groups = is_compared && cell.design == Design::Paired;
        cell.openings.unwrap_or(if needs_groups { COMPARISON_GROUPS } else { 1 })
    }
}

impl CellInfo {
    /// Its rules and openings, which is all but its engines.
    pub fn setting(&self) -> (&str, &str, Option<u32>) {
        (&self.variant, &self.opening, self.opening_turns)
    }

    pub fn has_known_players(&self) -> bool {
        [&self.a, &self.b].iter().all(|name| !["", UNKNOWN_PLAYER].contains(&&***name))
    }

    /// What every game begins with. `None` where that comes from a list.
    pub fn fixed_opening(&self) -> Option<OpeningLine> {
        OpeningLine::parse(if self.has_standard_openings() { "" } else { &self.opening }).ok()
    }

    pub fn has_standard_openings(&self) -> bool {
        self.opening == STANDARD
    }

    pub fn is_from_the_empty_board(&self) -> bool {
        self.opening.is_empty() && self.opening_turns == Some(0)
    }

    /// Whether only its games can tell that they are a sample, and not a few lines over and over. A
    /// built-in engine against itself is the process that is asked about, however little it varies.
    pub fn is_randomness_in_doubt(&self) -> bool {
        match self.design {
            // The design of a file's games is a guess.
            design if self.opening_turns.is_none() => design == Design::Paired && self.a != self.b,
            Design::Independent | Design::Stratified => {
                self.a != self.b || self.a.meaning().is_none()
            }
            Design::Deterministic | Design::Paired | Design::Clustered => false,
        }
    }

    /// Where the engines take over, in words, if that is the same in every game.
    pub fn only_start(&self) -> Option<&'static str> {
        if self.is_from_the_empty_board() {
            return Some(FROM_THE_EMPTY_BOARD);
        }
        let is_alone =
            self.opening_turns == Some(0) && self.openings.is_none_or(|count| count == 1);
        is_alone.then_some("from one position")
    }

    /// The cell as a message names it.
    pub fn describe(&self) -> String {
        self.describe_as([&self.a, &self.b], &self.opening)
    }

    pub(super) fn describe_as(&self, [a, b]: [&str; 2], opening: &str) -> String {
        let mut text = format!("{a} against {b}");
        if !self.variant.is_empty() {
            text += &format!(" in {}", self.variant);
        }
        let mut turns = self.opening_turns.unwrap_or(0);
        if self.has_standard_openings() {
            text += ", standard openings";
            turns = turns.saturating_sub(STANDARD_TURNS);
        } else if !opening.is_empty() {
            text += &format!(", {}{opening}", if is_set_up(opening) { "" } else { "opening " });
        }
        match turns {
            0 => text,
            _ => format!("{text}, {}", counted(turns, "opening turn")),
        }
    }
}
