//! The names and the metadata of a stored output. A change here needs a new [`VERSION`].

use std::io::{self, BufRead};
use std::time::SystemTime;

use once_cell::race::OnceBox;
use serde::{Deserialize, Serialize};

use super::StoreOptions;

/// The version of the stored format.
pub const VERSION: u32 = 1;

const ID_LENGTH: usize = 12;
/// Without look-alikes. The letters come first, and an id starts with one, so it is never a number.
const ID_ALPHABET: &[u8; 32] = b"abcdefghjkmnpqrstuvwxyz234567890";
const RAW_SUFFIX: &str = "-raw";
const HIDDEN: &str = ".outcap-";

/// What a stored file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// Lines of text.
    Text,
    /// One JSON value a line.
    Records,
    /// One JSON value over many lines.
    Document,
}

impl FileKind {
    /// The kind's name, and the extension of its files.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("text", "log"),
            Self::Records => ("records", "jsonl"),
            Self::Document => ("document", "json"),
        }
    }
}

/// A hidden file that belongs to an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The [`Header`], the [`Contents`] and the line index. Its writer holds a lock on it.
    Meta,
    /// The bytes before cleaning.
    Raw,
    /// The positions at which the text changes between stdout and stderr.
    Streams,
}

impl Part {
    /// Every part, in the order of removal: a removal cut short leaves the metadata to find it by.
    pub const ALL: [Self; 3] = [Self::Raw, Self::Streams, Self::Meta];

    fn extension(self) -> &'static str {
        match self {
            Self::Meta => "meta",
            Self::Raw => "raw",
            Self::Streams => "streams",
        }
    }

    pub fn name(self, id: &str) -> String {
        format!("{HIDDEN}{id}.{}", self.extension())
    }

    /// The id of the output that a file of this name is a part of.
    pub fn owner(name: &str) -> Option<&str> {
        let (id, extension) = name.strip_prefix(HIDDEN)?.split_once('.')?;
        (is_id(id) && Self::ALL.iter().any(|part| part.extension() == extension)).then_some(id)
    }
}

/// The first line of the metadata, written before any other file of the output exists.
#[derive(Debug, Serialize, Deserialize)]
pub struct Header {
    pub file: String,
    pub kind: FileKind,
    pub session_hash: String,
}

/// The second line of the metadata, written last. An output without it is not finished.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Contents {
    /// The size of the visible file.
    pub size_bytes: u64,
    /// The lines in the visible file.
    pub line_count: u64,
    /// What was left out, if the text passed `max_file_bytes`.
    pub gap: Option<Gap>,
    /// The size of the raw file. Without one, the visible file is the original.
    pub raw_bytes: Option<u64>,
    /// Secrets were set, so the original was not kept.
    pub masked: bool,
    /// How many positions the streams file holds.
    pub flips: u64,
    /// For JSON that a program printed: the output that holds its stderr.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr_id: Option<String>,
}

/// Where a partial file leaves out the middle of its text. One line of the file marks the place.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gap {
    /// The lines before the mark.
    pub head_lines: u64,
    /// The original number of the line after the mark.
    pub tail_line: u64,
    /// The bytes left out.
    pub dropped_bytes: u64,
}

/// What the start of a metadata file says.
pub enum Meta {
    /// The writer has not finished, or never did.
    Unfinished(Option<Header>),
    Finished(Header, Contents),
    /// A later outcap wrote it, in this version of the format.
    Newer(u32),
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    outcap: u32,
    #[serde(flatten)]
    rest: T,
}

impl Meta {
    /// Reads up to the line index.
    pub fn read(mut file: impl BufRead) -> io::Result<Self> {
        let mut line = || {
            let mut line = Vec::new();
            io::Read::take(&mut file, 4096).read_until(b'\n', &mut line).map(|_| line)
        };
        let first = line()?;
        if let Ok(Versioned::<()> { outcap, .. }) = serde_json::from_slice(&first)
            && outcap > VERSION
        {
            return Ok(Self::Newer(outcap));
        }
        let Some(header) = serde_json::from_slice(&first).ok().filter(Header::names_our_file)
        else {
            return Ok(Self::Unfinished(None));
        };
        Ok(match serde_json::from_slice(&line()?) {
            Ok(contents) => Self::Finished(header, contents),
            Err(_) => Self::Unfinished(Some(header)),
        })
    }
}

impl Header {
    pub fn new(options: &StoreOptions, kind: FileKind) -> io::Result<Self> {
        let (name, extension) = kind.words();
        let prefix = name_part(options.prefix.as_deref(), "outcap");
        let query_type = name_part(options.query_type.as_deref(), name);
        let session_hash = match &options.session {
            Some(session) => session_hash(session),
            None => own_session()?.to_owned(),
        };
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let file = format!("{prefix}-{session_hash}-{time}-{query_type}.{extension}");
        Ok(Self { file, kind, session_hash })
    }

    pub fn to_line(&self) -> Vec<u8> {
        json_line(&Versioned { outcap: VERSION, rest: self })
    }

    /// Metadata is input like any other: it must not lead to a file that we didn't name.
    fn names_our_file(&self) -> bool {
        self.file.rsplit_once('.').is_some_and(|(stem, extension)| {
            extension == self.kind.words().1
                && stem.chars().all(is_name_char)
                && self.session_hash.len() == 8
                && stem.contains(&format!("-{}-", self.session_hash))
        })
    }
}

pub fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("metadata holds only strings and numbers");
    line.push(b'\n');
    line
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

/// The caller's text, made harmless in a file name.
fn name_part(text: Option<&str>, default: &str) -> String {
    let text = text.map(|text| text.trim_start_matches('-')).filter(|text| !text.is_empty());
    text.unwrap_or(default)
        .chars()
        .take(40)
        .map(|c| if is_name_char(c) { c } else { '_' })
        .collect()
}

/// 32-bit FNV-1a, which stays the same between releases.
pub fn session_hash(session: &str) -> String {
    let step = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", session.bytes().fold(0x811c_9dc5, step))
}

fn own_session() -> io::Result<&'static str> {
    // A racing cell takes no lock, so a fork cannot leave it stuck.
    static HASH: OnceBox<String> = OnceBox::new();
    HASH.get_or_try_init(|| Ok(session_hash(&new_id()?).into())).map(String::as_str)
}

pub fn new_id() -> io::Result<String> {
    let mut random = [0_u8; ID_LENGTH];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    random[0] %= 16;
    Ok(random.iter().map(|&byte| char::from(ID_ALPHABET[usize::from(byte % 32)])).collect())
}

fn is_id(text: &str) -> bool {
    text.len() == ID_LENGTH && text.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
}

/// The id under which the bytes of output `id` are read as they were before cleaning.
pub fn raw_id(id: &str) -> String {
    format!("{id}{RAW_SUFFIX}")
}

/// The output that `id` names, and whether it names its raw bytes.
pub fn parse_id(id: &str) -> Option<(&str, bool)> {
    let parsed = id.strip_suffix(RAW_SUFFIX).map_or((id, false), |id| (id, true));
    is_id(parsed.0).then_some(parsed)
}
