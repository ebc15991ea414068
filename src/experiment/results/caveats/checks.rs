//! Finding the caveats of a run.

use itertools::{Itertools, chain};

use super::caveat::Severity::{Note, Serious, Warning};
use super::caveat::{Caveat, CaveatCause, CaveatKind as Kind};
use super::list::{Caveats, only_distinct};
use super::picked::picked;
use super::rough::{is_beyond_doubt, is_worth_a_doubt, so_uncertain, too_few_for, why_rough};
use super::test::state_of_test;
use crate::engine::{PlayerName, PlayerSpec};
use crate::experiment::definition::keys::{ADJUDICATE_PIECES, OPENING_TURNS};
use crate::experiment::definition::{CellInfo, Labels, Plan};
use crate::experiment::metrics::{Metric, Stopped};
use crate::experiment::results::cell::CellResult;
use crate::experiment::results::league::RatedLeague;
use crate::experiment::results::standings::Standing;
use crate::experiment::results::verdict::{Judgement, measure};
use crate::game::Ending;
use crate::render::table::{counted_with, thousands};
use crate::stats::{Design, EXACT_UP_TO, IntervalEstimate};

const AT_THE_CAP: &str = "it reached the cap on games before its stopping rule was met";
const RAISE_THE_CAP: &str = ": raise --games, with --resume";

/// One cell under examination.
struct CellCheck<'a> {
    plan: &'a Plan,
    main: Metric,
    cell: &'a CellInfo,
    result: &'a CellResult,
    /// What `a` and `b` are called.
    names: [String; 2],
}

impl Caveats {
    pub fn find(
        plan: &Plan,
        results: &[CellResult],
        judgements: &[Judgement],
        leagues: &[RatedLeague],
        standings: &[Standing],
    ) -> Self {
        // These read every cell, so they must not be asked for each of them.
        let (labels, main) = (Labels::of(plan), plan.main_metric());
        let of_cells = plan.cells.iter().zip(results).flat_map(|(cell, result)| {
            let names = [&cell.a, &cell.b].map(|engine| labels.label(engine).to_string());
            CellCheck { plan, main, cell, result, names }.all()
        });
        let rough = rough_questions(plan, results, judgements, leagues);
        chain!(
            refereeing(plan),
            of_cells,
            picked(plan, results),
            rough,
            of_standings(plan, results, standings)
        )
        .collect_vec()
        .into()
    }
}

impl CellCheck<'_> {
    fn all(&self) -> Vec<Caveat> {
        let checks = [
            Self::forfeits,
            Self::unplayed,
            Self::adjudicated,
            Self::fallback,
            Self::no_randomness,
            Self::few_distinct,
            Self::one_start,
            Self::estimated_distinct,
            Self::turn_limit,
            Self::game_cap,
            Self::reused_list,
            Self::rough,
        ];
        let placed = |caveat| Caveat {
            cell: Some(self.cell.cell.clone()),
            total: Some(self.result.tally.games),
            ..caveat
        };
        let mut found = checks.iter().filter_map(|check| check(self)).map(placed).collect_vec();
        if let Some(rule) = self.plan.stop_of_cells() {
            // A test does not rest on an interval, and has its own words for one start.
            let others = Caveats::from(chain(refereeing(self.plan), found.clone()).collect_vec())
                .only(|it| ![Kind::Rough, Kind::OneStart].contains(&it.kind));
            let names = self.names.each_ref().map(|it| &**it);
            let state = state_of_test(rule, names, self.cell.only_start(), self.result, &others);
            found.extend(state.map(|text| placed(Caveat::new(Kind::Test, Note, text))));
        }
        found
    }

    fn count(&self, ending: Ending) -> u64 {
        self.result.tally.count(Metric::Ending(ending))
    }

    /// A fact, and what to do about it for those who design the experiment.
    fn advised(&self, fact: &str, advice: &str) -> String {
        match self.plan.is_built_in || self.plan.is_from_file() {
            true => fact.into(),
            false => format!("{fact}. {advice}"),
        }
    }

    fn forfeits(&self) -> Option<Caveat> {
        let [a, b] = self.result.tally.forfeits();
        let engine = (self.cell.a != self.cell.b && a.min(b) == 0)
            .then(|| self.names[usize::from(a == 0)].clone());
        let whose = engine.as_ref().map(|engine| format!(" for {engine}")).unwrap_or_default();
        let text = self.advised(&whose, "With an output folder, forfeits.csv and logs/ tell why");
        let verbs = ["was forfeited, and counts as a loss", "were forfeited, and count as losses"];
        Some(Caveat { engine, ..about_games(Kind::Forfeits, a + b, verbs, &text)? })
    }

    fn unplayed(&self) -> Option<Caveat> {
        let cause = (self.count(Ending::Adjudicated) > 0).then_some(CaveatCause::Tables);
        let limit_tables = format!("Say with {ADJUDICATE_PIECES} where tables may end games");
        let (how, advice) = match cause {
            None => ("over", "Play the run into a new folder, where such openings are drawn again"),
            _ => ("adjudicated", &*limit_tables),
        };
        let player = self.plan.word_for_player();
        let fact =
            format!(" {how} before the {player}s had played a turn, which says nothing of them");
        let text = self.advised(&fact, advice);
        let caveat = about_games(Kind::Unplayed, self.result.unplayed, ["was", "were"], &text)?;
        Some(Caveat { cause, ..caveat })
    }

    fn adjudicated(&self) -> Option<Caveat> {
        let games = self.count(Ending::Adjudicated).saturating_sub(self.result.unplayed);
        let (verbs, how) = match self.plan.is_from_file() {
            true => (["was adjudicated", "were adjudicated"], ", and not played out"),
            false => (
                ["was adjudicated, and counts", "were adjudicated, and count"],
                " as if both sides had played perfectly from there",
            ),
        };
        about_games(Kind::Adjudicated, games, verbs, how)
    }

    fn fallback(&self) -> Option<Caveat> {
        let fallback = |engine: &PlayerName| {
            let PlayerSpec::Perfect(spec) = engine.meaning()? else { return None };
            Some(PlayerName::new(&spec.fallback).familiar().to_string())
        };
        let engines = [&self.cell.a, &self.cell.b].into_iter().filter(|_| self.cell.fallback_plays);
        let fallbacks =
            Some(engines.filter_map(fallback).unique().join(" or ")).filter(|it| !it.is_empty())?;
        let fact = format!(
            "the tables of `perfect` do not reach the start, so {fallbacks} played for it until they did"
        );
        let text = self.advised(&fact, "For perfect play throughout, `solve` the whole game");
        Some(Caveat::new(Kind::Fallback, Serious, text))
    }

    /// What would make its games differ.
    fn advice_for_variety(&self) -> String {
        match self.cell {
            cell if cell.is_from_the_empty_board() && cell.a != cell.b => {
                "For variety, play --opening standard (`opening` in a file)".into()
            }
            cell if cell.opening_turns == Some(0) => {
                format!("For variety, add random turns with {OPENING_TURNS}")
            }
            _ => format!("For more variety raise {OPENING_TURNS}"),
        }
    }

    fn no_randomness(&self) -> Option<Caveat> {
        let tally = Some(&self.result.tally).filter(|it| it.design == Design::Deterministic)?;
        let games = tally.distinct.map(|distinct| distinct.count);
        let (cause, pairs) = match self.cell.design {
            Design::Deterministic => ("there is no randomness".into(), None),
            _ => (only_distinct(tally.distinct_pairs?, tally.pairs, "pair"), tally.distinct_pairs),
        };
        let fact = format!("{cause}, so the same games repeat and no interval is given");
        let text = self.advised(&fact, &self.advice_for_variety());
        Some(Caveat { games, pairs, ..Caveat::new(Kind::NoRandomness, Serious, text) })
    }

    /// Twin games on one opening are no fault, as their pair is one sample.
    fn few_distinct(&self) -> Option<Caveat> {
        let tally = &self.result.tally;
        if tally.design == Design::Deterministic || self.result.unplayed == tally.games {
            return None;
        }
        let (games, pairs) = (tally.distinct?.count, tally.distinct_pairs?);
        let is_few = |distinct: u64, all: u64| 4 * distinct < 3 * all;
        let is_test = self.plan.has_sequential_test();
        let do_pairs_repeat =
            is_few(pairs, tally.pairs) || is_test && self.result.only_repeats_its_list(self.cell);
        let are_games_the_sample =
            tally.design == Design::Independent || tally.pairs == tally.games;
        let (count, pairs) = match are_games_the_sample {
            true if is_few(games, tally.games) => (only_distinct(games, tally.games, "game"), None),
            false if do_pairs_repeat => (only_distinct(pairs, tally.pairs, "pair"), Some(pairs)),
            true | false => return None,
        };
        let fact = format!("{count}, so they show few lines of play");
        let text = self.advised(&fact, &self.advice_for_variety());
        // Who is stronger is a claim about other lines of play too.
        let compares = is_test || self.cell.a != self.cell.b;
        let severity = if compares && do_pairs_repeat { Serious } else { Warning };
        Some(Caveat { games: Some(games), pairs, ..Caveat::new(Kind::FewDistinct, severity, text) })
    }

    fn one_start(&self) -> Option<Caveat> {
        let is_asked =
            self.plan.cells.len() == 1 || self.main.is_about_a() || self.plan.ratings.is_some();
        let is_random = self.result.tally.design != Design::Deterministic;
        let compares = self.cell.a != self.cell.b;
        let start = self.cell.only_start().filter(|_| compares && is_asked && is_random)?;
        let fact = format!(
            "all games are {start}, where engines keep to a few lines of their own, so other openings may \
             put the other ahead"
        );
        let advice = match self.cell.is_from_the_empty_board() {
            true => "To compare the engines, play --opening standard (`opening` in a file)",
            false => "To compare the engines, play from many positions, or add --opening-turns",
        };
        let cause = self.cell.is_from_the_empty_board().then_some(CaveatCause::EmptyBoard);
        Some(Caveat { cause, ..Caveat::new(Kind::OneStart, Serious, self.advised(&fact, advice)) })
    }

    fn estimated_distinct(&self) -> Option<Caveat> {
        let limit = thousands(EXACT_UP_TO as u64);
        let text = format!(
            "beyond {limit}, the number of distinct games is an estimate, good to about 0.2%"
        );
        (!self.result.tally.distinct?.exact)
            .then(|| Caveat::new(Kind::EstimatedDistinct, Note, text))
    }

    fn turn_limit(&self) -> Option<Caveat> {
        // A few long games in a hundred do not change a conclusion.
        let cut_off =
            Some(self.count(Ending::TurnLimit)).filter(|it| 100 * it > self.result.tally.games)?;
        let of_one = "reached `turn_limit` and counts as a draw";
        let of_several = "reached `turn_limit` and count as draws";
        let caveat = about_games(Kind::TurnLimit, cut_off, [of_one, of_several], "")?;
        Some(Caveat { severity: Warning, ..caveat })
    }

    fn game_cap(&self) -> Option<Caveat> {
        let has_run_out = self.result.stopped == Stopped::Cap && self.plan.rating.is_none();
        let tally = Some(&self.result.tally).filter(|_| has_run_out)?;
        let is_test = self.plan.has_sequential_test();
        let is_void = || {
            let voiding = [Self::forfeits, Self::unplayed, Self::few_distinct];
            let found = voiding.iter().filter_map(|check| check(self)).collect_vec();
            Caveats::from(found).void_test().is_some()
        };
        // The ratio stands still where every pair is level, if that is as likely under either bound.
        let is_stuck = tally.pentanomial().0[2] == tally.pairs
            && self.result.sprt_path.last().is_some_and(|(_, llr)| llr.abs() < 0.01);
        let way_on = match () {
            () if tally.design == Design::Deterministic || is_test && is_void() => "",
            () if is_stuck => ", as every pair was level",
            () => RAISE_THE_CAP,
        };
        Some(Caveat::new(Kind::GameCap, Warning, format!("{AT_THE_CAP}{way_on}")))
    }

    fn reused_list(&self) -> Option<Caveat> {
        let openings = self.cell.openings.filter(|_| self.cell.design == Design::Clustered)?;
        let text = format!(
            "the SPRT went through the list of {openings} openings more than once, so its verdict is about this list alone"
        );
        (!self.result.sprt_path.is_empty() && self.result.tally.games > 2 * openings)
            .then(|| Caveat::new(Kind::ReusedList, Serious, text))
    }

    fn estimate(&self, metric: Metric) -> IntervalEstimate {
        self.result.tally.estimate(metric, self.plan.inference)
    }

    /// Of the metric that a verdict rests on. Whatever shows another metric tells of that beside it.
    fn rough(&self) -> Option<Caveat> {
        let is_match = self.plan.cells.len() == 1 && self.cell.a != self.cell.b;
        let deciding = chain([self.main], is_match.then_some(Metric::AScore));
        // A rating shows no cell's metrics, and an engine's score against itself is no finding.
        let is_shown = |metric: &Metric| {
            self.plan.rating.is_none() && (self.cell.a != self.cell.b || !metric.is_about_a())
        };
        let rough = deciding
            .filter(is_shown)
            .map(|metric| (metric, self.estimate(metric)))
            .filter(|(metric, estimate)| is_worth_a_doubt(*metric, estimate));
        let (metric, estimate) =
            rough.min_by_key(|&(metric, estimate)| is_beyond_doubt(metric, estimate))?;
        let has_no_width = estimate.interval.is_some_and(|interval| interval.half_width() == 0.0);
        let is_list_used_up = self.cell.openings.is_some_and(|it| it <= self.result.tally.pairs);
        // A rule that has stopped it would stop it there again.
        let was_stopped = ![Stopped::Games, Stopped::Cap].contains(&self.result.stopped);
        let fact = so_uncertain(&why_rough(metric, &estimate), &[metric.in_words(&self.names[0])]);
        let text = match self.cell.design {
            _ if has_no_width || was_stopped => fact,
            Design::Clustered if is_list_used_up => self.advised(&fact, "It takes more openings"),
            _ => self.advised(&fact, "It takes more games"),
        };
        let severity = if is_beyond_doubt(metric, estimate) { Warning } else { Serious };
        Some(Caveat::new(Kind::Rough, severity, text))
    }
}

fn refereeing(plan: &Plan) -> Option<Caveat> {
    let settings = Some(plan.refereeing.given().join(", ")).filter(|it| !it.is_empty())?;
    let has_odds = plan.refereeing.a_clock != plan.refereeing.b_clock && plan.rating.is_none();
    let severity = if has_odds { Serious } else { Note };
    let text = format!("the games were refereed with {settings}");
    Some(Caveat::new(Kind::Refereeing, severity, text))
}

fn of_standings(plan: &Plan, results: &[CellResult], standings: &[Standing]) -> Vec<Caveat> {
    let labels = Labels::of(plan);
    let timed = standings.iter().map(|it| &it.entrant).filter(|entrant| entrant.is_timed);
    let timed = timed.map(|entrant| &entrant.engine).unique_by(|engine| &***engine).map(|engine| {
        let text = format!(
            "a limit on time makes the rating of {} depend on the machine",
            labels.label(engine)
        );
        Caveat { engine: Some(engine.to_string()), ..Caveat::new(Kind::Timed, Warning, text) }
    });
    // All engines play as many games, so these two hold for all of them.
    let is_rough = standings.iter().flat_map(|it| &it.placement).any(|it| it.rating.is_rough);
    let rough = is_rough.then(|| {
        let text = "with so few games, the interval of a rating is uncertain. It takes more games";
        Caveat::new(Kind::Rough, Serious, text)
    });
    let has_run_out = plan.rating.is_some() && results.iter().any(|it| it.stopped == Stopped::Cap);
    let cap = has_run_out
        .then(|| Caveat::new(Kind::GameCap, Warning, format!("{AT_THE_CAP}{RAISE_THE_CAP}")));
    chain!(timed, rough, cap).collect()
}

/// A serious caveat about so many games, unless there are none.
fn about_games(kind: Kind, games: u64, verbs: [&str; 2], rest: &str) -> Option<Caveat> {
    let text = (games > 0).then(|| counted_with(games, "game", verbs) + rest)?;
    Some(Caveat { games: Some(games), ..Caveat::new(kind, Serious, text) })
}

fn rough_questions(
    plan: &Plan,
    results: &[CellResult],
    judgements: &[Judgement],
    leagues: &[RatedLeague],
) -> Vec<Caveat> {
    let claims = judgements.iter().filter(|judgement| judgement.estimate.is_rough);
    let claims = claims.map(|judgement| format!("the claim {}", judgement.claim.name));
    let is_rough = |measurement| measure(measurement, results, plan.inference).is_rough;
    let contrasts = plan.contrasts.iter().filter(|contrast| is_rough(&contrast.measurement));
    let contrasts = contrasts.map(|contrast| format!("the contrast “{}”", contrast.name));
    let (labels, mut ratings) = (Labels::of(plan), Vec::new());
    for league in leagues.iter().filter(|league| league.has_intervals) {
        let engines = league.engines.iter().filter(|(_, rating, _)| rating.is_rough);
        ratings.extend(engines.map(|(engine, ..)| format!("{}'s rating", labels.label(engine))));
        ratings.extend(league.first_move.is_rough.then(|| "the first move's worth".into()));
    }
    let texts = chain!(too_few_for(claims), too_few_for(contrasts), too_few_for(ratings));
    texts.map(|text| Caveat::new(Kind::Rough, Warning, text)).collect()
}
