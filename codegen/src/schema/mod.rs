//! Schemas of every draft as one graph of rules, with references resolved.

mod alike;
mod cel;
mod core_types;
mod describe;
mod eval;
mod faults;
mod feature;
mod format;
mod integers;
mod keyword;
mod kinds;
pub(crate) mod operation;
mod resource;
mod spellings;
mod write;

use std::collections::{HashMap, HashSet};
use std::ops::Index;
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use exactify_runtime::__private::generator::{ByValue, Kinds, Num, equal};

use serde_json::Value;

pub(crate) use self::alike::Alike;
pub(crate) use self::cel::{CEL_RULES, CelRules, Hop};
pub(crate) use self::core_types::{CoreType, core_types};
use self::faults::Fault;
pub(crate) use self::feature::Feature;
pub(crate) use self::format::{BASE64, BYTE, FORMATS, Format, LEFT_OUT, Meaning, PASSWORD, kubernetes_format};
pub(crate) use self::integers::Width;
pub(crate) use self::keyword::{Bound, EvaluatedSet, Keyword, Members, UNIQUE_BY};
pub(crate) use self::resource::Resource;
pub(crate) use self::spellings::{number_spellings, spellings};
pub(crate) use self::write::Writer;
use crate::Draft;
use crate::document::Document;
use crate::error::Problem;
use crate::pattern::Overrun;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct NodeId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct RuleId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FileId(pub usize);

/// A place in a schema file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    pub file: FileId,
    pub pointer: String,
}

#[derive(Clone)]
pub(crate) struct File {
    pub document: Document,
    /// Where it was read from, unless it is built in or came from memory.
    pub path: Option<PathBuf>,
    pub uri: String,
    pub draft: Draft,
    /// By pointer, the definitions that have no key for a name, each with what would be its key.
    pub names: HashMap<String, String>,
    /// The file in whose module its types go: itself, or the description that it is a part of.
    pub home: FileId,
}

/// A subschema: the rules that must all hold. Those that the generator derives have no origin.
#[derive(Clone, Default)]
pub(crate) struct Node {
    pub rules: Vec<RuleId>,
    pub origin: Option<Origin>,
    pub notes: Notes,
    /// Whether it is a file's root or a definition, and so has a name of its own.
    pub is_definition: bool,
}

/// The annotations that generated code shows or uses.
#[derive(Clone, Default)]
pub(crate) struct Notes {
    pub title: Option<String>,
    pub description: Option<String>,
    pub default: Option<Value>,
    pub deprecated: bool,
    /// The `format`, known or not, asserted or not.
    pub format: Option<String>,
    /// `x-` keywords with a scalar value.
    pub extensions: Vec<(String, Value)>,
    pub rust_type: Option<RustType>,
    /// The CEL rules that no type enforces.
    pub unenforced: Vec<String>,
    /// Those that read `oldSelf`, and so are left to a resource's `validate_update`.
    pub transitions: Vec<String>,
    pub resource: Option<Box<Resource>>,
    /// Whether its rules hold though its type is replaced, as those for the name in `--kube`'s `ObjectMeta` do.
    pub keeps_rules: bool,
    /// With `--kube`, the types of k8s-openapi that it is a copy of.
    pub core_types: Vec<&'static CoreType>,
    /// Whether it stands for bytes in an operation, as a file in a multipart body does.
    pub is_binary: bool,
}

/// typify's `x-rust-type`.
#[derive(Clone)]
pub(crate) struct RustType {
    pub krate: String,
    pub version: String,
    pub path: String,
    pub parameters: Vec<NodeId>,
}

#[derive(Clone)]
pub(crate) struct Rule {
    pub keyword: Rc<Keyword>,
    /// The subschema that states the rule, and the keyword that it is written as there.
    pub source: Option<(NodeId, &'static str)>,
}

#[derive(Clone)]
pub(crate) struct Graph {
    pub files: Vec<File>,
    pub nodes: Vec<Node>,
    pub rules: Vec<Rule>,
    /// Whether some rule is draft 4's `integer`, which accepts `1` and refuses `1.0`.
    pub has_draft4_integer: bool,
    derived_rules: HashMap<Rc<Keyword>, RuleId>,
    derived_nodes: HashMap<Vec<RuleId>, NodeId>,
}

impl NodeId {
    /// The schema `true`.
    pub const ANYTHING: Self = Self(0);
    /// The schema `false`.
    pub const NOTHING: Self = Self(1);
}

impl Graph {
    pub fn new() -> Self {
        let mut graph = Self {
            files: Vec::new(),
            nodes: Vec::new(),
            rules: Vec::new(),
            has_draft4_integer: false,
            derived_rules: HashMap::new(),
            derived_nodes: HashMap::new(),
        };
        graph.node_of(Vec::new());
        graph.node(Keyword::Types(Kinds::NONE));
        graph
    }

    /// Gives `holder` a rule of its own. `source` is the node that states it, and the keyword's name there.
    pub fn add_rule(&mut self, holder: NodeId, keyword: Keyword, source: (NodeId, &'static str)) {
        self.nodes[holder.0].rules.push(RuleId(self.rules.len()));
        self.rules.push(Rule { keyword: Rc::new(keyword), source: Some(source) });
    }

    /// The one derived rule for `keyword`.
    pub fn rule(&mut self, keyword: Keyword) -> RuleId {
        *self.derived_rules.entry(Rc::new(keyword)).or_insert_with_key(|keyword| {
            self.rules.push(Rule { keyword: keyword.clone(), source: None });
            RuleId(self.rules.len() - 1)
        })
    }

    /// The one derived node with just `keyword`.
    pub fn node(&mut self, keyword: Keyword) -> NodeId {
        let rule = self.rule(keyword);
        self.node_of(vec![rule])
    }

    /// The one derived node with `rules`.
    pub fn node_of(&mut self, rules: Vec<RuleId>) -> NodeId {
        *self.derived_nodes.entry(rules).or_insert_with_key(|rules| {
            self.nodes.push(Node { rules: rules.clone(), ..Node::default() });
            NodeId(self.nodes.len() - 1)
        })
    }

    /// Forgets all but the first `nodes` and `rules`.
    pub fn truncate(&mut self, nodes: usize, rules: usize) {
        self.nodes.truncate(nodes);
        self.rules.truncate(rules);
        self.derived_nodes.retain(|_, node| node.0 < nodes);
        self.derived_rules.retain(|_, rule| rule.0 < rules);
    }

    pub fn keyword(&self, rule: RuleId) -> Rc<Keyword> {
        self.rules[rule.0].keyword.clone()
    }

    /// The rules of `nodes` in the order written, with `allOf` and `$ref` opened and nothing twice.
    pub fn flatten(&self, nodes: &[NodeId]) -> Vec<RuleId> {
        let mut flat = Vec::new();
        let mut seen = HashSet::new();
        let mut left: Vec<RuleId> = nodes.iter().flat_map(|&node| &self[node].rules).rev().copied().collect();
        while let Some(rule) = left.pop() {
            match &self[rule] {
                _ if !seen.insert(rule) => {}
                Keyword::All(parts) => left.extend(parts.iter().flat_map(|&part| &self[part].rules).rev()),
                _ => flat.push(rule),
            }
        }
        flat
    }

    /// `rules`, and those of all their branches and conditions.
    #[cfg(feature = "harness")]
    pub fn in_place_closure(&self, rules: &[RuleId]) -> Vec<RuleId> {
        let mut all: indexmap::IndexSet<RuleId> = rules.iter().copied().collect();
        for index in 0.. {
            let Some(&rule) = all.get_index(index) else { break };
            all.extend(self.flatten(&self[rule].in_place()));
        }
        all.into_iter().collect()
    }

    /// What `node` refers to, if that is all it does.
    pub fn forwards_to(&self, node: NodeId) -> Option<NodeId> {
        let &[rule] = self[node].rules.as_slice() else { return None };
        let Keyword::All(parts) = &self[rule] else { return None };
        let mut meaningful = parts.iter().filter(|&&part| !self[part].rules.is_empty() || self[part].is_definition);
        meaningful.next().copied().filter(|_| meaningful.next().is_none())
    }

    /// Whether `node` has the format `password`.
    pub fn is_password(&self, node: NodeId) -> bool {
        self.flatten(&[node]).iter().any(|&rule| self[rule] == Keyword::Format(&PASSWORD))
    }

    pub fn is_anything(&self, node: NodeId) -> bool {
        self.flatten(&[node]).is_empty()
    }

    /// How often each subschema is named by `rules`, or by the subschemas that they lead to and that are not `closed`.
    pub fn count_uses(
        &self,
        rules: impl Iterator<Item = RuleId>,
        closed: impl Fn(NodeId) -> bool,
    ) -> HashMap<NodeId, usize> {
        let mut uses = HashMap::new();
        let mut left: Vec<RuleId> = rules.collect();
        while let Some(rule) = left.pop() {
            for node in self[rule].subschemas() {
                let count = uses.entry(node).or_insert(0);
                *count += 1;
                left.extend(self[node].rules.iter().filter(|_| *count == 1 && !closed(node)));
            }
        }
        uses
    }

    /// The JSON of a subschema as it was written.
    pub fn source(&self, origin: &Origin) -> &Value {
        self[origin.file].document.value.pointer(&origin.pointer).unwrap_or(&Value::Null)
    }

    pub fn problem(&self, origin: &Origin, message: impl std::fmt::Display) -> Problem {
        self[origin.file].document.problem(&origin.pointer, message)
    }

    /// The name that `load` has for the definition at `origin`, if it has one.
    pub fn name_at(&self, origin: &Origin) -> Option<&str> {
        self[origin.file].names.get(&origin.pointer).map(String::as_str)
    }

    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }
}

/// What the sibling modules work out about a graph.
impl Graph {
    pub fn accepts(&self, node: NodeId, value: &Value) -> bool {
        eval::accepts(self, node, value)
    }

    pub fn holds(&self, rule: RuleId, value: &Value) -> bool {
        eval::holds(self, rule, value)
    }

    /// The JSON types that `node` may accept.
    pub fn kinds(&self, node: NodeId) -> Kinds {
        kinds::of(self, node)
    }

    pub fn describe_rule(&self, rule: RuleId) -> String {
        describe::rule(self, rule)
    }

    pub fn describe_node(&self, node: NodeId) -> String {
        describe::node(self, node)
    }

    pub fn describe_branches(&self, branches: &[NodeId]) -> String {
        describe::branches(self, branches)
    }

    pub fn faults(&self, node: NodeId, value: &Value) -> Vec<Fault> {
        faults::faults(self, node, value)
    }

    pub fn describe_fault(&self, fault: &Fault, whole: &Value) -> String {
        faults::describe(self, fault, whole)
    }

    pub fn overrun_problem(&self, overrun: &Overrun) -> Problem {
        faults::overrun_problem(self, overrun)
    }
}

impl Origin {
    pub fn child(&self, segment: impl std::fmt::Display) -> Self {
        Self { file: self.file, pointer: crate::document::child(&self.pointer, segment) }
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Index<RuleId> for Graph {
    type Output = Keyword;

    fn index(&self, id: RuleId) -> &Keyword {
        &self.rules[id.0].keyword
    }
}

impl Index<FileId> for Graph {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id.0]
    }
}
