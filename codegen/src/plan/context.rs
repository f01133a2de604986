//! Where a type is needed, which is what it is named after.

use super::words;
use crate::schema::FileId;

/// Types that lie deeper share the module at this depth, which keeps paths short and the compiler's recursion low.
const MAX_MODULES: usize = 16;

#[derive(Clone)]
pub(super) struct NameContext {
    pub name: String,
    pub file: FileId,
    /// The name less any word for a JSON type, which is what the names of its parts are made from. Where names are
    /// joined it is empty at a root.
    stem: String,
    /// Absent where a part's name is joined to its parent's instead.
    nesting: Option<Nesting>,
    /// How many variants the enclosing rules have been copied into so far.
    pub copies: usize,
    /// Whether it is an object that gets no type, so that its only member takes its name.
    is_keyed: bool,
}

/// With short names, the parts of a type are in a module that is named after it.
#[derive(Clone)]
struct Nesting {
    /// The modules that the type is in, the outermost first.
    scope: Vec<String>,
    /// Whether the schema or the user has named it. Its items then go in its module, and not beside it.
    is_named: bool,
}

impl NameContext {
    pub fn root(name: String, file: FileId, short_names: bool) -> Self {
        let nesting = short_names.then(|| Nesting { scope: Vec::new(), is_named: true });
        Self {
            stem: if short_names { name.clone() } else { String::new() },
            name,
            file,
            nesting,
            copies: 1,
            is_keyed: false,
        }
    }

    pub fn scope(&self) -> &[String] {
        self.nesting.as_ref().map_or(&[], |nesting| &nesting.scope)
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
        match self.nesting {
            Some(_) => Self { copies: self.copies, ..self.named(name) },
            None => Self { name, ..self.clone() },
        }
    }

    /// The definition `key` of the subschema here. With short names, `a.b.C` is `a::b::C`.
    pub fn definition(&self, key: &str, is_at_root: bool) -> Self {
        if self.nesting.is_none() {
            return self.named(words::type_name(key));
        }
        let (namespaces, name) = words::qualified(key);
        let outer = if is_at_root { Vec::new() } else { self.inner_scope() };
        let scope = outer.into_iter().chain(namespaces.into_iter().map(words::snake)).take(MAX_MODULES);
        self.placed(scope.collect(), words::type_name(name), true)
    }

    pub fn member(&self, key: &str) -> Self {
        match self.nesting {
            _ if self.is_keyed => Self { is_keyed: false, copies: 1, ..self.clone() },
            Some(_) => match words::long_namespace(key) {
                Some((namespace, last)) => self.inside(words::type_name(namespace)).inside(words::type_name(last)),
                None => self.inside(words::type_name(key)),
            },
            None => self.named(words::join(&self.stem, key)),
        }
    }

    /// The items of a list.
    pub fn item(&self) -> Self {
        match self.nesting {
            Some(_) => self.element("Item"),
            None => self.named(words::singular(&self.name).unwrap_or_else(|| format!("{}Item", self.name))),
        }
    }

    /// The values of a map.
    pub fn value(&self) -> Self {
        if self.nesting.is_some() { self.element("Value") } else { self.variant("value", 1) }
    }

    pub fn variant(&self, label: &str, copies: usize) -> Self {
        let context = match self.nesting {
            Some(_) if words::is_kind_label(label) => self.of_kind(label),
            Some(_) => self.inside(words::type_name(label)),
            None => self.named(words::join(&self.name, label)),
        };
        Self { copies, ..context }
    }

    /// The variant for one JSON type. Its parts are named as if there were no other.
    pub fn of_kind(&self, label: &str) -> Self {
        Self { name: words::join(if self.nesting.is_some() { &self.stem } else { &self.name }, label), ..self.clone() }
    }

    fn element(&self, noun: &str) -> Self {
        let one = words::singular(&self.stem).filter(|one| !words::RESERVED_TYPES.contains(&one.as_str()));
        match &self.nesting {
            Some(Nesting { scope, is_named: false }) => {
                self.placed(scope.clone(), one.unwrap_or_else(|| format!("{}{noun}", self.stem)), false)
            }
            _ => self.inside(one.unwrap_or_else(|| noun.to_owned())),
        }
    }

    fn inside(&self, name: String) -> Self {
        self.placed(self.inner_scope(), name, false)
    }

    fn inner_scope(&self) -> Vec<String> {
        self.scope().iter().cloned().chain([words::snake(&self.stem)]).take(MAX_MODULES).collect()
    }

    fn placed(&self, scope: Vec<String>, name: String, is_named: bool) -> Self {
        let nesting = self.nesting.as_ref().map(|_| Nesting { scope, is_named });
        Self { stem: name.clone(), name, file: self.file, nesting, copies: 1, is_keyed: false }
    }
}
