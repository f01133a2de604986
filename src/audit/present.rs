//! `member.present()` gives an `Option`, whether or not a version requires the member. So code that is written once for
//! all versions still builds when a draft makes an optional member required.

use exactify_runtime::Exact;

pub(crate) trait Optional<T> {
    fn present(&self) -> Option<&T>;
}

impl<T> Optional<T> for Option<T> {
    fn present(&self) -> Option<&T> {
        self.as_ref()
    }
}

pub(crate) trait Required: Exact {
    fn present(&self) -> Option<&Self> {
        Some(self)
    }
}

impl<T: Exact> Required for T {}
