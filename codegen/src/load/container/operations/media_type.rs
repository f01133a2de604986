//! The name of a media type.

/// Without its parameters, in lower case.
pub(super) fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_lowercase()
}

pub(super) fn is_json(media_type: &str) -> bool {
    ["/json", "+json"].iter().any(|end| essence(media_type).ends_with(end))
}
