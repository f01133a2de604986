//! Gives a newtype of a timestamp, a date or a UUID the conversions that its string has.

#[cfg(feature = "chrono")]
pub use crate::__foreign as with_chrono;
#[cfg(not(feature = "chrono"))]
pub use crate::__no_foreign as with_chrono;

#[cfg(feature = "jiff")]
pub use crate::__foreign as with_jiff;
#[cfg(not(feature = "jiff"))]
pub use crate::__no_foreign as with_jiff;

#[cfg(feature = "uuid")]
pub use crate::__foreign as with_uuid;
#[cfg(not(feature = "uuid"))]
pub use crate::__no_foreign as with_uuid;

#[doc(hidden)]
#[macro_export]
macro_rules! __stands_for {
    ($type:path, Instant) => {
        $crate::__impl::foreign::with_jiff!($type, $crate::__impl::jiff::Timestamp);
        $crate::__impl::foreign::with_chrono!($type, $crate::__impl::chrono::DateTime<$crate::__impl::chrono::Utc>);
        $crate::__impl::foreign::with_chrono!(
            $type,
            $crate::__impl::chrono::DateTime<$crate::__impl::chrono::FixedOffset>
        );

        impl ::core::convert::TryFrom<::std::time::SystemTime> for $type {
            type Error = $crate::Error;

            #[inline]
            fn try_from(time: ::std::time::SystemTime) -> ::core::result::Result<Self, $crate::Error> {
                Self::new(<$crate::DateTime>::try_from(time)?)
            }
        }
    };
    ($type:path, Date) => {
        $crate::__impl::foreign::with_jiff!($type, $crate::__impl::jiff::civil::Date);
        $crate::__impl::foreign::with_chrono!($type, $crate::__impl::chrono::NaiveDate);
    };
    ($type:path, Uuid) => {
        $crate::__impl::foreign::with_uuid!($type, $crate::__impl::uuid::Uuid);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __foreign {
    ($type:path, $foreign:ty) => {
        impl ::core::convert::TryFrom<&$type> for $foreign {
            type Error = $crate::Error;

            #[inline]
            fn try_from(text: &$type) -> ::core::result::Result<Self, $crate::Error> {
                $crate::__impl::FromText::from_text(text)
            }
        }

        impl ::core::convert::TryFrom<$foreign> for $type {
            type Error = $crate::Error;

            #[inline]
            fn try_from(value: $foreign) -> ::core::result::Result<Self, $crate::Error> {
                Self::new($crate::__impl::PlainText::plain_text(&value))
            }
        }
    };
}

/// For a crate whose feature is off.
#[doc(hidden)]
#[macro_export]
macro_rules! __no_foreign {
    ($type:path, $foreign:ty) => {};
}
