//! A [`Digest`] as a value for builders, in the spelling of each format.

use exactify_runtime::canonical::Digest;
use exactify_runtime::{Error, IntoField};

/// The marker of these conversions.
pub enum Spelled {}

macro_rules! spellings {
    ($($feature:literal, $field:ty, $spell:expr;)*) => {$(
        #[cfg(feature = $feature)]
        impl IntoField<$field, Spelled> for &Digest {
            fn into_field(self) -> Result<$field, Error> {
                let spell: fn(&Digest) -> Result<$field, Error> = $spell;
                spell(self)
            }
        }

        #[cfg(feature = $feature)]
        impl IntoField<$field, Spelled> for Digest {
            fn into_field(self) -> Result<$field, Error> {
                IntoField::<$field, Spelled>::into_field(&self)
            }
        }
    )*};
}

spellings! {
    "openreceipt", crate::openreceipt::v1::Sha256, |digest| digest.to_hex().parse();
    "govp", crate::govp::v0_1::DigestValue, |digest| digest.to_base64url().parse();
    "govp", crate::govp::v0_1::Digest, |digest| crate::govp::v0_1::Digest::builder().value(digest).build();
}
