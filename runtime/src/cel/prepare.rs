//! Rewrites the calls that the `cel` crate would judge otherwise than the server. Its own functions cannot be replaced.

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};

use super::library::Pattern;
use super::names::{AS_GO_PARSES, AS_GO_PRINTS, EQUAL, IN_UTC, PATTERN, TYPED_ZERO};

/// A chain such as `a + b + c` nests with no brackets, so the parser's limit does not hold it.
const MAX_LEVELS: usize = 750;
/// The methods of a timestamp that depend on a time zone.
const CALENDAR: [&str; 8] =
    ["getFullYear", "getMonth", "getDayOfYear", "getDayOfMonth", "getDate", "getDayOfWeek", "getHours", "getMinutes"];

/// Gives the level of the deepest part.
pub(super) fn prepare(tree: &mut IdedExpr, patterns: &mut Vec<Pattern>, level: usize) -> Result<usize, String> {
    if level > MAX_LEVELS {
        return Err("it is nested too deeply".to_owned());
    }
    if let Expr::Call(call) = &mut tree.expr {
        type_empty_sums(call);
        match call.func_name.as_str() {
            "duration" | "timestamp" if call.target.is_none() => {
                let name = IdedExpr { id: 0, expr: Expr::Literal(LiteralValue::String(call.func_name.clone().into())) };
                call.args.iter_mut().for_each(|argument| wrap(argument, AS_GO_PARSES, Some(name.clone())));
            }
            "string" => call.args.iter_mut().for_each(|argument| wrap(argument, AS_GO_PRINTS, None)),
            // The crate's fail on an offset at the end of the string.
            "indexOf" | "lastIndexOf" if call.args.len() == 2 => call.func_name.insert(0, '@'),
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
        wrap(target, IN_UTC, None);
    }
}

/// The sum of no durations is `0s` on the server. Here an empty list has no type, so the other operand has to tell.
fn type_empty_sums(call: &mut CallExpr) {
    let ([a, b], None, true) = (&mut call.args[..], &call.target, call.func_name.starts_with('_')) else { return };
    let (sum, other) = if is_sum(a) { (a, b) } else { (b, a) };
    // A copy of an operand with sums of its own would be copied again.
    if is_sum(sum) && is_small(other, 32) {
        wrap(sum, TYPED_ZERO, Some(other.clone()));
    }
}

fn is_sum(tree: &IdedExpr) -> bool {
    matches!(&tree.expr, Expr::Call(call) if call.func_name == "sum")
}

/// Whether `tree` has no sum, and at most so many `levels`.
fn is_small(tree: &mut IdedExpr, levels: usize) -> bool {
    levels > 0 && !is_sum(tree) && parts(&mut tree.expr).into_iter().all(|part| is_small(part, levels - 1))
}

/// Makes `tree` the first argument of the function `name`.
fn wrap(tree: &mut IdedExpr, name: &str, second: Option<IdedExpr>) {
    tree.expr = global(name, [std::mem::take(tree)].into_iter().chain(second).collect());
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
