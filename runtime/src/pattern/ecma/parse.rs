//! Parses a pattern in linear time, with its open groups on a stack of its own.

use std::collections::HashMap;
use std::mem;

use super::SyntaxError;
use super::scan::{Atom, Scanner};
use super::tree::{Assertion, Class, Item, LINE_END, Node, NodeId, Repeat, Tree};

/// Reads `source` with the `u` flag, or without it if only that parses.
pub(super) fn parse(source: &str) -> Result<Tree, SyntaxError> {
    let read = |unicode| Parser::new(source, unicode, true).run();
    Ok(read(true).or_else(|_| read(false))?.tree)
}

/// Whether `text` parses, and has no escape such as `\a`, which only other dialects give a meaning.
pub(crate) fn is_pattern(text: &str) -> bool {
    let is_valid = |unicode| Parser::new(text, unicode, false).run().is_ok_and(|done| !done.scanner.has_unknown_escape);
    is_valid(true) || is_valid(false)
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multiline: bool,
    dot_all: bool,
}

#[derive(Clone, Copy, Default)]
enum GroupKind {
    #[default]
    Plain,
    Capture,
    LookAround {
        behind: bool,
        negated: bool,
    },
}

/// A group that is still open, or the whole pattern.
#[derive(Default)]
struct Group {
    kind: GroupKind,
    flags: Flags,
    /// How many groups that capture were opened before it.
    first_capture: usize,
    /// The offsets at which its body and its current alternative start.
    start: usize,
    alternative_start: usize,
    alternatives: Vec<NodeId>,
    terms: Vec<NodeId>,
}

struct Name {
    /// An index into [`Tree::targets`].
    target: usize,
    /// The offset of the last group with this name.
    declared_at: Option<usize>,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    tree: Tree,
    /// Checking the syntax needs no nodes, and a document's text may be long.
    keeps_nodes: bool,
    group: Group,
    outer: Vec<Group>,
    names: HashMap<String, Name>,
    /// What `\2` and `\k` mean depends on groups that may come later.
    total_captures: usize,
    has_names: bool,
}

impl<'a> Parser<'a> {
    fn new(source: &'a str, unicode: bool, keeps_nodes: bool) -> Self {
        let (total_captures, has_names) = count_captures(source);
        Self {
            scanner: Scanner::new(source, unicode),
            tree: Tree { unicode, ..Tree::default() },
            keeps_nodes,
            group: Group::default(),
            outer: Vec::new(),
            names: HashMap::new(),
            total_captures,
            has_names,
        }
    }

    fn run(mut self) -> Result<Self, SyntaxError> {
        loop {
            if self.scanner.quantifier().is_some() {
                return Err(SyntaxError("a quantifier has nothing to repeat"));
            }
            let start = self.scanner.offset();
            let Flags { multiline, .. } = self.group.flags;
            match self.scanner.next() {
                None => break,
                Some('|') => self.end_alternative(),
                Some('(') => self.open_group(start)?,
                Some(')') => self.close_group()?,
                Some('^') => self.push(Node::Assertion(Assertion::Start { multiline })),
                Some('$') => self.push(Node::Assertion(Assertion::End { multiline })),
                Some(c) => {
                    let atom = self.atom(c, start)?;
                    let atom = self.add(atom);
                    self.push_quantified(atom, self.tree.captures)?;
                }
            }
        }
        if !self.outer.is_empty() {
            return Err(SyntaxError("a `(` is never closed"));
        }
        if self.names.values().any(|name| name.declared_at.is_none()) {
            return Err(SyntaxError("a back-reference names no group"));
        }
        self.end_body();
        self.tree.has_rare_syntax = self.scanner.has_rare_syntax;
        Ok(self)
    }

    fn add(&mut self, node: Node) -> NodeId {
        let id = self.tree.nodes.len();
        self.tree.nodes.extend(self.keeps_nodes.then_some(node));
        id
    }

    fn push(&mut self, node: Node) {
        let term = self.add(node);
        self.group.terms.push(term);
    }

    fn push_quantified(&mut self, body: NodeId, first_capture: usize) -> Result<(), SyntaxError> {
        match self.scanner.quantifier() {
            None => self.group.terms.push(body),
            Some((min, Some(max))) if min > max => return Err(SyntaxError("a count's minimum is above its maximum")),
            Some((min, max)) => {
                let greedy = !self.scanner.eat("?");
                self.push(Node::Repeat(Repeat { body, min, max, greedy, captures: first_capture..self.tree.captures }));
            }
        }
        Ok(())
    }

    fn end_alternative(&mut self) {
        let terms = mem::take(&mut self.group.terms);
        let alternative = if let [only] = terms[..] { only } else { self.add(Node::Sequence(terms)) };
        self.group.alternatives.push(alternative);
        self.group.alternative_start = self.scanner.offset();
    }

    fn end_body(&mut self) -> NodeId {
        self.end_alternative();
        let alternatives = mem::take(&mut self.group.alternatives);
        if let [only] = alternatives[..] { only } else { self.add(Node::Alternatives(alternatives)) }
    }

    fn open_group(&mut self, at: usize) -> Result<(), SyntaxError> {
        let (mut flags, first_capture) = (self.group.flags, self.tree.captures);
        let look_around = ["?=", "?!", "?<=", "?<!"].into_iter().find(|opening| self.scanner.eat(opening));
        let kind = if let Some(opening) = look_around {
            GroupKind::LookAround { behind: opening.contains('<'), negated: opening.contains('!') }
        } else if !self.scanner.eat("?") {
            GroupKind::Capture
        } else if self.scanner.rest.starts_with('<') {
            self.declare_name(at)?;
            GroupKind::Capture
        } else {
            flags = self.modified(flags).ok_or(SyntaxError("`(?` starts no known kind of group"))?;
            GroupKind::Plain
        };
        self.tree.captures += usize::from(matches!(kind, GroupKind::Capture));
        let start = self.scanner.offset();
        let group = Group { kind, flags, first_capture, start, alternative_start: start, ..Group::default() };
        self.outer.push(mem::replace(&mut self.group, group));
        self.tree.depth = self.tree.depth.max(self.outer.len());
        Ok(())
    }

    fn close_group(&mut self) -> Result<(), SyntaxError> {
        let outer = self.outer.pop().ok_or(SyntaxError("a `)` closes nothing"))?;
        let body = self.end_body();
        let Group { kind, first_capture, .. } = mem::replace(&mut self.group, outer);
        let node = match kind {
            GroupKind::Plain => body,
            GroupKind::Capture => self.add(Node::Capture { group: first_capture, body }),
            // Only look-ahead without the `u` flag may be repeated.
            GroupKind::LookAround { behind, negated } if behind || self.tree.unicode => {
                self.push(Node::LookAround { behind, negated, body });
                return Ok(());
            }
            GroupKind::LookAround { behind, negated } => self.add(Node::LookAround { behind, negated, body }),
        };
        self.push_quantified(node, first_capture)
    }

    /// `flags` after what is left of `(?:` or of a group such as `(?i-s:`.
    fn modified(&mut self, mut flags: Flags) -> Option<Flags> {
        if self.scanner.eat(":") {
            return Some(flags);
        }
        let is_flag = |c| matches!(c, 'i' | 'm' | 's');
        let on = self.scanner.take_while(is_flag);
        let off = if self.scanner.eat("-") { self.scanner.take_while(is_flag) } else { "" };
        for (letter, flag) in [('i', &mut flags.ignore_case), ('m', &mut flags.multiline), ('s', &mut flags.dot_all)] {
            match on.matches(letter).chain(off.matches(letter)).count() {
                0 => {}
                1 => *flag = on.contains(letter),
                _ => return None,
            }
        }
        self.scanner.has_rare_syntax = true;
        (on.len() + off.len() > 0 && self.scanner.eat(":")).then_some(flags)
    }

    fn name(&mut self) -> Result<&mut Name, SyntaxError> {
        let name = self.scanner.group_name().ok_or(SyntaxError("a group's name is not an identifier in `<>`"))?;
        Ok(self.names.entry(name).or_insert_with(|| {
            self.tree.targets.push(Vec::new());
            Name { target: self.tree.targets.len() - 1, declared_at: None }
        }))
    }

    /// Two groups may share a name only if they are in different alternatives.
    fn declare_name(&mut self, at: usize) -> Result<(), SyntaxError> {
        let name = self.name()?;
        let (target, earlier) = (name.target, name.declared_at.replace(at));
        self.tree.targets[target].push(self.tree.captures);
        let Some(earlier) = earlier else { return Ok(()) };
        let around = &self.outer[..self.outer.partition_point(|group| group.start <= earlier)];
        let shared = around.last().filter(|_| self.group.start > earlier).unwrap_or(&self.group);
        if shared.alternative_start <= earlier { Err(SyntaxError("two groups have the same name")) } else { Ok(()) }
    }

    /// The term that starts with `c` at the offset `start`.
    fn atom(&mut self, c: char, start: usize) -> Result<Node, SyntaxError> {
        let Flags { ignore_case, dot_all, .. } = self.group.flags;
        let negated = c == '[' && self.scanner.eat("^");
        let items = match c {
            '\\' => match self.escaped_term()? {
                Some(node) => return Ok(node),
                None => self.scanner.escape(ignore_case)?.into_items(),
            },
            '[' => self.scanner.class_items(ignore_case)?,
            '.' if dot_all => vec![Item::Range(0, char::MAX.into())],
            '.' => Atom::of_ranges(LINE_END, true).into_items(),
            ']' | '{' | '}' if self.tree.unicode => return Err(SyntaxError("a bracket is not escaped")),
            _ => Atom::CodePoint(c.into()).into_items(),
        };
        let span = start..self.scanner.offset();
        // Case means nothing to a dot, or to the backslash of a stray `\c`.
        let is_caseless = span.len() == 1 && matches!(c, '.' | '\\');
        Ok(Node::Class(Class { items, negated, ignore_case: ignore_case && !is_caseless, span }))
    }

    /// What follows a backslash, if that is an assertion or a back-reference.
    fn escaped_term(&mut self) -> Result<Option<Node>, SyntaxError> {
        let (ignore_case, unicode) = (self.group.flags.ignore_case, self.tree.unicode);
        if let Some(letter) = ["b", "B"].into_iter().find(|letter| self.scanner.eat(letter)) {
            let boundary = Assertion::WordBoundary { negated: letter == "B", folded: ignore_case && unicode };
            return Ok(Some(Node::Assertion(boundary)));
        }
        if (unicode || self.has_names) && self.scanner.eat("k") {
            return Ok(Some(Node::BackReference { target: self.name()?.target, ignore_case }));
        }
        if self.scanner.rest.starts_with('0') {
            return Ok(None);
        }
        let number = self.scanner.attempt(|scanner| scanner.number().filter(|&number| number <= self.total_captures));
        Ok(number.map(|number| {
            self.tree.targets.push(vec![number - 1]);
            Node::BackReference { target: self.tree.targets.len() - 1, ignore_case }
        }))
    }
}

/// How many groups capture, and whether any has a name.
fn count_captures(source: &str) -> (usize, bool) {
    let (mut count, mut has_names, mut in_class) = (0, false, false);
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '[' | ']' => in_class = c == '[',
            '(' if !in_class => {
                let is_named = chars.as_str().strip_prefix("?<").is_some_and(|name| !name.starts_with(['=', '!']));
                count += usize::from(is_named || !chars.as_str().starts_with('?'));
                has_names |= is_named;
            }
            _ => {}
        }
    }
    (count, has_names)
}
