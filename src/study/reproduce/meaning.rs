//! What the verdicts of a reproduction mean, in plain sentences. Every word that judges a number
//! is chosen by that number.

use itertools::{Itertools, chain};

use super::explanations::{Change, ExplanationRow};
use crate::engine::Effort;
use crate::experiment::results::Verdict;
use crate::experiment::results::tables::ClaimRow;
use crate::render::table::{counted, listed};

pub const THE_PAGE: &str = "Morabaraba is a board game from southern Africa, in which three pieces in a line take one of the \
    other player's. A public page reports figures for its own engine, or computer player, whose code we do not have. We wrote one from its description, and measured the figures again.";
pub const PARITY: [&str; 2] = ["parity-even", "parity-odd"];
const REBUILD: [&str; 2] = ["rebuild-morabaraba", "rebuild-nine"];
/// A measurement within five points of a published figure is called close to it.
const CLOSE: f64 = 0.05;

/// What each claim is about, for those who do not know its name.
const TITLES: [(&str, &str); 10] = [
    ("full-board-random", "Full boards between random players"),
    ("full-board-engine", "Full boards against an engine"),
    ("first-move", "First's wins among decided games"),
    ("nine-less-lopsided", "Nine Men's Morris is less lopsided"),
    ("parity-even", "Old engine: first's wins, even depth"),
    ("parity-odd", "Old engine: first's wins, odd depth"),
    ("rebuild-morabaraba", "New engine against old, Morabaraba"),
    ("rebuild-nine", "New against old, Nine Men's Morris"),
    ("levels", "Each level beats the one below"),
    ("corner", "A corner is a good first move"),
];

/// Also for an explanation, whose name ends in its change.
pub fn title(row: &ClaimRow) -> String {
    let (name, change) = row.claim.split_at(row.claim.find(',').unwrap_or(row.claim.len()));
    TITLES.iter().find(|it| it.0 == name).map_or(name, |it| it.1).to_owned() + change
}

pub struct PlainWords<'a> {
    pub claims: &'a [ClaimRow],
    pub explanations: &'a [ExplanationRow],
}

impl PlainWords<'_> {
    /// At most five sentences, in two paragraphs.
    pub fn in_short(&self) -> String {
        let paragraphs =
            [[Some(self.tally()), self.first_move()], [self.parity(), self.parity_with_slip()]];
        paragraphs.map(|it| it.into_iter().flatten().join(" ")).join("\n").trim_end().into()
    }

    fn tally(&self) -> String {
        let verdicts = [
            (Verdict::Consistent, ["comes out again", "come out again"]),
            (Verdict::Inconclusive, ["is inconclusive", "are inconclusive"]),
            (Verdict::Differs, ["differs", "differ"]),
        ];
        let counts = verdicts.into_iter().filter_map(|(verdict, verbs)| {
            let count = self.claims.iter().filter(|row| row.verdict == verdict).count();
            (count > 0).then(|| format!("{count} {}", verbs[usize::from(count > 1)]))
        });
        let differing = self.claims.iter().filter(|row| row.verdict == Verdict::Differs);
        let meaning = match differing.map(|row| row.engine_dependent).all_equal_value() {
            Ok(true) => {
                ", which shows that our engine behaves otherwise and not that the page is wrong"
            }
            _ => "",
        };
        let claims = counted(self.claims.len(), "published claim");
        format!("Of {claims}, {}{meaning}.", listed(&counts.collect_vec()))
    }

    /// Whether the 86% came out again, and then what the fitted engine makes of it.
    pub fn first_move(&self) -> Option<String> {
        let row = self.claim("first-move")?;
        let (published, ours) = (share(row.published)?, share(row.bounds.estimate)?);
        let verdict = match row.verdict {
            Verdict::Consistent => "came out again",
            Verdict::Inconclusive => "is left open",
            Verdict::Differs => "did not come out again",
        };
        let found = format!(
            "The first player's {published} of the decided games, which are those that are not drawn, {verdict}: we find {ours}."
        );
        let fitted =
            self.changed("first-move", Change::Fitted).filter(|_| row.verdict == Verdict::Differs);
        let why = fitted.and_then(|fitted| {
            let gap = |row: &ClaimRow| Some((row.bounds.estimate? - row.published?).abs());
            let does = if gap(fitted)? < gap(row)? { "comes closer, with" } else { "comes no closer, with" };
            Some(format!(
                "That share depends on the engine, and one that we picked afterwards as the best fit {does} {}.",
                share(fitted.bounds.estimate)?
            ))
        });
        Some(chain([found], why).join(" "))
    }

    pub fn parity(&self) -> Option<String> {
        let [even, odd] = both(PARITY.map(|name| self.claim(name)))?;
        let published = even.published? - odd.published?;
        let at_most = even.bounds.high? - odd.bounds.low?;
        let has_no_effect = at_most < published / 2.0;
        Some(format!(
            "The page's old engine gave the first player {} of the games at an even search depth and {} at an odd one, {} {}{}.",
            share(even.published)?,
            share(odd.published)?,
            if has_no_effect { "but ours shows no such effect:" } else { "and ours gives" },
            measured([even, odd])?,
            at_depths([even, odd]).unwrap_or_default()
        ))
    }

    pub fn parity_with_slip(&self) -> Option<String> {
        let rows = both(PARITY.map(|name| self.changed(name, Change::V0)))?;
        Some(format!(
            "An old engine that judges positions from the wrong side (v0), which we tried only afterwards, gives {}{}, {}.",
            measured(rows)?,
            at_depths(rows).unwrap_or_default(),
            beside_published(rows)?
        ))
    }

    pub fn rebuild(&self) -> Option<String> {
        let plain = both(REBUILD.map(|name| self.claim(name)))?;
        let slip = both(REBUILD.map(|name| self.changed(name, Change::V0)))?;
        Some(format!(
            "Our new engine scores {} against our old one in the two games, and against v0 it scores {}, {}.",
            measured(plain)?,
            measured(slip)?,
            beside_published(slip)?
        ))
    }

    fn claim(&self, name: &str) -> Option<&ClaimRow> {
        self.claims.iter().find(|row| row.claim == name)
    }

    fn changed(&self, name: &str, change: Change) -> Option<&ClaimRow> {
        let changed = self.explanations.iter().filter(|explanation| explanation.change == change);
        changed.map(|explanation| &explanation.row).find(|row| row.claim == name)
    }
}

fn both<T>([one, other]: [Option<T>; 2]) -> Option<[T; 2]> {
    Some([one?, other?])
}

pub fn share(share: Option<f64>) -> Option<String> {
    Some(format!("{:.0}%", 100.0 * share?))
}

fn measured(rows: [&ClaimRow; 2]) -> Option<String> {
    Some(both(rows.map(|row| share(row.bounds.estimate)))?.join(" and "))
}

fn at_depths(rows: [&ClaimRow; 2]) -> Option<String> {
    let [one, other] = both(rows.map(|row| row.engines.0.first()?.effort(Effort::Depth)))?;
    Some(format!(" at depths {one} and {other}"))
}

fn beside_published(rows: [&ClaimRow; 2]) -> Option<String> {
    let is_close = |row: &&ClaimRow| {
        let gap =
            row.bounds.estimate.zip(row.published).map(|(ours, theirs)| (ours - theirs).abs());
        row.verdict != Verdict::Inconclusive && gap.is_some_and(|gap| gap <= CLOSE)
    };
    let differing = rows.iter().filter(|row| row.verdict == Verdict::Differs);
    let differing = differing.filter_map(|row| share(row.bounds.estimate)).collect_vec();
    let differing = match &differing[..] {
        [] => String::new(),
        [one] => format!(", though the {one} still counts as differing"),
        _ => ", though both still count as differing".into(),
    };
    let published = both(rows.map(|row| share(row.published)))?.join(" and ");
    Some(match rows.iter().all(is_close) {
        true => format!("close to the published {published}{differing}"),
        false => format!("where the page has {published}"),
    })
}
