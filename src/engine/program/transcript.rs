//! The end of what a program said and was told.

use std::collections::VecDeque;

const MOST_BYTES: usize = 1 << 16;
const LONGEST_LINE: usize = 4000;
/// So many last lines of standard error go into a message.
const LINES_SHOWN: usize = 8;

pub const SENT: &str = "> ";
pub const HEARD: &str = "< ";
pub const ERROR: &str = "! ";

#[derive(Default)]
pub struct Transcript {
    lines: VecDeque<String>,
    bytes: usize,
    is_cut: bool,
    errors: VecDeque<String>,
}

impl Transcript {
    pub fn add(&mut self, mark: &str, line: &str) {
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].trim_end();
        if mark == ERROR && !line.is_empty() {
            self.errors.push_back(line[..line.floor_char_boundary(300)].to_owned());
            self.errors.drain(..self.errors.len().saturating_sub(LINES_SHOWN));
        }
        self.bytes += mark.len() + line.len() + 1;
        self.lines.push_back([mark, line, "\n"].concat());
        while self.bytes > MOST_BYTES {
            self.bytes -= self.lines.pop_front().map_or(0, |line| line.len());
            self.is_cut = true;
        }
    }

    /// The last lines of its standard error.
    pub fn last_errors(&self) -> impl Iterator<Item = &String> {
        self.errors.iter()
    }

    pub fn into_text(self) -> String {
        let notice = self.is_cut.then(|| "# The lines before these are left out.\n".to_owned());
        notice.into_iter().chain(self.lines).collect()
    }
}
