//! Reads control characters and escape sequences (ECMA-48), in constant memory.
//!
//! It departs from a terminal in one way: a broken sequence never swallows the lines after it.

use super::scan::C1_LEAD;

/// The most that a count in a sequence can be.
pub const MAX_COUNT: usize = 4096;

const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
const ESC: u8 = 0x1b;

/// What a control character or a sequence asks for. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A control character by itself, as its code point.
    Control(u8),
    Up(usize),
    Down(usize),
    Left(usize),
    Right(usize),
    /// Up, and to the first column.
    PreviousLine(usize),
    /// Down, and to the first column.
    NextLine(usize),
    Column(usize),
    /// To a row of the screen, and to a column if one is given.
    Jump(u16, Option<u16>),
    EraseLine(Part),
    EraseScreen(Part),
    EraseCells(usize),
    DeleteCells(usize),
    InsertCells(usize),
    DeleteLines(usize),
    InsertLines(usize),
    /// Write the last character again.
    Repeat(usize),
    Save,
    Restore,
    /// Enter or leave the screen that full-screen programs draw on.
    Alternate(bool),
    /// Say whether character set 0 or 1 draws lines.
    Designate(u8, bool),
    Reset,
    /// A string, such as a window title, was never closed. Its bytes may have been text.
    Unclosed {
        bytes: u32,
        at_line_feed: bool,
    },
}

/// Which side of the cursor an erasure takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    After,
    Before,
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Idle,
    Escape,
    /// After ESC and this intermediate byte.
    Intermediate(u8),
    Csi,
    /// After U+009D, which is more often a piece of twice-encoded text than the start of an OSC.
    MaybeOsc,
    Osc,
    /// In a DCS, SOS, PM or APC string, which BEL does not end.
    Payload,
    /// After ESC in a string.
    Closing,
}

/// The state of a sequence that the end of a piece has cut.
#[derive(Clone, Debug, Default)]
pub struct Parser {
    state: State,
    numbers: [u16; 2],
    /// Which number is being read.
    index: usize,
    /// The last private or intermediate byte of a CSI sequence, or 0.
    marker: u8,
    string_len: u32,
}

impl Parser {
    /// Whether the next byte is outside any sequence.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.state == State::Idle
    }

    /// Reads one control or sequence from `bytes[*at..]`, or as much of it as is there. When the
    /// parser is idle, a control character must be next.
    #[inline]
    pub fn step(&mut self, bytes: &[u8], at: &mut usize) -> Option<Action> {
        while let Some(&byte) = bytes.get(*at) {
            *at += 1;
            let action = match (std::mem::take(&mut self.state), byte) {
                (State::Idle, ESC) => self.enter(State::Escape),
                (State::Idle, C1_LEAD) => {
                    *at += 1;
                    match bytes[*at - 1] {
                        0x9b => self.enter(State::Csi),
                        0x9d => self.enter(State::MaybeOsc),
                        code => Some(Action::Control(code)),
                    }
                }
                (State::Idle, _) => Some(Action::Control(byte)),
                (State::Escape, b' '..=b'~') => self.escape(byte),
                (State::Intermediate(_), b' '..=b'/') => self.enter(State::Intermediate(0)),
                (State::Intermediate(set @ (b'(' | b')')), b'0'..=b'~') => {
                    Some(Action::Designate(set - b'(', byte == b'0'))
                }
                (State::Intermediate(_), b'0'..=b'~') | (State::Closing, b'\\') => None,
                (State::Csi, b' '..=b'~') => self.csi(bytes, at),
                (State::MaybeOsc, b'0'..=b'9') => self.enter(State::Osc),
                (state @ (State::Osc | State::Payload), _) => self.string(state, bytes, at),
                (State::Escape | State::Intermediate(_) | State::Csi, CAN | SUB) => None,
                (state, _) => {
                    // The byte cannot belong to the sequence, so it is read again by itself.
                    *at -= 1;
                    self.state = state;
                    let action = self.finish();
                    if state == State::Closing {
                        self.state = State::Escape;
                    }
                    action
                }
            };
            if action.is_some() || self.is_idle() {
                return action;
            }
        }
        None
    }

    /// Gives up the sequence that is being read.
    pub fn finish(&mut self) -> Option<Action> {
        match std::mem::take(&mut self.state) {
            State::MaybeOsc => Some(Action::Control(0x9d)),
            State::Osc | State::Payload | State::Closing => Some(self.unclosed(false)),
            _ => None,
        }
    }

    #[inline]
    fn enter(&mut self, state: State) -> Option<Action> {
        *self = Self { state, ..Self::default() };
        None
    }

    fn unclosed(&self, at_line_feed: bool) -> Action {
        Action::Unclosed { bytes: self.string_len, at_line_feed }
    }

    #[inline]
    fn escape(&mut self, byte: u8) -> Option<Action> {
        match byte {
            b'[' => self.enter(State::Csi),
            b']' => self.enter(State::Osc),
            b'P' | b'X' | b'^' | b'_' => self.enter(State::Payload),
            b' '..=b'/' => self.enter(State::Intermediate(byte)),
            b'7' => Some(Action::Save),
            b'8' => Some(Action::Restore),
            b'D' => Some(Action::Down(1)),
            b'E' => Some(Action::NextLine(1)),
            b'M' => Some(Action::Up(1)),
            b'c' => Some(Action::Reset),
            _ => None,
        }
    }

    /// Reads on in a CSI sequence, from the byte before `at`.
    #[inline]
    fn csi(&mut self, bytes: &[u8], at: &mut usize) -> Option<Action> {
        *at -= 1;
        while let Some(&byte @ b' '..=b'~') = bytes.get(*at) {
            *at += 1;
            match byte {
                b'0'..=b'9' => {
                    if let Some(number) = self.numbers.get_mut(self.index) {
                        *number = (*number * 10 + u16::from(byte - b'0')).min(MAX_COUNT as u16);
                    }
                }
                b':' | b';' => self.index = self.index.saturating_add(1),
                ..b'@' => self.marker = byte,
                _ => return self.command(byte),
            }
        }
        self.state = State::Csi;
        None
    }

    #[inline]
    fn command(&self, letter: u8) -> Option<Action> {
        let [first, second] = self.numbers;
        let count = usize::from(first.max(1));
        let part = [Part::After, Part::Before, Part::All].get(usize::from(first)).copied();
        Some(match (self.marker, letter) {
            (0, b'A') => Action::Up(count),
            (0, b'B' | b'e') => Action::Down(count),
            (0, b'C' | b'a') => Action::Right(count),
            (0, b'D') => Action::Left(count),
            (0, b'E') => Action::NextLine(count),
            (0, b'F') => Action::PreviousLine(count),
            (0, b'G' | b'`') => Action::Column(count - 1),
            (0, b'H' | b'f') => Action::Jump(first.max(1) - 1, Some(second.max(1) - 1)),
            (0, b'd') => Action::Jump(first.max(1) - 1, None),
            (0 | b'?', b'J') => Action::EraseScreen(part?),
            (0 | b'?', b'K') => Action::EraseLine(part?),
            (0, b'L') => Action::InsertLines(count),
            (0, b'M') => Action::DeleteLines(count),
            (0, b'P') => Action::DeleteCells(count),
            (0, b'X') => Action::EraseCells(count),
            (0, b'@') => Action::InsertCells(count),
            (0, b'b') => Action::Repeat(count),
            (0, b's') => Action::Save,
            (0, b'u') => Action::Restore,
            (b'?', b'h' | b'l') if matches!(first, 47 | 1047 | 1049) => {
                Action::Alternate(letter == b'h')
            }
            _ => return None,
        })
    }

    /// Reads on in a string, from the byte before `at`.
    fn string(&mut self, state: State, bytes: &[u8], at: &mut usize) -> Option<Action> {
        let rest = &bytes[*at - 1..];
        let ends = |index: &usize| match rest[*index] {
            BEL => state == State::Osc,
            b'\n' | CAN | SUB | ESC => true,
            C1_LEAD => rest[index + 1] == 0x9c,
            _ => false,
        };
        let length = (0..rest.len()).find(ends).unwrap_or(rest.len());
        self.string_len = self.string_len.saturating_add(length.try_into().unwrap_or(u32::MAX));
        *at += length;
        match rest.get(length) {
            None => (self.state, *at) = (state, bytes.len()),
            Some(&ESC) => self.state = State::Closing,
            Some(&C1_LEAD) => *at += 1,
            Some(&BEL) => {}
            Some(&byte) => return Some(self.unclosed(byte == b'\n')),
        }
        None
    }
}
