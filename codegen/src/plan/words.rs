//! Turns any text into readable Rust identifiers.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};
use serde_json::Value;

use crate::schema::Kinds;

/// Longer text is cut off in a name.
const MAX_NAME: usize = 80;

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do", "dyn", "else",
    "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod",
    "move", "mut", "override", "priv", "pub", "ref", "return", "self", "Self", "static", "struct", "super", "trait",
    "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// The prelude, and the type parameters of generated functions.
#[rustfmt::skip]
pub(crate) const RESERVED_TYPES: &[&str] = &[
    "AsMut", "AsRef", "AsyncFn", "AsyncFnMut", "AsyncFnOnce", "Box", "Clone", "Copy", "Debug", "Default",
    "DoubleEndedIterator", "Drop", "Eq", "Err", "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From",
    "FromIterator", "Future", "Into", "IntoFuture", "IntoIterator", "Iterator", "None", "Ok", "Option", "Ord",
    "PartialEq", "PartialOrd", "Result", "Self", "Send", "Sized", "Some", "String", "Sync", "ToOwned", "ToString",
    "TryFrom", "TryInto", "Unpin", "Vec", "D", "M", "S", "V",
];

/// Plurals that no rule in [`singular`] gets right, and words that only look like plurals.
#[rustfmt::skip]
const IRREGULAR: &[(&str, Option<&str>)] = &[
    ("Aliases", Some("Alias")), ("Analyses", Some("Analysis")), ("Axes", Some("Axis")), ("Biases", Some("Bias")),
    ("Buses", Some("Bus")), ("Caches", Some("Cache")), ("Canvases", Some("Canvas")), ("Children", Some("Child")),
    ("Cookies", Some("Cookie")), ("Ids", Some("Id")), ("Indices", Some("Index")), ("Leaves", Some("Leaf")),
    ("Matrices", Some("Matrix")), ("Movies", Some("Movie")), ("People", Some("Person")), ("Statuses", Some("Status")),
    ("Uris", Some("Uri")), ("Vertices", Some("Vertex")),
    ("Alias", None), ("Atlas", None), ("Bias", None), ("Canvas", None), ("Chaos", None), ("Cors", None),
    ("Macos", None), ("News", None), ("Series", None), ("Species", None),
];

#[rustfmt::skip]
const SYMBOLS: &[(char, &str)] = &[
    (' ', "space"), ('!', "bang"), ('"', "quote"), ('#', "hash"), ('$', "dollar"), ('%', "percent"), ('&', "and"),
    ('\'', "apostrophe"), ('(', "open paren"), (')', "close paren"), ('*', "star"), ('+', "plus"), (',', "comma"),
    ('-', "minus"), ('.', "dot"), ('/', "slash"), (':', "colon"), (';', "semicolon"), ('<', "less"), ('=', "equals"),
    ('>', "greater"), ('?', "question"), ('@', "at"), ('[', "open bracket"), ('\\', "backslash"),
    (']', "close bracket"), ('^', "caret"), ('_', "underscore"), ('`', "backtick"), ('{', "open brace"), ('|', "pipe"),
    ('}', "close brace"), ('~', "tilde"), ('\t', "tab"), ('\n', "newline"), ('\r', "carriage return"),
];

pub(crate) fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

/// Whether `name` can be used as it is, without `r#`.
pub(crate) fn is_identifier(name: &str) -> bool {
    let mut chars = name.chars();
    chars.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && chars.all(unicode_ident::is_xid_continue)
        && name != "_"
        && !is_keyword(name)
}

/// `text` as ASCII words. The compiler warns of other identifiers in ways that only a crate's root can allow.
///
/// Symbols separate words, or with `spell` become words themselves.
fn ascii_words(text: &str, spell: bool) -> String {
    let plain = deunicode::deunicode_with_tofu(&text.chars().take(MAX_NAME).collect::<String>(), " ");
    let spell = spell || !plain.contains(|c: char| c.is_ascii_alphanumeric());
    let mut words = String::new();
    for c in (if spell { text } else { &plain }).chars().take(MAX_NAME) {
        match SYMBOLS.iter().find(|&&(symbol, _)| symbol == c) {
            _ if c.is_ascii_alphanumeric() => words.push(c),
            Some((_, word)) if spell => words += &format!(" {word} "),
            None if spell => words += &format!(" u{:04x} ", u32::from(c)),
            _ if c == '\'' => {}
            _ => words.push(' '),
        }
    }
    if words.is_empty() { "empty".to_owned() } else { words }
}

fn camel(words: &str) -> String {
    let mut name = String::new();
    for word in words.split_whitespace().map(ToUpperCamelCase::to_upper_camel_case) {
        // So that `1.0` and `10` stay apart.
        if name.ends_with(|c: char| c.is_ascii_digit()) && word.starts_with(|c: char| c.is_ascii_digit()) {
            name.push('_');
        }
        name += &word;
    }
    name
}

fn starts_with_letter(name: String, prefix: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("{prefix}{name}") } else { name }
}

pub(crate) fn type_name(text: &str) -> String {
    join("", text)
}

/// The type name `prefix` followed by `text`.
pub(crate) fn join(prefix: &str, text: &str) -> String {
    starts_with_letter(format!("{prefix}{}", camel(&ascii_words(text, false))), "V")
}

/// A name in snake case that is not a keyword.
pub(crate) fn snake(text: &str) -> String {
    snake_of(&ascii_words(text, false))
}

fn snake_of(words: &str) -> String {
    let name = starts_with_letter(words.to_snake_case(), "_");
    if is_keyword(&name) { name + "_" } else { name }
}

/// The name of one of `name`, if that is a plural.
pub(crate) fn singular(name: &str) -> Option<String> {
    let (start, word) = name.split_at(name.rfind(char::is_uppercase).unwrap_or(0));
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    let one = match IRREGULAR.iter().find(|&&(plural, _)| plural == word) {
        Some((_, one)) => one.map(str::to_owned),
        None if word.len() <= 3 || ends_with(&["ss", "us", "is", "oes"]) => None,
        None if word.len() > 4 && ends_with(&["ies"]) => word.strip_suffix("ies").map(|stem| format!("{stem}y")),
        None if ends_with(&["sses", "xes", "ches", "shes"]) => word.strip_suffix("es").map(str::to_owned),
        None => word.strip_suffix('s').map(str::to_owned),
    };
    one.map(|one| format!("{start}{one}"))
}

/// The namespaces of a name such as `a.b.C` or `A::B::C`, and its last part. Any other name has none.
pub(crate) fn qualified(name: &str) -> (Vec<&str>, &str) {
    let mut parts: Vec<&str> = name.split("::").flat_map(|part| part.split('.')).collect();
    let is_word = |part: &&str| {
        part.starts_with(char::is_alphabetic) && part.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    };
    // A definition that is named after a file has an extension, and no namespace.
    let is_qualified = parts.iter().all(is_word) && file_stem(name) == name;
    match parts.pop().filter(|_| is_qualified) {
        Some(last) => (parts, last),
        None => long_namespace(name).map_or((Vec::new(), name), |(namespace, last)| (vec![namespace], last)),
    }
}

/// Splits a key that would give a long name, if it is like `plugin/rule` or like `io_k8s_api_core_v1_Pod`. Of the
/// latter's namespace two words are kept.
pub(crate) fn long_namespace(key: &str) -> Option<(&str, &str)> {
    /// It leaves room for a word such as `Object`.
    const MAX_LETTERS: usize = 34;
    if key.chars().filter(|c| c.is_alphanumeric()).count() <= MAX_LETTERS {
        return None;
    }
    let by_slash = key.rsplit_once('/').map(|(start, last)| (start.rsplit('/').next().unwrap_or(start), last));
    let by_case = || {
        let (start, last) = key.rsplit_once('_')?;
        let namespace = start.rmatch_indices('_').nth(1).map_or(start, |(at, _)| &start[at + 1..]);
        (last.starts_with(char::is_uppercase) && !namespace.contains(char::is_uppercase)).then_some((namespace, last))
    };
    let has_words = |text: &str| text.contains(char::is_alphabetic);
    by_slash.or_else(by_case).filter(|&(namespace, last)| has_words(namespace) && has_words(last))
}

/// The words of a name in upper camel case.
fn words_of(name: &str) -> Vec<&str> {
    let starts: Vec<usize> = name.match_indices(char::is_uppercase).map(|(at, _)| at).chain([name.len()]).collect();
    starts.windows(2).map(|word| &name[word[0]..word[1]]).collect()
}

/// `name` less the words at its ends that `other` has too, if it has such words and others.
pub(crate) fn without_words_of(name: &str, other: &str) -> Option<String> {
    let (words, known) = (words_of(name), words_of(other));
    let is_new = |word: &&str| !known.contains(word);
    let shorter = words[words.iter().position(is_new)?..=words.iter().rposition(is_new)?].concat();
    (shorter != name && shorter != "Self").then_some(shorter)
}

pub(crate) fn ordinal(index: usize) -> String {
    const FIRST: [&str; 8] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
    FIRST.get(index).map_or_else(|| format!("item_{}", index + 1), |&word| word.to_owned())
}

/// A file's name without its folders and extensions.
pub(crate) fn file_stem(path: &str) -> &str {
    let mut name = path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path);
    for extension in [".json", ".jsonc", ".yaml", ".yml", ".schema"] {
        name = name.strip_suffix(extension).filter(|stem| !stem.is_empty()).unwrap_or(name);
    }
    name
}

/// The field for the members that match a pattern: named after its fixed start, if it has one.
pub(crate) fn pattern_field(source: &str) -> String {
    let start: String = source.trim_start_matches('^').chars().take_while(char::is_ascii_alphabetic).collect();
    if start.is_empty() { "matching".to_owned() } else { format!("{}_members", start.to_snake_case()) }
}

pub(crate) fn kind_label(kinds: Kinds) -> &'static str {
    let labels = [
        (Kinds::NULL, "Null"),
        (Kinds::BOOLEAN, "Boolean"),
        (Kinds::INTEGER, "Integer"),
        (Kinds::NUMBER, "Number"),
        (Kinds::STRING, "String"),
        (Kinds::ARRAY, "Array"),
        (Kinds::OBJECT, "Object"),
    ];
    let kinds = if kinds == Kinds::NULL { kinds } else { kinds.without(Kinds::NULL) };
    labels.into_iter().find(|&(label, _)| kinds.within(label)).map_or("Value", |(_, label)| label)
}

/// Whether `label` only says of which JSON type a value is.
pub(crate) fn is_kind_label(label: &str) -> bool {
    ["Null", "Boolean", "Integer", "Number", "String", "Array", "Object", "Value"].contains(&label)
}

fn variant(words: &str) -> String {
    let name = starts_with_letter(camel(words), "V");
    if name == "Self" { name + "Value" } else { name }
}

/// The names that a value would like, the best first.
fn value_names(value: &Value) -> Vec<String> {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "empty array".to_owned(),
        Value::Object(members) if members.is_empty() => "empty object".to_owned(),
        Value::Array(_) => format!("array {value}"),
        Value::Object(_) => format!("object {value}"),
        _ => value.to_string(),
    };
    // A sign is part of what `-1` and `C++` mean.
    let has_sign = text.ends_with(['+', '#'])
        || text.starts_with(['-', '+']) && text[1..].starts_with(|c: char| c.is_ascii_digit());
    let plain = ascii_words(&text, has_sign);
    let case = match (text.contains(char::is_lowercase), text.contains(char::is_uppercase)) {
        _ if !value.is_string() => kind_label(Kinds::of(value)),
        (true, false) => "lower",
        (false, true) => "upper",
        (true, true) => "mixed",
        (false, false) => "text",
    };
    vec![variant(&plain), variant(&ascii_words(&text, true)), variant(&format!("{plain} {case}"))]
}

pub(crate) fn value_name(value: &Value) -> String {
    value_names(value).swap_remove(0)
}

/// A name for each value, which may come with one that the schema gives it.
pub(crate) fn variant_names(values: &[(&Value, Option<&str>)], chosen: Vec<Option<String>>) -> Vec<String> {
    let wishes = values.iter().map(|&(value, label)| label.map(str::to_owned).into_iter().chain(value_names(value)));
    unique_names(wishes.map(Iterator::collect).collect(), chosen, &[], "")
}

/// `values` without a namespace that they all start with, such as `order.`.
pub(crate) fn without_shared_prefix(values: &[Value]) -> Vec<Value> {
    let prefix = values.first().and_then(Value::as_str).and_then(|first| first.split_inclusive(['.', ':', '/']).next());
    let stripped = values.iter().map(|value| {
        value.as_str()?.strip_prefix(prefix?).filter(|rest| rest.starts_with(char::is_alphabetic)).map(Value::from)
    });
    stripped.collect::<Option<_>>().unwrap_or_else(|| values.to_vec())
}

pub(crate) fn field_names(keys: &[&str], mut chosen: Vec<Option<String>>, reserved: &[&str]) -> Vec<String> {
    // A key that is a good name as it stands keeps it, whatever comes before it.
    let taken: HashSet<String> = chosen.iter().flatten().cloned().collect();
    for (key, chosen) in keys.iter().zip(&mut chosen) {
        if chosen.is_none() && snake(key) == *key && !reserved.contains(key) && !taken.contains(*key) {
            *chosen = Some((*key).to_owned());
        }
    }
    let wishes = keys.iter().map(|key| vec![snake(key), snake_of(&ascii_words(key, true)), format!("{}_", snake(key))]);
    unique_names(wishes.collect(), chosen, reserved, "_")
}

/// One name for each list of wishes. All get their first wish if they can before any gets a later one.
pub(crate) fn unique_names(
    wishes: Vec<Vec<String>>,
    chosen: Vec<Option<String>>,
    reserved: &[&str],
    separator: &str,
) -> Vec<String> {
    let mut taken: HashSet<String> = reserved.iter().map(|&name| name.to_owned()).chain(["Self".to_owned()]).collect();
    let mut names: Vec<Option<String>> =
        chosen.into_iter().map(|name| name.filter(|name| taken.insert(name.clone()))).collect();
    for (name, wishes) in names.iter_mut().zip(&wishes).filter(|(name, _)| name.is_none()) {
        *name = wishes.first().filter(|&first| taken.insert(first.clone())).cloned();
    }
    names
        .into_iter()
        .zip(wishes)
        .map(|(name, wishes)| name.unwrap_or_else(|| claim(&mut taken, wishes, separator)))
        .collect()
}

/// Takes the first free name of `wishes`, or else the first of them with a number.
pub(crate) fn claim(taken: &mut HashSet<String>, wishes: impl IntoIterator<Item = String>, separator: &str) -> String {
    let wishes: Vec<String> = wishes.into_iter().collect();
    let stem = wishes.first().map_or("", |first| first.trim_end_matches('_'));
    let separator = if stem.ends_with(|c: char| c.is_ascii_digit()) { "_" } else { separator };
    // Past a hundred of one name, counting up from the start each time would be quadratic.
    let numbered = (2..100).chain(taken.len().max(100)..).map(|number| format!("{stem}{separator}{number}"));
    wishes.iter().cloned().chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}
