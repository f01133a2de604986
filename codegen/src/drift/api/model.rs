//! The public API of one generated file, as plain data.

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexMap;
use serde_json::Value;

use crate::schema::{ByValue, Graph, Kinds, RuleId};

/// Checked-in code may have been edited into a loop of aliases.
pub(super) const MAX_ALIASES: usize = 300;

#[derive(Default)]
pub(crate) struct Surface {
    /// By their public paths, in the order of the file.
    pub(super) types: IndexMap<String, Public>,
    /// The features of the runtime that it needs.
    pub(super) features: BTreeSet<String>,
    /// What has the rules of each [`Trial`]. Checked-in code has none.
    pub(super) graph: Option<Graph>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Alias,
    Struct,
    Enum,
}

/// A public type.
pub(super) struct Public {
    pub kind: Kind,
    /// Its fields or variants, in order. An alias has one, with an empty name.
    pub members: IndexMap<String, Member>,
    pub derives: BTreeSet<String>,
    /// The other traits that it implements for some schemas and not for others.
    pub traits: BTreeSet<String>,
    pub non_exhaustive: bool,
    pub is_deprecated: bool,
    /// The names of its associated constants and accessors.
    pub associated: BTreeSet<String>,
    /// The value of each associated constant.
    pub constants: IndexMap<String, Meaning>,
    /// The value that `default` gives, and each field's `_or_default` method.
    pub defaults: IndexMap<String, Json>,
    /// What each method for a union's shared member gives.
    pub results: IndexMap<String, Ty>,
    /// Whether it is a union of scalars, or an enum of them that are not all strings, with `Display`.
    pub has_display: bool,
    /// Whether it is an enum of strings, which has `as_str`, `all`, `Display` and `FromStr`.
    pub is_string_enum: bool,
    pub builder: Option<Builder>,
}

#[derive(Default)]
pub(super) struct Member {
    /// Absent for a unit variant.
    pub ty: Option<Ty>,
    pub meaning: Option<Meaning>,
    /// Whether it is a field for undeclared members, which starts empty as an option does.
    pub is_map: bool,
    pub conveniences: BTreeSet<Convenience>,
    pub is_deprecated: bool,
    /// The values of its union's tag that select the variant.
    pub tags: Vec<Value>,
    pub trial: Option<Trial>,
}

/// The values that a variant accepts, among those for which its union tries one variant after another.
pub(super) struct Trial {
    pub kinds: Kinds,
    pub rules: Vec<RuleId>,
}

#[derive(Clone)]
pub(super) struct Builder {
    pub name: String,
    /// The methods that are not named after a field, and what each sets if that is known.
    pub setters: IndexMap<String, Option<String>>,
}

/// The part of a document that a name stands for. If it changes, a program still compiles, and gets other data.
#[derive(Clone, PartialEq)]
pub(super) enum Meaning {
    /// The member with this key.
    Key(String),
    /// The item at this index.
    Index(String),
    Value(Json),
    /// An object whose member `tag` has this value. With a `key`, the variant holds that member alone.
    Case {
        tag: String,
        value: String,
        key: Option<String>,
    },
    /// The undeclared members whose names match a pattern.
    Pattern(String),
    /// The values of one alternative, in words.
    Branch(String),
}

/// A value that equals another by JSON's rules, as `1` equals `1.0`.
#[derive(Clone)]
pub(super) struct Json(pub Value);

/// Something that a program can do with a member, and that its type does not show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Convenience {
    /// The enum is `From` what the variant holds.
    From,
    /// A builder takes for the whole type what it takes for the member.
    PlainValue,
    /// A narrower form of the struct fills the field in.
    Preset,
}

/// A type where it is used.
#[derive(Clone)]
pub(super) enum Ty {
    /// A type of the same file, by its public path.
    Generated(String),
    /// Any other type, or a constant as a generic argument.
    Other(String, Vec<Ty>),
}

impl Public {
    pub fn new(kind: Kind, members: impl IntoIterator<Item = (String, Option<Ty>)>) -> Self {
        Self {
            kind,
            members: members.into_iter().map(|(name, ty)| (name, Member { ty, ..Member::default() })).collect(),
            derives: BTreeSet::new(),
            traits: BTreeSet::new(),
            non_exhaustive: false,
            is_deprecated: false,
            associated: BTreeSet::new(),
            constants: IndexMap::new(),
            defaults: IndexMap::new(),
            results: IndexMap::new(),
            has_display: false,
            is_string_enum: false,
            builder: None,
        }
    }

    /// What it is another name for, if it is an alias.
    pub fn aliased(&self) -> Option<&Ty> {
        self.members.get("")?.ty.as_ref()
    }
}

impl Surface {
    /// The type that `name` is only another name for, or else `name`.
    pub(super) fn original<'s>(&'s self, mut name: &'s str) -> &'s str {
        for _ in 0..MAX_ALIASES {
            match self.types.get(name).and_then(Public::aliased) {
                Some(Ty::Generated(target)) => name = target,
                _ => break,
            }
        }
        name
    }

    /// That type, with the name that its builder has under `name`.
    pub(super) fn under(&self, name: &str) -> Option<(&Public, Option<&str>)> {
        let (own, original) = (self.types.get(name)?, self.types.get(self.original(name))?);
        Some((original, own.builder.as_ref().or(original.builder.as_ref()).map(|builder| builder.name.as_str())))
    }

    /// The type with every alias opened, so that equal types read alike.
    pub(super) fn spell(&self, ty: &Ty) -> String {
        self.spell_within(ty, MAX_ALIASES)
    }

    fn spell_within(&self, ty: &Ty, aliases: usize) -> String {
        match ty {
            Ty::Generated(path) => match self.types.get(path).and_then(Public::aliased) {
                Some(target) if aliases > 0 => self.spell_within(target, aliases - 1),
                _ => path.clone(),
            },
            Ty::Other(path, arguments) if arguments.is_empty() => path.clone(),
            Ty::Other(path, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(|ty| self.spell_within(ty, aliases)).collect();
                format!("{path}<{}>", arguments.join(", "))
            }
        }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        ByValue(&self.0) == ByValue(&other.0)
    }
}

impl fmt::Display for Meaning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let literal = proc_macro2::Literal::string;
        match self {
            Self::Key(text) | Self::Value(Json(Value::String(text))) => write!(f, "`{}`", literal(text)),
            Self::Value(Json(value)) => write!(f, "`{value}`"),
            Self::Index(index) => write!(f, "the item at index {index}"),
            Self::Case { tag, value, key } => {
                key.iter().try_for_each(|key| write!(f, "`{}` beside ", literal(key)))?;
                write!(f, "`{}: {}`", literal(tag), literal(value))
            }
            Self::Pattern(source) => write!(f, "the members named like `{source}`"),
            Self::Branch(words) => write!(f, "the alternative ({words})"),
        }
    }
}
