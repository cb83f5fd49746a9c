//! Chooses what to say of each path when there is no room to say everything.
//!
//! A filter needs the names of fields before it needs their values. So paths are first named, in
//! one list for each parent, and then given a line of their own, the shallowest first.

use std::ops::Range;

use super::digest::cost;
use super::paths::Path;

/// Room for the line that says what was left out.
const FOOTER_BYTES: usize = 40;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Hidden,
    Name,
    Line,
}

struct Outline<'a> {
    paths: &'a [Path<'a>],
    lines: &'a [Option<String>],
    shown: Vec<Shown>,
    /// For each path, how many of its members are only named.
    named: Vec<usize>,
    used: usize,
}

/// The `lines` of `paths`, within `room`. Those in `notable`, then those in `main`, come first.
pub(super) fn outline(
    paths: &[Path],
    lines: &[Option<String>],
    main: &Range<usize>,
    notable: &[usize],
    has_unlisted: bool,
    room: usize,
) -> String {
    let mut ranks = vec![0; paths.len()];
    for (index, path) in paths.iter().enumerate().skip(1) {
        let in_under = |share| path.out_of.is_some_and(|total| path.stats.count * share < total);
        let seldom = usize::from(in_under(3)) + usize::from(in_under(10));
        let aside = path.depth == 2 && !main.contains(&index);
        // The records of a document count as its top, however deep they are.
        let above = if index == main.start { 0 } else { ranks[path.parent] };
        ranks[index] = above + 1 + seldom + 2 * usize::from(aside);
    }
    let mut order: Vec<usize> = (0..paths.len()).filter(|&index| lines[index].is_some()).collect();
    order.sort_by_key(|&index| ranks[index]);

    let room = room.saturating_sub(FOOTER_BYTES);
    let (shown, named) = (vec![Shown::Hidden; paths.len()], vec![0; paths.len()]);
    let mut outline = Outline { paths, lines, shown, named, used: 0 };
    notable.iter().for_each(|&index| outline.describe(index, room));
    order.iter().for_each(|&index| outline.name(index, room / 2));
    order.iter().for_each(|&index| outline.describe(index, room));
    order.iter().for_each(|&index| outline.name(index, room));

    let left_out = order.iter().filter(|&&index| outline.shown[index] == Shown::Hidden).count();
    let footer = match (has_unlisted, left_out) {
        (true, _) => format!("… and over {left_out} more paths\n"),
        (false, 0) => String::new(),
        (false, _) => format!("… and {left_out} more paths\n"),
    };
    outline.text() + &footer
}

impl Outline<'_> {
    /// What it takes to name a path in its parent's list, which has `others` in it.
    fn name_cost(&self, index: usize, others: usize) -> usize {
        let heading = if others == 0 { cost(&self.heading(self.paths[index].parent)) } else { 0 };
        heading + cost(self.key(index))
    }

    fn name(&mut self, index: usize, limit: usize) {
        let path = &self.paths[index];
        if self.shown[index] != Shown::Hidden || path.out_of.is_none() {
            return;
        }
        let used = self.used + self.name_cost(index, self.named[path.parent]);
        if used <= limit {
            (self.used, self.shown[index]) = (used, Shown::Name);
            self.named[path.parent] += 1;
        }
    }

    fn describe(&mut self, index: usize, limit: usize) {
        let Some(line) = &self.lines[index] else { return };
        let parent = self.paths[index].parent;
        let was_named = self.shown[index] == Shown::Name;
        let freed = match self.shown[index] {
            Shown::Line => return,
            Shown::Name => self.name_cost(index, self.named[parent] - 1),
            Shown::Hidden => 0,
        };
        let used = self.used + cost(line) - freed;
        if used <= limit {
            (self.used, self.shown[index]) = (used, Shown::Line);
            self.named[parent] -= usize::from(was_named);
        }
    }

    fn key(&self, index: usize) -> &str {
        let path = &self.paths[index];
        let parent = self.paths[path.parent].name.trim_end_matches('.');
        &path.name[parent.len() + 1..]
    }

    fn heading(&self, parent: usize) -> String {
        if parent == 0 { "Also: ".to_owned() } else { format!("In {}: ", self.paths[parent].name) }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        let mut lists = vec![Vec::new(); self.paths.len()];
        for (index, shown) in self.shown.iter().enumerate() {
            match shown {
                Shown::Line => {
                    text.extend([self.lines[index].as_deref().unwrap_or_default(), "\n"])
                }
                Shown::Name => lists[self.paths[index].parent].push(self.key(index)),
                Shown::Hidden => {}
            }
        }
        for (parent, keys) in lists.iter().enumerate().filter(|(_, keys)| !keys.is_empty()) {
            text.extend([&self.heading(parent), &keys.join(", "), "\n"]);
        }
        text
    }
}
