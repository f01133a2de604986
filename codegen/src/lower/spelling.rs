//! Which Rust type a shape is, as it is written where it is used.

use super::model::Stored;
use super::ty::{Reference, Type};
use crate::plan::{BINARY, Form, Plan, Shape, TypeId};
use crate::schema::{Feature, FileId, Format, Width};

/// Spells types for the module of one schema file.
#[derive(Clone, Copy)]
pub(crate) struct Spelling<'a> {
    plan: &'a Plan,
    file: FileId,
}

/// The size of a `Value` with serde_json's `preserve_order`.
pub(super) const VALUE_SIZE: usize = 72;

/// A generic argument, and whether it is its parameter's default.
type Argument = (Type, bool);

impl<'a> Spelling<'a> {
    pub fn new(plan: &'a Plan, file: FileId) -> Self {
        Self { plan, file }
    }

    pub fn of(self, id: TypeId) -> Type {
        if self.plan[id].form == Form::Inline { self.expansion(id) } else { Type::Item(self.reference(id)) }
    }

    /// `id` as a field or a variant holds it.
    pub(super) fn stored(self, id: TypeId) -> Stored {
        let original = self.plan.original(id);
        match self.is_nominal(id) {
            true => Stored { id: original, ty: self.of(id), contains: Some(original), size: 0, boxed: false },
            false => self.wrapped(id, self.of(id)),
        }
    }

    /// What the shape of `id` wraps, written as `ty`.
    pub(super) fn wrapped(self, id: TypeId, ty: Type) -> Stored {
        let mut stored = Stored { id, ty, contains: None, size: 0, boxed: false };
        let mut next = Some(id);
        while let Some(current) = next {
            let (size, inner) = in_place(&self.plan[current].shape);
            stored.size += size;
            stored.contains = inner.filter(|&inner| self.is_nominal(inner)).map(|inner| self.plan.original(inner));
            next = inner.filter(|_| stored.contains.is_none());
        }
        stored
    }

    pub(super) fn is_nominal(self, id: TypeId) -> bool {
        matches!(self.plan[id].form, Form::Declared | Form::Newtype)
    }

    fn reference(self, id: TypeId) -> Reference {
        let ty = &self.plan[id];
        Reference {
            id,
            modules: self.module_of(id).into_iter().chain(ty.scope.clone()).collect(),
            name: ty.name.clone(),
        }
    }

    fn marker(self, id: TypeId) -> Type {
        let modules = self.module_of(id).into_iter().collect();
        Type::Marker(Reference { id, modules, name: self.plan[id].flat_name.clone() })
    }

    /// The module of the type's file, unless it is this one.
    fn module_of(self, id: TypeId) -> Option<String> {
        let file = self.plan[id].file;
        let module = self.plan.modules.iter().find(|module| file != self.file && module.file == file)?;
        Some(module.name.clone())
    }

    pub(super) fn map_of(self, value: TypeId) -> Type {
        let is_default = matches!((&self.plan[value].shape, self.plan[value].form), (Shape::Any, Form::Inline));
        runtime(if self.plan.config.ordered_maps { "OrderedMap" } else { "Map" }, [(self.part(value), is_default)])
    }

    pub(super) fn vec_of(self, item: TypeId) -> Type {
        Type::Vec(Box::new(self.part(item)))
    }

    /// An item, or the value of a map. In a tolerant type each fits or not by itself.
    pub(super) fn part(self, id: TypeId) -> Type {
        let is_free_form = matches!(self.plan[id].shape, Shape::Any) && self.plan[id].checks.is_empty();
        if self.plan.config.tolerant && !is_free_form { self.of(id).expected() } else { self.of(id) }
    }

    /// Whether the type is a string or a number with rules that a tolerant read lets it break.
    pub(super) fn is_loose(plan: &Plan, id: TypeId) -> bool {
        let has_rules = match plan[id].shape {
            Shape::Text { min, max, format } => (min, max) != (0, usize::MAX) || format.is_some(),
            // Beyond the range of an `i64` there is nothing to be had.
            Shape::Integer { min, max, .. } => {
                (min, max) != (None, None) && (min, max) != (Some(i64::MIN.into()), Some(i64::MAX.into()))
            }
            Shape::Number { min, max } => min.or(max).is_some(),
            _ => return false,
        };
        plan.config.tolerant && (has_rules || !plan[id].checks.is_empty())
    }

    /// The primitive that holds just the integers within these bounds.
    fn width(self, min: Option<i128>, max: Option<i128>) -> Option<&'static Width> {
        match (min?, max) {
            (0, None) => Some(Width::U64),
            (min, max) => Width::of_bounds(min, max?),
        }
    }

    /// What an alias or a newtype stands for. Under an alias it is a runtime type, since those have exact serde.
    pub(super) fn expansion(self, id: TypeId) -> Type {
        let exact = self.exact_expansion(id);
        if Self::is_loose(self.plan, id) { runtime("Loose", [(exact, false)]) } else { exact }
    }

    fn exact_expansion(self, id: TypeId) -> Type {
        let ty = &self.plan[id];
        let (is_alias, has_checks) = (ty.form == Form::Alias, !ty.checks.is_empty());
        let marker = if has_checks { (self.marker(id), false) } else { (Type::Unit, true) };
        let unchecked = match ty.shape {
            Shape::Text { min: 0, max: usize::MAX, format: None } if !is_alias && !has_checks => return Type::String,
            Shape::Text { min, max, format } => return text(min, max, format, marker),
            Shape::Integer { min, max, plain: true } => return integer(min, max, (Type::runtime("NoFraction"), false)),
            Shape::Integer { min, max, plain: false } => {
                let width = self.width(min, max).filter(|_| !is_alias && !has_checks);
                return width.map_or_else(|| integer(min, max, marker), Type::Integer);
            }
            Shape::Number { min, max } => {
                let min = bound(min.map(i128::from), Type::Constant("i64::MIN"));
                return runtime("Number", [min, bound(max.map(i128::from), Type::Constant("i64::MAX")), marker]);
            }
            Shape::List { item, min: 0, max: usize::MAX, unique: false } if !is_alias || has_checks => {
                self.vec_of(item)
            }
            Shape::List { item, min, max, unique } => {
                let name = if unique { "UniqueList" } else { "List" };
                // Only a list of tolerant items may break its own rules.
                let item = if self.plan.config.tolerant { self.of(item).expected() } else { self.of(item) };
                runtime(name, [(item, false), (count(min), min == 0), limit(max)])
            }
            Shape::Map(value) => self.map_of(value),
            Shape::Nullable(inner) => runtime("Nullable", [(self.of(inner), false)]),
            Shape::Refined(inner) => self.of(inner),
            Shape::Custom { ref path, .. } if path == BINARY => Type::runtime("Binary"),
            Shape::Custom { ref path, ref parameters } => {
                let users = Type::User(path.clone(), parameters.iter().map(|&id| self.of(id)).collect());
                runtime("Custom", [(users, false)])
            }
            Shape::Never => Type::runtime("Never"),
            Shape::Null => Type::runtime("Null"),
            Shape::Bool => Type::Bool,
            Shape::Any => Type::runtime("Value"),
            Shape::Enum(_)
            | Shape::OpenEnum(_)
            | Shape::Struct(_)
            | Shape::Tuple(_)
            | Shape::Cases(_)
            | Shape::Union(_) => {
                return Type::Item(self.reference(id));
            }
        };
        if has_checks { runtime("Checked", [(unchecked, false), marker]) } else { unchecked }
    }
}

/// At most how many bytes the shape takes in an `Option`, and the type that it holds in place besides.
fn in_place(shape: &Shape) -> (usize, Option<TypeId>) {
    match shape {
        &Shape::Nullable(inner) | &Shape::Refined(inner) => (0, Some(inner)),
        // Its JSON is kept beside it. The type itself is unknown, and is taken to hold its first parameter in place.
        Shape::Custom { parameters, .. } => (VALUE_SIZE, parameters.first().copied()),
        Shape::Any => (VALUE_SIZE, None),
        Shape::Never | Shape::Null | Shape::Bool => (1, None),
        Shape::Integer { min: Some(0..), .. } => (16, None),
        Shape::Number { .. } | Shape::Text { .. } | Shape::List { unique: false, .. } => (24, None),
        Shape::Integer { .. } | Shape::List { .. } | Shape::Map(_) => (32, None),
        Shape::Enum(_)
        | Shape::OpenEnum(_)
        | Shape::Struct(_)
        | Shape::Tuple(_)
        | Shape::Cases(_)
        | Shape::Union(_) => (0, None),
    }
}

fn text(min: usize, max: usize, format: Option<&Format>, marker: Argument) -> Type {
    /// The formats that the runtime has an alias for.
    const ALIASED: [&str; 4] = ["DateTime", "Date", "Time", "Uuid"];
    match (min, max, format) {
        (0, usize::MAX, Some(format)) if ALIASED.contains(&format.marker) => runtime(format.marker, [marker]),
        (0, usize::MAX, Some(format)) => runtime("Formatted", [(format_marker(format), false), marker]),
        (0, usize::MAX, None) if marker.0 == Type::Unit => Type::runtime("Text"),
        (0, usize::MAX, None) => runtime("Matching", [marker]),
        _ => {
            let format = format.map_or((Type::Unit, true), |format| (format_marker(format), false));
            runtime("Text", [(count(min), false), limit(max), marker, format])
        }
    }
}

/// One of the runtime's integers with bounds.
pub(super) struct BoundedInteger {
    name: &'static str,
    /// What it holds.
    pub primitive: Type,
    /// The defaults of its bounds.
    lowest: Type,
    highest: Type,
}

pub(super) fn bounded_integer(min: Option<i128>, max: Option<i128>) -> BoundedInteger {
    let (name, primitive, lowest, highest) = match (min, max) {
        (Some(0..), _) => ("UInt", Type::Integer(Width::U64), Type::Number(0), "u64::MAX"),
        (_, Some(max)) if i64::try_from(max).is_ok() => {
            ("Int", Type::Integer(Width::I64), Type::Constant("i64::MIN"), "i64::MAX")
        }
        _ => ("Integer", Type::Primitive("i128"), Type::Constant("i64::MIN as i128"), "u64::MAX as i128"),
    };
    BoundedInteger { name, primitive, lowest, highest: Type::Constant(highest) }
}

fn integer(min: Option<i128>, max: Option<i128>, marker: Argument) -> Type {
    let BoundedInteger { name, lowest, highest, .. } = bounded_integer(min, max);
    runtime(name, [bound(min, lowest), bound(max, highest), marker])
}

pub(super) fn format_marker(format: &Format) -> Type {
    let module = if format.feature == Some(Feature::Fallback) { "fallback" } else { "format" };
    Type::runtime(&format!("{module}::{}", format.marker))
}

fn count(count: usize) -> Type {
    Type::Number(count as i128)
}

fn limit(max: usize) -> Argument {
    if max == usize::MAX { (Type::Constant("rt::UNBOUNDED"), true) } else { (count(max), false) }
}

fn bound(bound: Option<i128>, default: Type) -> Argument {
    bound.map_or((default, true), |bound| (Type::Number(bound), false))
}

/// The runtime's type `name` with its arguments, less the defaults at the end.
fn runtime(name: &str, arguments: impl IntoIterator<Item = Argument>) -> Type {
    let mut arguments: Vec<_> = arguments.into_iter().collect();
    while arguments.pop_if(|(_, is_default)| *is_default).is_some() {}
    Type::Runtime(name.to_owned(), arguments.into_iter().map(|(argument, _)| argument).collect())
}
