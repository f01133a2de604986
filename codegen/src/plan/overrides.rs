//! The user's renames, replacements and derives, matched to subschemas. One that is never used is an error.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

use super::{Form, Plan, Planner, words};
use crate::config::{Config, Keyed, SettingKey};
use crate::document::{parent, segments};
use crate::error::{Error, Problem};
use crate::load::Loaded;
use crate::schema::{FileId, NodeId, Origin, equal};

#[derive(Clone)]
pub(super) struct Custom {
    pub path: String,
    pub parameters: Vec<NodeId>,
    /// The setting that asked for it, unless the schema did.
    setting: Option<usize>,
}

/// An option that applies to all of a schema, by name, or one that has keys.
#[derive(Clone, Copy)]
enum OptionName {
    Whole(&'static str),
    Keyed(Keyed),
}

impl OptionName {
    fn name(self) -> &'static str {
        match self {
            Self::Whole(name) => name,
            Self::Keyed(option) => option.name(),
        }
    }
}

/// One value of an option.
struct Setting {
    option: OptionName,
    key: String,
    value: String,
    used: bool,
}

impl Setting {
    fn keyed(&self) -> Option<SettingKey> {
        let OptionName::Keyed(option) = self.option else { return None };
        Some(SettingKey { option, key: self.key.clone() })
    }
}

#[derive(Default)]
pub(super) struct Overrides {
    settings: Vec<Setting>,
    // Each of these gives an index into the settings.
    type_names: HashMap<NodeId, usize>,
    type_names_by_origin: HashMap<Origin, usize>,
    field_names: HashMap<NodeId, usize>,
    branch_names: HashMap<NodeId, usize>,
    value_names: Vec<(NodeId, Value, usize)>,
    derives: Vec<(Option<NodeId>, usize)>,
    attributes: Vec<(Option<NodeId>, usize)>,

    customs: HashMap<NodeId, Custom>,
    /// Subschemas that share a name share the type of the first.
    merged: HashMap<NodeId, NodeId>,
}

struct Matcher<'a> {
    loaded: &'a Loaded,
    nodes: &'a HashMap<Origin, NodeId>,
    overrides: Overrides,
    problems: Vec<Problem>,
}

impl Matcher<'_> {
    fn setting(&mut self, option: OptionName, key: &str, value: &str, fault: Option<String>) -> usize {
        self.problems.extend(fault.map(|fault| Problem::new(format_args!("{}: `{value}` {fault}", option.name()))));
        self.overrides.settings.push(Setting { option, key: key.to_owned(), value: value.to_owned(), used: false });
        self.overrides.settings.len() - 1
    }

    fn origin(&self, pointer: &str) -> Option<Origin> {
        let graph = &self.loaded.graph;
        let (name, pointer) =
            if pointer.starts_with('/') { ("", pointer) } else { pointer.split_once('#').unwrap_or((pointer, "")) };
        let file = match name {
            "" => graph[*self.loaded.roots.first()?].origin.as_ref()?.file,
            _ => FileId(graph.files.iter().position(|file| std::path::Path::new(&file.document.name).ends_with(name))?),
        };
        Some(Origin { file, pointer: pointer.to_owned() })
    }

    fn node(&self, pointer: &str) -> Option<NodeId> {
        self.nodes.get(&self.origin(pointer)?).copied()
    }

    fn type_name(&mut self, option: OptionName, pointer: &str, name: &str) {
        let fault = match name {
            _ if words::RESERVED_TYPES.contains(&name) => {
                Some("would hide a name that generated code needs".to_owned())
            }
            _ => name_fault(name, char::is_uppercase, "UpperCamelCase"),
        };
        let setting = self.setting(option, pointer, name, fault);
        self.overrides.type_names.extend(self.node(pointer).map(|node| (node, setting)));
        self.overrides.type_names_by_origin.extend(self.origin(pointer).map(|origin| (origin, setting)));
    }

    fn variant_name(&mut self, pointer: &str, name: &str) {
        let setting = self.setting(
            OptionName::Keyed(Keyed::RenameVariant),
            pointer,
            name,
            name_fault(name, char::is_uppercase, "UpperCamelCase"),
        );
        self.overrides.branch_names.extend(self.node(pointer).map(|node| (node, setting)));
        let listed = || {
            let origin = self.origin(pointer)?;
            let list = Origin { pointer: parent(&origin.pointer).to_owned(), ..origin.clone() };
            let node =
                *self.nodes.get(&Origin { pointer: list.pointer.strip_suffix("/enum")?.to_owned(), ..list.clone() })?;
            let (values, last) = (self.loaded.graph.source(&list).as_array()?, segments(&origin.pointer).last()?);
            // As in any pointer a number is an index, unless it is past the end.
            let by_value =
                || values.iter().find(|value| **value == last || last.parse::<Value>().is_ok_and(|own| own == **value));
            let value = last.parse::<usize>().ok().and_then(|index| values.get(index)).or_else(by_value)?;
            Some((node, value.clone(), setting))
        };
        let listed = listed();
        self.overrides.value_names.extend(listed);
    }

    fn decorations(
        &mut self,
        [option, option_at]: [OptionName; 2],
        all: &[String],
        at: &BTreeMap<String, Vec<String>>,
        fault: fn(&str) -> Option<String>,
    ) -> Vec<(Option<NodeId>, usize)> {
        let mut found: Vec<_> = all.iter().map(|value| (None, self.setting(option, "", value, fault(value)))).collect();
        for (pointer, value) in at.iter().flat_map(|(pointer, values)| values.iter().map(move |value| (pointer, value)))
        {
            let setting = self.setting(option_at, pointer, value, fault(value));
            found.extend(self.node(pointer).map(|node| (Some(node), setting)));
        }
        found
    }

    fn customs(&mut self, config: &Config) {
        let graph = &self.loaded.graph;
        let type_fault = |path: &str| syn::parse_str::<syn::Type>(path).err().map(|_| "is not a Rust type".to_owned());
        for (name, version) in
            config.crates.iter().filter(|(_, version)| *version != "*" && semver::Version::parse(version).is_err())
        {
            self.problems.push(Problem::new(format_args!(
                "crate: `{version}` for {name} is neither a version such as 1.2.0 nor `*`"
            )));
        }
        for node in graph.node_ids() {
            let (Some(rust_type), Some(origin)) = (&graph[node].notes.rust_type, &graph[node].origin) else { continue };
            let ours = config.crates.get(&rust_type.krate).and_then(|version| semver::Version::parse(version).ok());
            let wanted = semver::VersionReq::parse(&rust_type.version);
            let is_in_crate = rust_type.path.split("::").next() == Some(&rust_type.krate.replace('-', "_"));
            if !is_in_crate || !rust_type.path.split("::").all(words::is_identifier) || wanted.is_err() {
                let help = "`path` must be a plain path into `crate`, and `version` a version requirement";
                self.problems.push(graph.problem(&origin.child("x-rust-type"), "bad `x-rust-type`").help(help));
            } else if ours.is_none_or(|ours| wanted.is_ok_and(|wanted| wanted.matches(&ours))) {
                let custom = Custom {
                    path: format!("::{}", rust_type.path),
                    parameters: rust_type.parameters.clone(),
                    setting: None,
                };
                self.overrides.customs.insert(node, custom);
            }
        }
        let custom =
            |path: &String, setting| Custom { path: path.clone(), parameters: Vec::new(), setting: Some(setting) };
        for (format, path) in &config.replace_format {
            let setting = self.setting(OptionName::Keyed(Keyed::ReplaceFormat), format, path, type_fault(path));
            let nodes = graph.node_ids().filter(|&node| graph[node].notes.format.as_ref() == Some(format));
            self.overrides.customs.extend(nodes.map(|node| (node, custom(path, setting))));
        }
        for (pointer, path) in &config.replace {
            let setting = self.setting(OptionName::Keyed(Keyed::Replace), pointer, path, type_fault(path));
            self.overrides.customs.extend(self.node(pointer).map(|node| (node, custom(path, setting))));
        }
    }
}

fn name_fault(name: &str, starts_well: fn(char) -> bool, style: &str) -> Option<String> {
    let is_good =
        words::is_identifier(name) && name.is_ascii() && name.trim_start_matches('_').starts_with(starts_well);
    (!is_good).then(|| format!("is not a Rust name in {style}"))
}

fn derive_fault(path: &str) -> Option<String> {
    match path.rsplit("::").next() {
        _ if syn::parse_str::<syn::Path>(path).is_err() => Some("is not the path of a derive macro".to_owned()),
        Some("Serialize" | "Deserialize" | "JsonSchema") => {
            Some("is implemented exactly already, which a derive is not".to_owned())
        }
        _ => None,
    }
}

fn attribute_fault(attribute: &str) -> Option<String> {
    let parsed = syn::parse::Parser::parse_str(syn::Attribute::parse_outer, attribute);
    (!parsed.is_ok_and(|attributes| !attributes.is_empty()))
        .then(|| "is not an attribute such as `#[must_use]`".to_owned())
}

impl Overrides {
    pub fn new(loaded: &Loaded, config: &Config, nodes: &HashMap<Origin, NodeId>) -> Result<Self, Error> {
        let mut matcher = Matcher { loaded, nodes, overrides: Self::default(), problems: Vec::new() };
        config.root_type.iter().for_each(|name| matcher.type_name(OptionName::Whole("root-type"), "", name));
        config
            .rename_type
            .iter()
            .for_each(|(pointer, name)| matcher.type_name(OptionName::Keyed(Keyed::RenameType), pointer, name));
        config.rename_variant.iter().for_each(|(pointer, name)| matcher.variant_name(pointer, name));
        for (pointer, name) in &config.rename_field {
            let setting = matcher.setting(
                OptionName::Keyed(Keyed::RenameField),
                pointer,
                name,
                name_fault(name, |c| !c.is_uppercase(), "snake_case"),
            );
            matcher.overrides.field_names.extend(matcher.node(pointer).map(|node| (node, setting)));
        }
        matcher.overrides.derives = matcher.decorations(
            [OptionName::Whole("derive"), OptionName::Keyed(Keyed::DeriveAt)],
            &config.derive,
            &config.derive_at,
            derive_fault,
        );
        matcher.overrides.attributes = matcher.decorations(
            [OptionName::Whole("attribute"), OptionName::Keyed(Keyed::AttributeAt)],
            &config.attribute,
            &config.attribute_at,
            attribute_fault,
        );
        matcher.customs(config);
        for (option, names) in [("rename-field", &config.rename_field), ("rename-variant", &config.rename_variant)] {
            let mut siblings = std::collections::HashSet::new();
            let twice = names.iter().filter(|&(pointer, name)| !siblings.insert((parent(pointer), name)));
            matcher.problems.extend(twice.map(|(pointer, name)| {
                Problem::new(format_args!("{option}: `{name}` is given twice under `{}`", parent(pointer)))
            }));
        }
        Error::check(matcher.problems)?;
        Ok(matcher.overrides)
    }

    fn take(&mut self, setting: usize) -> String {
        self.settings[setting].used = true;
        self.settings[setting].value.clone()
    }

    pub fn touches_type(&self, node: NodeId) -> bool {
        self.type_names.contains_key(&node) || self.customs.contains_key(&node)
    }

    pub fn merged(&self, node: NodeId) -> NodeId {
        self.merged.get(&node).copied().unwrap_or(node)
    }

    pub fn name_at(&self, origin: &Origin) -> Option<&str> {
        Some(&self.settings[*self.type_names_by_origin.get(origin)?].value)
    }

    pub fn type_name(&mut self, node: NodeId) -> Option<String> {
        Some(self.take(*self.type_names.get(&node)?))
    }

    pub fn field_name(&mut self, node: NodeId) -> Option<String> {
        Some(self.take(*self.field_names.get(&node)?))
    }

    pub fn branch_name(&mut self, node: NodeId) -> Option<String> {
        Some(self.take(*self.branch_names.get(&node)?))
    }

    /// The name for `value` in the `enum` of `node`, or for `node` as a branch with that one value.
    pub fn value_name(&mut self, node: NodeId, value: &Value) -> Option<String> {
        let found = self.value_names.iter().find(|(own, listed, _)| *own == node && equal(listed, value));
        found.map(|&(_, _, setting)| setting).map(|setting| self.take(setting)).or_else(|| self.branch_name(node))
    }

    pub fn custom(&self, node: NodeId) -> Option<&Custom> {
        self.customs.get(&node)
    }

    pub fn use_custom(&mut self, node: NodeId) -> Option<Custom> {
        let custom = self.customs.get(&node)?.clone();
        if let Some(setting) = custom.setting {
            self.take(setting);
        }
        Some(custom)
    }

    /// Puts the extra derives and attributes on the structs and enums that they are for.
    pub fn decorate(&mut self, plan: &mut Plan) {
        let (derives, attributes) = (std::mem::take(&mut self.derives), std::mem::take(&mut self.attributes));
        for &(_, setting) in derives.iter().chain(&attributes).filter(|(node, _)| node.is_none()) {
            self.take(setting);
        }
        for own in plan.types.iter_mut().filter(|own| matches!(own.form, Form::Declared | Form::Newtype)) {
            for (list, out) in [(&derives, &mut own.derives), (&attributes, &mut own.attributes)] {
                let wanted = list.iter().filter(|(node, _)| node.is_none() || *node == own.documented_by);
                out.extend(wanted.map(|&(_, setting)| self.take(setting)));
            }
        }
    }

    pub fn unused(&self) -> impl Iterator<Item = Problem> {
        self.settings.iter().filter(|setting| !setting.used).map(|setting| {
            let (option, key) = (setting.option.name(), &setting.key);
            let help =
                "`exactify explain` lists each pointer with its Rust type; a pointer starts with `/`, or `FILE#/`";
            Problem::new(format_args!("{option}: `{key}` matches nothing that this option applies to"))
                .help(help)
                .about_setting(setting.keyed())
        })
    }
}

impl Planner<'_> {
    /// Lets subschemas that are given one name share one type, if they accept the same values.
    pub(super) fn merge_equally_named(&mut self) -> Result<(), Error> {
        let mut named: Vec<(NodeId, usize)> =
            self.overrides.type_names.iter().map(|(&node, &setting)| (node, setting)).collect();
        named.sort();
        let mut first_with_name = HashMap::new();
        let mut problems = Vec::new();
        for (node, setting) in named {
            let Setting { key, value, .. } = &self.overrides.settings[setting];
            let file = self.graph[node].origin.as_ref().map(|origin| origin.file);
            let (first, first_key) =
                first_with_name.entry((file, value.clone())).or_insert((node, key.clone())).clone();
            let message = format!(
                "rename-type: `{first_key}` and `{key}` are both named {value}, but do not accept the same values"
            );
            let problem = Problem::new(message)
                .help("give them different names")
                .about_setting(self.overrides.settings[setting].keyed());
            if first == node {
                continue;
            }
            if self.implies(first, node) && self.implies(node, first) {
                self.overrides.merged.insert(node, first);
                self.overrides.take(setting);
            } else {
                problems.push(problem);
            }
        }
        Error::check(problems)
    }
}
