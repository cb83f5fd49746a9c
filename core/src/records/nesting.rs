//! Finds recursive shapes, such as a tree of dependencies, so that only their top is described.

use std::collections::HashMap;

use super::paths::Path;

/// A key must be inside itself this often to count as recursive.
const MIN_LEVELS: usize = 3;

/// What a path adds to those above it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nesting {
    /// It is the shallowest of its kind.
    New,
    /// The shape of the path `like` starts again here, and has this many levels at most.
    Again { like: usize, levels: usize },
    /// A shallower path has the same place in the shape.
    Echo,
}

/// The part that each of `paths` has in a recursive shape.
pub(super) fn find(paths: &[Path]) -> Vec<Nesting> {
    // For each path: the highest one at or above it with the same key, and which level it is.
    let mut tops: Vec<(usize, usize)> = Vec::with_capacity(paths.len());
    let mut levels = vec![1; paths.len()];
    for (index, path) in paths.iter().enumerate() {
        let up = |&at: &usize| (at > 0).then(|| paths[at].parent);
        let mut above = std::iter::successors(Some(path.parent), up);
        let same = above.find(|&at| !path.key.is_empty() && paths[at].key == path.key);
        let (top, level) = same.map_or((index, 1), |at| (tops[at].0, tops[at].1 + 1));
        levels[top] = level.max(levels[top]);
        tops.push((top, level));
    }
    if levels.iter().all(|&levels| levels < MIN_LEVELS) {
        return vec![Nesting::New; paths.len()];
    }

    // A place in the shape is named by the first path that has it.
    let (mut places, mut named) = (vec![0; paths.len()], HashMap::new());
    let mut shallowest: Vec<usize> = (0..paths.len()).collect();
    for (index, path) in paths.iter().enumerate().skip(1) {
        let place = match tops[index] {
            (top, 2..) if levels[top] >= MIN_LEVELS => places[top],
            _ => *named.entry((places[path.parent], path.key)).or_insert(index),
        };
        places[index] = place;
        if path.depth < paths[shallowest[place]].depth {
            shallowest[place] = index;
        }
    }
    let is_new = |index: usize| shallowest[places[index]] == index;
    let nesting = |index: usize| match tops[index] {
        _ if is_new(index) => Nesting::New,
        (like, 2) if is_new(paths[index].parent) => Nesting::Again { like, levels: levels[like] },
        _ => Nesting::Echo,
    };
    (0..paths.len()).map(nesting).collect()
}
