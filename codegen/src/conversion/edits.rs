//! What `exactify.toml` says of a conversion, and the members that it means.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use exactify_runtime::__private::conversion::Step;
use serde_json::Value;

use super::Pair;
use super::version_members::{listed_values, version_members};
use crate::document::{parent, segments};
use crate::error::{Error, Problem, clipped};
use crate::schema::{Graph, Keyword, Members, NodeId, Origin, RuleId, equal};

/// Each key is the pointer of a member's subschema, such as `/properties/actor/properties/name`.
#[derive(Default, Clone, PartialEq)]
pub(crate) struct Edits {
    /// From a member of the old schema to its new name.
    pub renamed: BTreeMap<String, String>,
    /// Members of the old schema.
    pub dropped: Vec<String>,
    /// From a member of the new schema to the value that it gets if it is absent.
    pub filled: BTreeMap<String, Value>,
}

/// What to do to an object, by the rule that declares its members.
pub(super) type Targets = HashMap<RuleId, Vec<Step<String>>>;

/// A member that a key names.
struct Declared {
    rule: RuleId,
    name: String,
    schema: NodeId,
}

impl Edits {
    /// The new name of the member at `place` in the old schema, whose root is `root`.
    pub fn renaming(&self, graph: &Graph, root: NodeId, place: &Origin) -> Option<&str> {
        self.renamed.iter().find(|(key, _)| names(graph, root, key, place)).map(|(_, name)| name.as_str())
    }

    pub fn drops(&self, graph: &Graph, root: NodeId, place: &Origin) -> bool {
        self.dropped.iter().any(|key| names(graph, root, key, place))
    }

    /// What to do by the old schema, and then by the new.
    pub(super) fn resolve(&self, pair: &Pair) -> Result<[Targets; 2], Error> {
        let (graph, mut problems) = (&pair.graph, Vec::new());
        let (mut before, mut after) = (Targets::new(), Targets::new());
        let [old_rules, new_rules] = [pair.old, pair.new].map(|root| member_rules(graph, root));
        let find_old = |key: &str| declared(graph, pair.old, &old_rules, key);
        let no_member = |option: &str, key: &str, version: &str| {
            Problem::new(format_args!("{option}: `{key}` is no member of the {version} schema"))
                .help("write its pointer, such as `/properties/actor/properties/name`")
        };

        for (key, new) in &self.renamed {
            let members = find_old(key);
            let keeps_its_name = members.iter().all(|member| member.name == *new);
            if members.is_empty() {
                problems.push(no_member("renamed", key, "old"));
            } else if self.dropped.contains(key) {
                problems.push(Problem::new(format_args!("`{key}` is both renamed and dropped")));
            } else if !keeps_its_name {
                members.into_iter().for_each(|it| add(&mut before, it.rule, Step::Rename(it.name, new.clone())));
            }
        }
        for key in &self.dropped {
            let members = find_old(key);
            if members.is_empty() {
                problems.push(no_member("dropped", key, "old"));
            }
            members.into_iter().for_each(|it| add(&mut before, it.rule, Step::Remove(it.name)));
        }
        for (key, value) in &self.filled {
            let members = declared(graph, pair.new, &new_rules, key);
            if members.is_empty() {
                problems.push(no_member("filled", key, "new"));
            } else if members.iter().any(|member| !graph.accepts(member.schema, value)) {
                let value = clipped(&value.to_string(), 80);
                problems.push(Problem::new(format_args!("filled: the new schema does not accept {value} at `{key}`")));
            }
            members.into_iter().for_each(|it| add(&mut after, it.rule, Step::Fill(it.name, value.to_string())));
        }
        Error::check(problems)?;
        restate_version(pair, &mut before, &mut after);
        Ok([before, after])
    }
}

/// A converted document names the new version, where the schema has a member for that.
fn restate_version(&Pair { ref graph, old, new }: &Pair, before: &mut Targets, after: &mut Targets) {
    for member in version_members(graph, new) {
        let mut is_needed = member.is_required;
        for rule in graph.flatten(&[old]) {
            if let Keyword::Members(members) = &graph[rule]
                && let Some([value]) = members.named.get(member.name).and_then(|&node| listed_values(graph, node))
                && !equal(value, member.value)
            {
                add(before, rule, Step::Remove(member.name.to_owned()));
                is_needed = true;
            }
        }
        if is_needed {
            add(after, member.rule, Step::Fill(member.name.to_owned(), member.value.to_string()));
        }
    }
}

fn add(targets: &mut Targets, rule: RuleId, step: Step<String>) {
    let steps = targets.entry(rule).or_default();
    if !steps.contains(&step) {
        steps.push(step);
    }
}

/// Each rule that declares members, at any depth below `root`.
fn member_rules(graph: &Graph, root: NodeId) -> Vec<(RuleId, &Members)> {
    let nodes = graph.count_uses(graph[root].rules.iter().copied(), |_| false).into_keys().chain([root]);
    let rules = nodes.flat_map(|node| graph[node].rules.iter().copied());
    rules
        .filter_map(|rule| if let Keyword::Members(members) = &graph[rule] { Some((rule, members)) } else { None })
        .collect()
}

/// There are several if a subschema has been loaded more than once, as for a dynamic reference.
fn declared(graph: &Graph, root: NodeId, rules: &[(RuleId, &Members)], key: &str) -> Vec<Declared> {
    let Some(name) = segments(key.split_once('#').map_or(key, |(_, pointer)| pointer)).last() else {
        return Vec::new();
    };
    let found = rules.iter().filter_map(|&(rule, members)| {
        let (schema, (owner, _)) = (*members.named.get(&name)?, graph.rules[rule.0].source?);
        let place = graph[owner].origin.as_ref()?.child("properties").child(&name);
        if names(graph, root, key, &place) { Some(Declared { rule, name: name.clone(), schema }) } else { None }
    });
    found.collect()
}

/// Whether `key` is `/POINTER` in the file of `root`, or `FILE#/POINTER`, and leads to `place`.
fn names(graph: &Graph, root: NodeId, key: &str, place: &Origin) -> bool {
    let (file, pointer) = if key.starts_with('/') { ("", key) } else { key.split_once('#').unwrap_or(("", key)) };
    let is_its_file = match file {
        "" => is_home(graph, root, place),
        _ => Path::new(&graph[place.file].document.name).ends_with(file),
    };
    is_its_file && pointer == place.pointer && parent(pointer).ends_with("/properties")
}

fn is_home(graph: &Graph, root: NodeId, place: &Origin) -> bool {
    graph[root].origin.as_ref().is_some_and(|home| home.file == place.file)
}

/// The key that names `place`.
pub(crate) fn key_of(graph: &Graph, root: NodeId, place: &Origin) -> String {
    if is_home(graph, root, place) {
        return place.pointer.clone();
    }
    let file = Path::new(&graph[place.file].document.name).file_name().unwrap_or_default();
    format!("{}#{}", file.to_string_lossy(), place.pointer)
}
