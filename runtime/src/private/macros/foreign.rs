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
        _rt::with_jiff!($type, _rt::jiff::Timestamp);
        _rt::with_chrono!($type, _rt::chrono::DateTime<_rt::chrono::Utc>);
        _rt::with_chrono!($type, _rt::chrono::DateTime<_rt::chrono::FixedOffset>);
        _rt::stands_for!($type, Clock as rt::DateTime);
    };
    ($type:path, Date) => {
        _rt::with_jiff!($type, _rt::jiff::civil::Date);
        _rt::with_chrono!($type, _rt::chrono::NaiveDate);
        _rt::stands_for!($type, Clock as rt::Date);
    };
    ($type:path, Clock as $text:ty) => {
        impl TryFrom<::std::time::SystemTime> for $type {
            type Error = rt::Error;

            #[inline]
            fn try_from(time: ::std::time::SystemTime) -> _rt::Result<Self> {
                Self::new(<$text>::try_from(time)?)
            }
        }
    };
    ($type:path, Uuid) => {
        _rt::with_uuid!($type, _rt::uuid::Uuid);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __foreign {
    ($type:path, $foreign:ty) => {
        impl TryFrom<&$type> for $foreign {
            type Error = rt::Error;

            #[inline]
            fn try_from(text: &$type) -> _rt::Result<Self> {
                _rt::FromText::from_text(text)
            }
        }

        impl TryFrom<$foreign> for $type {
            type Error = rt::Error;

            #[inline]
            fn try_from(value: $foreign) -> _rt::Result<Self> {
                Self::new(_rt::PlainText::plain_text(&value))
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
