//! Keeps single lines, evenly spread, from the pages that the sieve lets go. They give the shape of
//! a text that is no log.

use super::sieve::{Excerpt, Position};

/// When this many lines are held, every second one goes.
const MAX_LINES: usize = 64;

/// What the subject of a commit starts with, after the commit's header.
pub const SUBJECT: &str = "    ";

/// The start of the lines that head the parts of `text`, if it starts as a list of commits, a diff
/// or a Markdown document does.
pub fn heading_mark(text: &str) -> Option<&'static str> {
    let marks = [("commit ", "commit "), ("diff ", "diff "), ("--- ", "+++ "), ("# ", "## ")];
    marks.iter().find(|(start, _)| text.starts_with(start)).map(|&(_, mark)| mark)
}

/// The headings of a text that has them, and otherwise the first lines of pages.
#[derive(Debug, Default)]
pub struct Samples {
    /// The lines that are held, in order.
    pub lines: Vec<Excerpt>,
    mark: Option<&'static str>,
    offered: u64,
    /// One line in `1 << halvings` is held.
    halvings: u32,
}

impl Samples {
    /// Samples for the text that starts with `start`.
    pub fn new(start: &str) -> Self {
        Self { mark: heading_mark(start), ..Self::default() }
    }

    /// Takes a page that starts at `start`.
    pub fn add_page(&mut self, page: &str, start: Position) {
        let starts_line = |&at: &usize| page[..at].ends_with('\n') || at == 0 && start.column == 0;
        match self.mark {
            Some(mark) => memchr::memmem::find_iter(page.as_bytes(), mark)
                .filter(starts_line)
                .for_each(|at| self.offer(page, at, start)),
            None if starts_line(&0) => self.offer(page, 0, start),
            None => {}
        }
    }

    fn offer(&mut self, page: &str, at: usize, start: Position) {
        self.offered += 1;
        let (before, rest) = page.split_at(at);
        let subject = || rest.find(&format!("\n\n{SUBJECT}")).map_or(0, |at| at + 2);
        if self.offered.trailing_zeros() >= self.halvings
            && let last = (if self.mark == Some("commit ") { subject() } else { 0 })
            && let Some(end) = rest[last..].find('\n').map(|end| last + end)
        {
            let (text, start) = (rest[..=end].to_owned(), start.after(before.as_bytes()));
            self.lines.push(Excerpt { text, start, ..Excerpt::default() });
        }
        if self.lines.len() == MAX_LINES {
            self.lines = self.lines.drain(..).skip(1).step_by(2).collect();
            self.halvings += 1;
        }
    }
}
