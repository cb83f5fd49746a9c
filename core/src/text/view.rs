//! Runs decoded text through the parser, into a terminal or a document.

use super::Changes;
use super::document::Document;
use super::escape::{Action, Parser};
use super::terminal::Terminal;

enum Surface {
    Terminal(Terminal),
    Document(Document),
}

/// What a reader sees of one stream of decoded text.
pub struct View {
    parser: Parser,
    surface: Surface,
}

impl View {
    pub fn new(terminal: bool) -> Self {
        let surface = match terminal {
            true => Surface::Terminal(Terminal::default()),
            false => Surface::Document(Document::default()),
        };
        Self { parser: Parser::default(), surface }
    }

    pub fn set_width(&mut self, columns: usize) {
        if let Surface::Terminal(terminal) = &mut self.surface {
            terminal.window.width = columns.try_into().ok();
        }
    }

    /// Takes the next text, and appends what can no longer change.
    pub fn feed(&mut self, text: &str, out: &mut String) {
        let mut at = 0;
        while at < text.len() {
            if self.parser.is_idle() {
                at += match &mut self.surface {
                    Surface::Terminal(terminal) => terminal.write(&text[at..]),
                    Surface::Document(document) => document.history.append(&text[at..], false),
                };
            }
            if let Some(action) = self.parser.step(text.as_bytes(), &mut at) {
                self.act(action);
            }
        }
        self.release(out);
    }

    #[inline]
    fn act(&mut self, action: Action) {
        match &mut self.surface {
            Surface::Terminal(terminal) => terminal.act(action),
            Surface::Document(document) => document.act(action),
        }
    }

    #[inline]
    fn release(&mut self, out: &mut String) {
        match &mut self.surface {
            Surface::Terminal(terminal) => terminal.window.release(out),
            Surface::Document(document) => {
                document.history.seal();
                document.history.release(0, out);
            }
        }
    }

    /// Appends the complete lines that are held.
    pub fn settle(&mut self, out: &mut String) {
        if let Surface::Terminal(terminal) = &mut self.surface {
            terminal.window.seal_lines();
        }
        self.release(out);
    }

    /// Appends all that is held.
    pub fn finish(&mut self, out: &mut String) {
        if let Some(action) = self.parser.finish() {
            self.act(action);
        }
        if let Surface::Terminal(terminal) = &mut self.surface {
            terminal.window.seal();
        }
        self.release(out);
    }

    pub fn held_lines(&self) -> usize {
        match &self.surface {
            Surface::Terminal(terminal) => terminal.window.held_lines(),
            Surface::Document(_) => 0,
        }
    }

    pub fn latest_line(&self) -> String {
        match &self.surface {
            Surface::Terminal(terminal) => terminal.window.latest_line(),
            Surface::Document(document) => super::strip(document.history.latest_line()).into(),
        }
    }

    /// The end of a finished text.
    pub fn ending(&self) -> &str {
        match &self.surface {
            Surface::Terminal(terminal) => terminal.window.recent(),
            Surface::Document(document) => document.history.recent(),
        }
    }

    pub fn changes(&self) -> Changes {
        match &self.surface {
            Surface::Terminal(terminal) => terminal.changes(),
            Surface::Document(document) => document.changes(),
        }
    }
}
