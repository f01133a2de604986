//! The oracle's judges of the formats that the `jsonschema` crate lacks: OpenAPI's `byte`, and those of Kubernetes.
//!
//! The runtime has a parser for each. These are regular expressions, so that the two share no mistake.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

/// A regular expression that is compiled on first use. `[0-9]` stands for a digit, as `\d` would take any script's.
macro_rules! regex {
    ($($source:tt)*) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(&format!($($source)*)).expect("a fixed pattern"));
        &*REGEX
    }};
}

/// Go's `\s`.
const S: &str = r"[\t\n\f\r ]";
const HEX: &str = "[0-9a-fA-F]";

type Judge = fn(&str) -> bool;

/// Each by the marker of its format.
pub(super) const JUDGES: &[(&str, Judge)] = &[
    ("Base64", |text| text.is_empty() || is_base64(text)),
    ("kubernetes::Byte", is_base64),
    ("kubernetes::DateTime", is_date_time),
    ("kubernetes::Duration", is_duration),
    ("kubernetes::Uri", is_uri),
    ("kubernetes::Email", is_email),
    ("kubernetes::Hostname", is_hostname),
    ("kubernetes::Ipv4", |text| text.contains('.') && is_ip(&without_leading_zeros(text))),
    ("kubernetes::Cidr", is_cidr),
    ("kubernetes::Mac", is_mac),
    ("kubernetes::Uuid", |text| is_uuid(text, "0123456789abcdef", "0123456789abcdef")),
    ("kubernetes::Uuid3", |text| is_uuid(text, "3", "0123456789abcdef")),
    ("kubernetes::Uuid4", |text| is_uuid(text, "4", "89ab")),
    ("kubernetes::Uuid5", |text| is_uuid(text, "5", "89ab")),
    ("kubernetes::BsonObjectId", |text| regex!("^{HEX}{{24}}$").is_match(text)),
    ("kubernetes::Isbn", |text| isbn_length(text).is_some()),
    ("kubernetes::Isbn10", |text| isbn_length(text) == Some(10)),
    ("kubernetes::Isbn13", |text| isbn_length(text) == Some(13)),
    ("kubernetes::CreditCard", is_card),
    ("kubernetes::Ssn", |text| regex!("^[0-9]{{3}}[- ][0-9]{{2}}[- ][0-9]{{4}}$").is_match(text)),
    ("kubernetes::HexColor", |text| regex!("^#?({HEX}{{3}}|{HEX}{{6}})$").is_match(text)),
    ("kubernetes::RgbColor", is_rgb_color),
];

/// By the `jsonschema` crate.
fn has_format(name: &str, text: &str) -> bool {
    let validator = jsonschema::draft202012::options().should_validate_formats(true).build(&json!({ "format": name }));
    validator.is_ok_and(|validator| validator.is_valid(&text.into()))
}

fn is_base64(text: &str) -> bool {
    regex!("^({0}{{4}})*({0}{{2}}==|{0}{{3}}=|{0}{{4}})$", "[A-Za-z0-9+/]").is_match(text)
}

fn is_date_time(text: &str) -> bool {
    let form = regex!(
        r"^([-0-9]+)[Tt]([01][0-9]|2[0-3])(:[0-5][0-9]){{2}}([^\nTt][0-9]+)?([Zz]|[+-][0-9]{{2}}:[0-9]{{2}})($|[Tt])"
    );
    form.captures(text).is_some_and(|parts| has_format("date", &parts[1]))
}

fn is_duration(text: &str) -> bool {
    const TERM: &str = r"([0-9]+\.?[0-9]*|\.[0-9]+)(ns|[uµμ]s|ms|s|m|h)";
    let seconds = |term: regex::Captures<'_>| {
        let scales = [("ns", 1e-9), ("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0)];
        let scale = scales.into_iter().find(|&(unit, _)| unit == &term[2]).map_or(1e-6, |(_, scale)| scale);
        term[1].parse().unwrap_or(f64::INFINITY) * scale
    };
    let is_gos = regex!("^[+-]?(0|({TERM})+)$").is_match(text)
        && regex!("{TERM}").captures_iter(text).map(seconds).sum::<f64>() < 9_223_372_036.854_775;
    let known = regex!("^(([nuµm]?s|[mhdw]|hr|wk)$|nano|micro|milli|sec|min|hour|day|week)");
    let mentions: Vec<_> = regex!("([0-9]+){S}*([A-Za-zµ]+)").captures_iter(text).collect();
    is_gos
        || mentions.iter().all(|mention| mention[1].parse::<i64>().is_ok())
            && mentions.iter().any(|mention| known.is_match(&mention[2].to_ascii_lowercase()))
}

fn is_uri(text: &str) -> bool {
    const HOST: &str = r#"[-A-Za-z0-9_.~!$&'()*+,;=\]<>"[:^ascii:]]"#;
    const ZONE_ESCAPE: &str = "(?i-u:%(2[0-24-9a-e]|3[0-9a-e]|[46][1-9a-f]|[57][0-9a]|5[bdf]|7e))";
    let form = regex!(
        r"^(\*$|({path}|[A-Za-z][-+.A-Za-z0-9]*:(([^/?][^?]*)?|/({character}{inner})?|//({user}@)?({host}|{literal})({path})?))(\?|$))",
        path = format!("/([^%?]|%{HEX}{{2}})*"),
        character = format!("([^%?/]|%{HEX}{{2}})"),
        inner = format!("([^%?]|%{HEX}{{2}})*"),
        user = format!("([-A-Za-z0-9._:~!$&'()*+,;=@]|%{HEX}{{2}})*"),
        host = format!("({0}*|({0}|:)*:[0-9]*)", format_args!("({HOST}|%25|%[89a-fA-F]{HEX})")),
        literal = format!(r"[^/?@]*\[(?<ip>[0-9a-fA-F:.]+)(%25({HOST}|:|{ZONE_ESCAPE})+)?\](:[0-9]*)?"),
    );
    let has_valid_literal =
        |parts: regex::Captures<'_>| parts.name("ip").is_none_or(|ip| has_format("ipv6", ip.as_str()));
    !regex!("[[:cntrl:]]").is_match(text) && form.captures(text).is_some_and(has_valid_literal)
}

/// It follows comments three deep, and looks for an unknown character set only in the first word of a name.
fn is_email(text: &str) -> bool {
    const ATOM: &str = r"[-A-Za-z0-9!#$%&'*+/=?^_`{|}~[:^ascii:]]";
    const QUOTED: &str = r#"([^"\\[:cntrl:]]|\t|\\[\t[:^cntrl:]])"#;
    static FORM: LazyLock<String> = LazyLock::new(|| {
        let comment = (0..3).fold(r"\\(?s:.)".to_owned(), |inner, _| format!(r"\(([^()\\]|\\(?s:.)|{inner})*\)"));
        let (gap, atoms) = (format!(r"([ \t]|{comment})*"), format!(r"{ATOM}+(\.{ATOM}+)*"));
        let address = format!(r#"[ \t]*({atoms}|"{QUOTED}+")@[ \t]*({atoms}|\[([0-9a-fA-F:.]+)\])"#);
        let name = format!(r#"[ \t]*(({ATOM}|\.|"{QUOTED}*"){gap})+"#);
        let mailbox = format!(r"({address}|({name}|[ \t]*)<{address}>){gap}");
        format!("^({mailbox}|{name}:{mailbox};{gap})$")
    });
    let literal = regex!(r"@[ \t]*\[([0-9a-fA-F:.]+)\]").captures(text);
    const CONTENT: &str =
        r"([bB]\?([[:alnum:]+/]{4})*([[:alnum:]+/]{2}==|[[:alnum:]+/]{3}=)?|[qQ]\?([!-<>@-~]|=[[:xdigit:]]{2})*)";
    let first_word = regex!(r"(^|^[^<(]*@[^<(]*\()[ \t]*=\?([^?( ]+)\?{CONTENT}\?=[ \t<)]").captures(text);
    let is_decodable = first_word.is_none_or(|word| regex!("^(?i-u:utf-8|iso-8859-1|us-ascii)$").is_match(&word[2]));
    regex!("{}", *FORM).is_match(text) && is_decodable && literal.is_none_or(|literal| is_ip(&literal[1]))
}

fn is_hostname(text: &str) -> bool {
    let form = regex!(r"^({0}-?{0}*|({0}(-*{0})*\.)+\p{{L}}{{2,}})$", r"[0-9\p{S}\p{L}]");
    text.len() < 256 && text.split('.').all(|label| label.len() < 64) && form.is_match(text)
}

fn is_ip(text: &str) -> bool {
    has_format("ipv4", text) || has_format("ipv6", text)
}

fn without_leading_zeros(text: &str) -> String {
    regex!("(^|[.:/])0+({HEX})").replace_all(text, "$1$2").into_owned()
}

fn is_cidr(text: &str) -> bool {
    let text = without_leading_zeros(text);
    let has = |form: &Regex, format| form.captures(&text).is_some_and(|parts| has_format(format, &parts[1]));
    has(regex!("^(.*)/([12]?[0-9]|3[0-2])$"), "ipv4") || has(regex!("^(.*)/([0-9][0-9]?|1[01][0-9]|12[0-8])$"), "ipv6")
}

fn is_mac(text: &str) -> bool {
    let form = regex!(r"^({0}(:{0})+|{0}(-{0})+|{0}{0}(\.{0}{0})+)$", format_args!("{HEX}{HEX}"));
    form.is_match(text) && [12, 16, 40].contains(&regex!("{HEX}").find_iter(text).count())
}

fn is_uuid(text: &str, versions: &str, variants: &str) -> bool {
    let form = regex!("^{HEX}{{8}}-?{HEX}{{4}}-?({HEX}){HEX}{{3}}-?({HEX}){HEX}{{3}}-?{HEX}{{12}}$");
    form.captures(text)
        .is_some_and(|parts| versions.contains(&parts[1].to_lowercase()) && variants.contains(&parts[2].to_lowercase()))
}

/// The value of each digit, from the last to the first. An `X` is ten.
fn digits(text: &str) -> impl Iterator<Item = (usize, usize)> {
    text.chars().rev().filter_map(|c| "0123456789X".find(c)).enumerate()
}

/// How many digits `text` has, if it is an ISBN.
fn isbn_length(text: &str) -> Option<usize> {
    let text = regex!("{S}|-").replace_all(text, "");
    let remainder = if regex!("^[0-9]{{9}}[0-9X]$").is_match(&text) {
        digits(&text).map(|(place, digit)| (place + 1) * digit).sum::<usize>() % 11
    } else if regex!("^[0-9]{{13}}$").is_match(&text) {
        digits(&text).map(|(place, digit)| (1 + place % 2 * 2) * digit).sum::<usize>() % 10
    } else {
        return None;
    };
    if remainder == 0 { Some(text.len()) } else { None }
}

fn is_card(text: &str) -> bool {
    const DOUBLED: [usize; 10] = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    let text = regex!("[^0-9]").replace_all(text, "");
    let issuer =
        regex!("^(4.{{12}}|(30[0-5]|3[68].).{{11}}|(3[47]..|2131|1800).{{11}}|(4...|5[1-5]..|6011|[36]5..).{{12}})$");
    let sum: usize = digits(&text).map(|(place, digit)| if place % 2 == 1 { DOUBLED[digit] } else { digit }).sum();
    issuer.is_match(&text) && sum.is_multiple_of(10)
}

fn is_rgb_color(text: &str) -> bool {
    regex!(r"^rgb\({0},{0},{0}\)$", format!("{S}*(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9]){S}*")).is_match(text)
}
