//! Bytes in a generated struct: a file in a multipart body, or a whole body.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::OnceLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::build::{FromPlain, FromText, Via, Whole};
use crate::error::Error;
use crate::read::{Context, Exact, Input};
use crate::shape::{Kinds, Shape};
use crate::value::{Data, View};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');

/// What a file is called and taken for unless it says, as in a browser.
pub(crate) const NO_NAME: &str = "blob";
pub(crate) const NO_MEDIA_TYPE: &str = "application/octet-stream";

/// Bytes, perhaps with the name of their file and their media type. A setter also takes a `Vec<u8>`, a slice or a string.
///
/// As JSON it is a `data:` URL, and any other string stands for its own bytes.
///
/// ```
/// use exactify_runtime::Binary;
///
/// let photo = Binary::new([0x89, b'P']).with_name("cat.png").with_media_type("image/png");
/// assert_eq!((photo.len(), photo.name()), (2, Some("cat.png")));
/// ```
#[derive(Clone, Default)]
pub struct Binary {
    bytes: Vec<u8>,
    name: Option<String>,
    media_type: Option<String>,
    /// The string that it was read from, or else its URL once that is needed.
    json: OnceLock<String>,
}

impl Binary {
    /// With no name, and the media type that the description has for its place.
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), ..Self::default() }
    }

    /// The same with the name of its file, by which many servers tell its format.
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()).filter(|name| name != NO_NAME), json: OnceLock::new(), ..self }
    }

    /// The same with a media type.
    pub fn with_media_type(self, media_type: impl Into<String>) -> Self {
        Self { media_type: Some(media_type.into()).filter(|it| !it.is_empty()), json: OnceLock::new(), ..self }
    }

    /// The name of its file. The sender has chosen it, so it is not safe as a path.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its media type, unless that is the one which the description has for its place.
    pub fn media_type(&self) -> Option<&str> {
        self.media_type.as_deref()
    }

    /// The bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub(crate) fn from_text(text: &str) -> Self {
        let from_url = || {
            let (head, data) = text.strip_prefix("data:")?.split_once(";base64,")?;
            let (media_type, name) = head.split_once(";name=").unwrap_or((head, NO_NAME));
            let [media_type, name] = [media_type, name].map(|raw| percent_decode_str(raw).decode_utf8_lossy());
            Some(Self::new(STANDARD.decode(data).ok()?).with_media_type(media_type).with_name(name))
        };
        from_url().unwrap_or_else(|| Self::new(text))
    }

    pub(crate) fn url(&self) -> String {
        let media_type = utf8_percent_encode(self.media_type().unwrap_or_default(), ESCAPED);
        let name = self.name().map(|name| format!(";name={}", utf8_percent_encode(name, ESCAPED))).unwrap_or_default();
        let mut url = format!("data:{media_type}{name};base64,");
        STANDARD.encode_string(&self.bytes, &mut url);
        url
    }
}

impl Deref for Binary {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsRef<[u8]> for Binary {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl From<Vec<u8>> for Binary {
    fn from(bytes: Vec<u8>) -> Self {
        Self::new(bytes)
    }
}

impl PartialEq for Binary {
    fn eq(&self, other: &Self) -> bool {
        (&self.bytes, &self.name, &self.media_type) == (&other.bytes, &other.name, &other.media_type)
    }
}

impl Eq for Binary {}

impl Hash for Binary {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bytes.hash(state);
    }
}

/// It shows how many bytes there are, and not which.
impl fmt::Debug for Binary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Binary")
            .field("len", &self.len())
            .field("name", &self.name)
            .field("media_type", &self.media_type)
            .finish()
    }
}

impl Data for Binary {
    fn view(&self) -> View<'_> {
        View::Str(self.json.get_or_init(|| self.url()))
    }
}

impl Exact for Binary {
    const SHAPE: Shape = Shape::of(Kinds::STRING);

    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        let text = String::read(input, cx)?;
        let binary = Self::from_text(&text);
        Ok(Self { json: text.into(), ..binary })
    }
}

impl Whole for Binary {}

macro_rules! from_bytes {
    ($([$($generics:tt)*] $bytes:ty),*) => {$(
        impl<$($generics)*> FromPlain<$bytes, (Via<0>, FromText)> for Binary {
            fn from_plain(bytes: $bytes) -> Result<Self, Error> {
                Ok(Self::new(bytes))
            }
        }
    )*};
}

from_bytes!([] Vec<u8>, [] &[u8], [const N: usize] [u8; N], [const N: usize] &[u8; N], [] &str, [] String);
with_serde!([] Binary);
