//! Rust items as plain data. Every name and type is settled, but for the boxes, which `declare::with_boxes` adds.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value;

use super::kubernetes::{CelPlace, CelTable, Resource};
use super::methods::EnumMethods;
use super::operations::Operations;
use super::ty::Type;
use crate::pattern::Pattern;
use crate::plan::TypeId;
use crate::schema::Meaning;
use crate::schema::{CoreType, Feature, Kinds, Num};

/// One generated file.
pub(crate) struct File {
    /// The private module that holds everything.
    pub wrapper: String,
    /// One for each schema file: first those that were asked for, then those that they refer to.
    pub modules: Vec<Module>,
    /// How many of the modules were asked for.
    pub inputs: usize,
    pub schemas: Schemas,
    /// The names of the members that hold a password.
    pub secret_keys: Vec<String>,
    /// The features of the runtime that the code needs.
    pub features: BTreeSet<Feature>,
}

pub(crate) struct Module {
    pub name: String,
    /// The schema's file, without its folder.
    pub file_name: String,
    pub schema: Rc<Value>,
    pub items: Vec<Item>,
    pub checks: Vec<CheckFunction>,
    pub patterns: Vec<PatternFunction>,
    pub cel: Vec<CelTable>,
    pub operations: Option<Operations>,
}

/// What the runtime makes each type's `JsonSchema` from. An entry is an address in an embedded schema, or JSON.
#[derive(Default)]
pub(crate) struct Schemas {
    /// For each module, what the addresses in its schema start with.
    pub files: Vec<String>,
    /// The entry of each struct and enum, by its path.
    pub types: Vec<(String, String)>,
    /// The entries of subschemas that several others share, by name.
    pub shared: Vec<(String, String)>,
    /// JSON for the addresses whose subschema does not mean the same in 2020-12.
    pub rewritten: Vec<(String, String)>,
}

/// The lines of a doc comment, in Markdown.
pub(crate) type Docs = Vec<String>;

/// A struct, an enum or an alias.
pub(crate) struct Item {
    pub id: TypeId,
    pub name: String,
    /// The nested modules that it is in.
    pub scope: Vec<String>,
    /// Its path as one name, which no other item of its file's module has.
    pub flat_name: String,
    pub docs: Docs,
    /// The standard traits that it derives, in their conventional order.
    pub derives: Vec<&'static str>,
    pub default: Option<DefaultValue>,
    /// The derives and attributes that the user asked for, as the user wrote them.
    pub user_derives: Vec<String>,
    pub user_attributes: Vec<String>,
    pub non_exhaustive: bool,
    pub is_deprecated: bool,
    /// Whether it is an anonymous enum's alias, which is written as a `use`. Unlike `type`, that lets a program import
    /// the variants by either name.
    pub is_reexport: bool,
    /// Whether a value of it can hold another, however far down.
    pub is_recursive: bool,
    pub resource: Option<Resource>,
    /// The types of k8s-openapi that it converts to and from.
    pub core_types: Vec<&'static CoreType>,
    /// The name of its builder, if it has one.
    pub builder: Option<String>,
    /// Set if it is an alias for the type of an equal subschema.
    pub original: Option<Original>,
    pub kind: Kind,
    pub methods: EnumMethods,
}

/// The names that go with the type which an item is an alias for. The item has an alias of each.
pub(crate) struct Original {
    pub builder: Option<String>,
    pub marker: Option<String>,
}

/// What `Default` gives.
pub(crate) enum DefaultValue {
    /// A struct with nothing in it.
    Empty,
    /// The variant with this index, which the derive is told of.
    Variant(usize),
    Json(Value),
}

pub(crate) enum Kind {
    Alias(Type, Option<Constraint>),
    Newtype(Newtype),
    /// A struct for an object.
    Record(Record),
    /// A struct for an array whose items differ by position.
    Tuple(Tuple),
    StringEnum(Vec<Choice<String>>),
    ValueEnum(Vec<Choice<Value>>),
    OpenEnum(OpenEnum),
    /// An enum for some of an object's members: a tag, and those that depend on it.
    Cases(Cases),
    Union(Union),
}

/// What a field or a variant holds.
#[derive(Clone)]
pub(crate) struct Stored {
    pub id: TypeId,
    /// Its type, without any box.
    pub ty: Type,
    /// The struct or enum that it contains with no pointer between, which is what can make a type infinite.
    pub contains: Option<TypeId>,
    /// At most how many bytes it takes besides that, in an `Option` or not.
    pub size: usize,
    pub boxed: bool,
}

pub(crate) struct Newtype {
    pub inner: Stored,
    pub constraint: Option<Constraint>,
    /// Whether a builder takes for it what it takes for the type inside.
    pub takes_plain: bool,
    pub is_tolerant: bool,
    /// If it is a scalar, which is displayed, parsed and compared as its plain value.
    pub scalar: Option<Conversions>,
}

/// How a string, a number or a boolean is made of a standard type, and turned into one.
pub(crate) struct Conversions {
    /// The standard type that holds all its values.
    pub plain: Type,
    /// Whether some values of that type are refused.
    pub is_checked: bool,
    /// Whether it is an integer with no bounds, which needs an `i128` and so refuses some.
    pub takes_any_i64: bool,
    /// Whether it is a string that is ordered as its text is, so that a map of them can be searched by `&str`.
    pub borrows_str: bool,
    /// It converts to and from other crates' types for this.
    pub meaning: Option<Meaning>,
}

pub(crate) struct Record {
    pub fields: Vec<Field>,
    /// Where undeclared members go: to the first whose pattern matches. The last has no pattern.
    pub others: Vec<OtherMembers>,
    pub order: MemberOrder,
    /// The indexes of the fields that are a discriminator's tag, each with the value that a new builder has for it.
    pub tags: Vec<(usize, Value)>,
    pub dependencies: Vec<Dependency>,
    /// The [`CheckFunction`] for its other rules.
    pub check: Option<String>,
    /// In a tolerant struct, the field for the members that do not fit.
    pub unfit: Option<Collection>,
    /// Whether it is exact, and its fields may be tolerant.
    pub holds_tolerant: bool,
}

/// The order in which a struct writes its members.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MemberOrder {
    /// The fields, then each map by name.
    SortedMaps,
    /// The fields, then each map as it was read.
    OrderedMaps,
    /// All as they were read. The first map keeps that order.
    AsRead,
}

pub(crate) struct Tuple {
    pub fields: Vec<Field>,
    /// The items after the fields, if there may be any.
    pub rest: Option<Collection>,
    pub is_tolerant: bool,
    /// The [`CheckFunction`] for its other rules.
    pub check: Option<String>,
}

/// A declared member of an object, or an item of a tuple.
pub(crate) struct Field {
    /// The member's name, or the item's index.
    pub key: String,
    pub name: String,
    /// The name of its method in the builder.
    pub setter: String,
    pub docs: Docs,
    pub is_deprecated: bool,
    /// Whether its member goes to the last map if its value is not of the field's type.
    pub is_facet: bool,
    /// Whether a union looks at its value to rule the struct out.
    pub shows_shape: bool,
    pub content: Content,
}

pub(crate) enum Content {
    Required {
        value: Stored,
        /// Whether its type is `Nullable`, for which the setter takes an `Option`.
        is_nullable: bool,
        /// Whether a narrower form of the struct fixes its value, and so fills it in.
        has_preset: bool,
        /// Whether the field is an `Expected` of it, as in a tolerant struct.
        is_expected: bool,
    },
    Optional(Stored, Option<DefaultAccessor>),
    /// Always there and always this, so nothing is stored. A string is an associated constant of this name.
    Constant(Value, Option<String>),
    Forbidden,
    Cases(Stored, Vec<VariantSetter>),
}

/// The method that gives an optional field, or else the schema's `default`.
pub(crate) struct DefaultAccessor {
    pub method: String,
    pub value: Value,
    pub is_copy: bool,
}

/// A builder's method that sets an enum of cases to one variant.
pub(crate) struct VariantSetter {
    pub method: String,
    pub variant: String,
    pub payload: Type,
    /// The member that the payload is the value of, unless it is a struct of several.
    pub key: Option<String>,
}

/// The undeclared members whose names match a pattern, or all that are left.
pub(crate) struct OtherMembers {
    pub pattern: Option<Matcher>,
    /// Absent where such members are refused.
    pub map: Option<Collection>,
}

/// A field that is a map or a list of whatever has no field of its own.
pub(crate) struct Collection {
    pub name: String,
    pub setter: String,
    pub docs: Docs,
    pub ty: Type,
    pub element: Type,
}

/// `dependentRequired` between two optional fields, each given by its index.
pub(crate) struct Dependency {
    pub trigger: usize,
    pub required: usize,
}

/// A variant that stands for one value.
pub(crate) struct Choice<T> {
    pub name: String,
    pub docs: Docs,
    pub is_deprecated: bool,
    pub value: T,
}

/// An enum of strings or of integers, whose last variant holds any that is not listed.
pub(crate) struct OpenEnum {
    pub choices: Vec<Choice<Value>>,
    pub other: Choice<Stored>,
    /// Whether the schema allows only the listed values, and a tolerant read gives the last variant.
    pub is_tolerant: bool,
    pub conversions: Conversions,
}

pub(crate) struct Cases {
    /// The member that selects the variant.
    pub tag: String,
    /// If every case has the same members, each of one type or else null: those, in the order of the first case.
    pub uniform: Option<Vec<(String, Type)>>,
    pub cases: Vec<Case>,
}

pub(crate) struct Case {
    pub name: String,
    pub docs: Docs,
    /// The value of the tag.
    pub tag: String,
    pub fields: Vec<Field>,
    pub payload: CasePayload,
}

pub(crate) enum CasePayload {
    Unit,
    /// The value of the case's one stored field.
    Member(Stored),
    /// A struct of the case's stored fields.
    Struct(Stored),
}

pub(crate) struct Union {
    pub variants: Vec<Variant>,
    /// The member whose value tells the variants that are objects apart.
    pub tag: Option<String>,
    /// The JSON types for which several variants might match, and only one may.
    pub exclusive: Kinds,
    /// Whether its last variant is `Unknown`, which only a tolerant read gives.
    pub is_tolerant: bool,
}

pub(crate) struct Variant {
    pub name: String,
    pub docs: Docs,
    pub is_deprecated: bool,
    /// The JSON types that it is chosen for.
    pub kinds: Kinds,
    /// The values of the union's tag that select it.
    pub tags: Vec<Value>,
    pub payload: Payload,
}

pub(crate) enum Payload {
    Constant(Value),
    Value {
        value: Stored,
        /// The name of the one member that it is the value of, unless it is the whole value.
        key: Option<String>,
        /// Whether the enum is `From` the value.
        has_from: bool,
        /// Set if a builder takes for the enum what it takes for the value.
        takes_plain: Option<PlainInput>,
    },
    /// Any value of the variant's JSON types, for which the schema has no rule.
    Other,
}

/// What a builder is given that tells which variant of a union is meant.
#[derive(Clone, Copy)]
pub(crate) enum PlainInput {
    /// A struct, or its builder.
    Struct,
    /// An iterator.
    Items,
}

/// The rules of an alias or a newtype that its other parameters cannot hold. A marker in `rule` carries them.
pub(crate) struct Constraint {
    /// Its entry, as in [`Schemas`].
    pub schema: String,
    pub subject: Subject,
    /// Whether it is of a list or a map that may be empty, and so has a `default`.
    pub accepts_empty: bool,
    pub is_tolerant: bool,
    /// The [`CheckFunction`] for its other rules.
    pub check: Option<String>,
}

pub(crate) enum Subject {
    /// A string, with its patterns. They are matched before the check is run.
    Text(Vec<Matcher>),
    /// Any other value, with the members that the check allows only one value for.
    Value(Vec<(String, Value)>),
}

/// A pattern, and the name of its function in `pattern`.
#[derive(Clone)]
pub(crate) struct Matcher {
    pub source: String,
    pub function: String,
}

pub(crate) struct PatternFunction {
    pub name: String,
    pub docs: Docs,
    pub pattern: Pattern,
}

/// Some rules as a function in `check`.
pub(crate) struct CheckFunction {
    pub name: String,
    pub body: Check,
    /// Whether its outcome for a value is remembered, since it is reached in several ways.
    pub is_shared: bool,
    /// The type whose values are known to pass.
    pub known: Option<Type>,
}

/// Steps that a value must all pass.
pub(crate) type Check = Vec<Step>;

pub(crate) enum Step {
    /// A [`CheckFunction`], by name.
    Call(String),
    /// A method of the runtime's `Instance`, which has one for each keyword.
    Keyword(&'static str, Vec<Argument>),
    /// A `format`, by its marker type.
    Format(Type),
    Cel(CelPlace),
}

pub(crate) enum Argument {
    Count(usize),
    Unbounded,
    Number(Num),
    Text(String),
    Value(Value),
    Kinds(Kinds),
    Matcher(Matcher),
    Check(Check),
    List(Vec<Argument>),
    /// What an `unevaluated` keyword passes over, if the value passes the check.
    EvaluatedIf(Check, Vec<Evaluated>),
}

pub(crate) enum Evaluated {
    All,
    Names(Vec<String>),
    Matching(Matcher),
    Prefix(usize),
    Passing(Check),
}

/// A field or a variant, as its declaration has it.
pub(crate) struct Member<'a> {
    /// Empty for the field of a newtype.
    pub name: &'a str,
    pub docs: &'a [String],
    pub is_deprecated: bool,
    /// Absent for a unit variant. For an optional field it is the type in the `Option`.
    pub ty: Option<Type>,
    pub is_optional: bool,
    pub stored: Option<&'a Stored>,
}

impl Stored {
    /// Its type, in its box if it has one.
    pub fn held(&self) -> Type {
        if self.boxed { Type::Box(Box::new(self.ty.clone())) } else { self.ty.clone() }
    }
}

impl Content {
    pub fn is_expected(&self) -> bool {
        matches!(self, Self::Required { is_expected: true, .. })
    }

    pub fn stored(&self) -> Option<&Stored> {
        match self {
            Self::Required { value, .. } | Self::Optional(value, _) | Self::Cases(value, _) => Some(value),
            Self::Constant(..) | Self::Forbidden => None,
        }
    }

    pub(super) fn stored_mut(&mut self) -> Option<&mut Stored> {
        match self {
            Self::Required { value, .. } | Self::Optional(value, _) | Self::Cases(value, _) => Some(value),
            Self::Constant(..) | Self::Forbidden => None,
        }
    }
}

impl CasePayload {
    pub fn stored(&self) -> Option<&Stored> {
        match self {
            Self::Unit => None,
            Self::Member(value) | Self::Struct(value) => Some(value),
        }
    }
}

impl<'a> Member<'a> {
    fn new(name: &'a str, docs: &'a [String], stored: Option<&'a Stored>) -> Self {
        Self { name, docs, is_deprecated: false, ty: stored.map(Stored::held), is_optional: false, stored }
    }

    fn of_field(field: &'a Field) -> Option<Self> {
        let mut member = Self::new(&field.name, &field.docs, Some(field.content.stored()?));
        if field.content.is_expected() {
            member.ty = member.ty.map(Type::expected);
        }
        Some(Self {
            is_optional: matches!(field.content, Content::Optional(..)),
            is_deprecated: field.is_deprecated,
            ..member
        })
    }

    fn of_collection(field: &'a Collection) -> Self {
        Self { ty: Some(field.ty.clone()), ..Self::new(&field.name, &field.docs, None) }
    }

    fn of_choice<T>(choice: &'a Choice<T>) -> Self {
        Self { is_deprecated: choice.is_deprecated, ..Self::new(&choice.name, &choice.docs, None) }
    }

    fn of_variant(Variant { name, docs, is_deprecated, payload, .. }: &'a Variant) -> Self {
        let member = match payload {
            Payload::Constant(_) => Self::new(name, docs, None),
            Payload::Value { value, .. } => Self::new(name, docs, Some(value)),
            Payload::Other => Self { ty: Some(Type::runtime("Value")), ..Self::new(name, docs, None) },
        };
        Self { is_deprecated: *is_deprecated, ..member }
    }
}

impl Record {
    pub fn maps(&self) -> impl Iterator<Item = &Collection> {
        self.others.iter().filter_map(|others| others.map.as_ref())
    }
}

impl Item {
    /// Its path from the top of its file's module.
    pub fn path(&self) -> String {
        self.scope.iter().map(|module| format!("{module}::")).chain([self.name.clone()]).collect()
    }

    pub fn is_enum(&self) -> bool {
        matches!(
            self.kind,
            Kind::StringEnum(_) | Kind::ValueEnum(_) | Kind::OpenEnum(_) | Kind::Cases(_) | Kind::Union(_)
        )
    }

    /// Whether it lists so many values that deriving `Debug` would take the compiler gigabytes.
    pub fn is_wide_enum(&self) -> bool {
        const WIDE: usize = 256;
        match &self.kind {
            Kind::StringEnum(choices) => choices.len() > WIDE,
            Kind::ValueEnum(choices) | Kind::OpenEnum(OpenEnum { choices, .. }) => choices.len() > WIDE,
            _ => false,
        }
    }

    pub fn constraint(&self) -> Option<&Constraint> {
        match &self.kind {
            Kind::Alias(_, constraint) | Kind::Newtype(Newtype { constraint, .. }) => constraint.as_ref(),
            _ => None,
        }
    }

    /// The fields or variants that it declares, in order.
    pub fn members(&self) -> Vec<Member<'_>> {
        match &self.kind {
            Kind::Alias(..) => Vec::new(),
            Kind::Newtype(newtype) => vec![Member::new("", &[], Some(&newtype.inner))],
            Kind::Record(record) => record
                .fields
                .iter()
                .filter_map(Member::of_field)
                .chain(record.maps().chain(&record.unfit).map(Member::of_collection))
                .collect(),
            Kind::Tuple(Tuple { fields, rest, .. }) => {
                fields.iter().filter_map(Member::of_field).chain(rest.iter().map(Member::of_collection)).collect()
            }
            Kind::StringEnum(choices) => choices.iter().map(Member::of_choice).collect(),
            Kind::ValueEnum(choices) => choices.iter().map(Member::of_choice).collect(),
            Kind::OpenEnum(OpenEnum { choices, other, .. }) => {
                let other = Member::new(&other.name, &other.docs, Some(&other.value));
                choices.iter().map(Member::of_choice).chain([other]).collect()
            }
            Kind::Cases(Cases { cases, .. }) => {
                cases.iter().map(|case| Member::new(&case.name, &case.docs, case.payload.stored())).collect()
            }
            Kind::Union(union) => union.variants.iter().map(Member::of_variant).collect(),
        }
    }

    /// What its members hold, for putting some of it in boxes.
    pub fn stored_mut(&mut self) -> Vec<&mut Stored> {
        match &mut self.kind {
            Kind::Alias(..) | Kind::StringEnum(_) | Kind::ValueEnum(_) => Vec::new(),
            Kind::Newtype(newtype) => vec![&mut newtype.inner],
            Kind::OpenEnum(open) => vec![&mut open.other.value],
            Kind::Record(Record { fields, .. }) | Kind::Tuple(Tuple { fields, .. }) => {
                fields.iter_mut().filter_map(|field| field.content.stored_mut()).collect()
            }
            Kind::Cases(Cases { cases, .. }) => (cases.iter_mut())
                .filter_map(|case| match &mut case.payload {
                    CasePayload::Member(value) | CasePayload::Struct(value) => Some(value),
                    CasePayload::Unit => None,
                })
                .collect(),
            Kind::Union(Union { variants, .. }) => (variants.iter_mut())
                .filter_map(|variant| match &mut variant.payload {
                    Payload::Value { value, .. } => Some(value),
                    Payload::Constant(_) | Payload::Other => None,
                })
                .collect(),
        }
    }
}

impl File {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.modules.iter().flat_map(|module| &module.items)
    }

    /// Whether its code names the crates kube and k8s-openapi.
    pub fn is_for_kube(&self) -> bool {
        self.items()
            .any(|item| !item.core_types.is_empty() || item.resource.as_ref().is_some_and(|it| it.kube.is_some()))
    }

    pub fn has_deprecated(&self) -> bool {
        self.items().any(|item| item.is_deprecated || item.members().iter().any(|member| member.is_deprecated))
    }

    pub fn items_mut(&mut self) -> impl Iterator<Item = &mut Item> {
        self.modules.iter_mut().flat_map(|module| &mut module.items)
    }
}
