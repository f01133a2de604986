//! The integers of fixed width, which OpenAPI's formats `int8` to `uint64` name.

#[derive(PartialEq)]
pub(crate) struct Width {
    pub format: &'static str,
    /// The primitive type.
    pub primitive: &'static str,
    pub min: i128,
    pub max: i128,
}

macro_rules! widths {
    ($($format:ident: $primitive:ty),*) => {
        [$(Width {
            format: stringify!($format),
            primitive: stringify!($primitive),
            min: <$primitive>::MIN as i128,
            max: <$primitive>::MAX as i128,
        }),*]
    };
}

static WIDTHS: [Width; 8] =
    widths![uint64: u64, int64: i64, uint32: u32, int32: i32, uint16: u16, int16: i16, uint8: u8, int8: i8];

impl Width {
    pub const U64: &'static Self = &WIDTHS[0];
    pub const I64: &'static Self = &WIDTHS[1];

    pub fn of_format(name: &str) -> Option<&'static Self> {
        WIDTHS.iter().find(|width| width.format == name)
    }

    pub fn of_bounds(min: i128, max: i128) -> Option<&'static Self> {
        WIDTHS.iter().find(|width| (width.min, width.max) == (min, max))
    }
}
