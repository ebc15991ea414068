//! Running the binary in a scratch folder, and reading what it writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use millstat::{Game, Variant};

pub struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row(pub BTreeMap<String, String>);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|e| panic!("{name}: {e}"))
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        rows(&self.read(name))
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The content of every CSV file under a folder.
    pub fn csv_files(&self, folder: &str) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(self.path(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let path = format!("{folder}/{name}");
            if self.path(&path).is_dir() {
                files.extend(
                    self.csv_files(&path)
                        .into_iter()
                        .map(|(n, text)| (format!("{name}/{n}"), text)),
                );
            } else if name.ends_with(".csv") {
                files.insert(name, self.read(&path));
            }
        }
        files
    }

    #[track_caller]
    pub fn assert_same_tables(&self, one: &str, other: &str) {
        let (one, other) = (self.csv_files(one), self.csv_files(other));
        assert!(!one.is_empty());
        assert_eq!(one.keys().collect::<Vec<_>>(), other.keys().collect::<Vec<_>>());
        for (name, text) in &one {
            assert!(*text == other[name], "{name} differs");
        }
    }

    /// `words` are split as a shell would.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_millstat"));
        command.args(shlex::split(words).unwrap()).current_dir(self.0.path());
        command.env("MILLSTAT_CACHE", self.path(".cache"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        self.command(words).output().unwrap().into()
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub fn ok(&self, words: &str) -> Ran {
        let ran = self.run(words);
        assert_eq!(ran.status, Some(0), "millstat {words}\n{}", ran.err);
        ran
    }

    /// The table that a command prints.
    #[track_caller]
    pub fn csv(&self, words: &str) -> Vec<Row> {
        rows(&self.ok(&format!("{words} --format csv")).out)
    }

    /// Runs a command that must be refused as bad input, with all these in its message.
    #[track_caller]
    pub fn refused(&self, words: &str, parts: &[&str]) {
        let ran = self.run(words);
        assert_eq!((ran.status, ran.out.as_str()), (Some(2), ""), "millstat {words}\n{}", ran.err);
        assert_mentions(&ran.err, parts);
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(|row| Row(row.unwrap())).collect()
}

pub fn data_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// A file as people have it, quoted for a command.
pub fn people(name: &str) -> String {
    shlex::try_quote(data_file("people").join(name).to_str().unwrap()).unwrap().into()
}

pub fn reference(name: &str) -> Vec<Row> {
    let rows = rows(&std::fs::read_to_string(data_file(name)).unwrap());
    assert!(!rows.is_empty());
    rows
}

/// The one row with these values, given as `column=value` with spaces between.
#[track_caller]
pub fn find<'a>(rows: &'a [Row], wanted: &str) -> &'a Row {
    let fits =
        |row: &&Row| wanted.split(' ').filter_map(|w| w.split_once('=')).all(|(k, v)| row[k] == *v);
    match rows.iter().filter(fits).collect::<Vec<_>>()[..] {
        [row] => row,
        ref found => panic!("{} rows have {wanted}", found.len()),
    }
}

impl Row {
    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self[column].parse().unwrap_or_else(|_| panic!("`{column}` is no number in {self:?}"))
    }

    pub fn width(&self) -> f64 {
        self.number("high") - self.number("low")
    }

    pub fn covers(&self, value: f64) -> bool {
        (self.number("low")..=self.number("high")).contains(&value)
    }
}

impl std::ops::Index<&str> for Row {
    type Output = str;

    #[track_caller]
    fn index(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column `{column}` in {self:?}"))
    }
}

/// A game from a position, after some turns.
#[track_caller]
pub fn game(variant: &str, position: &str, turns: &str) -> Game {
    let variant: Variant = variant.parse().unwrap();
    let mut game = Game::from_position(variant, variant.position(position).unwrap());
    for turn in turns.split_whitespace() {
        game.play(turn.parse().unwrap()).unwrap();
    }
    game
}

pub fn names(turns: &[impl ToString]) -> Vec<String> {
    turns.iter().map(ToString::to_string).collect()
}

/// Text as Windows saves "Unicode".
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Waits for what a running command is about to do.
#[track_caller]
pub fn wait_until(has_happened: impl Fn() -> bool) {
    let began = std::time::Instant::now();
    while !has_happened() {
        assert!(began.elapsed().as_secs() < 120, "it never happened");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

/// Later releases may add columns after the released ones, and change no value.
#[track_caller]
pub fn assert_extends(new: &str, old: &str) {
    assert_eq!(new.lines().count(), old.lines().count());
    for (new, old) in new.lines().zip(old.lines()) {
        assert!(new == old || new.starts_with(&format!("{old},")), "{new}\nwas\n{old}");
    }
}

/// What a folder holds, but for what file managers leave behind.
pub fn entries(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let is_stray = |name: &str| {
        name.starts_with("._") || [".DS_Store", "Thumbs.db", "desktop.ini"].contains(&name)
    };
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.filter(|it| !is_stray(&it.file_name().to_string_lossy())).map(|it| it.path()).collect()
}

/// Whether a process is there, and no zombie. It fails where it could not tell.
#[cfg(unix)]
pub fn is_running(pid: &str) -> bool {
    let state = |pid: &str| match cfg!(target_os = "linux") {
        true => {
            let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            stat.rsplit(") ").next().unwrap().to_owned()
        }
        false => {
            Ran::from(Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap()).out
        }
    };
    assert_ne!(state(&std::process::id().to_string()), "", "processes cannot be seen here");
    state(pid.trim()).trim().starts_with(|letter| letter != 'Z')
}

/// Those that this processor has, found without millstat. It says which ones go unchecked.
pub fn instruction_sets() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    let has = [
        true,
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2"),
        is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("avx512vpopcntdq"),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let has = [true, false, false];
    let check = |(name, is_there): (&'static str, bool)| {
        if !is_there {
            // `eprintln!` would be shown only if the test failed.
            let notice = format!("\nNOT CHECKED: this processor has no {name}\n");
            std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        }
        is_there.then_some(name)
    };
    let baseline = cfg!(target_arch = "x86_64").then_some("sse2");
    let others = ["portable", "avx2", "avx512"].into_iter().zip(has).filter_map(check);
    baseline.into_iter().chain(others).collect()
}

#[cfg(unix)]
pub fn send(child: &std::process::Child, signal: &str) {
    let sent = Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status();
    assert!(sent.unwrap().success());
}

#[cfg(unix)]
pub fn interrupt(child: std::process::Child) -> Ran {
    send(&child, "INT");
    child.wait_with_output().unwrap().into()
}

/// Every file under a folder, the hidden ones too, by its path from there.
pub fn snapshot(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            files.extend(
                snapshot(&path)
                    .into_iter()
                    .map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
            );
        } else {
            files.insert(name.to_owned(), std::fs::read(&path).unwrap());
        }
    }
    // What a kill leaves half written, or before a job has begun, is no one's work.
    if folder.ends_with(".millstat") {
        let has_begun = |name: &str| {
            let workplace = folder.join(name).with_file_name("");
            ["manifest.json", "journal.bin"].iter().all(|own| workplace.join(own).exists())
        };
        files.retain(|name, _| {
            has_begun(name) && (name.ends_with("manifest.json") || name.ends_with("journal.bin"))
        });
    }
    files
}
