//! What the statuses of HTTP are called. The names are those of the `http` crate's constants.

#[rustfmt::skip]
const NAMES: &[(u16, &str)] = &[
    (100, "Continue"), (101, "SwitchingProtocols"), (102, "Processing"), (103, "EarlyHints"), (200, "Ok"),
    (201, "Created"), (202, "Accepted"), (203, "NonAuthoritativeInformation"), (204, "NoContent"),
    (205, "ResetContent"), (206, "PartialContent"), (207, "MultiStatus"), (208, "AlreadyReported"), (226, "ImUsed"),
    (300, "MultipleChoices"), (301, "MovedPermanently"), (302, "Found"), (303, "SeeOther"), (304, "NotModified"),
    (305, "UseProxy"), (307, "TemporaryRedirect"), (308, "PermanentRedirect"), (400, "BadRequest"),
    (401, "Unauthorized"), (402, "PaymentRequired"), (403, "Forbidden"), (404, "NotFound"),
    (405, "MethodNotAllowed"), (406, "NotAcceptable"), (407, "ProxyAuthenticationRequired"),
    (408, "RequestTimeout"), (409, "Conflict"), (410, "Gone"), (411, "LengthRequired"), (412, "PreconditionFailed"),
    (413, "PayloadTooLarge"), (414, "UriTooLong"), (415, "UnsupportedMediaType"), (416, "RangeNotSatisfiable"),
    (417, "ExpectationFailed"), (418, "ImATeapot"), (421, "MisdirectedRequest"), (422, "UnprocessableEntity"),
    (423, "Locked"), (424, "FailedDependency"), (425, "TooEarly"), (426, "UpgradeRequired"),
    (428, "PreconditionRequired"), (429, "TooManyRequests"), (431, "RequestHeaderFieldsTooLarge"),
    (451, "UnavailableForLegalReasons"), (500, "InternalServerError"), (501, "NotImplemented"), (502, "BadGateway"),
    (503, "ServiceUnavailable"), (504, "GatewayTimeout"), (505, "HttpVersionNotSupported"),
    (506, "VariantAlsoNegotiates"), (507, "InsufficientStorage"), (508, "LoopDetected"), (510, "NotExtended"),
    (511, "NetworkAuthenticationRequired"),
];

const CLASSES: [&str; 5] = ["Informational", "Success", "Redirection", "ClientError", "ServerError"];

/// The name for a key of `responses`, and the first and the last status that it stands for.
pub(super) fn named(key: &str) -> Option<(String, (u16, u16))> {
    if key == "default" {
        return Some(("Default".to_owned(), (100, 999)));
    } else if let Some(class) = key.to_uppercase().strip_suffix("XX") {
        let class: u16 = class.parse().ok()?;
        return Some(((*CLASSES.get(usize::from(class).checked_sub(1)?)?).to_owned(), (100 * class, 100 * class + 99)));
    }
    let status = key.parse().ok().filter(|status| (100..=999).contains(status))?;
    let name = NAMES.iter().find(|&&(known, _)| known == status);
    Some((name.map_or_else(|| format!("Status{status}"), |&(_, name)| name.to_owned()), (status, status)))
}

pub(crate) fn has_no_body(statuses: (u16, u16)) -> bool {
    matches!(statuses, (_, ..200) | (204, 204) | (205, 205) | (304, 304))
}
