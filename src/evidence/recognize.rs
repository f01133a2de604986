//! Which format and version a document is, or comes closest to.

use std::cmp::Reverse;
use std::sync::OnceLock;

use exactify_runtime::{Custom, Error, Value};

use super::{Evidence, EvidenceError, Format};

#[allow(unreachable_code, clippy::never_loop)]
pub(super) fn read(json: &[u8]) -> Result<Evidence, EvidenceError> {
    // An open format would read all of a document before it missed a member.
    let text = std::str::from_utf8(json).ok().filter(|text| !may_escape_a_word(text));
    let may_accept = |format| text.is_none_or(|text| required_words(format).iter().all(|it| text.contains(it)));
    let stated = stated_versions(json, text);
    let candidates = || Format::ALL.iter().copied().filter(|&format| may_be(format, &stated) && may_accept(format));

    // Later versions are tried last, so that a new one cannot make a stored document ambiguous.
    let comes_first = |format: &Format| format.is_first() || stated.contains(format);
    let (mut document, mut accepting) = (None, Vec::<Format>::new());
    for format in candidates().filter(comes_first) {
        if accepting.iter().all(|older| older.name() != format.name())
            && let Ok(read) = format.read(json)
        {
            document = Some(read);
            accepting.push(format);
        }
    }
    if accepting.len() > 1 {
        return Err(EvidenceError::Ambiguous(accepting));
    }
    let later = || candidates().filter(|format| !comes_first(format)).find_map(|format| format.read(json).ok());
    document.or_else(later).ok_or_else(|| closest(json, &stated))
}

/// The versions that the document says it is, among the formats that have several.
fn stated_versions(json: &[u8], text: Option<&str>) -> Vec<Format> {
    static MEMBERS: OnceLock<Vec<(Format, &str, Value)>> = OnceLock::new();
    let members = MEMBERS.get_or_init(|| {
        let with_several = Format::ALL.iter().filter(|format| format.versions().nth(1).is_some());
        let members =
            with_several.filter_map(|&format| format.version_member().map(|(name, value)| (format, name, value)));
        members.collect()
    });
    if !members.iter().any(|(_, name, _)| text.is_none_or(|text| text.contains(name))) {
        return Vec::new();
    }
    let document = parse(json).unwrap_or_default();
    members.iter().filter(|(_, name, value)| document.get(name) == Some(value)).map(|&(format, ..)| format).collect()
}

/// False if the document says that it is another version of `format`.
fn may_be(format: Format, stated: &[Format]) -> bool {
    stated.contains(&format) || stated.iter().all(|other| other.name() != format.name())
}

/// Any JSON, read as strictly as the formats read it, and whatever features serde_json has.
fn parse(json: &[u8]) -> Result<Value, Error> {
    Custom::from_json(json).map(Custom::into_inner)
}

fn parsed_schema(format: Format) -> &'static Value {
    static SCHEMAS: OnceLock<Vec<Value>> = OnceLock::new();
    let schemas = SCHEMAS.get_or_init(|| {
        Format::ALL.iter().map(|format| parse(format.schema().as_bytes()).unwrap_or_default()).collect()
    });
    Format::ALL
        .iter()
        .zip(schemas)
        .find_map(|(&known, schema)| (known == format).then_some(schema))
        .unwrap_or(&Value::Null)
}

/// The outermost members that every document of `format` has.
fn required(format: Format) -> impl Iterator<Item = &'static str> {
    parsed_schema(format)["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Those of the [`required`] names that have one spelling, unless [`may_escape_a_word`]. The longest come first, as
/// another format's document is least likely to have them.
fn required_words(format: Format) -> &'static [&'static str] {
    static WORDS: OnceLock<Vec<(Format, Vec<&str>)>> = OnceLock::new();
    let words = |&format: &Format| {
        let is_word = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let mut words: Vec<&str> = required(format).filter(is_word).collect();
        words.sort_by_key(|word| Reverse(word.len()));
        (format, words)
    };
    let all = WORDS.get_or_init(|| Format::ALL.iter().map(words).collect());
    all.iter().find(|(known, _)| *known == format).map_or(&[], |(_, words)| words)
}

/// False if no escape in `text` stands for an ASCII letter, a digit or an underscore.
fn may_escape_a_word(text: &str) -> bool {
    text.contains('\\') && text.split("\\u00").skip(1).any(|rest| rest.starts_with(['3', '4', '5', '6', '7']))
}

/// The refusal of the format that `json`, which none accepts, most resembles.
fn closest(json: &[u8], stated: &[Format]) -> EvidenceError {
    let document = match parse(json) {
        Ok(document) if is_sdk_event(&document) => return EvidenceError::TrustGraduationSdk,
        Ok(document) => document,
        Err(error) => return EvidenceError::NotJson(error),
    };
    let score = |first: &Format| {
        let versions: Vec<Format> = first.versions().filter(|&format| may_be(format, stated)).collect();
        let points = versions.iter().filter_map(|&format| resemblance(&document, format)).max()?;
        let format = match versions[..] {
            [only] => only,
            // On a tie the oldest, so that a new version leaves the error for a stored document as it was.
            _ => versions.into_iter().min_by_key(|format| format.errors(json).len())?,
        };
        Some((points, format, format.read(json).err()?))
    };
    let scored = Format::ALL.iter().filter(|format| format.is_first()).filter_map(score);
    match scored.max_by_key(|(score, _, error)| (*score, error.pointer().matches('/').count())) {
        Some((_, format, error)) => EvidenceError::Invalid { format, error },
        None => EvidenceError::Unrecognized,
    }
}

fn is_sdk_event(document: &Value) -> bool {
    document.get("actionClass").is_some() && document.get("type").is_some() && document.get("action_class").is_none()
}

/// Names that give a format away, as `id`, `kind` and `created_at` do not.
const TELLING_NAMES: &[&str] = &["action_class", "causal_links", "receipt_role", "sap_version"];

/// Points for each outermost member that the format declares: more if it is required, and most if it is its constant.
///
/// `None` if the names that match may well be chance.
fn resemblance(document: &Value, format: Format) -> Option<usize> {
    let (schema, required) = (parsed_schema(format), required(format).collect::<Vec<_>>());
    let (mut points, mut present, mut is_told, mut has_listed_value) = (0, 0, false, false);
    for (name, value) in document.as_object()? {
        let Some(declared) = schema["properties"].get(name) else { continue };
        let (is_constant, is_required) = (declared.get("const") == Some(value), required.contains(&name.as_str()));
        points += if is_constant { 20 } else { 1 + 2 * usize::from(is_required) };
        present += usize::from(is_required);
        is_told |= is_constant || TELLING_NAMES.contains(&name.as_str());
        has_listed_value |= declared["enum"].as_array().is_some_and(|listed| listed.contains(value));
    }
    let is_nearly_whole = present + (required.len() / 4).max(1) >= required.len();
    (is_told || present >= 2 && is_nearly_whole || present >= 3 && has_listed_value).then_some(points)
}
