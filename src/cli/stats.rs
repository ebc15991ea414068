use super::options::FormatFlag;
use super::terminal::{Outcome, print, print_table};
use crate::error::{Locate, Result, bad_input};
use crate::input::whole;
use crate::report::{Format, Table, Value, row};
use crate::stats::binomial::{clopper_pearson, wilson};
use crate::stats::{Confidence, EloScale, Pentanomial, Sprt};

/// Work out intervals and tests from counts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  millstat stats binomial 172 200")]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// The Wilson and Clopper–Pearson intervals for COUNT out of TOTAL
    #[command(
        allow_negative_numbers = true,
        after_help = "Example:\n  millstat stats binomial 172 200"
    )]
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

fn count(text: &str) -> Result<u64> {
    whole(text, 0..=1_000_000_000_000_000)
}

impl Args {
    pub fn run(self) -> Outcome {
        let (table, format) = match self.kind {
            Kind::Binomial { count, total, confidence, format } => {
                (binomial(count, total, confidence)?, format)
            }
            Kind::Pentanomial { counts, elo0, elo1, format } => {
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
    let row =
        row![count, total, confidence.level(), wilson.low, wilson.high, exact.low, exact.high];
    Ok(Table::new("count,total,confidence,wilson_low,wilson_high,exact_low,exact_high", [row]))
}

fn pentanomial(counts: Pentanomial, bounds: Option<(f64, f64)>) -> Result<Table<'static>> {
    if counts.pairs() == 0 {
        return Err(bad_input!("all five counts are 0: give at least one pair"));
    }
    let sprt = bounds.map(|(elo0, elo1)| Sprt::new(elo0, elo1)).transpose().at("--elo0, --elo1")?;
    let llr = |scale| sprt.map(|sprt| Sprt { scale, ..sprt }.llr(&counts));
    let ((elo, interval), (elo0, elo1)) =
        (counts.fishtest_elo(Confidence::default()), bounds.unzip());
    let row = [
        counts.0.map(Value::from).to_vec(),
        row![elo, interval.low, interval.high, counts.regularized().0.normalized_elo()],
        row![elo0, elo1, llr(EloScale::Logistic), llr(EloScale::Normalized)],
    ];
    let columns =
        "p0,p1,p2,p3,p4,elo,elo_low,elo_high,normalized_elo,elo0,elo1,llr_logistic,llr_normalized";
    Ok(Table::new(columns, [row.concat()]))
}
