//! Compiles and evaluates one expression.

use cel::common::ast::IdedExpr;
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, ExecutionError, Value};

use super::library::{Pattern, environment};
use super::names::{OLD_SELF, PATTERN, SELF};
use super::prepare::prepare;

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
