//! Spends a budget on the lines that are worth most, in blocks rather than fragments.
//!
//! At a given price for a byte, the best set of lines comes from one pass that charges each new
//! block for its gap mark and for the reader's trouble. A search finds the lowest price that fits.

use super::lines::Lines;
use super::quote::{self, GAP_BYTES, Quote};
use super::traits::{BLANK, COMMAND, FRAME, RULE};
use crate::json::escaped_len;

/// A line worth less than this a byte is noise, even if a budget of 4 KB has room for it. A caller
/// who gives a larger budget wants more, so the price falls as the budget grows.
const LEAST_PRICE: f32 = 5e-6;
/// What starting a block costs on top of its gap mark, in bytes: less under a headline that is shown.
const BLOCK_BYTES: usize = 70;
const RESUME_BYTES: usize = 25;
/// How many of the best lines are shown at length from the start.
const WIDE_LINES: usize = 3;
/// The most characters that are shown of a line.
const MAX_WIDTH: usize = 600;

struct Candidate {
    quote: Quote,
    worth: f32,
    cost: f32,
    /// What it costs on top of that to start a block with it.
    opening: f32,
    /// Whether it comes straight after the candidate before it.
    follows: bool,
    /// The candidate that must be shown with it.
    needs: Option<usize>,
}

/// The digest of `lines`, each of which has a `worth`, within `budget`.
pub fn digest(lines: &Lines, worth: &[f32], budget: usize) -> String {
    let least = LEAST_PRICE / (budget.clamp(2048, 32_768) as f32 / 4096.0).powi(2);
    let candidates = candidates(lines, worth, budget, least);
    let size = |chosen: &[bool]| escaped_len(&quote::write(lines, &quotes(&candidates, chosen)));
    let mut chosen = best_at(&candidates, least);
    if size(&chosen) > budget {
        let (mut low, mut high) = (least, 1.0);
        chosen.fill(false);
        for _ in 0..10 {
            let price = (low * high).sqrt();
            let trial = best_at(&candidates, price);
            if size(&trial) <= budget {
                (high, chosen) = (price, trial);
            } else {
                low = price;
            }
        }
        top_up(&candidates, &mut chosen, budget, high / 4.0, size);
    }
    let mut quotes = quotes(&candidates, &chosen);
    drop_loose_blanks(lines, &mut quotes);
    if quotes.is_empty() {
        // Not even the best line fits with its headline, so it goes alone.
        let best = candidates.iter().max_by(|a, b| a.worth.total_cmp(&b.worth));
        quotes.extend(best.map(|best| Quote { width: budget / 8, ..best.quote }));
    }
    widen(lines, worth, &mut quotes, budget);
    Some(quote::write(lines, &quotes))
        .filter(|text| escaped_len(text) <= budget)
        .unwrap_or_default()
}

/// An empty line is only there to join two others.
fn drop_loose_blanks(lines: &Lines, quotes: &mut Vec<Quote>) {
    let has_text = |quote: &Quote| !lines[quote.index].is(BLANK);
    let blocks = quotes.chunk_by(|a, b| b.index == a.index + 1 && lines.follows(b.index));
    let trimmed = blocks.flat_map(|block| match block.iter().position(has_text) {
        Some(first) => &block[first..=block.iter().rposition(has_text).unwrap_or(first)],
        None => &[],
    });
    *quotes = trimmed.copied().collect();
}

/// The lines that could be chosen: those worth their bytes, and those that could join two of them.
fn candidates(lines: &Lines, worth: &[f32], budget: usize, least: f32) -> Vec<Candidate> {
    let width = (budget / 32).clamp(104, 200).min(budget / 3);
    let rate = |index: usize| worth[index] / lines[index].text.len().clamp(1, width) as f32;
    let mut paying: Vec<_> = (0..lines.len()).filter(|&index| rate(index) > least).collect();
    // No more lines than this could fit.
    let most = budget / 8;
    if paying.len() > most {
        paying.select_nth_unstable_by(most, |&a, &b| rate(b).total_cmp(&rate(a)).then(a.cmp(&b)));
        paying.truncate(most);
    }
    let mut wanted = vec![false; lines.len()];
    for index in paying {
        wanted[index..lines.len().min(index + 5)].fill(true);
    }
    for index in (0..lines.len()).rev() {
        if let Some(needed) = lines[index].needs.filter(|_| wanted[index]) {
            wanted[needed] = true;
        }
    }
    let mut candidates: Vec<Candidate> = Vec::new();
    for index in (0..lines.len()).filter(|&index| wanted[index]) {
        let follows = lines.follows(index) && wanted[index - 1];
        let cost = quote::cost(&lines[index], width) as f32;
        let place = |needed| candidates.partition_point(|other| other.quote.index < needed);
        let trouble = if lines[index].needs.is_some() { RESUME_BYTES } else { BLOCK_BYTES };
        let opening = (GAP_BYTES + trouble) as f32;
        let (quote, needs) = (Quote { index, width }, lines[index].needs.map(place));
        candidates.push(Candidate { quote, worth: worth[index], cost, opening, follows, needs });
    }
    let is_message =
        |candidate: &&mut Candidate| !lines[candidate.quote.index].is(FRAME | COMMAND | RULE);
    let mut best: Vec<_> = candidates.iter_mut().filter(is_message).collect();
    best.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    for candidate in best.into_iter().take(WIDE_LINES) {
        candidate.quote.width = (budget / 10).clamp(width, MAX_WIDTH / 2);
        candidate.cost = quote::cost(&lines[candidate.quote.index], candidate.quote.width) as f32;
    }
    candidates
}

/// The candidates whose worth most exceeds their cost at `price`.
fn best_at(candidates: &[Candidate], price: f32) -> Vec<bool> {
    // The best gains so far with the latest candidate hidden and shown, and how each was reached.
    let (mut hidden, mut shown) = (0.0, f64::MIN);
    let steps = candidates.iter().map(|candidate| {
        let opening = f64::from(price * candidate.opening);
        let best = f64::max(hidden, shown);
        let continues = candidate.follows && shown >= best - opening;
        let step = (shown > hidden, continues || shown > hidden);
        shown = if continues { shown } else { best - opening }
            + f64::from(candidate.worth - price * candidate.cost);
        hidden = best;
        step
    });
    let steps: Vec<_> = steps.collect();
    let mut chosen = vec![false; candidates.len()];
    let mut is_shown = shown > hidden;
    for (chosen, (before_hidden, before_shown)) in chosen.iter_mut().zip(steps).rev() {
        *chosen = is_shown;
        is_shown = if is_shown { before_shown } else { before_hidden };
    }
    settle_needs(candidates, &mut chosen, price);
    chosen
}

/// Adds the headlines that chosen lines need, or drops the lines that are not worth their headline.
fn settle_needs(candidates: &[Candidate], chosen: &mut [bool], price: f32) {
    let mut gains = vec![0.0; candidates.len()];
    for (at, candidate) in candidates.iter().enumerate().rev() {
        let own = candidate.worth - price * candidate.cost;
        let stands_apart = !(candidate.follows && chosen[at - 1]);
        let opening = if stands_apart { price * candidate.opening } else { 0.0 };
        // A headline straight above its details takes over the cost of opening their block.
        let joins = candidates.get(at + 1).is_some_and(|next| next.follows && chosen[at + 1]);
        chosen[at] |= gains[at] > 0.0 && gains[at] + own > if joins { 0.0 } else { opening };
        if let Some(needed) = candidate.needs.filter(|_| chosen[at]) {
            gains[needed] += gains[at] + own - opening;
        }
    }
    for (at, candidate) in candidates.iter().enumerate() {
        chosen[at] &= candidate.needs.is_none_or(|needed| chosen[needed]);
    }
}

/// Spends what the search left, since a whole block comes or goes at one price.
fn top_up(
    candidates: &[Candidate],
    chosen: &mut [bool],
    budget: usize,
    price: f32,
    size: impl Fn(&[bool]) -> usize,
) {
    let mut room = budget.saturating_sub(size(chosen)) as f32;
    let mut added = Vec::new();
    // Each round is a pass over the candidates, so their number is bounded.
    for _ in 0..40 {
        let is_open = |&at: &usize| !chosen[at] && candidates[at].needs.is_none_or(|at| chosen[at]);
        let offers = (0..candidates.len()).filter(is_open).map(|at| {
            let above = candidates[at].follows && chosen[at - 1];
            let below = candidates.get(at + 1).is_some_and(|next| next.follows && chosen[at + 1]);
            let gaps = 1.0 - f32::from(u8::from(above) + u8::from(below));
            let cost = (candidates[at].cost + gaps * GAP_BYTES as f32).max(1.0);
            (at, cost, candidates[at].worth / (cost + gaps.max(0.0) * 2.0 * candidates[at].opening))
        });
        let offers = offers.filter(|&(_, cost, rate)| cost <= room && rate > price);
        let Some((at, cost, _)) = offers.max_by(|a, b| a.2.total_cmp(&b.2)) else { break };
        chosen[at] = true;
        room -= cost;
        added.push(at);
    }
    while let Some(at) = added.pop_if(|_| size(chosen) > budget) {
        chosen[at] = false;
    }
}

/// Shows more of the lines that were cut, best first, as far as the budget allows.
fn widen(lines: &Lines, worth: &[f32], quotes: &mut [Quote], budget: usize) {
    // The marks of cuts are only estimated, so a little room stays free.
    let mut room = budget.saturating_sub(escaped_len(&quote::write(lines, quotes)));
    let mut order: Vec<_> =
        quotes.iter_mut().filter(|quote| !lines[quote.index].is(BLANK)).collect();
    order.sort_by(|a, b| worth[b.index].total_cmp(&worth[a.index]));
    for quote in order {
        let line = &lines[quote.index];
        let width = if worth[quote.index] > 0.01 { MAX_WIDTH } else { MAX_WIDTH / 3 };
        let more = quote::cost(line, width).saturating_sub(quote::cost(line, quote.width));
        if more > 0 && more + 4 <= room {
            room -= more + 4;
            quote.width = width;
        }
    }
}

fn quotes(candidates: &[Candidate], chosen: &[bool]) -> Vec<Quote> {
    let chosen = candidates.iter().zip(chosen).filter(|(_, chosen)| **chosen);
    chosen.map(|(candidate, _)| candidate.quote).collect()
}
