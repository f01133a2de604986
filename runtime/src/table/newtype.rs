//! A struct around one public value.

/// ```text
/// Tags, Vec<String>, built        with `built`, a builder takes for the struct whatever it takes for the value
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __newtype {
    ($type:path, $inner:ty, built) => {
        $crate::__newtype!($type, $inner);
        $crate::__takes_plain!($type, $inner, Self);
    };
    ($type:path, $inner:ty) => {
        $crate::__exact! {
            $type;
            surface <$inner as $crate::Exact>::SURFACE,
            outline <$inner as $crate::Exact>::OUTLINE,
            fn read(input) {
                input.read().map(Self)
            }
            fn view(self) {
                $crate::__impl::Data::view(&self.0)
            }
            fn check(self) {
                $crate::__impl::Data::check(&self.0)
            }
            fn is_secret(self) {
                $crate::__impl::Data::is_secret(&self.0)
            }
        }

        impl ::core::ops::Deref for $type {
            type Target = $inner;

            #[inline]
            fn deref(&self) -> &$inner {
                &self.0
            }
        }

        impl ::core::ops::DerefMut for $type {
            #[inline]
            fn deref_mut(&mut self) -> &mut $inner {
                &mut self.0
            }
        }

        impl ::core::convert::From<$inner> for $type {
            #[inline]
            fn from(value: $inner) -> Self {
                Self(value)
            }
        }
    };
}

/// Lets a builder take for `$type` whatever it takes for `$inner`, which `$wrap` turns into that type.
#[doc(hidden)]
#[macro_export]
macro_rules! __takes_plain {
    ($type:path, $inner:ty, $wrap:expr) => {
        impl<V: $crate::IntoField<$inner, M>, M> $crate::__impl::FromPlain<V, ($crate::__impl::Via<0>, $inner, M)>
            for $type
        {
            fn from_plain(value: V) -> Result<Self, $crate::Error> {
                value.into_field().map($wrap)
            }
        }
    };
}
