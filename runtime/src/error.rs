//! The one error of reading, building and writing.

use std::fmt;

/// The longest value or member name that an error shows, in characters.
pub(crate) const SHOWN: usize = 60;

/// What is shown in place of a secret.
pub(crate) const HIDDEN: &str = "<hidden>";

/// A value that its schema does not accept, or text that is not JSON.
///
/// It displays as one line: `/metrics/value: -0.2 is below the minimum 0 (line 14, column 21)`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    pointer: String,
    rule: Rule,
    message: String,
    value: Option<String>,
    position: Option<(usize, usize)>,
    partial: Option<PartialJson>,
}

/// Two errors that say the same are equal, whatever their builders had.
impl PartialEq for Details {
    fn eq(&self, other: &Self) -> bool {
        (&self.pointer, self.rule, &self.message, &self.value, self.position)
            == (&other.pointer, other.rule, &other.message, &other.value, other.position)
    }
}

impl Eq for Details {}

/// For a builder that is incomplete: the JSON that it has, or else the first fault that no other member could mend.
pub(crate) type PartialJson = Result<serde_json::Value, Error>;

macro_rules! rules {
    (keywords { $($keyword:ident = $name:literal,)* } $($(#[$doc:meta])* $other:ident = $label:literal,)*) => {
        /// The rule that an [`Error`] is about: a keyword of JSON Schema, or a limit of these types.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("The keyword `", $name, "`.")] $keyword,)*
            $($(#[$doc])* $other,)*
        }

        impl Rule {
            /// The keyword as a schema spells it, or a short name for a rule that is not a keyword.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$keyword => $name,)*
                    $(Self::$other => $label,)*
                }
            }
        }
    };
}

rules! {
    keywords {
        Type = "type", Const = "const", Enum = "enum",
        Minimum = "minimum", Maximum = "maximum", MultipleOf = "multipleOf",
        ExclusiveMinimum = "exclusiveMinimum", ExclusiveMaximum = "exclusiveMaximum",
        MinLength = "minLength", MaxLength = "maxLength", Pattern = "pattern", Format = "format",
        MinItems = "minItems", MaxItems = "maxItems", UniqueItems = "uniqueItems",
        Contains = "contains", UnevaluatedItems = "unevaluatedItems",
        Required = "required", DependentRequired = "dependentRequired",
        MinProperties = "minProperties", MaxProperties = "maxProperties",
        PropertyNames = "propertyNames", AdditionalProperties = "additionalProperties",
        UnevaluatedProperties = "unevaluatedProperties",
        AnyOf = "anyOf", OneOf = "oneOf", Not = "not",
    }
    /// The schema accepts no value at this place.
    False = "false",
    /// The input is not JSON.
    Syntax = "syntax",
    /// An object has two members of one name.
    DuplicateKey = "duplicateKey",
    /// The number is not finite, or is an integer that cannot be held exactly.
    NumberRange = "numberRange",
    /// The document is nested deeper than [`MAX_DEPTH`](crate::MAX_DEPTH), or than the stack has room for.
    Depth = "depth",
    /// A value sits in a field other than the one it would be read into.
    Misplaced = "misplaced",
    /// A type of the user's own refused the value.
    Custom = "custom",
    /// Matching a pattern would take more backtracking than the limit allows.
    PatternLimit = "patternLimit",
    /// A CEL rule of a CRD does not hold, or could not be evaluated.
    Cel = "x-kubernetes-validations",
    /// A part of an HTTP message is not written as its description says, or a message or a patch cannot hold a value.
    Encoding = "encoding",
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Error {
    /// The JSON Pointer of the offending value, or of where a missing member belongs. Empty for the root.
    pub fn pointer(&self) -> &str {
        &self.0.pointer
    }

    /// The rule that was broken.
    pub fn rule(&self) -> Rule {
        self.0.rule
    }

    /// What is wrong, without the pointer and the position.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The offending value as JSON, cut off with `…` if it is long. A missing member has none, and a
    /// password is `<hidden>`.
    pub fn value(&self) -> Option<&str> {
        self.0.value.as_deref()
    }

    /// The line, from 1, on which the offending value starts. Only a read of text knows it.
    pub fn line(&self) -> Option<usize> {
        self.0.position.map(|(line, _)| line)
    }

    /// The column, in characters from 1, at which the offending value starts. Only a read of text knows it.
    pub fn column(&self) -> Option<usize> {
        self.0.position.map(|(_, column)| column)
    }

    #[cold]
    pub(crate) fn new(rule: Rule, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { pointer: String::new(), rule, message, value: None, position: None, partial: None }))
    }

    #[cold]
    pub(crate) fn missing(name: &str) -> Self {
        Self::new(Rule::Required, "this required member is missing").within(name)
    }

    #[cold]
    pub(crate) fn duplicate_key() -> Self {
        Self::new(Rule::DuplicateKey, "duplicate key: the object already has this member")
    }

    #[cold]
    pub(crate) fn too_deep() -> Self {
        Self::new(Rule::Depth, format_args!("nested past the depth limit of {}", crate::MAX_DEPTH))
    }

    /// Whether it ends the whole read. Taken for a mismatch, it would let another branch of a union have the value.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self.rule(), Rule::Depth | Rule::PatternLimit)
    }

    /// The same error, for a text that is only a part of what the caller has.
    #[doc(hidden)]
    pub fn without_position(mut self) -> Self {
        self.0.position = None;
        self
    }

    /// Moves the error one level down, as it passes up through the member `name`.
    #[cold]
    pub(crate) fn within(mut self, name: &str) -> Self {
        self.0.pointer.insert_str(0, &escape_segment(name));
        self.0.pointer.insert(0, '/');
        self.0.partial = None;
        self
    }

    #[cold]
    pub(crate) fn at_index(self, index: usize) -> Self {
        self.within(&index.to_string())
    }

    /// Moves the error down to the value at `pointer`.
    pub(crate) fn under(mut self, pointer: &str) -> Self {
        self.0.pointer.insert_str(0, pointer);
        self
    }

    /// Takes the first segment off the pointer.
    #[cfg(feature = "http")]
    pub(crate) fn one_level_up(mut self) -> Self {
        let first = self.0.pointer.split('/').nth(1).map_or(0, |segment| 1 + segment.len());
        self.0.pointer.drain(..first);
        self
    }

    /// Adds `offset` to the index that the pointer starts with.
    pub(crate) fn shifted(mut self, offset: usize) -> Self {
        let first = self.0.pointer.split('/').nth(1).unwrap_or_default();
        let Ok(index) = first.parse::<usize>() else { return self };
        self.0.pointer.drain(..=first.len());
        self.at_index(index + offset)
    }

    /// Adds null to the types that the message asks for.
    #[cold]
    pub(crate) fn or_null(mut self) -> Self {
        if self.0.rule == Rule::Type && self.0.pointer.is_empty() {
            self.0.message.push_str(" or null");
        }
        self
    }

    /// `partial` is for the value that the pointer starts from, so moving the error drops it.
    pub(crate) fn with_partial(mut self, partial: PartialJson) -> Self {
        self.0.partial = Some(partial);
        self
    }

    pub(crate) fn into_partial(mut self) -> PartialJson {
        self.0.partial.take().unwrap_or(Err(self))
    }

    pub(crate) fn has_partial(&self) -> bool {
        self.0.partial.is_some()
    }

    pub(crate) fn showing(mut self, value: String) -> Self {
        self.0.value = Some(value);
        self
    }

    /// The same error, with no word of the value.
    #[cold]
    pub(crate) fn hidden(mut self) -> Self {
        if let Some(shown) = self.0.value.replace(HIDDEN.to_owned())
            && let Some(complaint) = self.0.message.strip_prefix(&shown)
        {
            self.0.message = format!("{HIDDEN}{complaint}");
        }
        self
    }

    #[inline]
    pub(crate) fn hidden_if(self, is_secret: bool) -> Self {
        if is_secret { self.hidden() } else { self }
    }

    /// Hides the value if it is in a member that has one of `secret_keys`, or has such a member in it. This is for a
    /// value that has no type yet. One that has knows its own secrets.
    #[cold]
    pub(crate) fn without_secrets(self, secret_keys: &[&str]) -> Self {
        let Some(shown) = self.value().filter(|_| !secret_keys.is_empty()) else { return self };
        let is_in = |key: &&str| self.pointer().split('/').skip(1).any(|segment| segment == escape_segment(key));
        let has = |key: &&str| shown.contains(&format!("{}:", serde_json::Value::from(shorten(key))));
        // An unknown member may be a secret under a misspelled name.
        if self.rule() == Rule::AdditionalProperties || secret_keys.iter().any(|key| is_in(key) || has(key)) {
            return self.hidden();
        }
        self
    }

    pub(crate) fn at_position(mut self, position: (usize, usize)) -> Self {
        self.0.position = Some(position);
        self
    }

    pub(crate) fn renamed(mut self, rule: Rule, preface: &str) -> Self {
        self.0.rule = rule;
        self.0.message.insert_str(0, preface);
        self
    }

    /// The start of the displayed line: the pointer less its `skipped` first segments, and a colon; or nothing.
    pub(crate) fn place(&self, skipped: usize) -> String {
        let mut place = String::new();
        for segment in self.0.pointer.split('/').skip(1 + skipped) {
            place.push('/');
            place.push_str(&shorten(segment));
        }
        if !place.is_empty() {
            place.push_str(": ");
        }
        one_line(&place)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.place(0), one_line(&self.0.message))?;
        match self.0.position {
            Some((line, column)) => write!(f, " (line {line}, column {column})"),
            None => Ok(()),
        }
    }
}

/// The displayed line, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Error({:?}, {self})", self.0.rule)
    }
}

impl std::error::Error for Error {}

impl From<std::convert::Infallible> for Error {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}

/// A member's name as one segment of a JSON Pointer.
pub fn escape_segment(name: &str) -> String {
    if name.contains(['~', '/']) { name.replace('~', "~0").replace('/', "~1") } else { name.to_owned() }
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line
}

pub(crate) fn shorten(text: &str) -> String {
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `result`, with its error placed at the member `name`.
pub(crate) fn within<T>(name: &str, result: Result<T, Error>) -> Result<T, Error> {
    result.map_err(|error| error.within(name))
}
