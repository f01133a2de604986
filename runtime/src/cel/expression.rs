//! Compiles and evaluates one expression.

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, ExecutionError, Value};

use super::library::{Pattern, environment};
use super::names::{EQUAL, IN_UTC, OLD_SELF, PATTERN, SELF};

/// The methods of a timestamp that depend on a time zone.
const CALENDAR: [&str; 8] =
    ["getFullYear", "getMonth", "getDayOfYear", "getDayOfMonth", "getDate", "getDayOfWeek", "getHours", "getMinutes"];
/// How deeply an expression may nest, as in Go's parser.
const MAX_NESTING: u16 = 250;
/// The stack that one level takes the parser or the evaluator, with room to spare. A debug build needs far more.
const FRAME: usize = if cfg!(debug_assertions) { 192 << 10 } else { 16 << 10 };

pub struct Expression {
    pub tree: IdedExpr,
    pub(super) uses_old_self: bool,
    patterns: Vec<Pattern>,
    depth: usize,
}

impl Expression {
    pub(super) fn compile(source: &str) -> Result<Self, String> {
        // Each level of nesting takes a byte at least.
        with_stack(source.len().min(MAX_NESTING.into()) * 4, || {
            let parser = environment()?.parser().max_recursion_depth(MAX_NESTING);
            let mut tree = parser.parse(source).map_err(|errors| match errors.errors.first() {
                Some(error) => format!("{} (at {}:{} of the expression)", error.msg, error.pos.0, error.pos.1),
                None => errors.to_string(),
            })?;
            let mut patterns = Vec::new();
            let depth = prepare(&mut tree, &mut patterns, 1)?;
            Ok(Self { uses_old_self: tree.references().has_variable(OLD_SELF), tree, patterns, depth })
        })
    }

    pub(super) fn evaluate(&self, new: &dyn Val, old: Option<&dyn Val>) -> Result<Value, ExecutionError> {
        let variables = Variables { new, old, patterns: &self.patterns };
        let environment = environment().map_err(ExecutionError::InternalError)?;
        let mut context = Context::with_env(environment.clone());
        context.set_variable_resolver(&variables);
        with_stack(self.depth, || context.resolve(&self.tree))
    }
}

fn with_stack<T>(levels: usize, work: impl FnOnce() -> T) -> T {
    let needed = (levels + 4) * FRAME;
    stacker::maybe_grow(needed, needed, work)
}

struct Variables<'a> {
    new: &'a dyn Val,
    old: Option<&'a dyn Val>,
    patterns: &'a [Pattern],
}

impl VariableResolver for Variables<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        Some(CowVal::Borrowed(match name {
            SELF => self.new,
            OLD_SELF => self.old?,
            _ => self.patterns.get(name.strip_prefix(PATTERN)?.parse::<usize>().ok()?)?,
        }))
    }
}

/// Rewrites the calls that the `cel` crate would judge otherwise than the server. Gives the level of the deepest part.
fn prepare(tree: &mut IdedExpr, patterns: &mut Vec<Pattern>, level: usize) -> Result<usize, String> {
    // A chain such as `a + b + c` nests with no brackets, and a macro adds a few levels of its own.
    if level > 3 * usize::from(MAX_NESTING) {
        return Err("it is nested too deeply".to_owned());
    }
    if let Expr::Call(call) = &mut tree.expr {
        match call.func_name.as_str() {
            "matches" | "find" | "findAll" => compile_pattern(call, patterns)?,
            operators::EQUALS | operators::NOT_EQUALS => use_own_equality(call),
            name if CALENDAR.contains(&name) && call.args.is_empty() => use_utc(call),
            _ => {}
        }
    }
    let mut deepest = level;
    for part in parts(&mut tree.expr) {
        deepest = deepest.max(prepare(part, patterns, level + 1)?);
    }
    Ok(deepest)
}

/// The crate's own `matches` compiles its pattern at each call, and takes `\d` for any digit of Unicode.
fn compile_pattern(call: &mut CallExpr, patterns: &mut Vec<Pattern>) -> Result<(), String> {
    let Some(argument) = call.args.get_mut(usize::from(call.target.is_none())) else { return Ok(()) };
    argument.expr = match &argument.expr {
        Expr::Literal(LiteralValue::String(source)) => {
            patterns.push(Pattern::new(source)?);
            Expr::Ident(format!("{PATTERN}{}", patterns.len() - 1))
        }
        _ => global(PATTERN, vec![argument.clone()]),
    };
    Ok(())
}

/// The crate's lists are equal only to their own kind, and so `['a'] == self.set` would never hold.
fn use_own_equality(call: &mut CallExpr) {
    if call.args.iter().any(|argument| matches!(argument.expr, Expr::Literal(_))) {
        return;
    }
    if call.func_name == operators::EQUALS {
        EQUAL.clone_into(&mut call.func_name);
    } else {
        operators::LOGICAL_NOT.clone_into(&mut call.func_name);
        call.args = vec![IdedExpr { id: 0, expr: global(EQUAL, std::mem::take(&mut call.args)) }];
    }
}

/// With no time zone named, the crate goes by the timestamp's own offset and the server by UTC.
fn use_utc(call: &mut CallExpr) {
    if let Some(target) = &mut call.target {
        target.expr = global(IN_UTC, vec![std::mem::take(&mut **target)]);
    }
}

fn global(name: &str, args: Vec<IdedExpr>) -> Expr {
    Expr::Call(CallExpr { func_name: name.to_owned(), target: None, args })
}

fn parts(expression: &mut Expr) -> Vec<&mut IdedExpr> {
    match expression {
        Expr::Call(call) => call.target.as_deref_mut().into_iter().chain(&mut call.args).collect(),
        Expr::Comprehension(it) => {
            vec![&mut it.iter_range, &mut it.accu_init, &mut it.loop_cond, &mut it.loop_step, &mut it.result]
        }
        Expr::List(list) => list.elements.iter_mut().collect(),
        Expr::Map(map) => {
            let entries = map.entries.iter_mut().flat_map(|entry| match &mut entry.expr {
                EntryExpr::MapEntry(entry) => vec![&mut entry.key, &mut entry.value],
                EntryExpr::StructField(field) => vec![&mut field.value],
            });
            entries.collect()
        }
        Expr::Select(select) => vec![&mut select.operand],
        Expr::Struct(_) | Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => Vec::new(),
    }
}
