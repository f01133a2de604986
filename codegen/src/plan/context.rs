//! Where a type is needed, which is what it is named after.

use super::words;
use crate::schema::FileId;

/// Types that lie deeper share the module at this depth, which keeps paths short and the compiler's recursion low.
const MAX_MODULES: usize = 16;

#[derive(Clone)]
pub(super) struct NameContext {
    pub name: String,
    pub file: FileId,
    /// The name less any word for a JSON type, which is what the names of its parts are made from.
    stem: String,
    /// The modules that the type is in, the outermost first. The parts of a type are in one that is named after it.
    scope: Vec<String>,
    /// Whether the schema or the user has named it. Its items then go in its module, and not beside it.
    is_named: bool,
    /// How many variants the enclosing rules have been copied into so far.
    pub copies: usize,
    /// Whether it is an object that gets no type, so that its only member takes its name.
    is_keyed: bool,
}

impl NameContext {
    pub fn root(name: String, file: FileId) -> Self {
        Self { stem: name.clone(), name, file, scope: Vec::new(), is_named: true, copies: 1, is_keyed: false }
    }

    pub fn scope(&self) -> &[String] {
        &self.scope
    }

    pub fn stem(&self) -> &str {
        &self.stem
    }

    /// The same place, with its rules in this many variants.
    pub fn copied(&self, copies: usize) -> Self {
        Self { copies, ..self.clone() }
    }

    /// The same place, for a variant that holds the value of its object's only member.
    pub fn keyed(&self) -> Self {
        Self { is_keyed: true, ..self.clone() }
    }

    /// A type at the top of the file.
    pub fn named(&self, name: String) -> Self {
        self.placed(Vec::new(), name, true)
    }

    /// The same place, for a type that the user has named.
    pub fn renamed(&self, name: String) -> Self {
        Self { copies: self.copies, ..self.named(name) }
    }

    /// The definition `key` of the subschema here. `a.b.C` is `a::b::C`.
    pub fn definition(&self, key: &str, is_at_root: bool) -> Self {
        let (namespaces, name) = words::qualified(key);
        let outer = if is_at_root { Vec::new() } else { self.inner_scope() };
        let scope = outer.into_iter().chain(namespaces.into_iter().map(words::snake)).take(MAX_MODULES);
        self.placed(scope.collect(), words::type_name(name), true)
    }

    pub fn member(&self, key: &str) -> Self {
        if self.is_keyed {
            return Self { is_keyed: false, copies: 1, ..self.clone() };
        }
        match words::long_namespace(key) {
            Some((namespace, last)) => self.inside(words::type_name(namespace)).inside(words::type_name(last)),
            None => self.inside(words::type_name(key)),
        }
    }

    /// The items of a list.
    pub fn item(&self) -> Self {
        self.element("Item")
    }

    /// The values of a map.
    pub fn value(&self) -> Self {
        self.element("Value")
    }

    pub fn variant(&self, label: &str, copies: usize) -> Self {
        let context =
            if words::is_kind_label(label) { self.of_kind(label) } else { self.inside(words::type_name(label)) };
        Self { copies, ..context }
    }

    /// The variant for one JSON type. Its parts are named as if there were no other.
    pub fn of_kind(&self, label: &str) -> Self {
        Self { name: words::join(&self.stem, label), ..self.clone() }
    }

    fn element(&self, noun: &str) -> Self {
        let one = words::singular(&self.stem).filter(|one| !words::RESERVED_TYPES.contains(&one.as_str()));
        if self.is_named {
            self.inside(one.unwrap_or_else(|| noun.to_owned()))
        } else {
            self.placed(self.scope.clone(), one.unwrap_or_else(|| format!("{}{noun}", self.stem)), false)
        }
    }

    fn inside(&self, name: String) -> Self {
        self.placed(self.inner_scope(), name, false)
    }

    fn inner_scope(&self) -> Vec<String> {
        self.scope().iter().cloned().chain([words::snake(&self.stem)]).take(MAX_MODULES).collect()
    }

    fn placed(&self, scope: Vec<String>, name: String, is_named: bool) -> Self {
        Self { stem: name.clone(), name, file: self.file, scope, is_named, copies: 1, is_keyed: false }
    }
}
