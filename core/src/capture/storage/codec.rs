//! Events as stored text. The framing is ASCII, so a run of events is itself a valid string, and
//! reading one back needs no check of each payload.

use crate::capture::{Event, Kind, Payload};

const JSON: u8 = 0x10;
const LABELLED: u8 = 0x20;
const TIMED: u8 = 0x40;
/// Marks a digit of a number that is not its last. The other six bits hold the digit.
const MORE: u8 = 0x40;

/// The most that framing adds to an event.
pub const FRAME_BYTES: usize = 45;

/// Appends `event`, which came `step` places after the one before it.
#[inline(always)]
pub fn write(out: &mut String, step: u64, event: &Event<'_>, time: u64) {
    let flag = |on: bool, bit: u8| if on { bit } else { 0 };
    let head = event.kind as u8
        | flag(matches!(event.payload, Payload::Json(_)), JSON)
        | flag(!event.label.is_empty(), LABELLED)
        | flag(time != 0, TIMED);
    write_number(out, step);
    out.push(char::from(head & 0x7f));
    if time != 0 {
        write_number(out, time);
    }
    if !event.label.is_empty() {
        write_text(out, event.label);
    }
    write_text(out, event.payload.as_str());
}

#[inline(always)]
fn write_text(out: &mut String, text: &str) {
    write_number(out, text.len() as u64);
    out.push_str(text);
}

#[inline(always)]
fn write_number(out: &mut String, mut number: u64) {
    while number >= u64::from(MORE) {
        out.push(char::from(number as u8 & 0x3f | MORE));
        number >>= 6;
    }
    out.push(char::from(number as u8 & 0x3f));
}

/// Takes the number at the start of `rest`. Before an event, that is its step.
#[inline(always)]
pub fn read_number(rest: &mut &str) -> u64 {
    let (mut number, mut at) = (0, 0);
    loop {
        let byte = rest.as_bytes()[at];
        number |= u64::from(byte & 0x3f) << (6 * at);
        at += 1;
        if byte & MORE == 0 {
            *rest = &rest[at..];
            return number;
        }
    }
}

#[inline(always)]
fn read_text<'a>(rest: &mut &'a str) -> &'a str {
    let len = read_number(rest) as usize;
    let text;
    (text, *rest) = rest.split_at(len);
    text
}

/// Takes the event that follows a step, and its time.
#[inline(always)]
pub fn read<'a>(rest: &mut &'a str) -> (Event<'a>, u64) {
    let head = rest.as_bytes()[0];
    *rest = &rest[1..];
    let time = if head & TIMED == 0 { 0 } else { read_number(rest) };
    let label = if head & LABELLED == 0 { "" } else { read_text(rest) };
    let text = read_text(rest);
    let payload = if head & JSON == 0 { Payload::Text(text) } else { Payload::Json(text) };
    (Event { kind: Kind::ALL[usize::from(head & 0xf)], payload, label }, time)
}
