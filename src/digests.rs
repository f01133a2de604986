//! A [`Digest`] as a value for builders, in the spelling of each format.

use exactify_runtime::canonical::Digest;
use exactify_runtime::{Error, IntoField};

#[cfg(feature = "govp")]
use crate::govp;
#[cfg(feature = "openreceipt")]
use crate::openreceipt;

/// The marker of these conversions.
pub enum Spelled {}

macro_rules! spelling {
    ($field:ty, $spell:expr) => {
        impl IntoField<$field, Spelled> for &Digest {
            fn into_field(self) -> Result<$field, Error> {
                let spell: fn(&Digest) -> Result<$field, Error> = $spell;
                spell(self)
            }
        }

        impl IntoField<$field, Spelled> for Digest {
            fn into_field(self) -> Result<$field, Error> {
                IntoField::<$field, Spelled>::into_field(&self)
            }
        }
    };
}

#[cfg(feature = "openreceipt")]
for_each_version!(openreceipt {
    spelling!(version::Sha256, |digest| digest.to_hex().parse());
});

#[cfg(feature = "govp")]
for_each_version!(govp {
    spelling!(version::DigestValue, |digest| digest.to_base64url().parse());
    spelling!(version::Digest, |digest| version::Digest::builder().value(digest).build());
});
