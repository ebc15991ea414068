//! The tables of round robins and gauntlets.

use super::bounded;
use crate::claims::Findings;
use crate::game::Side;
use crate::measure::Metric;
use crate::report::{Table, row};
use crate::stats::ratings::Rating;

pub fn ratings(findings: &Findings) -> Table<'_> {
    let rows = (1_u32..).zip(&findings.leagues).flat_map(|(number, league)| {
        let cell = &findings.plan.cells[league.cells[0]];
        let columns = |rating: &Rating| {
            let interval = Some(rating.interval).filter(|_| !league.is_deterministic);
            // The fit is not known to more digits than these.
            let [elo, low, high] =
                [Some(rating.elo), interval.map(|i| i.low), interval.map(|i| i.high)]
                    .map(|elo| elo.map(|elo| (elo * 100.0).round() / 100.0));
            row![elo, low, high]
        };
        league.engines.iter().map(move |(engine, rating, games)| {
            let setting = row![number, &cell.opening, cell.opening_turns];
            let first_move = columns(&league.first_move);
            [row![&cell.variant, engine], columns(rating), row![*games], first_move, setting]
                .concat()
        })
    });
    let columns = "variant,engine,elo,low,high,games,\
                   first_move_elo,first_move_low,first_move_high,league,opening,opening_turns";
    Table::new(columns, rows)
}

/// Each pairing, once from either side.
pub fn cross_table(findings: &Findings) -> Table<'_> {
    let leagues = (1_u32..).zip(&findings.leagues);
    let cells = leagues.flat_map(|(number, league)| league.cells.iter().map(move |&c| (number, c)));
    let rows = cells.flat_map(|(league, cell)| {
        let (tally, cell) = (&findings.results[cell].tally, &findings.plan.cells[cell]);
        let [first, second] = [Side::First, Side::Second].map(|side| tally.a_results(side));
        let [wins, draws, losses] = [0, 1, 2].map(|result| first[result] + second[result]);
        let score = tally.estimate(Metric::AScore, findings.plan.inference);
        let sides = [
            (row![&cell.a, &cell.b, wins, draws, losses], score),
            (row![&cell.b, &cell.a, losses, draws, wins], score.complement()),
        ];
        sides.map(|(results, score)| {
            [row![&cell.variant], results, bounded(&score), row![tally.games, league]].concat()
        })
    });
    Table::new("variant,engine,opponent,wins,draws,losses,score,low,high,games,league", rows)
}
