//! A run's rows as people read them, with each level under its name.

use std::path::Path;

use itertools::Itertools;

use super::clusters::Clusters;
use super::digest;
use super::labels::cell_labels;
use crate::base::error::Result;
use crate::base::input::Named;
use crate::engine::PlayerName;
use crate::experiment::definition::{DepthAxis, Labels, Plan, STANDARD_TURNS, Shard};
use crate::experiment::metrics::{Metric, Stopped};
use crate::experiment::results::tables::{
    BranchingRow, ClaimRow, ContrastRow, CrossRow, OverallRow, PairsRow, ParityRow, RatingRow,
    SprtRow, StandingRow, SummaryRow,
};
use crate::experiment::results::{Caveats, Findings, is_worth_a_doubt, so_uncertain, why_rough};
use crate::game::Side;
use crate::render::table::{
    Table, Unit, Value, capitalised, percent, read_rows, read_rows_where, row,
};
use crate::run::store::{Games, TurnCosts, costs_in};

pub struct RunView<'a> {
    pub plan: &'a Plan,
    pub labels: Labels,
    pub summary: Vec<SummaryRow>,
    /// All games of a file together, whoever played them.
    pub overall: Vec<SummaryRow>,
    /// Only for a run of one cell.
    pub pair: Option<PairsRow>,
    pub claims: Vec<ClaimRow>,
    pub contrasts: Vec<ContrastRow>,
    pub parity: Vec<ParityRow>,
    pub ratings: Vec<RatingRow>,
    pub pairings: Vec<CrossRow>,
    pub standings: Vec<StandingRow>,
    pub branching: Vec<BranchingRow>,
    pub sprt: Vec<SprtRow>,
    /// By cell and engine.
    pub costs: Vec<(String, PlayerName, TurnCosts)>,
    /// Why each cell ended.
    pub stopped: Vec<Stopped>,
    /// How many each cell has.
    pub games: Vec<u64>,
    pub caveats: Caveats,
}

impl<'a> RunView<'a> {
    /// It has the parity effects of the main metric, and of those that are `asked` for.
    pub fn read(folder: &Path, run: &'a Games, asked: &[Metric]) -> Result<Self> {
        let main = run.experiment.main_metric();
        let metrics = asked.iter().chain([&main]).map(|it| ("metric", it.name())).collect_vec();
        let view = Self {
            summary: read_rows(folder)?,
            overall: read_rows(folder)?.into_iter().map(|OverallRow { row }| row).collect(),
            pair: match run.experiment.cells.len() {
                1 => read_rows(folder)?.pop(),
                _ => None,
            },
            claims: read_rows(folder)?,
            contrasts: read_rows(folder)?,
            parity: read_rows_where(folder, &metrics)?,
            ratings: read_rows(folder)?,
            pairings: read_rows(folder)?,
            standings: read_rows(folder)?,
            branching: read_rows(folder)?,
            sprt: read_rows(folder)?,
            costs: if run.experiment.notes_turns { costs_in(folder)? } else { Vec::new() },
            ..Self::without_tables(run)
        };
        Ok(view.relabelled())
    }

    pub fn without_tables(run: &'a Games) -> Self {
        Self {
            games: run.cells.iter().map(|cell| cell.games).collect(),
            stopped: run.cells.iter().map(|cell| cell.stopped).collect(),
            caveats: run.caveats.clone().unwrap_or_default(),
            ..Self::empty(&run.experiment)
        }
    }

    /// What a terminal shows of a run that has just ended: the tables of its first cells.
    pub fn of(findings: &'a Findings, most_cells: usize) -> Self {
        let first_left_out = findings.plan.cells.get(most_cells).map(|cell| &cell.cell);
        let main = findings.plan.main_metric();
        let view = Self {
            summary: SummaryRow::all(findings)
                .take_while(|row| Some(&row.cell.cell) != first_left_out)
                .collect(),
            overall: SummaryRow::overall(findings).collect(),
            pair: PairsRow::all(findings).next().filter(|_| findings.plan.cells.len() == 1),
            claims: ClaimRow::all(findings).collect(),
            contrasts: ContrastRow::all(findings).collect(),
            parity: ParityRow::all(findings, |metric| metric == main).collect(),
            games: findings.results.iter().map(|result| result.tally.games).collect(),
            ratings: RatingRow::all(findings).collect(),
            pairings: CrossRow::all(findings).collect(),
            standings: StandingRow::all(findings),
            stopped: findings.results.iter().map(|result| result.stopped).collect(),
            caveats: findings.caveats.clone(),
            ..Self::empty(&findings.plan)
        };
        view.relabelled()
    }

    pub fn empty(plan: &'a Plan) -> Self {
        Self {
            plan,
            labels: Labels::of(plan),
            parity: Vec::new(),
            games: Vec::new(),
            summary: Vec::new(),
            overall: Vec::new(),
            pair: None,
            claims: Vec::new(),
            contrasts: Vec::new(),
            ratings: Vec::new(),
            pairings: Vec::new(),
            standings: Vec::new(),
            branching: Vec::new(),
            sprt: Vec::new(),
            costs: Vec::new(),
            stopped: Vec::new(),
            caveats: Caveats::default(),
        }
    }

    pub fn relabelled(mut self) -> Self {
        let labels = &self.labels;
        let cells = (self.summary.iter_mut().map(|row| &mut row.cell))
            .chain(self.branching.iter_mut().map(|row| &mut row.cell))
            .chain(self.sprt.iter_mut().map(|row| &mut row.cell));
        cells.for_each(|cell| cell.relabel(labels));
        labels.relabel(self.costs.iter_mut().map(|cost| &mut cost.1));
        labels.relabel(self.ratings.iter_mut().map(|row| &mut row.engine));
        self.ratings.iter_mut().for_each(|row| row.opening = labels.opening(&row.opening));
        labels
            .relabel(self.pairings.iter_mut().flat_map(|row| [&mut row.engine, &mut row.opponent]));
        labels.relabel(self.standings.iter_mut().map(|row| &mut row.engine));
        for row in &mut self.parity {
            labels.relabel_openings(&mut row.axes);
            // A name with its depth left out would pass for a level.
            if row.axis != DepthAxis::Both {
                row.opponent = labels.label(&PlayerName::new(&row.opponent)).to_string();
            }
        }
        self.claims.iter_mut().for_each(|row| relabel_claim(self.plan, row));
        self
    }

    pub fn rows_of(&self, metric: Metric) -> Vec<&SummaryRow> {
        self.summary.iter().filter(|row| row.metric == metric).collect()
    }

    /// What makes some intervals of these metrics uncertain, if anything does.
    pub fn doubt(&self, metrics: impl IntoIterator<Item = Metric>) -> Option<String> {
        let mut metrics = metrics.into_iter().unique_by(|metric| metric.name()).collect_vec();
        // The Elo follows from the score.
        if metrics.contains(&Metric::AScore) {
            metrics.retain(|&metric| metric != Metric::Elo);
        }
        let causes = metrics
            .into_iter()
            .filter_map(|metric| Some((self.cause_of_doubt(metric)?, self.in_words(metric))));
        let causes = causes.collect_vec();
        let told = causes.iter().map(|(cause, _)| cause).unique().map(|own @ (cause, more)| {
            let metrics =
                causes.iter().filter(|it| it.0 == *own).map(|it| it.1.clone()).collect_vec();
            let others = more.then_some(", as in other cells");
            so_uncertain(cause, &metrics) + others.unwrap_or_default()
        });
        told.reduce(|all, next| format!("{all}. {}", capitalised(&next)))
    }

    /// That of the first cell where the interval is rough, and whether there are more such cells.
    fn cause_of_doubt(&self, metric: Metric) -> Option<(String, bool)> {
        let rows = self.rows_of(metric);
        let is_shown = |row: &SummaryRow| row.cell.a != row.cell.b || !metric.is_about_a();
        let mut rough =
            rows.iter().positions(|row| is_shown(row) && is_worth_a_doubt(metric, &row.estimate()));
        let first = rough.next()?;
        let place = (rows.len() > 1).then(|| format!("for {}, ", cell_labels(&rows)[first]));
        Some((
            place.unwrap_or_default() + &why_rough(metric, &rows[first].estimate()),
            rough.next().is_some(),
        ))
    }

    /// Nothing is known of them for the games of a file.
    pub fn clusters(&self) -> Option<Clusters<'a>> {
        let is_known = !self.plan.is_from_file();
        is_known.then(|| Clusters::new(self.plan, &self.games, &self.caveats, Shard::WHOLE))
    }

    pub fn usual_digest(&self) -> digest::SummaryDigest {
        digest::summary(&self.summary, &digest::usual_metrics(self.plan, &self.summary))
    }

    /// The scores of `a` in the cells where it meets another player.
    pub fn scores_against_others(&self) -> Vec<&SummaryRow> {
        self.rows_of(Metric::AScore).into_iter().filter(|row| row.cell.a != row.cell.b).collect()
    }

    /// A digest of the summary, with why each cell ended if it had a rule for that.
    pub fn cells_table(&self, mut digest: Table<'static>) -> Table<'static> {
        if self.plan.stop.is_some() {
            let reasons = self.stopped.iter().map(|reason| reason.name().into());
            digest = digest.with_column("stopped", reasons.collect_vec());
        }
        let cells = self.plan.cells.iter().map(|cell| std::slice::from_ref(&cell.cell));
        self.marked(self.headed(digest), cells)
    }

    /// What a digest's cells have in common. The summary shows only the length of standard openings.
    pub fn shared_settings(&self, of_digest: &str) -> String {
        match self.plan.has_standard_openings_only() {
            true => of_digest
                .replace(&format!("opening_turns = {STANDARD_TURNS}"), "opening = standard"),
            false => of_digest.into(),
        }
    }

    /// With people called players.
    pub fn headed(&self, mut table: Table<'static>) -> Table<'static> {
        for heading in table.columns.iter_mut().filter(|it| *it == "engine") {
            *heading = self.plan.word_for_player().into();
        }
        table
    }

    /// The results of `a` in a run of one cell, by side.
    pub fn sides_table(&self) -> Option<Table<'static>> {
        let sides = [
            ("as first", Metric::AScoreAs(Side::First)),
            ("as second", Metric::AScoreAs(Side::Second)),
            ("in all", Metric::AScore),
        ];
        let line = |((side, metric), [wins, draws, losses]): (_, [u64; 3])| {
            let score = self.rows_of(metric).first().map(|row| Unit::Percent.round(row.bounds));
            row![side, wins, draws, losses, score]
        };
        let rows = sides.into_iter().zip(self.pair.as_ref()?.results()).map(line).collect_vec();
        let (a, score) = (&self.summary.first()?.cell.a, format!("score ({})", self.interval()));
        Some(Table::with_columns([&**a, "wins", "draws", "losses", &score], rows))
    }

    pub fn claims_table(&self) -> Table<'static> {
        self.marked(digest::claims(&self.claims), self.claims.iter().map(|row| &row.cells.0[..]))
    }

    pub fn contrasts_table(&self) -> Table<'static> {
        let cells = self.contrasts.iter().map(|row| &row.cells.0[..]);
        self.marked(digest::contrasts(&self.contrasts), cells)
    }

    /// With a column for what spoils the results of each row's cells, if anything does.
    fn marked<'b>(
        &self,
        table: Table<'static>,
        rows: impl Iterator<Item = &'b [String]>,
    ) -> Table<'static> {
        let marks = rows.map(|cells| self.caveats.of(cells).marks()).collect_vec();
        let is_unspoilt = marks.iter().all(|mark| *mark == Value::Empty);
        if is_unspoilt { table } else { table.with_column("caveats", marks) }
    }

    /// Such as "95% interval".
    pub fn interval(&self) -> String {
        format!("{} interval", percent(self.plan.inference.confidence.level()))
    }

    /// What a league played: its variant, and its opening if others had another.
    pub fn setting_of(&self, row: &RatingRow) -> String {
        let is_shared = self.ratings.iter().all(|other| other.opening == row.opening);
        let parts = [&*row.variant, if is_shared { "" } else { &row.opening }];
        parts.iter().filter(|part| !part.is_empty()).join(", ")
    }

    /// A metric in words, with engine `a` named where it is one and the same.
    pub fn in_words(&self, metric: Metric) -> String {
        let engine = self.summary.iter().map(|row| &*row.cell.a).all_equal_value();
        metric
            .in_words(engine.unwrap_or(&format!("the {} named first", self.plan.word_for_player())))
    }
}

pub fn relabel_claim(plan: &Plan, row: &mut ClaimRow) {
    let labels = Labels::among(plan, row.engines.0.iter());
    labels.relabel(&mut row.engines.0);
    row.openings = row.openings.split("; ").map(|it| labels.opening(it)).join("; ");
}
