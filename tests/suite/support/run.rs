//! Runs `ccm-check` as a user would.

use std::fmt;
use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;

/// How a run ended. It prints as a user would see it.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs in the repository. The arguments are split at spaces.
pub fn run(arguments: &str) -> Run {
    run_on(arguments, "")
}

/// The same, with something on standard input.
pub fn run_on(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).and_then(|()| stdin.rewind()).unwrap();
    Run::of(Run::command(arguments).stdin(stdin))
}

/// `check -o json` on these objects.
pub fn check(objects: &[Value], options: &str) -> Run {
    run_on(&format!("check - -o json {options}"), Value::from(objects).to_string())
}

/// A folder for one test's files.
pub struct Scratch(pub tempfile::TempDir);

impl Scratch {
    pub fn with<'a, T: AsRef<[u8]>>(files: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, content) in files {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, content).unwrap();
        }
        Self(folder)
    }

    /// With the scripts of `tests/stand-ins` for kubectl and helm.
    #[cfg(unix)]
    pub fn run_with_stand_ins(&self, arguments: &str) -> Run {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins:/usr/bin:/bin");
        Run::of(Run::command(arguments).current_dir(&self.0).env("PATH", path))
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(Run::command(arguments).current_dir(&self.0))
    }
}

impl Run {
    pub fn command(arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ccm-check"));
        command.args(arguments.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").env_remove("COLUMNS");
        command
    }

    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let status = output.status.code().filter(|&code| code <= 2);
        Self { status: status.unwrap_or_else(|| panic!("it crashed: {stderr}")), stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{self}"))
    }

    /// One key of every item of a list in the JSON output.
    #[track_caller]
    pub fn column(&self, list: &str, key: &str) -> Vec<Value> {
        self.json()[list].as_array().unwrap().iter().map(|item| item[key].clone()).collect()
    }

    #[track_caller]
    pub fn codes(&self) -> Vec<Value> {
        self.column("findings", "code")
    }

    /// Where the findings point, as `FILE:LINE`.
    pub fn places(&self) -> Vec<String> {
        let place = |at: &Value| format!("{}:{}", at["file"].as_str().unwrap_or(""), at["line"]);
        self.column("findings", "location").iter().map(place).collect()
    }

    /// Asserts status 2, and an error that has these words.
    #[track_caller]
    pub fn assert_error(&self, words: &str) {
        assert!(self.status == 2 && self.stderr.contains(words), "no error `{words}` in:\n{self}");
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.stdout)?;
        if !self.stderr.is_empty() {
            write!(f, "[stderr]\n{}", self.stderr)?;
        }
        write!(f, "[status {}]", self.status)
    }
}
