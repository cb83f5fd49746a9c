//! Shares a terminal's width among columns.

/// The spaces between two columns.
pub(super) const GAP: usize = 2;

/// Text cut shorter than this says nothing, so a column is left out instead.
const NARROWEST: usize = 12;

/// A header may be cut further, since its cells still show what the column is.
const NARROWEST_HEADER: usize = 6;

/// Room for any 64-bit integer or float, since a number that is cut misleads.
const WIDEST_NUMBER: usize = 24;

/// What a column holds.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    /// The width of its header.
    pub header: usize,
    /// The width of its widest cell.
    pub widest: usize,
    /// Whether some cell is neither a number nor blank.
    pub has_text: bool,
}

impl Column {
    fn natural(self) -> usize {
        self.header.max(self.widest).max(1)
    }

    fn least(self) -> usize {
        let cells = self.widest.min(if self.has_text { NARROWEST } else { WIDEST_NUMBER });
        cells.max(self.header.min(NARROWEST_HEADER)).max(1)
    }
}

/// The widths of as many of the first columns as fit in `total`. The widest give way first.
pub(super) fn fit(columns: &[Column], total: usize) -> Vec<usize> {
    let needs = columns.iter().scan(0, |sum, column| {
        *sum += column.least() + GAP;
        Some(*sum - GAP)
    });
    let shown = &columns[..needs.take_while(|&need| need <= total).count()];
    if shown.is_empty() {
        return vec![total];
    }
    let room = total - GAP * (shown.len() - 1);
    let capped = |cap: usize| shown.iter().map(move |it| cap.clamp(it.least(), it.natural()));
    let (mut cap, mut over) = (0, shown.iter().map(|it| it.natural()).max().unwrap_or(0) + 1);
    while cap + 1 < over {
        let middle = cap.midpoint(over);
        *(if capped(middle).sum::<usize>() <= room { &mut cap } else { &mut over }) = middle;
    }
    let mut spare = room - capped(cap).sum::<usize>();
    let widths = capped(cap).zip(capped(cap + 1)).map(|(width, wider)| {
        let more = (wider - width).min(spare);
        spare -= more;
        width + more
    });
    widths.collect()
}
