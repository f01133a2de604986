//! The methods of an enum, as plain data.

use super::ty::Type;

/// What an enum offers besides reading and writing.
#[derive(Default)]
pub(crate) struct EnumMethods {
    pub variants: Vec<VariantMethods>,
    pub shared: Vec<SharedMember>,
    /// The types that it is `From` besides its payloads, each with the variant that it makes.
    pub plain_sources: Vec<(Type, String)>,
    pub has_display: bool,
}

/// `is_STEM`, and `as_STEM` if the variant holds anything.
pub(crate) struct VariantMethods {
    pub variant: String,
    pub stem: String,
    pub lent: Option<Lent>,
}

/// How a method gives what the enum holds.
pub(crate) enum Lent {
    Copied(Type),
    Str,
    Slice(Type),
    Reference(Type),
}

/// A member that every variant has, and the method that gives it.
pub(crate) struct SharedMember {
    pub key: String,
    pub method: String,
    pub docs: Vec<String>,
    pub is_optional: bool,
    pub value: SharedValue,
}

pub(crate) enum SharedValue {
    /// It has one type, and this is where each variant has it.
    Typed(Lent, Vec<Reach>),
    /// It is a string of one kind or another, or a constant.
    Text,
}

/// The field of a variant's struct, or the method of its union.
pub(crate) struct Reach {
    pub variant: String,
    pub name: String,
    pub is_method: bool,
    pub is_optional: bool,
}

impl Lent {
    pub(super) fn of(ty: &Type) -> Self {
        match ty {
            Type::Bool | Type::Integer(_) => Self::Copied(ty.clone()),
            Type::String => Self::Str,
            Type::Vec(item) => Self::Slice(Type::clone(item)),
            _ => Self::Reference(ty.clone()),
        }
    }
}

impl std::fmt::Display for Lent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Copied(ty) => write!(f, "{ty}"),
            Self::Str => f.write_str("&str"),
            Self::Slice(item) => write!(f, "&[{item}]"),
            Self::Reference(ty) => write!(f, "&{ty}"),
        }
    }
}
