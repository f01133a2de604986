//! The parser's events as a tree for each document. An alias shares its anchor's node, so its cost is known before
//! anything is copied.

use std::collections::HashMap;
use std::rc::Rc;

use exactify_runtime::MAX_DEPTH;
use granit_parser::{ErrorKind, Event, Marker, Options, Parser, ScanError, StrInput};

use super::Fault;
use super::scalar::Scalar;

/// The most keys and values in one document, with its aliases written out.
const MAX_SIZE: usize = 8_000_000;
/// How many keys and values aliases may add to any file,
const ALIAS_ALLOWANCE: usize = 200_000;
/// and how many more for each that is written in it.
const ALIAS_FACTOR: usize = 10;
/// A long string counts as one value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

pub(super) struct Node {
    pub position: (usize, usize),
    pub content: Content,
    /// How many keys and values it has with its aliases written out, itself included.
    size: usize,
    /// How many levels of lists and mappings it has.
    depth: usize,
}

pub(super) enum Content {
    Scalar(Scalar),
    Sequence(Vec<Rc<Node>>),
    Mapping(Vec<(Rc<Node>, Rc<Node>)>),
}

/// The root of each document that is not empty.
pub(super) struct Documents<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Rc<Node>>,
    /// The keys and values so far in the file: those that are written, and those that aliases add.
    written: usize,
    aliased: usize,
    /// The sum of those two when this document began.
    before_document: usize,
    /// The size and the position of the alias that adds most.
    largest_alias: (usize, (usize, usize)),
}

impl Iterator for Documents<'_> {
    type Item = Result<Rc<Node>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        self.document().transpose()
    }
}

impl<'a> Documents<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut options = Options::default();
        // They are on if any crate of the build asks for the parser's feature.
        options.set_emit_comments(false);
        Self {
            parser: Parser::new_from_str_with_options(text, options),
            anchors: HashMap::new(),
            written: 0,
            aliased: 0,
            before_document: 0,
            largest_alias: (0, (1, 1)),
        }
    }

    fn document(&mut self) -> Result<Option<Rc<Node>>, Fault> {
        while let Some(event) = self.parser.next() {
            if !matches!(event.map_err(not_yaml)?.0, Event::DocumentStart { .. }) {
                continue;
            }
            self.anchors.clear();
            self.before_document = self.written + self.aliased;
            let Some(root) = self.node(0)? else { continue };
            if self.aliased > self.alias_limit() {
                return Err(self.too_many_aliases());
            }
            if !matches!(&root.content, Content::Scalar(scalar) if scalar.is_null()) {
                return Ok(Some(root));
            }
        }
        Ok(None)
    }

    /// The next node, which `enclosing` lists and mappings are around. `None` at the end of the innermost.
    fn node(&mut self, enclosing: usize) -> Result<Option<Rc<Node>>, Fault> {
        let Some(event) = self.parser.next() else { return Ok(None) };
        let (event, span) = event.map_err(not_yaml)?;
        let (position, anchor) = (position_of(&span.start), event.anchor_id());
        let before = self.written + self.aliased;
        let (content, depth) = match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, position, enclosing).map(Some),
            Event::Scalar { value, style, tag, .. } => {
                self.written += value.len() / BYTES_PER_VALUE;
                (Content::Scalar(Scalar::new(value.into_owned(), &style, tag.as_deref())), 0)
            }
            Event::SequenceStart { .. } => {
                let (items, depth) = self.children(position, enclosing)?;
                (Content::Sequence(items), depth)
            }
            Event::MappingStart { .. } => {
                let (children, depth) = self.children(position, enclosing)?;
                let entries = children.as_chunks().0.iter().map(|[key, value]| (key.clone(), value.clone()));
                (Content::Mapping(entries.collect()), depth)
            }
            _ => return Ok(None),
        };
        self.written += 1;
        if self.written + self.aliased - self.before_document > MAX_SIZE {
            let message = format!("this document has more than the limit of {MAX_SIZE} keys and values");
            return Err(Fault::new(position, message, "split it"));
        }
        let node = Rc::new(Node { position, content, size: self.written + self.aliased - before, depth });
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    /// What a list or a mapping holds, keys and values in turn, and its depth.
    fn children(&mut self, position: (usize, usize), enclosing: usize) -> Result<(Vec<Rc<Node>>, usize), Fault> {
        if enclosing >= MAX_DEPTH {
            return Err(too_deep(position));
        }
        let (mut children, mut depth) = (Vec::new(), 0);
        while let Some(child) = self.node(enclosing + 1)? {
            depth = depth.max(child.depth);
            children.push(child);
        }
        Ok((children, depth + 1))
    }

    fn alias(&mut self, anchor: usize, position: (usize, usize), enclosing: usize) -> Result<Rc<Node>, Fault> {
        let Some(node) = self.anchors.get(&anchor).cloned() else {
            let message = "this alias is inside what it stands for, which JSON cannot hold";
            return Err(Fault::new(position, message, "write a `$ref` in its place"));
        };
        if enclosing + node.depth > MAX_DEPTH {
            return Err(too_deep(position));
        }
        self.aliased += node.size;
        if node.size > self.largest_alias.0 {
            self.largest_alias = (node.size, position);
        }
        if self.written + self.aliased - self.before_document > MAX_SIZE {
            return Err(self.too_many_aliases());
        }
        Ok(node)
    }

    fn alias_limit(&self) -> usize {
        ALIAS_ALLOWANCE + ALIAS_FACTOR * self.written
    }

    fn too_many_aliases(&self) -> Fault {
        let (size, position) = self.largest_alias;
        let limit = self.alias_limit().min(MAX_SIZE);
        let message = format!(
            "this file's aliases stand for more than the limit of {limit} keys and values, and this one for {size}"
        );
        Fault::new(position, message, "an alias is a copy: refer to a schema with `$ref`, which shares its type")
    }
}

fn position_of(marker: &Marker) -> (usize, usize) {
    (marker.line(), marker.col() + 1)
}

fn too_deep(position: (usize, usize)) -> Fault {
    let message = format!("this is nested deeper than the limit of {MAX_DEPTH} levels");
    Fault::new(position, message, "move inner schemas to `$defs`, and refer to them")
}

fn not_yaml(error: ScanError) -> Fault {
    let position = position_of(error.marker());
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => too_deep(position),
        _ => Fault::new(position, format!("not YAML: {}", error.info()), "correct the YAML here"),
    }
}
