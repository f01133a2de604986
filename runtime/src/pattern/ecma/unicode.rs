//! Sets of characters. Whatever needs Unicode's tables is put to `regress`, as a pattern too simple to backtrack.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::tree::{Class, Item, Node, NodeId, Tree, contains};

fn compile(source: &str, unicode: bool) -> Option<regress::Regex> {
    regress::Regex::with_flags(source, if unicode { "u" } else { "" }).ok()
}

fn matches(regex: &Option<regress::Regex>, text: &str) -> bool {
    regex.as_ref().is_some_and(|regex| regex.find(text).is_some())
}

pub(super) fn is_property(name: &str) -> bool {
    compile(&format!(r"\p{{{name}}}"), true).is_some()
}

pub(super) fn is_identifier(name: &str) -> bool {
    static IDENTIFIER: LazyLock<Option<regress::Regex>> =
        LazyLock::new(|| compile(r"^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$", true));
    matches(&IDENTIFIER, name)
}

/// Whether two characters differ at most in case, which the `u` flag has a rule of its own for.
pub(super) fn same_but_for_case(a: char, b: char, unicode: bool) -> bool {
    static PAIR: LazyLock<[Option<regress::Regex>; 2]> =
        LazyLock::new(|| [false, true].map(|unicode| compile(r"^([^])(?i:\1)$", unicode)));
    if a.is_ascii() && b.is_ascii() {
        return a.eq_ignore_ascii_case(&b);
    }
    a == b || matches(&PAIR[usize::from(unicode)], &String::from_iter([a, b]))
}

/// The characters of each class of a pattern.
pub(super) struct Sets {
    /// For each node that is a class, its index in `sets`.
    by_node: Vec<usize>,
    sets: Vec<Set>,
}

struct Set {
    /// One bit for each ASCII character.
    ascii: u128,
    all: Members,
}

enum Members {
    Ranges { ranges: Vec<(u32, u32)>, negated: bool },
    Tables(Box<Option<regress::Regex>>),
}

impl Sets {
    pub fn new(tree: &Tree, source: &str) -> Self {
        let (mut sets, mut known) = (Vec::new(), HashMap::new());
        let index_of = |node: &Node| {
            let Node::Class(class) = node else { return 0 };
            let text = &source[class.span.clone()];
            // The same dot has more items under the `s` flag.
            *known.entry((text, class.ignore_case, class.items.len())).or_insert_with(|| {
                let all = Members::of(class, text, tree.unicode);
                let ascii = (0..128).filter(|&byte: &u8| all.contains(byte.into())).map(|byte| 1u128 << byte).sum();
                sets.push(Set { ascii, all });
                sets.len() - 1
            })
        };
        Self { by_node: tree.nodes.iter().map(index_of).collect(), sets }
    }

    #[inline]
    pub fn contains(&self, class: NodeId, c: char) -> bool {
        let set = &self.sets[self.by_node[class]];
        if c.is_ascii() { set.ascii >> u32::from(c) & 1 == 1 } else { set.all.contains(c) }
    }
}

impl Members {
    /// `text` is the class as it is written.
    fn of(class: &Class, text: &str, unicode: bool) -> Self {
        let as_range = |item: &Item| if let &Item::Range(first, last) = item { Some((first, last)) } else { None };
        let ranges: Option<Vec<_>> = class.items.iter().map(as_range).collect();
        let Some(mut ranges) = ranges.filter(|_| !class.ignore_case) else {
            let flags = if class.ignore_case { "i" } else { "" };
            return Self::Tables(Box::new(compile(&format!("^(?{flags}:{text})$"), unicode)));
        };
        ranges.sort_unstable();
        ranges.dedup_by(|later, earlier| {
            let overlaps = later.0 <= earlier.1;
            if overlaps {
                earlier.1 = earlier.1.max(later.1);
            }
            overlaps
        });
        Self::Ranges { ranges, negated: class.negated }
    }

    fn contains(&self, c: char) -> bool {
        match self {
            Self::Ranges { ranges, negated } => contains(ranges, c) != *negated,
            Self::Tables(regex) => matches(regex, c.encode_utf8(&mut [0; 4])),
        }
    }
}
