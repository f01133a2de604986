//! The functions that a rule may call: CEL's own, the extensions that the server switches on, and those of Kubernetes.

/// Makes a type a value of CEL that only functions look into.
macro_rules! opaque {
    ($type:ty, $name:literal) => {
        impl cel::common::value::StaticVal for $type {}

        impl cel::common::value::Val for $type {
            fn get_type(&self) -> &cel::common::types::Type {
                Self::cel_type()
            }

            fn cel_type() -> &'static cel::common::types::Type {
                use cel::common::types::{Kind, Type};
                static TYPE: Type = Type::simple_type(Kind::Opaque, $name);
                &TYPE
            }

            fn equals(&self, other: &dyn cel::common::value::Val) -> bool {
                other.downcast_ref::<Self>() == Some(self)
            }

            fn clone_as_boxed<'v>(&self) -> Box<dyn cel::common::value::Val + 'v> {
                Box::new(self.clone())
            }

            fn as_any(&self) -> Option<&dyn std::any::Any> {
                Some(self)
            }
        }
    };
}

/// Registers `isLessThan`, `isGreaterThan` and `compareTo` for a type that is `Ord`.
macro_rules! comparisons {
    ($env:ident, $type:ty) => {
        fn is_less_than(a: &$type, b: &$type) -> CelBool {
            (a < b).into()
        }
        fn is_greater_than(a: &$type, b: &$type) -> CelBool {
            (a > b).into()
        }
        fn compare_to(a: &$type, b: &$type) -> CelInt {
            (a.cmp(b) as i64).into()
        }
        cel::add_member_overload!($env, fn is_less_than: ($type, $type) -> CelBool)?;
        cel::add_member_overload!($env, fn is_greater_than: ($type, $type) -> CelBool)?;
        cel::add_member_overload!($env, fn compare_to: ($type, $type) -> CelInt)?;
    };
}

mod conversions;
mod formats;
mod lists;
mod patterns;
mod quantities;
mod strings;
mod urls;
mod versions;

use std::sync::{Arc, LazyLock};

use cel::{DeclarationError, Env, RuntimeOptions, extensions};

pub(super) use self::conversions::timestamp;
pub(super) use self::patterns::Pattern;

/// How many turns the loops of one rule may take. The server allows a rule a cost of as much, and charges each turn.
const MAX_ITERATIONS: u64 = 1_000_000;

pub fn environment() -> Result<&'static Arc<Env>, String> {
    static ENVIRONMENT: LazyLock<Result<Arc<Env>, DeclarationError>> = LazyLock::new(|| {
        let mut env = Env::stdlib();
        env.set_options(RuntimeOptions::default().with_max_iterations(MAX_ITERATIONS));
        extensions::lists(&mut env)?;
        extensions::network(&mut env)?;
        extensions::sets(&mut env)?;
        extensions::strings(&mut env)?;
        extensions::two_var_comprehensions(&mut env)?;
        conversions::register(&mut env)?;
        formats::register(&mut env)?;
        lists::register(&mut env)?;
        patterns::register(&mut env)?;
        quantities::register(&mut env)?;
        strings::register(&mut env)?;
        urls::register(&mut env)?;
        versions::register(&mut env)?;
        Ok(Arc::new(env))
    });
    ENVIRONMENT.as_ref().map_err(DeclarationError::to_string)
}
