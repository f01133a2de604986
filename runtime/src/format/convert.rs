//! Conversions between the strings of a format and what they stand for. A string that was read is never respelled.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::SystemTime;

use super::{DateTime, Ipv4, Ipv6, clock};
use crate::build::{FromPlain, PlainText, Via};
use crate::{Constraint, Error, Formatted, Text};

macro_rules! addresses {
    ($($format:ty: $address:ty;)*) => {$(
        impl<const MIN: usize, const MAX: usize, C> From<&Text<MIN, MAX, C, $format>> for $address {
            fn from(text: &Text<MIN, MAX, C, $format>) -> Self {
                // The format is checked by this very parser.
                text.parse().unwrap_or(Self::UNSPECIFIED)
            }
        }

        impl<const MIN: usize, const MAX: usize, C> From<Text<MIN, MAX, C, $format>> for $address {
            fn from(text: Text<MIN, MAX, C, $format>) -> Self {
                Self::from(&text)
            }
        }

        impl<const MIN: usize, const MAX: usize, C> From<&Text<MIN, MAX, C, $format>> for IpAddr {
            fn from(text: &Text<MIN, MAX, C, $format>) -> Self {
                <$address>::from(text).into()
            }
        }

        impl From<$address> for Formatted<$format> {
            fn from(address: $address) -> Self {
                Self::known_valid(address.to_string())
            }
        }

        impl PlainText for $address {
            fn plain_text(&self) -> Cow<'_, str> {
                self.to_string().into()
            }
        }
    )*};
}

addresses! {
    Ipv4: Ipv4Addr;
    Ipv6: Ipv6Addr;
}

/// In UTC, with as many digits of the fraction as it needs. A year below 0 or above 9999 is an error.
impl<const MIN: usize, const MAX: usize, C: Constraint> TryFrom<SystemTime> for Text<MIN, MAX, C, DateTime> {
    type Error = Error;

    fn try_from(time: SystemTime) -> Result<Self, Error> {
        Self::new(clock::spell(time))
    }
}

impl<const MIN: usize, const MAX: usize, C: Constraint> FromPlain<SystemTime, Via<0>> for Text<MIN, MAX, C, DateTime> {
    fn from_plain(time: SystemTime) -> Result<Self, Error> {
        time.try_into()
    }
}

#[cfg(feature = "base64")]
mod bytes {
    use base64::Engine;
    use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

    use crate::format::Byte;
    use crate::{Error, Formatted, Rule, Text};

    /// It writes padding, and reads text with or without.
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );

    impl Formatted<Byte> {
        /// `bytes` in base64.
        pub fn encode(bytes: impl AsRef<[u8]>) -> Self {
            Self::known_valid(BASE64.encode(bytes))
        }
    }

    impl<const MIN: usize, const MAX: usize, C> Text<MIN, MAX, C, Byte> {
        /// The bytes that the string stands for.
        ///
        /// # Errors
        ///
        /// If it is not base64 in the standard alphabet of RFC 4648, which reading does not check.
        pub fn decode(&self) -> Result<Vec<u8>, Error> {
            let refuse = |cause| Error::about(self, Rule::Format, format_args!("is not base64: {cause}"));
            BASE64.decode(self.as_str()).map_err(refuse)
        }
    }

    impl From<&[u8]> for Formatted<Byte> {
        fn from(bytes: &[u8]) -> Self {
            Self::encode(bytes)
        }
    }

    impl From<Vec<u8>> for Formatted<Byte> {
        fn from(bytes: Vec<u8>) -> Self {
            Self::encode(bytes)
        }
    }

    impl<const MIN: usize, const MAX: usize, C> TryFrom<&Text<MIN, MAX, C, Byte>> for Vec<u8> {
        type Error = Error;

        fn try_from(text: &Text<MIN, MAX, C, Byte>) -> Result<Self, Error> {
            text.decode()
        }
    }
}
