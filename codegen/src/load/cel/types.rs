//! Checks the names and types in an expression. The `cel` crate only parses, and would find these faults by failing on
//! every document. What is not known for certain passes, so no rule is refused that the API server takes.

use exactify_runtime::__private::cel::library::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators as op,
};
use exactify_runtime::__private::cel::library::common::types::{self as declared, Kind};
use exactify_runtime::__private::cel::{CelType, EQUAL, OLD_SELF, PATTERN, SELF, Structure, environment, unescape};

/// What an expression has to give.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Verdict,
    Message,
}

#[derive(Clone)]
enum Type<'s> {
    Unknown,
    Scalar(Kind),
    List(Box<Self>),
    /// With the type of its values.
    Map(Box<Self>),
    Optional(Box<Self>),
    Object(&'s Structure),
}

const BOOL: Type<'_> = Type::Scalar(Kind::Boolean);

type Checked<'s> = Result<Type<'s>, String>;

pub(super) fn check(tree: &IdedExpr, own: &Structure, is_old_optional: bool, wanted: Wanted) -> Result<(), String> {
    let new = Type::of(own);
    let old = if is_old_optional { Type::Optional(Box::new(new.clone())) } else { new.clone() };
    let given = Scope(vec![(SELF, new), (OLD_SELF, old)]).type_of(tree)?;
    let wanted = match wanted {
        Wanted::Verdict => BOOL,
        Wanted::Message => Type::Scalar(Kind::String),
    };
    if given.may_be(&wanted) { Ok(()) } else { Err(format!("it gives {}, and not {}", given.name(), wanted.name())) }
}

impl<'s> Type<'s> {
    fn of(structure: &'s Structure) -> Self {
        Self::Scalar(match &structure.cel_type {
            CelType::Dynamic => return Self::Unknown,
            CelType::List { items, .. } => return Self::List(Box::new(Self::of(items))),
            CelType::Map(values) => return Self::Map(Box::new(Self::of(values))),
            CelType::Object { .. } => return Self::Object(structure),
            CelType::Boolean => Kind::Boolean,
            CelType::Integer => Kind::Int,
            CelType::Number => Kind::Double,
            CelType::String => Kind::String,
            CelType::Bytes => Kind::Bytes,
            CelType::Date | CelType::DateTime => Kind::Timestamp,
            CelType::Duration => Kind::Duration,
        })
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Unknown => Kind::Dyn,
            Self::Scalar(kind) => *kind,
            Self::List(_) => Kind::List,
            Self::Map(_) | Self::Object(_) => Kind::Map,
            Self::Optional(_) => Kind::Opaque,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Object(_) => "an object".to_owned(),
            Self::Optional(_) => "an optional".to_owned(),
            _ => match self.kind() {
                Kind::Dyn => "any value".to_owned(),
                Kind::Int => "an int".to_owned(),
                kind => format!("a {kind:?}").to_lowercase(),
            },
        }
    }

    fn may_be(&self, other: &Self) -> bool {
        self.kind() == other.kind() || self.kind() == Kind::Dyn || other.kind() == Kind::Dyn
    }

    fn is_any_of(&self, kinds: &[Kind]) -> bool {
        kinds.contains(&self.kind())
    }

    fn member(&self, field: &str) -> Checked<'s> {
        match self {
            Self::Unknown => Ok(Self::Unknown),
            Self::Map(values) => Ok(*values.clone()),
            Self::Optional(inner) => Ok(Self::Optional(Box::new(inner.member(field)?))),
            Self::Object(Structure { cel_type: CelType::Object { members, .. }, .. }) => members
                .get(&*unescape(field))
                .map(Self::of)
                .ok_or_else(|| format!("`{field}` is not a declared member")),
            _ => Err(format!("{} has no member `{field}`", self.name())),
        }
    }

    /// What an index into it gives.
    fn element(&self) -> Self {
        match self {
            Self::List(inner) | Self::Map(inner) => *inner.clone(),
            _ => Self::Unknown,
        }
    }

    fn optional(self) -> Self {
        match self {
            Self::Optional(_) => self,
            _ => Self::Optional(Box::new(self)),
        }
    }
}

/// The variables, with the innermost last.
struct Scope<'e, 's>(Vec<(&'e str, Type<'s>)>);

impl<'e, 's> Scope<'e, 's> {
    fn type_of(&mut self, tree: &'e IdedExpr) -> Checked<'s> {
        if let Some(name) = self.global_name(tree) {
            let is_known = name.starts_with(PATTERN) || environment()?.types().find_type(&name).is_some();
            return if is_known { Ok(Type::Unknown) } else { Err(format!("`{name}` is not declared")) };
        }
        Ok(match &tree.expr {
            Expr::Ident(name) => self.variable(name).unwrap_or(Type::Unknown),
            Expr::Literal(literal) => Type::Scalar(match literal {
                LiteralValue::Boolean(_) => Kind::Boolean,
                LiteralValue::Bytes(_) => Kind::Bytes,
                LiteralValue::Double(_) => Kind::Double,
                LiteralValue::Int(_) => Kind::Int,
                LiteralValue::String(_) => Kind::String,
                LiteralValue::UInt(_) => Kind::UInt,
                LiteralValue::Null => return Ok(Type::Unknown),
            }),
            Expr::Select(select) => {
                let member = self.type_of(&select.operand)?.member(&select.field)?;
                if select.test { BOOL } else { member }
            }
            Expr::Call(call) => self.call(call)?,
            Expr::Comprehension(comprehension) => self.comprehension(comprehension)?,
            Expr::List(list) => {
                self.types_of(&list.elements)?;
                Type::List(Box::new(Type::Unknown))
            }
            Expr::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.types_of([&entry.key, &entry.value])?;
                    }
                }
                Type::Map(Box::new(Type::Unknown))
            }
            Expr::Struct(literal) => return Err(format!("`{}` is not declared", literal.type_name)),
            Expr::Unspecified => return Err("it is incomplete".to_owned()),
        })
    }

    fn types_of(&mut self, trees: impl IntoIterator<Item = &'e IdedExpr>) -> Result<Vec<Type<'s>>, String> {
        trees.into_iter().map(|tree| self.type_of(tree)).collect()
    }

    fn variable(&self, wanted: &str) -> Option<Type<'s>> {
        self.0.iter().rfind(|&&(name, _)| name == wanted.trim_start_matches('.')).map(|(_, found)| found.clone())
    }

    /// `a.b.c`, if `tree` is such a name and `a` is no variable.
    fn global_name(&self, tree: &IdedExpr) -> Option<String> {
        match &tree.expr {
            Expr::Ident(name) if self.variable(name).is_none() => Some(name.clone()),
            Expr::Select(select) => Some(format!("{}.{}", self.global_name(&select.operand)?, select.field)),
            _ => None,
        }
    }

    fn comprehension(&mut self, it: &'e ComprehensionExpr) -> Checked<'s> {
        let (range, start) = (self.type_of(&it.iter_range)?, self.type_of(&it.accu_init)?);
        if matches!(range, Type::Scalar(_) | Type::Optional(_) | Type::Object(_)) {
            return Err(format!("there is no loop over {}", range.name()));
        }
        let outer = self.0.len();
        self.0.push((&it.accu_var, start));
        // The first of two variables is a key or an index, and so is a map's only one.
        let is_item = matches!(range, Type::List(_)) && it.iter_var2.is_none();
        self.0.push((&it.iter_var, if is_item { range.element() } else { Type::Unknown }));
        self.0.extend(it.iter_var2.iter().map(|name| (name.as_str(), range.element())));
        self.types_of([&it.loop_cond, &it.loop_step])?;
        let result = self.type_of(&it.result);
        self.0.truncate(outer);
        result
    }

    fn call(&mut self, call: &'e CallExpr) -> Checked<'s> {
        // In `sets.contains(a, b)` the target is a part of the function's name.
        let (name, target) = match call.target.as_deref().and_then(|target| self.global_name(target)) {
            Some(namespace) => (format!("{namespace}.{}", call.func_name), None),
            None => (call.func_name.clone(), call.target.as_deref()),
        };
        let arguments = self.types_of(target.into_iter().chain(&call.args))?;
        if let (op::OPT_SELECT, [operand, _], Some(Expr::Literal(LiteralValue::String(field)))) =
            (name.as_str(), &arguments[..], call.args.last().map(|it| &it.expr))
        {
            return Ok(operand.member(field)?.optional());
        }
        let result = match is_operator(&name) {
            true => operator(&name, &arguments),
            false => function(&name, target.is_some(), &arguments)?,
        };
        result.ok_or_else(|| {
            let name = if name == EQUAL { "==" } else { name.trim_matches(['_', '@']) };
            let given = arguments.iter().map(Type::name).collect::<Vec<_>>();
            format!(
                "`{name}` does not take {}",
                if given.is_empty() { "nothing".to_owned() } else { given.join(" and ") }
            )
        })
    }
}

/// An operator's name has a `_` for each operand, as `_+_` and `!_` do.
fn is_operator(name: &str) -> bool {
    !name.contains(char::is_alphanumeric) || [op::IN, op::NOT_STRICTLY_FALSE, EQUAL].contains(&name)
}

/// `None` if it does not take the `operands`.
fn operator<'s>(name: &str, operands: &[Type<'s>]) -> Option<Type<'s>> {
    const NUMBERS: &[Kind] = &[Kind::Int, Kind::UInt, Kind::Double];
    const TIMES: &[Kind] = &[Kind::Timestamp, Kind::Duration];
    let common = |a: &Type<'s>, b: &Type<'s>| match (a, b) {
        (Type::Scalar(_), Type::Scalar(_)) => a.clone(),
        _ => Type::Unknown,
    };
    let (takes, result) = match (name, operands) {
        (op::LOGICAL_AND | op::LOGICAL_OR | op::LOGICAL_NOT, _) => (operands.iter().all(|it| it.may_be(&BOOL)), BOOL),
        (op::CONDITIONAL, [condition, a, b]) => (condition.may_be(&BOOL) && a.may_be(b), common(a, b)),
        (op::EQUALS | op::NOT_EQUALS | EQUAL, [a, b]) => (a.may_be(b), BOOL),
        (op::LESS | op::LESS_EQUALS | op::GREATER | op::GREATER_EQUALS, [a, b]) => {
            (a.may_be(b) || a.is_any_of(NUMBERS) && b.is_any_of(NUMBERS), BOOL)
        }
        (op::ADD | op::SUBSTRACT, [a, b]) if a.is_any_of(TIMES) && b.is_any_of(TIMES) => (true, Type::Unknown),
        (op::ADD | op::SUBSTRACT | op::MULTIPLY | op::DIVIDE | op::MODULO, [a, b]) => (a.may_be(b), common(a, b)),
        (op::NEGATE, [operand]) => (true, operand.clone()),
        (op::IN, [_, container]) => (!matches!(container, Type::Scalar(_)), BOOL),
        (op::INDEX, [container, _]) => (!matches!(container, Type::Scalar(_)), container.element()),
        _ => (true, Type::Unknown),
    };
    takes.then_some(result)
}

/// `None` if the function has no overload for the `arguments`.
fn function<'s>(name: &str, is_method: bool, arguments: &[Type<'s>]) -> Result<Option<Type<'s>>, String> {
    let function = environment()?.function(name).ok_or_else(|| format!("the function `{name}` is not declared"))?;
    let takes = |(parameter, argument): (&declared::Type, &Type<'_>)| {
        matches!(parameter.kind(), Kind::Dyn | Kind::TypeParam) || argument.may_be(&Type::Scalar(parameter.kind()))
    };
    let mut overloads = function.overloads().filter(|it| it.is_member_function() == is_method);
    if !overloads.any(|it| it.arg_types().len() == arguments.len() && it.arg_types().zip(arguments).all(takes)) {
        return Ok(None);
    }
    // The crate declares few of its results.
    Ok(Some(match (name, arguments) {
        ("size", _) => Type::Scalar(Kind::Int),
        ("value", [Type::Optional(inner)]) => *inner.clone(),
        _ => Type::Unknown,
    }))
}
