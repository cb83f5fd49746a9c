//! A store of its own for each test, and the calls that tests of several parts make on it.

use outcap::Result;
use outcap::fit::{Body, FitOptions, Input, Reply, fit};
use outcap::forms::Forms;
use outcap::options::{OptionSet, Spelling};
use outcap::page::{self, Page};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Store(pub TempDir);

impl Store {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `options`, with this store as their folder.
    pub fn options<T: OptionSet>(&self, mut options: Value) -> T {
        options["dir"] = json!(self.0.path());
        T::from_json(&options.to_string(), Spelling::Snake).unwrap()
    }

    pub fn fit(&self, text: impl AsRef<[u8]>, options: Value) -> Reply {
        fit(Input::Text, text.as_ref(), &self.options::<FitOptions>(options)).unwrap()
    }

    /// Stores `text` whatever its size, and gives its id.
    pub fn keep(&self, text: impl AsRef<[u8]>, mut options: Value) -> String {
        options["output_mode"] = json!("file_ref");
        self.fit(text, options).file_ref().unwrap().id.clone()
    }

    pub fn read(&self, id: &str, options: Value) -> Result<Page> {
        page::read(id, &self.options(options))
    }

    pub fn whole(&self, id: &str, options: Value) -> Result<Vec<u8>> {
        page::read_whole(id, &self.options(options))?.into_bytes()
    }

    /// The data of all the pages that `get` gives, each of which is checked against `cap`.
    pub fn follow(&self, options: Value, cap: usize, get: impl Fn(Value) -> Page) -> String {
        let (mut joined, mut next) = (String::new(), json!({}));
        while let Value::Object(mut arguments) = next {
            arguments.extend(options.as_object().unwrap().clone());
            arguments.insert("max_output_bytes".into(), cap.into());
            let page = get(arguments.into());
            assert!(size(&page) <= cap, "{page:?}");
            assert!(page.next.is_none() || !page.data.is_empty(), "no progress: {page:?}");
            joined += &page.data;
            next = json!(page.next);
        }
        joined
    }

    /// The names in the folder, apart from its ledger.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name != ".outcap-usage").collect()
    }
}

/// The size of the larger form.
pub fn size(result: &impl Forms) -> usize {
    result.to_json().len().max(result.to_text().len())
}

pub fn digest(reply: &Reply) -> &str {
    let Body::Digest { digest, .. } = &reply.body else { panic!("no digest: {reply:?}") };
    digest
}

pub fn json_of(result: &impl Forms) -> Value {
    serde_json::from_str(&result.to_json()).unwrap()
}

pub fn seq(count: u64) -> String {
    (1..=count).map(|number| format!("{number}\n")).collect()
}

/// Control-free text with lines of very different lengths, and characters that JSON must escape.
pub fn awkward_text(rng: &mut fastrand::Rng, lines: usize) -> String {
    let pieces = ["a", "word ", "é", "語", "🍋", "\"", "\\", "\t", "error ", "needle"];
    let mut text = String::new();
    for _ in 0..lines {
        let most = rng.choice([0, 3, 3, 20, 20, 20, 200, 3000]).unwrap();
        text.extend((0..rng.usize(..=most)).map(|_| pieces[rng.usize(..pieces.len())]));
        text.push('\n');
    }
    if rng.bool() {
        text.push_str("no line feed");
    }
    text
}
