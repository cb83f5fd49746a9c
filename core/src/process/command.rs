//! What to run, and the steps from there to a child: its environment, its folder and its file.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Cancel, failed};
use crate::error::{Result, codes};
use crate::sys::child::{self, Child, Program};
use crate::sys::folder::reason;

/// Where programs are looked for when there is no `PATH`.
const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

/// Makes programs draw for a terminal, but not wait in a pager that nobody can leave.
const TERMINAL_ENV: [(&str, &str); 3] =
    [("TERM", "xterm-256color"), ("PAGER", "cat"), ("GIT_PAGER", "cat")];

/// Changes to the host's environment. `None` removes a variable.
pub type Env = BTreeMap<OsString, Option<OsString>>;

/// What a command reads on its stdin.
#[derive(Clone, Debug, Default)]
pub enum Input {
    /// The null device.
    #[default]
    Null,
    /// These bytes, then the end of the input.
    Bytes(Vec<u8>),
    /// The host's own stdin.
    Inherit,
    /// An open file.
    File(std::sync::Arc<File>),
}

/// A command for [`Process::start`](super::Process::start).
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program and its arguments. A program without a slash is looked up in the child's `PATH`.
    pub argv: Vec<OsString>,
    /// The folder to run in.
    pub cwd: Option<PathBuf>,
    /// Changes to the host's environment.
    pub env: Env,
    /// Its stdin.
    pub input: Input,
    /// Whether both streams go to one pseudo-terminal, whose bytes count as stdout.
    pub pty: bool,
    /// When to end it.
    pub timeout: Option<Duration>,
    /// A way to end it sooner.
    pub cancel: Option<Cancel>,
}

impl Command {
    /// A command with the host's folder and environment, no input and no time limit.
    pub fn new(argv: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { argv: argv.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub(super) fn spawn(&self, streams: [Option<BorrowedFd<'_>>; 3]) -> Result<Child> {
        let Some(name) = self.argv.first().filter(|name| !name.is_empty()) else {
            return Err(codes::invalid_argument("argv", "a list that starts with a program"));
        };
        let argv: Option<Vec<_>> = self.argv.iter().cloned().map(c_string).collect();
        let argv = argv.ok_or_else(|| codes::invalid_argument("argv", "free of NUL characters"))?;
        let cwd = self.cwd.as_deref().map(folder).transpose()?;
        let variables = self.variables(cwd.as_deref());
        let search = variables.iter().find(|(name, _)| name == "PATH").map(|(_, value)| &**value);
        let file = find(name, search.unwrap_or(DEFAULT_PATH.as_ref()), cwd.as_deref())?;
        let env = self.entries(variables)?;

        let existing = |path: &Path| c_string(path.into()).expect("a path that exists has no NUL");
        let (path, cwd) = (existing(&file), cwd.as_deref().map(existing));
        let program = Program { path: &path, argv: &argv, env: &env, cwd: cwd.as_deref(), streams };
        let spawned = match Child::spawn(program) {
            // Like a shell, `env` or `timeout`, take a text file without a #! line for a script.
            Err(error) if child::is_unknown_format(&error) && is_text(&file) => {
                let argv = [&[c"sh".into(), path.clone()], &argv[1..]].concat();
                Child::spawn(Program { path: c"/bin/sh", argv: &argv, ..program })
            }
            spawned => spawned,
        };
        spawned.map_err(|error| refusal(name, error))
    }

    fn variables(&self, cwd: Option<&Path>) -> Vec<(OsString, OsString)> {
        let mut changes = BTreeMap::<&OsStr, Option<&OsStr>>::new();
        if self.pty {
            changes.extend(TERMINAL_ENV.map(|(name, value)| (name.as_ref(), Some(value.as_ref()))));
        }
        changes.extend(cwd.map(|cwd| ("PWD".as_ref(), Some(cwd.as_os_str()))));
        for (name, value) in &self.env {
            changes.insert(name.as_ref(), value.as_ref().map(AsRef::as_ref));
        }
        let kept = std::env::vars_os().filter(|(name, _)| !changes.contains_key(&**name));
        let set = changes.iter().filter_map(|(name, value)| Some((name.into(), (*value)?.into())));
        kept.chain(set).collect()
    }

    fn entries(&self, variables: Vec<(OsString, OsString)>) -> Result<Vec<CString>> {
        if self.env.keys().any(|name| name.is_empty() || name.as_encoded_bytes().contains(&b'=')) {
            return Err(codes::invalid_option("env", "keyed by names, which hold no '='"));
        }
        let entries = variables.into_iter().map(|(mut entry, value)| {
            entry.reserve_exact(value.len() + 2);
            entry.extend(["=".as_ref(), &*value]);
            c_string(entry).ok_or_else(|| codes::invalid_option("env", "free of NUL characters"))
        });
        entries.collect()
    }
}

fn c_string(text: OsString) -> Option<CString> {
    CString::new(text.into_encoded_bytes()).ok()
}

/// The absolute form of `cwd`. A spawn would report a bad folder as it does a bad program.
fn folder(cwd: &Path) -> Result<PathBuf> {
    let entered = cwd.canonicalize().and_then(|cwd| cwd.join(".").metadata().map(|_| cwd));
    entered.map_err(|error| codes::cwd_unusable(cwd.to_string_lossy(), reason(&error)))
}

/// The file that a shell in `cwd` would run for `name`. If only files that cannot be executed have
/// that name, it is the first of them, so that the error is about that file.
fn find(name: &OsStr, search: &OsStr, cwd: Option<&Path>) -> Result<PathBuf> {
    let base = cwd.unwrap_or(Path::new(""));
    let found = if name.as_encoded_bytes().contains(&b'/') {
        Some(base.join(name)).filter(|path| path.exists())
    } else {
        let paths = std::env::split_paths(search).map(|folder| base.join(folder).join(name));
        let mut files = paths.filter(|path| path.is_file());
        files.next().map(|first| match child::is_executable(&first) {
            true => first,
            false => files.find(|path| child::is_executable(path)).unwrap_or(first),
        })
    };
    found.ok_or_else(|| match name.to_string_lossy() {
        name if name.contains([' ', '|', ';']) => codes::command_is_shell_text(name),
        name => codes::command_not_found(name),
    })
}

fn is_text(path: &Path) -> bool {
    let mut start = [0; 128];
    let read = File::open(path).and_then(|mut file| file.read(&mut start));
    read.is_ok_and(|count| !start[..count].contains(&0))
}

/// Why a file that exists did not start.
fn refusal(name: &OsStr, error: io::Error) -> crate::Error {
    let why = match error.kind() {
        ErrorKind::NotFound => "its interpreter was not found".to_owned(),
        ErrorKind::PermissionDenied | ErrorKind::ExecutableFileBusy => reason(&error),
        _ if child::is_unknown_format(&error) => reason(&error),
        _ => return failed(error),
    };
    codes::command_not_executable(name.to_string_lossy(), why)
}
