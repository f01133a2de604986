//! Keeps what is worked out from a descriptor on first use, such as an index of its names.
//!
//! It goes by the descriptor's address, since a static for each type would lengthen every build. Where the compiler
//! has made two copies of a descriptor, each gets an entry.

use std::sync::OnceLock;

/// A program seldom reads more types than this. Past it, a lookup follows a short chain.
const BUCKETS: usize = 512;

/// A hash table that only grows, and is read without a lock.
pub(crate) struct ByAddress<D: 'static, T>([OnceLock<Entry<D, T>>; BUCKETS]);

struct Entry<D: 'static, T> {
    descriptor: &'static D,
    value: T,
    next: Box<OnceLock<Entry<D, T>>>,
}

impl<D, T> ByAddress<D, T> {
    pub const fn new() -> Self {
        Self([const { OnceLock::new() }; BUCKETS])
    }

    /// What `make` gave for `descriptor`, or gives now. It must not use this table.
    #[inline(always)]
    pub fn get(&self, descriptor: &'static D, make: fn(&'static D) -> T) -> &T {
        let first = &self.0[std::ptr::from_ref(descriptor).addr() / align_of::<usize>() % BUCKETS];
        match first.get() {
            Some(entry) if std::ptr::eq(entry.descriptor, descriptor) => &entry.value,
            _ => find_or_add(first, descriptor, make),
        }
    }
}

#[inline(never)]
fn find_or_add<'t, D, T>(
    mut link: &'t OnceLock<Entry<D, T>>,
    descriptor: &'static D,
    make: fn(&'static D) -> T,
) -> &'t T {
    loop {
        let entry = link.get_or_init(|| Entry { descriptor, value: make(descriptor), next: Box::default() });
        if std::ptr::eq(entry.descriptor, descriptor) {
            return &entry.value;
        }
        link = &entry.next;
    }
}

#[test]
fn each_descriptor_keeps_its_own_value_though_they_outnumber_the_buckets() {
    let (table, descriptors) = (ByAddress::new(), (0..5 * BUCKETS).collect::<Vec<_>>().leak());
    assert!(descriptors.iter().all(|number| *table.get(number, |number| 2 * number) == 2 * number));
    assert!(descriptors.iter().all(|number| *table.get(number, |_| 0) == 2 * number));
}
