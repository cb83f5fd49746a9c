//! The numbers that the model sees: one column a feature, one small value a line.

use super::lines::{Line, Lines};
use super::traits::{self, *};

/// Every feature is below this.
pub const LEVELS: u8 = 16;

/// The least count of each level.
const SCALE: [u32; LEVELS as usize] =
    [0, 1, 2, 3, 4, 6, 8, 12, 17, 25, 40, 70, 130, 300, 800, 2500];

const FAR: u32 = SCALE[SCALE.len() - 1];

static LEVEL_OF: [u8; FAR as usize + 1] = {
    let mut levels = [0; FAR as usize + 1];
    let mut count = 1;
    while count < levels.len() {
        let level = levels[count - 1];
        levels[count] = level + (count as u32 == SCALE[level as usize + 1]) as u8;
        count += 1;
    }
    levels
};

#[inline]
fn level(count: u32) -> u8 {
    LEVEL_OF[count.min(FAR) as usize]
}

/// The kinds of line whose distance above and below is a feature.
const LANDMARKS: [Traits; 15] = [
    LOUD,
    FAIL,
    ERROR | FATAL | EXCEPTION,
    ASSERT | COMPARE,
    PROBLEM | TIMEOUT,
    WARNING,
    PASS,
    PROGRESS,
    LOCATION,
    FRAME,
    TOTALS,
    EXIT | RELAY,
    COMMAND | STEP_START,
    BLANK,
    RULE | ITEM,
];

/// The features of some lines.
#[derive(Debug)]
pub struct Features {
    values: Vec<u8>,
    rows: usize,
}

impl Features {
    /// Computes every feature of every line.
    pub fn new(lines: &Lines) -> Self {
        let mut features =
            Self { values: Vec::with_capacity(160 * lines.len()), rows: lines.len() };
        let traits: Vec<Traits> = lines.iter().map(|line| line.traits).collect();
        // How far each line is from the one before it. Blank lines and pieces take no room.
        let strides = (0..lines.len()).map(|index| match index.checked_sub(1) {
            Some(above) if !lines.follows(index) => {
                (lines[index].number - lines[above].number).min(FAR.into()) as u32
            }
            _ => u32::from(!lines[index].is(BLANK)),
        });
        let strides: Vec<u32> = strides.collect();
        features.add_own(lines, &traits);
        features.add_surroundings(&traits, &strides);
        features.add_blocks(lines);
        features.add_reports(lines);
        features.add_steps(lines, &traits, &strides);
        features
    }

    /// The number of lines.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of features.
    pub fn count(&self) -> usize {
        self.values.len().checked_div(self.rows).unwrap_or(0)
    }

    /// The values of one feature.
    #[inline]
    pub fn column(&self, feature: usize) -> &[u8] {
        &self.values[feature * self.rows..][..self.rows]
    }

    fn add(&mut self, values: impl Iterator<Item = u8>) {
        self.values.extend(values);
    }

    /// Adds a column that was computed from the last line to the first.
    fn add_reversed(&mut self, values: impl Iterator<Item = u8>) {
        let start = self.values.len();
        self.values.extend(values);
        self.values[start..].reverse();
    }

    fn add_own(&mut self, lines: &Lines, traits: &[Traits]) {
        for first in (0..traits::COUNT).step_by(8) {
            let bytes: Vec<u8> = traits.iter().map(|traits| (traits >> first) as u8).collect();
            for bit in 0..8.min(traits::COUNT - first) {
                self.add(bytes.iter().map(|byte| byte >> bit & 1));
            }
        }
        self.add(lines.iter().map(|line| level(line.text.len().min(9999) as u32 / 4)));
        self.add(lines.iter().map(|line| level(line.indent.into())));
        self.add(lines.iter().map(|line| level(line.words.into())));
        for repeats in [&lines.shapes, &lines.wordings, &lines.patterns, &lines.copies] {
            self.add(repeats.iter().map(|repeat| level(repeat.count)));
            self.add(repeats.iter().map(|repeat| level(repeat.earlier)));
        }
        let shared = |pair: &[Line]| {
            let bytes = pair[0].text.bytes().zip(pair[1].text.bytes());
            level(bytes.take(25).take_while(|(a, b)| a == b).count() as u32)
        };
        let shared: Vec<u8> = lines.windows(2).map(shared).collect();
        let edge = (!lines.is_empty()).then_some(0);
        self.add(edge.into_iter().chain(shared.iter().copied()));
        self.add(shared.iter().copied().chain(edge));
    }

    fn add_surroundings(&mut self, traits: &[Traits], strides: &[u32]) {
        for landmark in LANDMARKS {
            self.add_distances(traits, strides, landmark);
        }
        for kind in [ALARMS | PROBLEM, ASSERT | COMPARE | LOCATION, PASS | PROGRESS, WARNING] {
            self.add_densities(traits.iter().map(|traits| traits & kind != 0));
        }
    }

    /// Adds the distances to the nearest `landmark` above and below, not counting the line itself.
    fn add_distances(&mut self, traits: &[Traits], strides: &[u32], landmark: Traits) {
        let mut distance = FAR;
        self.add(traits.iter().zip(strides).map(|(traits, stride)| {
            let here = distance + stride;
            distance = if traits & landmark != 0 { 0 } else { here };
            level(here)
        }));
        let mut distance = FAR;
        self.add_reversed(traits.iter().zip(strides).rev().map(|(traits, stride)| {
            let here = distance;
            distance = stride + if traits & landmark != 0 { 0 } else { here };
            level(here)
        }));
    }

    /// Adds how many lines are `marked` in a narrow and in a wide window.
    fn add_densities(&mut self, marked: impl Iterator<Item = bool>) {
        const WIDE: usize = 20;
        let mut sums = vec![0; WIDE + 1];
        let mut sum = 0;
        sums.extend(marked.chain([false; WIDE]).map(|marked| {
            sum += u32::from(marked);
            sum
        }));
        for reach in [3, WIDE] {
            let windows = sums[WIDE - reach..].iter().zip(&sums[WIDE + reach + 1..]);
            self.add(windows.take(self.rows).map(|(before, through)| level(through - before)));
        }
    }

    /// Adds what a line's paragraph, the line that it is indented under, and the last loud line
    /// above it are like.
    fn add_blocks(&mut self, lines: &Lines) {
        self.add_densities(lines.shapes.iter().map(|repeat| repeat.count <= 2));

        let mut paragraphs = Vec::with_capacity(lines.len());
        for paragraph in lines.chunk_by(|a, b| !a.is(BLANK) && b.number <= a.number + 1) {
            let all = paragraph.iter().fold(0, |all, line| all | line.traits);
            let summary =
                (gravity(all), gravity(paragraph[0].traits), level(paragraph.len() as u32));
            paragraphs.extend(std::iter::repeat_n(summary, paragraph.len()));
        }
        self.add(paragraphs.iter().map(|paragraph| paragraph.0));
        self.add(paragraphs.iter().map(|paragraph| paragraph.1));
        self.add(paragraphs.iter().map(|paragraph| paragraph.2));

        let mut open: Vec<usize> = Vec::new();
        let parents = lines.iter().enumerate().map(|(index, line)| {
            if !line.is(BLANK) {
                while open.pop_if(|above| lines[*above].indent >= line.indent).is_some() {}
                open.push(index);
            }
            let parent = open.iter().rev().nth(1).copied().unwrap_or(index);
            (parent, open.first().copied().unwrap_or(index))
        });
        let parents: Vec<_> = parents.collect();
        self.add(parents.iter().map(|&(parent, _)| gravity(lines[parent].traits)));
        self.add(parents.iter().map(|&(_, root)| gravity(lines[root].traits)));
        self.add((0..).zip(&parents).map(|(index, (parent, _))| level(index - *parent as u32)));

        let mut last = 0;
        let headlines = lines.iter().enumerate().map(|(index, line)| {
            last = if line.is(LOUD | CAUTION) { index } else { last };
            last
        });
        let headlines: Vec<_> = headlines.collect();
        self.add(headlines.iter().map(|&at| gravity(lines[at].traits)));
        self.add(headlines.iter().map(|&at| level(lines.shapes[at].count)));
        self.add(headlines.iter().map(|&at| level(lines.shapes[at].earlier)));
        self.add(lines.iter().map(|line| gravity(line.traits)));
    }

    /// Adds where a line stands in its report, and what that report is like.
    fn add_reports(&mut self, lines: &Lines) {
        let mut places = vec![[0; 4]; lines.len()];
        for report in &lines.reports {
            let (start, size) = (report.lines.start, level(report.lines.len() as u32));
            let kind = 1 + u8::from(report.is_specific) + u8::from(report.is_named);
            let earlier = level(lines.shapes[report.message.unwrap_or(start)].earlier);
            for (depth, place) in (1..).zip(&mut places[report.lines.clone()]) {
                *place = [kind, size, earlier, level(depth)];
            }
        }
        for part in 0..4 {
            self.add(places.iter().map(|place| place[part]));
        }
    }

    /// Adds where a line stands in the step that failed. Without marks of steps, the whole text is
    /// that step, so the output of a local command looks like a step of a CI job.
    fn add_steps(&mut self, lines: &Lines, traits: &[Traits], strides: &[u32]) {
        let marked = traits.iter().any(|traits| traits & STEP_FAILED != 0);
        let (mut distance, mut starts) = (if marked { FAR } else { 1 }, 0);
        let places = traits.iter().zip(strides).rev().map(|(traits, stride)| {
            if traits & STEP_FAILED != 0 {
                (distance, starts) = (0, 0);
            }
            let place = (traits & IN_FAILED_STEP != 0, level(distance), level(starts));
            starts += u32::from(marked && traits & STEP_START != 0);
            distance += stride;
            place
        });
        let mut places: Vec<_> = places.collect();
        places.reverse();
        self.add(places.iter().map(|place| u8::from(place.0 && place.2 == 0)));
        self.add(places.iter().map(|place| place.1));
        self.add(places.iter().map(|place| place.2));
        let mut failed = 0;
        self.add(traits.iter().map(|traits| {
            let before = failed;
            failed += u32::from(traits & STEP_FAILED != 0);
            level(before)
        }));

        // A line matters more when its step has few rivals for it.
        let edges = if marked { STEP_START | STEP_FAILED | STEP_PASSED } else { 0 };
        for kind in [LOUD, FAIL, ASSERT, ALARMS | PROBLEM, TOTALS] {
            let rivals = |count: &mut u32, (line, repeat): (&Line, &super::repeats::Repeat)| {
                let before = *count;
                let counts = line.is(kind) && !line.is(RELAY | EXIT) && repeat.earlier < 3;
                *count = if line.is(edges) { 0 } else { before + u32::from(counts) };
                level(before)
            };
            let (mut above, mut below) = (0, 0);
            let pairs = || lines.iter().zip(&lines.shapes);
            self.add(pairs().map(|pair| rivals(&mut above, pair)));
            self.add_reversed(pairs().rev().map(|pair| rivals(&mut below, pair)));
        }
    }
}

/// How bad a line with `traits` sounds, from 0 to 9.
#[inline]
fn gravity(traits: Traits) -> u8 {
    let is = |wanted: Traits| traits & wanted != 0;
    match () {
        () if is(LOUD) && is(RELAY) => 5,
        () if is(LOUD) && is(FAIL | FATAL | ASSERT) => 9,
        () if is(LOUD) => 8,
        () if is(CAUTION) => 2,
        () if is(ASSERT | ITEM | DIAGNOSTIC) => 7,
        () if is(ALARMS) => 6,
        () if is(PROBLEM | TIMEOUT) => 4,
        () if is(PASS | PROGRESS) => 0,
        () if is(NEGATION | ADVICE) => 3,
        () => 1,
    }
}
