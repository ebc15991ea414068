use super::options::FormatFlag;
use super::terminal::{CommandResult, print, print_table};
use crate::base::error::{Locate, Result, bad_input};
use crate::base::input::whole;
use crate::experiment::results::tables::PairCounts;
use crate::render::table::{Format, Table};
use crate::stats::binomial::{clopper_pearson, wilson};
use crate::stats::{Confidence, EloScale, Pentanomial, Sprt};

/// Work out intervals and tests from counts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat stats binomial 172 200")]
pub struct StatsArgs {
    #[command(subcommand)]
    kind: StatsCommand,
}

#[derive(clap::Subcommand)]
enum StatsCommand {
    /// The Wilson and Clopper–Pearson intervals for COUNT out of TOTAL
    #[command(allow_negative_numbers = true)]
    #[command(after_help = "Example:\n  millstat stats binomial 172 200")]
    Binomial {
        /// How often it happened
        #[arg(value_parser = count)]
        count: u64,
        /// Out of how many
        #[arg(value_parser = count)]
        total: u64,
        /// The level of the intervals
        #[arg(long, value_name = "C", default_value = "0.95")]
        confidence: Confidence,
        #[command(flatten)]
        format: FormatFlag,
    },
    /// Elo and log-likelihood ratios from five counts of pair scores, as Fishtest gives them
    #[command(allow_negative_numbers = true)]
    #[command(
        after_help = "Example:\n  millstat stats pentanomial 34 54 63 64 75 --elo0 0 --elo1 10"
    )]
    Pentanomial {
        /// How many pairs scored 0, ½, 1, 1½ and 2
        #[arg(value_names = ["P0", "P1", "P2", "P3", "P4"], num_args = 5, required = true)]
        #[arg(value_parser = count, action = clap::ArgAction::Set)]
        counts: Vec<u64>,
        /// The lead under the null hypothesis
        #[arg(long, value_name = "X", value_parser = Sprt::parse_bound, requires = "elo1")]
        elo0: Option<f64>,
        /// The lead under the alternative
        #[arg(long, value_name = "Y", value_parser = Sprt::parse_bound, requires = "elo0")]
        elo1: Option<f64>,
        #[command(flatten)]
        format: FormatFlag,
    },
}

#[derive(Default, serde::Serialize)]
struct BinomialRow {
    count: u64,
    total: u64,
    confidence: f64,
    wilson_low: f64,
    wilson_high: f64,
    exact_low: f64,
    exact_high: f64,
}

#[derive(Default, serde::Serialize)]
struct PentanomialRow {
    counts: PairCounts,
    elo: f64,
    elo_low: f64,
    elo_high: f64,
    normalized_elo: f64,
    elo0: Option<f64>,
    elo1: Option<f64>,
    llr_logistic: Option<f64>,
    llr_normalized: Option<f64>,
}

fn count(text: &str) -> Result<u64> {
    whole(text, 0..=1_000_000_000_000_000)
}

impl StatsArgs {
    pub fn run(self) -> CommandResult {
        let (table, format) = match self.kind {
            StatsCommand::Binomial { count, total, confidence, format } => {
                (binomial(count, total, confidence)?, format)
            }
            StatsCommand::Pentanomial { counts, elo0, elo1, format } => {
                let counts = Pentanomial(std::array::from_fn(|score| counts[score]));
                (pentanomial(counts, elo0.zip(elo1))?, format)
            }
        };
        match format.format {
            // One long row reads better standing up.
            Format::Table => print(|to| table.transposed().write(Format::Table, to)),
            format => print_table(table, format),
        }
    }
}

fn binomial(count: u64, total: u64, confidence: Confidence) -> Result<Table<'static>> {
    if total == 0 || count > total {
        return Err(bad_input!(
            "TOTAL must be at least 1 and at least COUNT, not {count} out of {total}"
        ));
    }
    let [wilson, exact] = [wilson, clopper_pearson]
        .map(|method| method(count as f64 / total as f64, total as f64, confidence));
    Ok(Table::of([BinomialRow {
        count,
        total,
        confidence: confidence.level(),
        wilson_low: wilson.low,
        wilson_high: wilson.high,
        exact_low: exact.low,
        exact_high: exact.high,
    }]))
}

fn pentanomial(counts: Pentanomial, bounds: Option<(f64, f64)>) -> Result<Table<'static>> {
    if counts.pairs() == 0 {
        return Err(bad_input!("all five counts are 0: give at least one pair"));
    }
    let sprt = bounds.map(|(elo0, elo1)| Sprt::new(elo0, elo1)).transpose().at("--elo0, --elo1")?;
    let llr = |scale| sprt.map(|sprt| Sprt { scale, ..sprt }.llr(&counts));
    let (elo, interval) = counts.fishtest_elo(Confidence::default());
    let (elo0, elo1) = bounds.unzip();
    Ok(Table::of([PentanomialRow {
        counts: counts.into(),
        elo,
        elo_low: interval.low,
        elo_high: interval.high,
        normalized_elo: counts.regularized().0.normalized_elo(),
        elo0,
        elo1,
        llr_logistic: llr(EloScale::Logistic),
        llr_normalized: llr(EloScale::Normalized),
    }]))
}
