//! Conversions between the strings of a format and what they stand for. A string that was read is never respelled.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::SystemTime;

use super::clock;
use super::text::{Formatted, Text};
use crate::build::{FromPlain, PlainText, Via};
use crate::check::Constraint;
use crate::error::{Error, Rule};
use crate::format::{Date, DateTime, Ipv4, Ipv6, kubernetes};
use crate::value::preview::error_about;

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

/// The API server's `ipv4` may be an IPv6 address that ends in a dotted quad.
impl<const MIN: usize, const MAX: usize, C> From<&Text<MIN, MAX, C, kubernetes::Ipv4>> for IpAddr {
    fn from(text: &Text<MIN, MAX, C, kubernetes::Ipv4>) -> Self {
        // The format is checked by this very parser.
        kubernetes::network::address(text).unwrap_or(Ipv4Addr::UNSPECIFIED.into())
    }
}

/// It fails for an IPv6 address, unless that maps an IPv4 address as `::ffff:192.0.2.1` does.
impl<const MIN: usize, const MAX: usize, C> TryFrom<&Text<MIN, MAX, C, kubernetes::Ipv4>> for Ipv4Addr {
    type Error = Error;

    fn try_from(text: &Text<MIN, MAX, C, kubernetes::Ipv4>) -> Result<Self, Error> {
        match IpAddr::from(text).to_canonical() {
            IpAddr::V4(address) => Ok(address),
            IpAddr::V6(_) => Err(error_about(text, Rule::Format, format_args!("is an IPv6 address"))),
        }
    }
}

impl From<Ipv4Addr> for Formatted<kubernetes::Ipv4> {
    fn from(address: Ipv4Addr) -> Self {
        Self::known_valid(address.to_string())
    }
}

macro_rules! timestamps {
    ($spell:path: $($format:ty),*) => {$(
        /// In UTC. A timestamp has as many digits of the fraction as it needs. A year below 0 or above 9999 is an error.
        impl<const MIN: usize, const MAX: usize, C: Constraint> TryFrom<SystemTime> for Text<MIN, MAX, C, $format> {
            type Error = Error;

            fn try_from(time: SystemTime) -> Result<Self, Error> {
                Self::new($spell(time))
            }
        }

        impl<const MIN: usize, const MAX: usize, C: Constraint> FromPlain<SystemTime, Via<0>>
            for Text<MIN, MAX, C, $format>
        {
            fn from_plain(time: SystemTime) -> Result<Self, Error> {
                time.try_into()
            }
        }
    )*};
}

timestamps!(clock::spell: DateTime, kubernetes::DateTime);
timestamps!(clock::spell_date: Date);

#[cfg(feature = "base64")]
mod bytes {
    use base64::Engine;
    use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

    use crate::format::{Base64, Byte, Format, kubernetes};
    use crate::{Error, Formatted, Rule, Text};

    /// It writes padding, and reads text with or without. As RFC 4648 allows, the bits left over may be anything.
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_padding_mode(DecodePaddingMode::Indifferent)
            .with_decode_allow_trailing_bits(true),
    );

    /// A format whose strings stand for bytes.
    pub trait Bytes: Format {}

    impl Bytes for Byte {}
    impl Bytes for Base64 {}
    impl Bytes for kubernetes::Byte {}

    /// One that has a string for any bytes. The API server has none for no bytes.
    pub trait AnyBytes: Bytes {}

    impl AnyBytes for Byte {}
    impl AnyBytes for Base64 {}

    impl<F: AnyBytes> Formatted<F> {
        /// `bytes` in base64.
        pub fn encode(bytes: impl AsRef<[u8]>) -> Self {
            Self::known_valid(BASE64.encode(bytes))
        }
    }

    impl<const MIN: usize, const MAX: usize, C, F: Bytes> Text<MIN, MAX, C, F> {
        /// The bytes that the string stands for.
        ///
        /// # Errors
        ///
        /// If it is not base64 in the standard alphabet of RFC 4648. Only a [`Byte`] is read without that check.
        pub fn decode(&self) -> Result<Vec<u8>, Error> {
            let refuse =
                |cause| crate::value::preview::error_about(self, Rule::Format, format_args!("is not base64: {cause}"));
            BASE64.decode(self.as_str()).map_err(refuse)
        }
    }

    impl<const MIN: usize, const MAX: usize, C, F: Bytes> TryFrom<&Text<MIN, MAX, C, F>> for Vec<u8> {
        type Error = Error;

        fn try_from(text: &Text<MIN, MAX, C, F>) -> Result<Self, Error> {
            text.decode()
        }
    }

    macro_rules! from_bytes {
        ($($bytes:ty),*) => {$(
            impl<F: AnyBytes> From<$bytes> for Formatted<F> {
                fn from(bytes: $bytes) -> Self {
                    Self::encode(bytes)
                }
            }

            /// It fails for no bytes, since the API server refuses the empty string.
            impl TryFrom<$bytes> for Formatted<kubernetes::Byte> {
                type Error = Error;

                fn try_from(bytes: $bytes) -> Result<Self, Error> {
                    Self::new(BASE64.encode(bytes))
                }
            }
        )*};
    }

    from_bytes!(&[u8], Vec<u8>);
}
