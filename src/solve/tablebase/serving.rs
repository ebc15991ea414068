//! Which games a folder of tables serves, and what to do about one that it does not.

use super::lookup::Tablebase;
use crate::base::error::{Error, Result, bad_input};
use crate::game::{Rules, Variant};
use crate::solve::index::sector::Sector;
use crate::solve::value::rules::{ValueRules, check_has_true_values};

impl Tablebase {
    /// Whether their values hold under these rules.
    pub fn serve(&self, rules: &Rules) -> bool {
        ValueRules::of(rules) == self.rules && rules.quiet_limit == 0
    }

    /// Whether they would but for the draws by counting turns.
    pub fn nearly_serve(&self, variant: &Variant) -> bool {
        ValueRules::but_for_the_limit(&self.variant.rules)
            == ValueRules::but_for_the_limit(&variant.rules)
    }

    /// Whether they would, if they were not from a release that ignored the three-piece limit.
    pub fn are_outdated_for(&self, variant: &Variant) -> bool {
        let Rules { three_piece_limit, quiet_limit, .. } = variant.rules;
        self.label.is_early
            && self.nearly_serve(variant)
            && three_piece_limit > 0
            && quiet_limit == 0
    }

    pub fn check_serve(&self, variant: &Variant) -> Result<()> {
        if self.serve(&variant.rules) {
            return Ok(());
        }
        if self.are_outdated_for(variant) {
            return Err(self.outdated(variant));
        }
        check_has_true_values(variant)?;
        let (folder, own) = (self.folder.display(), self.variant);
        Err(bad_input!("the tables in {folder} are for {own}, not for {variant}"))
    }

    /// Says so, and which commands bring them up to date.
    pub fn outdated(&self, variant: &Variant) -> Error {
        self.outdated_until(variant, &self.solves_anew(variant))
    }

    pub fn outdated_until(&self, variant: &Variant, commands: &str) -> Error {
        let (folder, served) = (self.folder.display(), variant.with_no_counting_draws());
        bad_input!(
            "the tables in {folder} are from an earlier release and ignore the three-piece limit, so they \
             serve only {served}. To bring them up to date, give {commands}"
        )
    }

    /// The commands that replace them by as many tables with the limit of that game.
    fn solves_anew(&self, game: &Variant) -> String {
        let mut variant = self.variant;
        variant.rules.three_piece_limit = game.rules.three_piece_limit;
        let folder = self.folder.to_string_lossy();
        let folder = shlex::try_quote(&folder).unwrap_or_default();
        let solve = |flag: &str, sectors: &[Sector]| {
            let most = Sector::most_pieces(sectors).map(|most| format!(" --max-pieces {most}"));
            format!(
                "millstat solve --variant {variant}{flag}{} --out {folder}",
                most.unwrap_or_default()
            )
        };
        let (untimed, timed) = (self.wdl.sectors(), self.distances.sectors());
        let comes_with_wdl =
            |it: &Sector| self.wdl.has(*it) && it.always_has_distances(&variant.rules);
        if untimed.is_empty() {
            format!("`{} --force`", solve("", &timed))
        } else if timed.iter().all(comes_with_wdl) {
            format!("`{} --force`", solve(" --wdl", &untimed))
        } else {
            format!("`{} --force` and then `{}`", solve(" --wdl", &untimed), solve("", &timed))
        }
    }
}
