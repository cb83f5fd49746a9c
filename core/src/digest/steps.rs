//! Reads the marks that CI runners put around the steps of a job, and their time stamps.

use super::lines::Line;
use super::traits::*;

/// The length of the time stamp that a CI runner put before `line`, or 0. A program's own stamps
/// are written less precisely, and are a part of what it said.
pub fn runner_stamp(line: &str) -> usize {
    const FORMS: [&str; 4] = [
        "0000-00-00T00:00:00.0000000Z",
        "0000-00-00T00:00:00.000000000Z",
        "0000-00-00T00:00:00.000000Z 00?",
        "[0000-00-00T00:00:00.000Z]",
    ];
    let bytes = line.as_bytes();
    // `gh run view --log` puts the job and the step first.
    let mut tabs = memchr::memchr_iter(b'\t', &bytes[..bytes.len().min(160)]);
    let start = if bytes.first().is_some_and(u8::is_ascii_alphabetic) { tabs.nth(1) } else { None };
    let start = start.map_or(0, |tab| tab + 1);
    let start = start + if line[start..].starts_with('\u{feff}') { 3 } else { 0 };
    let fits = |form: &&&str| {
        let stamp = bytes.get(start..start + form.len());
        stamp.is_some_and(|stamp| {
            stamp.iter().zip(form.bytes()).all(|(&byte, wanted)| match wanted {
                b'0' => byte.is_ascii_digit(),
                b'?' => byte.is_ascii_uppercase(),
                _ => byte == wanted,
            })
        })
    };
    let Some(form) = FORMS.iter().find(fits) else { return 0 };
    let end = start + form.len();
    end + usize::from(matches!(bytes.get(end), Some(b' ' | b'+')))
}

/// Adds the traits that come from the steps of a job.
pub fn mark(lines: &mut [Line]) {
    let (mut header_end, mut cleaning_up) = (0, false);
    for index in 0..lines.len() {
        let text = lines[index].text;
        let mut traits = step_traits(text, lines[index].traits);
        if let Some(length) = header_length(&lines[index..]) {
            (header_end, cleaning_up) = (index + length, false);
            traits |= STEP_START | STEP_PASSED;
        } else if index < header_end || cleaning_up || traits & SETUP != 0 {
            // A step's header echoes its script, whose words report nothing.
            cleaning_up |= text.starts_with("Post job cleanup");
            if !text.starts_with("##[error]") {
                lines[index].traits = lines[index].traits & BLANK | SETUP;
            }
        }
        lines[index].traits |= traits;
    }
    join_long_commands(lines);
    if !lines.iter().any(|line| line.is(STEP_FAILED))
        && let Some(line) = lines.iter_mut().rfind(|line| line.text.starts_with("##[error]"))
    {
        line.traits |= STEP_FAILED;
    }
    let marked = lines.iter().any(|line| line.is(STEP_FAILED));
    let mut failed = !marked;
    for line in lines.iter_mut().rev() {
        failed |= line.is(STEP_FAILED);
        line.traits |= if failed { IN_FAILED_STEP } else { 0 };
        failed &= !marked || !line.is(STEP_PASSED);
    }
}

/// If `lines` start with the header of a GitHub Actions step, how many it takes. A script can open
/// a group of the same name around its own output, but only a header lists settings.
fn header_length(lines: &[Line]) -> Option<usize> {
    lines[0].text.strip_prefix("##[group]Run ")?;
    let inside = lines.windows(2).take_while(|pair| {
        pair[1].number <= pair[0].number + 1 && !pair[1].text.starts_with("##[")
    });
    let length = 1 + inside.count();
    (length == 1 || lines[..length].iter().any(ends_script)).then_some(length)
}

/// Whether `line` comes after the script in the header of a GitHub Actions step.
pub fn ends_script(line: &Line) -> bool {
    matches!(line.text, "with:" | "env:" | "##[endgroup]") || line.text.starts_with("shell: ")
}

/// Travis quotes a command in its verdict, which then takes as many lines as the command.
fn join_long_commands(lines: &mut [Line]) {
    for start in 0..lines.len() {
        let command = lines[start].text.strip_prefix("The command \"");
        if command.is_none_or(|rest| rest.contains("\" failed") || rest.contains("\" exited")) {
            continue;
        }
        let verdict =
            |line: &Line| line.text.rsplit_once("exited with ").map(|(_, code)| code == "0.");
        let mut next = lines[start..].iter().take(40).enumerate();
        if let Some((count, passed)) = next.find_map(|(at, line)| Some((at, verdict(line)?))) {
            lines[start + 1..=start + count].iter_mut().for_each(|line| line.traits = SETUP);
            lines[start].traits |= if passed { STEP_PASSED } else { STEP_FAILED | EXIT };
        }
    }
}

fn step_traits(text: &str, traits: Traits) -> Traits {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    let verdict = if traits & EXIT != 0 { STEP_FAILED } else { 0 };
    match text.as_bytes().first() {
        Some(b'$') if traits & COMMAND != 0 => STEP_START,
        Some(b'#') if starts(&["##[section]Starting"]) => STEP_START | STEP_PASSED,
        Some(b'#') if starts(&["##[error]The operation was canceled"]) => STEP_FAILED,
        Some(b'#') if starts(&["##[error]"]) => verdict,
        Some(b'#') if starts(&["##[endgroup]"]) => SETUP,
        Some(b'T') if starts(&["The command "]) && text.ends_with("exited with 0.") => STEP_PASSED,
        Some(b'T') if starts(&["The command "]) => verdict,
        Some(b'T') if starts(&["The job exceeded "]) => STEP_FAILED,
        Some(b'N') if starts(&["No output has been received"]) => STEP_FAILED,
        Some(b'E') if starts(&["ERROR: Job failed", "ERROR: script returned", "Exited with"]) => {
            verdict
        }
        Some(b'D') if starts(&["Done. Your build exited"]) => SETUP,
        Some(b'P') if starts(&["Post job cleanup"]) => SETUP,
        Some(b't') if starts(&["travis_"]) => SETUP,
        _ => 0,
    }
}
