//! The behaviour of outputManager.js, as a way to use a [`Log`].
//!
//! Its commands differ from the log's own: a name is one command however often it is entered, and
//! a parent holds a copy of each child as that child was when it was left.

mod print;

use foldhash::HashMap;

use super::views::grouped::Node;
use super::views::regroup;
use super::{CommandId, Display, DisplayOptions, Log};
pub use print::Prints;

/// A command's children: each name, and its snapshot once it has been left.
type Children = Vec<(Box<str>, Option<usize>)>;

/// A command as it was at one moment.
struct Snapshot {
    id: CommandId,
    until: u64,
    children: Children,
}

struct Named {
    id: CommandId,
    children: Children,
    positions: HashMap<Box<str>, usize>,
}

/// The state of the drop-in, apart from its log.
#[derive(Default)]
pub struct Manager {
    named: HashMap<Box<str>, Named>,
    /// An empty name holds a place, and stands for no command.
    stack: Vec<Box<str>>,
    /// The command of the top of the stack.
    current: CommandId,
    /// The commands that were entered with no parent.
    outermost: Vec<CommandId>,
    snapshots: Vec<Snapshot>,
    /// What `reset` goes back to.
    initial: Display,
}

impl Manager {
    /// A manager whose `reset` returns to the present settings of `log`.
    pub fn new(log: &Log) -> Self {
        Self { initial: log.display, ..Self::default() }
    }

    /// Changes settings. `capture_output` is the older, inverted name of `suppress_console`.
    pub fn configure(log: &mut Log, mut options: DisplayOptions, capture_output: Option<bool>) {
        options.suppress_console = options.suppress_console.or(capture_output.map(|on| !on));
        log.display.configure(&options);
    }

    /// Forgets all output, commands and settings. Secrets stay masked.
    pub fn reset(&mut self, log: &mut Log) {
        log.release(CommandId::ROOT);
        log.sections.clear();
        log.display = self.initial;
        self.named.clear();
        self.outermost.clear();
        self.snapshots.clear();
        self.stack.clear();
        self.current = CommandId::ROOT;
    }

    /// The command that events now belong to.
    pub fn command(&self) -> CommandId {
        self.current
    }

    /// The name of the current command.
    pub fn current(&self) -> Option<&str> {
        self.stack.last().map(|name| &**name).filter(|name| !name.is_empty())
    }

    /// Makes `name` the only command in progress. An empty name leaves none.
    pub fn set(&mut self, log: &mut Log, name: &str) {
        self.stack.clear();
        self.current = CommandId::ROOT;
        self.push(log, name);
    }

    /// Enters `name` as a child of the current command.
    pub fn push(&mut self, log: &mut Log, name: &str) {
        if name.is_empty() {
            self.current = CommandId::ROOT;
            return self.stack.push(name.into());
        }
        let name = &*log.secrets.mask(name);
        if let Some(parent) = self.stack.last().and_then(|parent| self.named.get_mut(parent))
            && !parent.positions.contains_key(name)
        {
            parent.positions.insert(name.into(), parent.children.len());
            parent.children.push((name.into(), None));
        }
        self.current = self.named.get(name).map(|named| named.id).unwrap_or_else(|| {
            let (id, children, positions) =
                (log.begin(self.current, name), Vec::new(), HashMap::default());
            self.named.insert(name.into(), Named { id, children, positions });
            self.outermost.extend(self.current().is_none().then_some(id));
            id
        });
        self.stack.push(name.into());
    }

    /// Leaves a child, and returns its name. The outermost command is never left.
    pub fn pop(&mut self, log: &Log) -> Option<String> {
        let [.., parent, child] = &self.stack[..] else { return None };
        let snapshot = self.named.get(child).map(|Named { id, children, .. }| {
            let until = log.storage.newest();
            self.snapshots.push(Snapshot { id: *id, until, children: children.clone() });
            self.snapshots.len() - 1
        });
        let parent = self.named.get_mut(parent);
        self.current = parent.as_ref().map_or(CommandId::ROOT, |parent| parent.id);
        if let Some(Named { children, positions, .. }) = parent
            && let Some(&position) = positions.get(child)
        {
            children[position].1 = snapshot;
        }
        self.stack.pop().map(String::from).filter(|name| !name.is_empty())
    }

    /// Forgets a command's output. The whole log keeps its events.
    pub fn forget(&mut self, name: &str) {
        if self.named.remove(name).is_some_and(|named| named.id == self.current) {
            self.current = CommandId::ROOT;
        }
    }

    /// The grouped output of a command, as JSON, if there is such a command.
    pub fn output(&self, log: &Log, name: &str) -> Option<String> {
        fn node(id: CommandId, until: u64, children: &Children) -> Node<'_, usize> {
            let children = children.iter().map(|(name, snapshot)| (&**name, *snapshot)).collect();
            Node { commands: vec![id], until, children }
        }
        let Named { id, children, .. } = self.named.get(name)?;
        log.commands.contains_key(id).then(|| {
            log.grouped_tree(node(*id, u64::MAX, children), |snapshot| {
                let Snapshot { id, until, children } = &self.snapshots[snapshot];
                node(*id, *until, children)
            })
        })
    }

    /// The commands that were not entered as children, oldest first.
    pub(super) fn outermost(&self) -> &[CommandId] {
        &self.outermost
    }

    /// Grouped output, given as compact JSON, as a JSON array of typed items.
    pub fn to_simple(grouped: &str) -> String {
        regroup::simple(grouped)
    }

    /// Grouped output, given as compact JSON, as Markdown with a heading for each group.
    pub fn to_markdown(grouped: &str) -> String {
        regroup::summary(grouped)
    }

    /// `text` without the space around it, and with one final newline.
    pub fn standardize(text: &str) -> String {
        [text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'), "\n"].concat()
    }
}
