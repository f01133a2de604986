//! One entry of `x-kubernetes-validations`.

use std::sync::OnceLock;

use serde_json::Value;

use super::expression::Expression;
use super::names::OLD_SELF;

pub struct CelRule {
    pub rule: LazyExpression,
    pub message_expression: Option<LazyExpression>,
    /// Whether it is run with no old value too, and so gets `oldSelf` as an optional.
    pub optional_old_self: bool,
    pub message: String,
    pub field_path: String,
}

/// An expression, compiled on first use.
pub struct LazyExpression {
    pub text: String,
    compiled: OnceLock<Result<Expression, String>>,
}

impl LazyExpression {
    fn new(text: &str) -> Self {
        Self { text: text.to_owned(), compiled: OnceLock::new() }
    }

    pub fn one_line(&self) -> String {
        self.text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn compiled(&self) -> Result<&Expression, &str> {
        self.compiled.get_or_init(|| Expression::compile(&self.text)).as_ref().map_err(String::as_str)
    }
}

impl CelRule {
    pub(super) fn new(entry: &Value) -> Self {
        let text = |name: &str| entry[name].as_str().unwrap_or_default();
        Self {
            rule: LazyExpression::new(text("rule")),
            message_expression: Some(text("messageExpression")).filter(|it| !it.is_empty()).map(LazyExpression::new),
            optional_old_self: entry["optionalOldSelf"] == true,
            message: text("message").trim().to_owned(),
            field_path: text("fieldPath").to_owned(),
        }
    }

    /// Whether it reads the value from before an update.
    pub fn is_transition(&self) -> bool {
        self.rule.text.contains(OLD_SELF) && self.rule.compiled().is_ok_and(|rule| rule.uses_old_self)
    }
}

/// The names in a `fieldPath` such as `.labels['app.kubernetes.io/name']`, unless it is malformed.
pub fn field_path(mut path: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    while !path.is_empty() {
        let (name, rest) = match path.strip_prefix("['") {
            Some(quoted) => unquoted(quoted)?,
            None => {
                let plain = path.strip_prefix('.')?;
                let (name, rest) = plain.split_at(plain.find(['.', '[', ']']).unwrap_or(plain.len()));
                (name.to_owned(), rest)
            }
        };
        names.push(name);
        path = rest;
    }
    Some(names)
}

/// The name up to `']`, and what follows that.
fn unquoted(quoted: &str) -> Option<(String, &str)> {
    let (mut name, mut characters) = (String::new(), quoted.chars());
    loop {
        match characters.next()? {
            '\'' => return Some((name, characters.as_str().strip_prefix(']')?)),
            '\\' => name.push(characters.next()?),
            character => name.push(character),
        }
    }
}
