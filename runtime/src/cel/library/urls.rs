//! URLs, taken apart as Go's `url.Parse` does.

use std::collections::HashMap;

use cel::common::types::{CelBool, CelList, CelMap, CelMapKey, CelString};
use cel::common::value::Val;
use cel::{DeclarationError, Env, ExecutionError, add_member_overload, add_overload};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::format::kubernetes::uri::is_request_uri;

/// What Go escapes in a path.
#[rustfmt::skip]
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'$').remove(b'&').remove(b'+').remove(b',')
    .remove(b'/').remove(b':').remove(b';').remove(b'=').remove(b'@');

#[derive(Debug, Clone, PartialEq, Default)]
struct Url {
    scheme: String,
    user: String,
    /// With its port.
    host: String,
    path: String,
    query: String,
    fragment: String,
}

opaque!(Url, "kubernetes.URL");

pub(super) fn register(env: &mut Env) -> Result<(), DeclarationError> {
    add_overload!(env, fn url: (CelString) -> Result<Url>)?;
    add_overload!(env, fn is_url: (CelString) -> CelBool, name = "isURL")?;
    add_member_overload!(env, fn get_scheme: (Url) -> CelString)?;
    add_member_overload!(env, fn get_host: (Url) -> CelString)?;
    add_member_overload!(env, fn get_hostname: (Url) -> CelString)?;
    add_member_overload!(env, fn get_port: (Url) -> CelString)?;
    add_member_overload!(env, fn get_escaped_path: (Url) -> CelString)?;
    add_member_overload!(env, fn get_query: (Url) -> CelMap)
}

fn is_url(text: &CelString<'_>) -> CelBool {
    is_request_uri(text).into()
}

fn url(text: &CelString<'_>) -> Result<Url, ExecutionError> {
    if !is_request_uri(text) {
        return Err(ExecutionError::function_error("url", "it is not an absolute URL or path"));
    }
    let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (scheme, rest) = rest.split_once(':').filter(|_| !rest.starts_with('/')).unwrap_or(("", rest));
    let (authority, path) = match rest.strip_prefix("//") {
        Some(rest) if !scheme.is_empty() || !rest.starts_with('/') => {
            rest.split_at(rest.find('/').unwrap_or(rest.len()))
        }
        // What follows `mailto:` is no path.
        _ if !scheme.is_empty() && !rest.starts_with('/') => ("", ""),
        _ => ("", rest),
    };
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    Ok(Url {
        scheme: scheme.to_ascii_lowercase(),
        user: user.to_owned(),
        host: decoded(host),
        path: path.to_owned(),
        query: query.to_owned(),
        fragment: fragment.to_owned(),
    })
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn host_and_port(url: &Url) -> (&str, &str) {
    let split = url.host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    split.unwrap_or((&url.host, ""))
}

fn get_scheme(url: &Url) -> CelString<'static> {
    url.scheme.clone().into()
}

fn get_host(url: &Url) -> CelString<'static> {
    url.host.clone().into()
}

fn get_hostname(url: &Url) -> CelString<'static> {
    let (host, _) = host_and_port(url);
    host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host).to_owned().into()
}

fn get_port(url: &Url) -> CelString<'static> {
    host_and_port(url).1.to_owned().into()
}

/// It keeps its spelling unless that has a character which has to be escaped.
fn get_escaped_path(url: &Url) -> CelString<'static> {
    if url.path.chars().all(|c| c.is_ascii_alphanumeric() || "-_.~!$&'()*+,;=:@/[]%".contains(c)) {
        return url.path.clone().into();
    }
    percent_encode(&percent_decode_str(&url.path).collect::<Vec<_>>(), ESCAPED).to_string().into()
}

fn get_query(url: &Url) -> CelMap<'static> {
    let mut query: HashMap<String, Vec<Box<dyn Val>>> = HashMap::new();
    for pair in url.query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')) {
        let pair = pair.replace('+', " ");
        let (name, value) = pair.split_once('=').unwrap_or((&pair, ""));
        query.entry(decoded(name)).or_default().push(Box::new(CelString::from(decoded(value))));
    }
    let entries = query.into_iter().map(|(name, values)| (CelMapKey::from(name), Box::new(CelList::from(values)) as _));
    entries.collect::<HashMap<_, Box<dyn Val>>>().into()
}
