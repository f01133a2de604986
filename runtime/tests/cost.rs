//! Work that has to grow no faster than its input. It is counted, and not timed.

use std::cell::Cell;

use exactify_runtime::__private::generated::{Context, Input};
use exactify_runtime::__private::generator::{Data, View};
use exactify_runtime::prelude::*;
use exactify_runtime::{Error, Exact, IntoField, List, Map, Rule, UniqueList};

thread_local!(static LOOKS: Cell<usize> = const { Cell::new(0) });

/// A number that counts how often it is looked at.
struct Watched(u64);

impl Data for Watched {
    fn view(&self) -> View<'_> {
        LOOKS.set(LOOKS.get() + 1);
        self.0.view()
    }
}

impl Exact for Watched {
    fn read(input: Input<'_>, cx: &mut Context) -> Result<Self, Error> {
        u64::read(input, cx).map(Self)
    }
}

impl serde_core::Serialize for Watched {
    fn serialize<S: serde_core::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u64(self.0)
    }
}

impl IntoField<Watched, Watched> for u64 {
    fn into_field(self) -> Result<Watched, Error> {
        Ok(Watched(self))
    }
}

#[test]
fn adding_to_a_unique_list_looks_at_few_items() {
    const COUNT: u64 = 3000;
    let mut list = UniqueList::<Watched>::default();
    for number in 0..COUNT {
        list.try_push(number).unwrap();
        assert_eq!(list.try_push(number).unwrap_err().rule(), Rule::UniqueItems);
        assert!(list.try_extend([COUNT, number]).is_err());
        list.try_extend([COUNT]).unwrap();
        list.try_pop().unwrap();
    }
    assert!(LOOKS.get() < 30 * COUNT as usize, "{} looks", LOOKS.get());
}

#[test]
fn a_unique_list_agrees_with_a_plain_one_through_random_edits() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let (mut list, mut plain) = (UniqueList::<u8>::default(), Vec::new());
    for _ in 0..5000 {
        let (item, index) = (rng.u8(..60), rng.usize(..=plain.len()));
        match rng.u8(..20) {
            0..12 => {
                assert_eq!(list.try_insert(index, item).is_ok(), !plain.contains(&item));
                if !plain.contains(&item) {
                    plain.insert(index, item);
                }
            }
            12..18 if index < plain.len() => assert_eq!(list.try_remove(index).unwrap(), Some(plain.remove(index))),
            18 => {
                list.try_retain(|&it| it != item).unwrap();
                plain.retain(|&it| it != item);
            }
            _ => list = list.clone(),
        }
        assert_eq!(list, plain);
    }
}

/// Copying the long name for each repeat would move 160 GB.
#[test]
fn a_fault_that_repeats_under_a_long_name_is_listed_once() {
    let text = format!(r#"[{{"{}":{{{}"a":0}}}}]"#, "k".repeat(2_000_000), r#""a":0,"#.repeat(80_000));
    let errors = List::<Map<Map>>::errors(&text);
    assert_eq!(errors.iter().map(Error::rule).collect::<Vec<_>>(), [Rule::DuplicateKey]);
}
