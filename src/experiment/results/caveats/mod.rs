//! What a reader must know beside the numbers. It is worked out once, when a run ends, and kept in
//! the manifest. Whatever shows a result shows this list.

mod caveat;
mod checks;
mod list;
mod picked;
mod rough;
mod test;

pub use caveat::{Caveat, CaveatKind, Severity};
pub use list::Caveats;
pub use rough::{
    TOO_FEW, doubt_among, is_beyond_doubt, is_worth_a_doubt, so_uncertain, too_few_for, why_rough,
};
pub use test::TestOutcome;
