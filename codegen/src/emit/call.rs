//! A call of one of the runtime's macros. Each takes lists, with `,` between their items and `;` between the lists.

use proc_macro2::TokenStream;

pub(crate) struct Call {
    pub name: &'static str,
    pub lists: Vec<Vec<TokenStream>>,
}

/// The calls of one module, in order.
#[derive(Default)]
pub(crate) struct Calls {
    /// Those that list types. One call serves them all.
    for_all: Vec<Call>,
    for_one: Vec<Call>,
}

impl Calls {
    /// Adds `item` to the module's one call of the macro `name`.
    pub(super) fn enlist(&mut self, name: &'static str, item: TokenStream) {
        match self.for_all.iter_mut().find(|call| call.name == name) {
            Some(call) => call.lists[0].push(item),
            None => self.for_all.push(Call { name, lists: vec![vec![item]] }),
        }
    }

    pub(super) fn call<const N: usize>(&mut self, name: &'static str, lists: [Vec<TokenStream>; N]) {
        self.for_one.push(Call { name, lists: lists.into() });
    }

    /// Calls the macro `name` for the type `subject`, unless there are no `items`.
    pub(super) fn call_for(&mut self, name: &'static str, subject: &TokenStream, items: Vec<TokenStream>) {
        if !items.is_empty() {
            self.call(name, [vec![subject.clone()], items]);
        }
    }

    pub fn finish(self) -> impl Iterator<Item = Call> {
        self.for_one.into_iter().chain(self.for_all)
    }
}
