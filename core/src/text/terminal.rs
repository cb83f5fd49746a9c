//! What each control and sequence does to the text, as on a terminal that never forgets a line.

use super::escape::{Action, Part};
use super::window::Window;
use super::{Changes, NUL_MARK, scan};

/// What `_` to `~` stand for in the DEC line-drawing set.
const LINE_DRAWING: [char; 32] = [
    ' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼', '⎺', '⎻', '─',
    '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
];

/// A terminal of unbounded width and height.
#[derive(Default)]
pub struct Terminal {
    pub window: Window,
    modes: Modes,
    changes: Changes,
}

/// All that a reset forgets. Lines are numbered as by [`Window::line`].
#[derive(Default)]
struct Modes {
    /// Whether each of the two character sets draws lines.
    draws_lines: [bool; 2],
    shifted: bool,
    saved: Option<(u64, usize)>,
    /// The first line of the alternate screen, while it is in use.
    alternate: Option<u64>,
    /// The screen row of the last jump, and the line that it came to.
    jumped: Option<(u16, u64)>,
}

impl Terminal {
    pub fn changes(&self) -> Changes {
        let mut changes = self.changes;
        changes.replaced_bytes += self.window.nuls();
        changes.overwritten_bytes += self.window.lost();
        changes
    }

    /// Writes `text` up to a control that needs the parser, and returns how much that is.
    #[inline]
    pub fn write(&mut self, text: &str) -> usize {
        match self.modes.draws_lines[usize::from(self.modes.shifted)] {
            true => self.draw_lines(text),
            false => self.window.write(text),
        }
    }

    #[cold]
    fn draw_lines(&mut self, text: &str) -> usize {
        let plain = &text[..scan::plain_len(text.as_bytes())];
        let drawn = |c| *LINE_DRAWING.get((c as usize).wrapping_sub(0x5f)).unwrap_or(&c);
        self.window.write(&plain.chars().map(drawn).collect::<String>());
        plain.len()
    }

    #[inline]
    pub fn act(&mut self, action: Action) {
        let window = &mut self.window;
        match action {
            Action::Control(code) => self.control(code),
            Action::Up(count) => window.rise(count),
            Action::Down(count) => window.sink(count),
            Action::Left(count) => self.shift(|column| column.saturating_sub(count)),
            Action::Right(count) => self.shift(|column| column + count),
            Action::PreviousLine(count) => {
                window.rise(count);
                window.set_column(0);
            }
            Action::NextLine(count) => {
                window.sink(count);
                window.set_column(0);
            }
            Action::Column(column) => window.set_column(column),
            Action::Jump(row, column) => self.jump(row, column),
            Action::EraseLine(part) => window.erase_line(part),
            Action::EraseScreen(Part::After) => window.erase_below(),
            Action::EraseScreen(Part::Before) => window.erase_line(Part::Before),
            Action::EraseScreen(Part::All) => self.clear(),
            Action::EraseCells(count) => window.erase_cells(count),
            Action::DeleteCells(count) => window.delete_cells(count),
            Action::InsertCells(count) => window.insert_cells(count),
            Action::DeleteLines(count) => window.delete_lines(count),
            Action::InsertLines(count) => window.insert_lines(count),
            Action::Repeat(count) => window.repeat(count),
            Action::Save => self.modes.saved = Some((window.line(), window.column())),
            Action::Restore => match self.modes.saved.filter(|(line, _)| self.go_to(*line)) {
                Some((_, column)) => self.window.set_column(column),
                None => self.window.fresh_line(),
            },
            Action::Alternate(on) => self.switch_screen(on),
            Action::Designate(set, on) => self.modes.draws_lines[usize::from(set)] = on,
            Action::Reset => {
                window.fresh_line();
                self.modes = Modes::default();
            }
            Action::Unclosed { bytes, at_line_feed } => {
                self.changes.overwritten_bytes += u64::from(bytes);
                if at_line_feed && !window.line_is_empty() {
                    window.write("\n");
                }
            }
        }
    }

    #[inline]
    fn control(&mut self, code: u8) {
        match code {
            0 => {
                self.window.write(NUL_MARK);
                self.changes.replaced_bytes += 1;
            }
            7 => {}
            8 => self.window.backspace(),
            0x0b | 0x0c | 0x85 => _ = self.window.write("\n"),
            b'\r' => self.window.set_column(0),
            0x0e | 0x0f => self.modes.shifted = code == 0x0e,
            _ => self.changes.replaced_bytes += char::from(code).len_utf8() as u64,
        }
    }

    #[inline]
    fn shift(&mut self, to: impl FnOnce(usize) -> usize) {
        let column = self.window.column();
        self.window.set_column(to(column));
    }

    /// Moves towards `line`, and says whether it was within reach.
    fn go_to(&mut self, line: u64) -> bool {
        let from = self.window.line();
        let distance = usize::try_from(line.abs_diff(from)).unwrap_or(usize::MAX);
        if line < from {
            self.window.up(distance)
        } else {
            self.window.down(distance)
        }
        line >= from || self.window.line() == line
    }

    /// Which line a screen row is depends on a height that is unknown. So outside the alternate
    /// screen a jump to another row starts a new line, and destroys nothing.
    fn jump(&mut self, row: u16, column: Option<u16>) {
        let column = column.map_or_else(|| self.window.column(), usize::from);
        if let Some(top) = self.modes.alternate {
            if !self.go_to(top + u64::from(row)) {
                self.start_alternate();
                self.window.down(row.into());
            }
        } else if self.modes.jumped != Some((row, self.window.line())) {
            self.window.fresh_line();
            self.modes.jumped = Some((row, self.window.line()));
            // Going back would write the lines to come over this one.
            self.modes.saved = None;
        }
        self.window.set_column(column);
    }

    /// Only the alternate screen is erased, so that its last frame is what remains.
    fn clear(&mut self) {
        let (line, column) = (self.window.line(), self.window.column());
        let alternate = self.modes.alternate;
        match alternate {
            Some(top) if self.go_to(top) => {
                self.window.set_column(0);
                self.window.erase_below();
                self.go_to(line);
                self.window.set_column(column);
            }
            Some(_) => self.start_alternate(),
            None => {
                self.window.fresh_line();
                self.modes.saved = None;
            }
        }
    }

    fn start_alternate(&mut self) {
        self.window.fresh_line();
        self.modes.alternate = Some(self.window.line());
    }

    fn switch_screen(&mut self, alternate: bool) {
        match (self.modes.alternate, alternate) {
            (None, true) => self.start_alternate(),
            (Some(top), false) => {
                self.go_to(top);
                self.window.fresh_line();
                self.modes.alternate = None;
            }
            _ => return,
        }
        self.modes.saved = None;
    }
}
