//! The progress bar.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use crate::base::progress::{Progress, Unwatched};
use crate::render::table::thousands;

/// A bar that counts `unit`s. It is not drawn unless standard error is a terminal.
pub fn progress_bar(unit: &'static str) -> ProgressBar {
    let rate = move |state: &ProgressState, to: &mut dyn std::fmt::Write| {
        let _ = match state.per_sec() {
            rate if rate < 10.0 => write!(to, "{rate:.1} {unit}/s"),
            rate => write!(to, "{} {unit}/s", thousands(rate as u64)),
        };
    };
    let template = "{wide_bar} {human_pos}/{human_len}  {rate}  {eta} left  {msg}";
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::stderr_with_hz(5))
        .with_style(style.with_key("rate", rate))
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

impl Progress for ProgressBar {
    fn expect(&self, steps: u64) {
        self.inc_length(steps);
    }

    fn skip(&self, steps: u64) {
        self.dec_length(steps);
    }

    fn advance(&self, steps: u64) {
        self.inc(steps);
    }

    fn begin_stage(&self, name: &str) {
        self.set_message(name.to_owned());
    }

    fn warn(&self, warning: &str) {
        self.suspend(|| Unwatched.warn(warning));
    }

    fn finish(&self) {
        self.finish_and_clear();
    }
}
