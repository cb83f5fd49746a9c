//! Where `get_section_logs` reads from.

use std::sync::Arc;

use serde::Deserialize;

use crate::capture::{Capture, SectionPage};
use crate::error::{Result, codes, without_position};

/// Titled logs.
pub trait Sections {
    /// The title and the description of each, oldest first.
    fn list(&self) -> Vec<(String, String)>;

    /// The lines of one that are newer than `cursor`.
    fn read(&self, title: &str, cursor: u64) -> Result<SectionPage>;
}

/// Sections that a call may take to another thread.
pub type SharedSections = Arc<dyn Sections + Send + Sync>;

impl Sections for Capture {
    fn list(&self) -> Vec<(String, String)> {
        self.lock().sections().map(|(title, about)| (title.into(), about.into())).collect()
    }

    fn read(&self, title: &str, cursor: u64) -> Result<SectionPage> {
        self.lock().read_section(title, cursor, false)
    }
}

/// What a host read from its capture for one call, since only the host's thread may touch that.
#[derive(Debug, Deserialize)]
pub struct Snapshot {
    sections: Vec<Listed>,
    page: Option<Page>,
}

#[derive(Debug, Deserialize)]
struct Listed {
    title: String,
    description: String,
}

#[derive(Debug, Deserialize)]
struct Page {
    text: String,
    cursor: u64,
}

impl Snapshot {
    /// Reads `{"sections": […], "page": {…}}`. The page is that of the section that the call names.
    pub fn from_json(json: &str) -> Result<Self> {
        let wrong = |error| format!("the sections of a capture ({})", without_position(&error));
        serde_json::from_str(json)
            .map_err(|error| codes::invalid_argument("sections", wrong(error)))
    }
}

impl Sections for Snapshot {
    fn list(&self) -> Vec<(String, String)> {
        self.sections.iter().map(|it| (it.title.clone(), it.description.clone())).collect()
    }

    fn read(&self, title: &str, _: u64) -> Result<SectionPage> {
        let titles: Vec<_> = self.sections.iter().map(|section| &*section.title).collect();
        match &self.page {
            Some(Page { text, cursor }) => Ok(SectionPage { text: text.clone(), cursor: *cursor }),
            None if titles.is_empty() => Err(codes::no_sections(title)),
            None => Err(codes::unknown_section(title, titles.join(", "))),
        }
    }
}
