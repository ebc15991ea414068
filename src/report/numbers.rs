//! Numbers as people read them.

use crate::stats::Interval;
use crate::table::Bounds;

pub fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    itertools::join(groups, ",")
}

/// A share as a percentage, with no needless zeros.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}

/// `70.2% (68.1 to 72.3)`, with enough decimals to tell the interval's ends apart.
pub fn with_interval(bounds: impl Into<Bounds>, is_share: bool) -> String {
    let bounds = bounds.into();
    let interval = bounds.interval();
    let Some(value) = bounds.estimate else { return "-".into() };
    let (scale, unit) = if is_share { (100.0, "%") } else { (1.0, "") };
    let half_width = interval.map_or(1.0, |interval| interval.half_width() * scale);
    let decimals = match half_width {
        ..=0.0 | 0.3.. => usize::from(is_share || half_width < 10.0),
        0.03.. => 2,
        0.003.. => 3,
        _ => 4,
    };
    let number = |number: f64| {
        let text = format!("{:.decimals$}", number * scale);
        if text.parse() == Ok(0.0) { text.replace('-', "") } else { text }
    };
    match interval {
        Some(Interval { low, high }) => {
            format!("{}{unit} ({} to {})", number(value), number(low), number(high))
        }
        None => format!("{}{unit}", number(value)),
    }
}
