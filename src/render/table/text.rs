//! Users' text, kept text wherever it is written.

/// Text on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    escape(text, |_| None)
}

pub fn escape(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let plain = |c: char| if c.is_control() { ' ' } else { c }.to_string();
    text.chars().map(|c| special(c).unwrap_or_else(|| plain(c))).collect()
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
pub fn guarded(text: &str) -> String {
    if is_formula(text) { format!("'{text}") } else { text.to_owned() }
}

pub fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text)
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite)
}
