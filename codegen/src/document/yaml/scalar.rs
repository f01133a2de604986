//! What a scalar means in each [`Version`].

use exactify_runtime::Formatted;
use exactify_runtime::format::Byte;
use granit_parser::{ScalarStyle, Tag};
use serde_json::Value;

use super::{Fault, Version};
use crate::error::clipped;

pub(super) struct Scalar {
    pub text: String,
    kind: Kind,
}

/// What the quotes or the tag say that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unsaid,
    Text,
    Binary,
    Null,
    Boolean,
    Integer,
    Float,
}

enum Meaning {
    Null,
    Boolean(bool),
    /// As JSON spells it, like the next.
    Integer(String),
    Float(String),
    /// `.inf`, `-.inf` or `.nan`.
    NotFinite(&'static str),
    Text(String),
}

impl Scalar {
    pub fn new(text: String, style: &ScalarStyle, tag: Option<&Tag>) -> Self {
        let kind = match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")) {
            None if matches!(style, ScalarStyle::Plain { .. }) => Kind::Unsaid,
            name => match name.flatten().as_deref() {
                Some("binary") => Kind::Binary,
                Some("null") => Kind::Null,
                Some("bool") => Kind::Boolean,
                Some("int") => Kind::Integer,
                Some("float") => Kind::Float,
                _ => Kind::Text,
            },
        };
        Self { text, kind }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Unsaid | Kind::Null) && matches!(resolve(&self.text, Version::Core), Meaning::Null)
    }

    pub fn is_merge_key(&self) -> bool {
        self.kind == Kind::Unsaid && self.text == "<<"
    }

    pub fn to_json(&self, version: Version, position: (usize, usize)) -> Result<String, Fault> {
        Ok(match self.meaning(version, position)? {
            Meaning::Null => "null".to_owned(),
            Meaning::Boolean(value) => value.to_string(),
            Meaning::Integer(digits) | Meaning::Float(digits) => digits,
            Meaning::Text(text) => quoted(&text),
            Meaning::NotFinite(_) => {
                let message = format!("JSON has no such number as `{}`", clipped(&self.text, 100));
                return Err(Fault::new(position, message, "quote it if it is a string, or else leave it out"));
            }
        })
    }

    /// The name of the member that has this key.
    pub fn to_key(&self, version: Version, position: (usize, usize)) -> Result<String, Fault> {
        if version == Version::Core {
            return Ok(self.text.clone());
        }
        Ok(match self.meaning(version, position)? {
            Meaning::Null => return Err(Fault::new(position, "Kubernetes refuses a key that is null", "quote it")),
            Meaning::Boolean(value) => value.to_string(),
            Meaning::Float(digits) => float_key(digits.parse().unwrap_or(f32::NAN)),
            Meaning::NotFinite(name) => name.to_owned(),
            Meaning::Integer(text) | Meaning::Text(text) => text,
        })
    }

    fn meaning(&self, version: Version, position: (usize, usize)) -> Result<Meaning, Fault> {
        let mismatch = || {
            let message = format!("`{}` is not what its tag says", clipped(&self.text, 100));
            Fault::new(position, message, "correct it, or remove the tag")
        };
        match self.kind {
            Kind::Binary if version == Version::Kubernetes => {
                let base64 = Formatted::<Byte>::new(self.text.replace(['\r', '\n'], ""));
                let bytes = base64.and_then(|base64| base64.decode()).map_err(|_| mismatch())?;
                Ok(Meaning::Text(String::from_utf8_lossy(&bytes).into_owned()))
            }
            Kind::Text | Kind::Binary => Ok(Meaning::Text(self.text.clone())),
            kind => match (kind, resolve(&self.text, version)) {
                (Kind::Unsaid, meaning)
                | (Kind::Null, meaning @ Meaning::Null)
                | (Kind::Boolean, meaning @ Meaning::Boolean(_))
                | (Kind::Integer | Kind::Float, meaning @ Meaning::Integer(_))
                | (Kind::Float, meaning @ (Meaning::Float(_) | Meaning::NotFinite(_))) => Ok(meaning),
                _ => Err(mismatch()),
            },
        }
    }
}

/// `text` as a JSON string.
pub(super) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// What `text` means with no quotes and no tag.
fn resolve(text: &str, version: Version) -> Meaning {
    let number = match (text, version) {
        ("" | "~" | "null" | "Null" | "NULL", _) => return Meaning::Null,
        ("true" | "True" | "TRUE", _) => return Meaning::Boolean(true),
        ("false" | "False" | "FALSE", _) => return Meaning::Boolean(false),
        ("y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON", Version::Kubernetes) => return Meaning::Boolean(true),
        ("n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF", Version::Kubernetes) => {
            return Meaning::Boolean(false);
        }
        (".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF", _) => return Meaning::NotFinite(".inf"),
        ("-.inf" | "-.Inf" | "-.INF", _) => return Meaning::NotFinite("-.inf"),
        (".nan" | ".NaN" | ".NAN", _) => return Meaning::NotFinite(".nan"),
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => None,
        (_, Version::Core) => core_number(text),
        (_, Version::Kubernetes) => go_number(text),
    };
    number.unwrap_or_else(|| Meaning::Text(text.to_owned()))
}

fn core_number(text: &str) -> Option<Meaning> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
                return None;
            }
            let integer = u128::from_str_radix(digits, radix);
            return Some(integer.map_or(Meaning::NotFinite(".inf"), |integer| Meaning::Integer(integer.to_string())));
        }
    }
    let digits = decimal(text)?;
    Some(if !digits.parse().is_ok_and(f64::is_finite) {
        Meaning::NotFinite(".inf")
    } else if digits.contains(['.', 'e']) {
        Meaning::Float(digits)
    } else {
        Meaning::Integer(digits)
    })
}

/// Go takes `1_000`, `0644` and `-0X1F` too. What is no integer of 64 bits is a float, or else a string.
fn go_number(text: &str) -> Option<Meaning> {
    // After a leading point, an underscore has to be between digits.
    let is_digit = |c: char| c.is_ascii_digit();
    let mut underscores = text.match_indices('_').map(|(at, _)| (&text[..at], &text[at + 1..]));
    if text.starts_with('.')
        && !underscores.all(|(left, right)| left.ends_with(is_digit) && right.starts_with(is_digit))
    {
        return None;
    }
    let text = text.replace('_', "");
    if let Some(integer) = go_integer(&text) {
        return Some(Meaning::Integer(integer.to_string()));
    }
    let float: f64 = decimal(&text)?.parse().ok()?;
    // Go writes a whole float as an integer, and the server then takes it for one.
    let digits = if float.abs() < 1e21 { format!("{}", float + 0.0) } else { format!("{float:e}") };
    if float.is_finite() { Some(Meaning::Float(digits)) } else { None }
}

fn go_integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // Only after a bare `0b` may a sign follow.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let integer = if text.starts_with('-') { -magnitude } else { magnitude };
    let largest = if text.contains('+') { i128::from(i64::MAX) } else { i128::from(u64::MAX) };
    if (i128::from(i64::MIN)..=largest).contains(&integer) { Some(integer) } else { None }
}

/// A decimal number such as `+01.` or `.5E3` as JSON spells it, with the same digits.
fn decimal(text: &str) -> Option<String> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) =
        unsigned.split_once(['e', 'E']).map_or((unsigned, None), |(it, power)| (it, Some(power)));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if !is_digits(whole) || !is_digits(fraction) || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }
    let or_zero = |digits: &str| if digits.is_empty() { "0".to_owned() } else { digits.to_owned() };
    let mut json = if text.starts_with('-') { "-" } else { "" }.to_owned() + &or_zero(whole.trim_start_matches('0'));
    if mantissa.contains('.') {
        json = format!("{json}.{}", or_zero(fraction));
    }
    if let Some(exponent) = exponent {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        if digits.is_empty() || !is_digits(digits) {
            return None;
        }
        json = format!("{json}e{exponent}");
    }
    Some(json)
}

/// Kubernetes names a member by Go's `%g` of the nearest 32-bit float: `1.10` is `1.1`, and `1e6` is `1e+06`.
fn float_key(float: f32) -> String {
    let scientific = format!("{float:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return if float < 0.0 { "-.inf" } else { ".inf" }.to_owned();
    };
    match exponent.parse::<i32>() {
        Ok(exponent) if !(-4..6).contains(&exponent) => format!("{mantissa}e{exponent:+03}"),
        _ => float.to_string(),
    }
}
