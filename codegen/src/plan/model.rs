//! The plan: plain data that the later stages read.

use std::collections::HashMap;
use std::ops::Index;

use serde_json::Value;

use crate::config::Config;
use crate::error::Problem;
use crate::pattern::Pattern;
use crate::schema::operation::{Operation, Operations};
use crate::schema::{FileId, Format, Graph, Kinds, NodeId, Origin, RuleId};

/// The path of the one [`Shape::Custom`] that is the runtime's own: bytes in an operation.
pub(crate) const BINARY: &str = "rt::Binary";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TypeId(pub usize);

pub(crate) struct Plan {
    /// The options, with those that the inputs imply.
    pub config: Config,
    /// The loaded graph under the same ids, with the rules and subschemas that planning derived from it.
    pub graph: Graph,
    pub types: Vec<Type>,
    /// The root type of each file that was asked for.
    pub roots: Vec<TypeId>,
    pub modules: Vec<Module>,
    pub operations: Operations,
    /// The type of each subschema that has one to itself.
    pub by_node: HashMap<NodeId, TypeId>,
    /// For a rule that the planner rewrote, the one that it came from.
    #[cfg(feature = "cli")]
    pub derived_from: HashMap<RuleId, RuleId>,
    pub warnings: Vec<Problem>,
}

/// The types of one schema file.
pub(crate) struct Module {
    pub file: FileId,
    pub name: String,
    /// Those that have a name, in reading order.
    pub types: Vec<TypeId>,
}

pub(crate) struct Type {
    pub name: String,
    /// The modules that it is in, within its file's.
    pub scope: Vec<String>,
    /// Its path as one name, which no other type of its file has. Its builder and its marker are named after this.
    pub flat_name: String,
    /// Whether it is a union of scalars that stands for several places, whatever their defaults.
    pub is_shared: bool,
    /// Whether it is the struct of an operation, which is exact even among tolerant types.
    pub is_request: bool,
    /// The type of an equal subschema, for which this one is only an alias in the source.
    pub same_as: Option<TypeId>,
    pub priority: NamePriority,
    pub form: Form,
    pub file: FileId,
    /// The subschema that it stands for, unless it merges several.
    pub node: Option<NodeId>,
    pub documented_by: Option<NodeId>,
    /// Every rule that a value of this type satisfies.
    pub rules: Vec<RuleId>,
    pub shape: Shape,
    /// The rules that the shape does not hold.
    pub checks: Vec<RuleId>,
    pub derives: Vec<String>,
    pub attributes: Vec<String>,
}

/// Which of two types that want one name gets it: the earlier kind here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NamePriority {
    Chosen,
    Root,
    Definition,
    Derived,
}

/// How a type appears in the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// Spelled out wherever it is used.
    Inline,
    Alias,
    Newtype,
    /// A struct or an enum.
    Declared,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Any,
    Never,
    Null,
    Bool,
    Text {
        min: usize,
        max: usize,
        format: Option<&'static Format>,
    },
    /// `plain` refuses `1.0`, as draft 4 does.
    Integer {
        min: Option<i128>,
        max: Option<i128>,
        plain: bool,
    },
    Number {
        min: Option<i64>,
        max: Option<i64>,
    },
    List {
        item: TypeId,
        min: usize,
        max: usize,
        unique: bool,
    },
    Map(TypeId),
    Nullable(TypeId),
    /// Another type, perhaps with more checks.
    Refined(TypeId),
    /// A type that the user supplies.
    Custom {
        path: String,
        parameters: Vec<TypeId>,
    },
    Enum(Vec<Choice>),
    OpenEnum(OpenEnum),
    Struct(Struct),
    Tuple(Tuple),
    Cases(Cases),
    Union(Union),
}

/// One value of an enum.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub name: String,
    /// The name that the schema gives it.
    pub label: Option<String>,
    pub value: Value,
    pub node: Option<NodeId>,
}

/// Listed strings or integers, and a variant for the rest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct OpenEnum {
    pub choices: Vec<Choice>,
    pub other: TypeId,
}

impl OpenEnum {
    /// The name of the variant for the rest.
    pub const OTHER: &str = "Other";
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Struct {
    pub fields: Vec<Field>,
    /// Where undeclared members go: to the first whose pattern matches. The last has no pattern.
    pub rest: Vec<Rest>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    /// The member's name, or the item's index.
    pub key: String,
    pub name: String,
    /// The subschema that documents it.
    pub node: Option<NodeId>,
    pub content: Content,
    /// Whether only a branch of `anyOf` declares it, so that a value of any other type is an undeclared member.
    pub is_of_facet: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Content {
    Required(TypeId),
    /// With its `default`, if that is valid.
    Optional(TypeId, Option<Value>),
    /// Always there and always this, so nothing is stored.
    Constant(Value),
    Forbidden,
    /// The tag `key` and the members that depend on it, as one enum.
    Cases(TypeId),
}

/// A map of undeclared members.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Rest {
    pub name: String,
    pub pattern: Option<Pattern>,
    /// `None` where such members are refused.
    pub value: Option<TypeId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Tuple {
    pub fields: Vec<Field>,
    pub rest: Option<TypeId>,
}

/// The member `tag` of an object, together with the members that depend on its value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cases {
    pub tag: String,
    pub cases: Vec<Case>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Case {
    pub name: String,
    /// The tag's value.
    pub tag: String,
    /// The members that depend on the tag and that this case declares.
    pub fields: Vec<Field>,
    pub payload: CasePayload,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum CasePayload {
    Unit,
    /// The value of its only stored member.
    Member(TypeId),
    /// A struct of its stored members.
    Struct(TypeId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Union {
    pub variants: Vec<Variant>,
    /// How a variant is chosen for each JSON type that has any.
    pub dispatch: Vec<(Kinds, Dispatch)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub name: String,
    pub node: Option<NodeId>,
    pub payload: Payload,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Payload {
    Constant(Value),
    Value(TypeId),
    /// The value of an object's only member, which has this name.
    Member(String, TypeId),
    /// Any value of these types, for which the schema has no rule.
    Other(Kinds),
}

/// Variants are given by index.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Dispatch {
    Only(usize),
    /// By the value of one member.
    Tag {
        name: String,
        arms: Vec<(Value, usize)>,
    },
    /// The first that reads.
    First(Vec<usize>),
    /// The only one that reads, where several might.
    Sole(Vec<usize>),
}

impl Type {
    /// A type at the top of its file that no subschema names.
    pub(super) fn new(name: String, file: FileId, shape: Shape) -> Self {
        Self {
            name,
            scope: Vec::new(),
            flat_name: String::new(),
            is_shared: false,
            is_request: false,
            same_as: None,
            priority: NamePriority::Derived,
            form: Form::Inline,
            file,
            node: None,
            documented_by: None,
            rules: Vec::new(),
            shape,
            checks: Vec::new(),
            derives: Vec::new(),
            attributes: Vec::new(),
        }
    }

    /// Its path within its file's module.
    pub fn path(&self) -> String {
        self.scope.iter().map(|module| format!("{module}::")).chain([self.name.clone()]).collect()
    }
}

impl Content {
    /// The type of what is stored, if anything is.
    pub fn stored(&self) -> Option<TypeId> {
        match *self {
            Self::Required(id) | Self::Optional(id, _) | Self::Cases(id) => Some(id),
            Self::Constant(_) | Self::Forbidden => None,
        }
    }
}

impl CasePayload {
    pub fn stored(self) -> Option<TypeId> {
        match self {
            Self::Unit => None,
            Self::Member(id) | Self::Struct(id) => Some(id),
        }
    }
}

impl Payload {
    pub fn stored(&self) -> Option<TypeId> {
        if let Self::Value(id) | Self::Member(_, id) = *self { Some(id) } else { None }
    }
}

impl Shape {
    /// The types that this one is made of.
    pub fn parts(&self) -> Vec<TypeId> {
        let stored = |fields: &[Field]| fields.iter().filter_map(|field| field.content.stored()).collect::<Vec<_>>();
        match self {
            Self::List { item: id, .. } | Self::Map(id) | Self::Nullable(id) | Self::Refined(id) => vec![*id],
            Self::OpenEnum(shape) => vec![shape.other],
            Self::Custom { parameters, .. } => parameters.clone(),
            Self::Struct(Struct { fields, rest }) => {
                stored(fields).into_iter().chain(rest.iter().filter_map(|rest| rest.value)).collect()
            }
            Self::Tuple(Tuple { fields, rest }) => stored(fields).into_iter().chain(*rest).collect(),
            Self::Cases(cases) => cases.cases.iter().filter_map(|case| case.payload.stored()).collect(),
            Self::Union(union) => union.variants.iter().filter_map(|variant| variant.payload.stored()).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_declared(&self) -> bool {
        matches!(
            self,
            Self::Enum(_) | Self::OpenEnum(_) | Self::Struct(_) | Self::Tuple(_) | Self::Cases(_) | Self::Union(_)
        )
    }
}

impl Plan {
    /// The type that `id` is another name for, or `id`.
    pub fn underlying(&self, mut id: TypeId) -> TypeId {
        while let (&Shape::Refined(inner), [], Form::Inline | Form::Alias) =
            (&self[id].shape, &self[id].checks[..], self[id].form)
        {
            id = inner;
        }
        id
    }

    /// The type that is declared for `id`: that of an equal subschema, or its own.
    pub fn original(&self, id: TypeId) -> TypeId {
        self[id].same_as.unwrap_or(id)
    }

    /// Whether the type is a string, a number or a boolean, under whatever name, and no enum.
    pub fn is_scalar(&self, mut id: TypeId) -> bool {
        loop {
            match (&self[id].shape, &self[id].checks[..]) {
                (&Shape::Refined(inner), []) => id = inner,
                (Shape::Text { .. } | Shape::Integer { .. } | Shape::Number { .. }, _) | (Shape::Bool, []) => {
                    return true;
                }
                _ => return false,
            }
        }
    }

    /// The type that `id` wraps or is another name for, through any number of them, or `id`.
    pub fn refined(&self, mut id: TypeId) -> TypeId {
        while let Shape::Refined(inner) = self[id].shape {
            id = inner;
        }
        id
    }

    /// The path by which a user of the generated file names the type, if it has a name.
    pub fn path_of(&self, id: TypeId) -> Option<String> {
        let ty = &self[if self[id].form == Form::Inline { self.underlying(id) } else { id }];
        match self.modules.iter().position(|module| module.file == ty.file) {
            _ if ty.form == Form::Inline => None,
            Some(module) if module > 0 || self.roots.len() > 1 => {
                Some(format!("{}::{}", self.modules[module].name, ty.path()))
            }
            _ => Some(ty.path()),
        }
    }

    /// The type of one of the schemas of an operation.
    pub fn type_in_operation(&self, schema: &Origin) -> Option<TypeId> {
        self.by_node.get(self.operations.nodes.get(schema)?).copied()
    }

    pub fn types_of_operations(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let schemas: Vec<&Origin> = self.operations.all.iter().flat_map(Operation::schemas).collect();
        schemas.into_iter().filter_map(|schema| self.type_in_operation(schema))
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TypeId> + use<> {
        (0..self.types.len()).map(TypeId)
    }
}

impl Index<TypeId> for Plan {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.types[id.0]
    }
}
