//! A `discriminator` becomes a union whose branches each allow their own values of the tag.
//!
//! [`survey`] finds them all. [`listed`] shares the values out among the branches of a `oneOf` or `anyOf`, and
//! [`children`] among the schemas that extend a parent. Only then does [`write`] change anything, so the order in
//! which schemas are written does not matter.

mod children;
mod lineage;
mod listed;
mod parents;
mod survey;
mod write;

use self::survey::Survey;
pub(super) use self::write::Written;
use super::allowed::Values;
use crate::load::catalog::Catalog;
use crate::load::container::Entry;
use crate::load::translate::{Remark, TRY_LENIENT};
use crate::schema::Origin;

/// The keyword, under which a parent's union is kept too.
const KEYWORD: &str = "discriminator";

/// The values of the tag that select a branch.
#[derive(Clone, PartialEq)]
enum Selected {
    By(Values),
    /// Nothing names the branch, so it has the values that no other has.
    Unless(Values),
}

/// Rewrites the discriminators that are among the subschemas which were `reached`, or that those lead to.
pub(super) fn translate(catalog: &mut Catalog<'_>, entries: &[Entry], reached: &[Origin]) -> Written {
    if !reached.iter().any(|origin| catalog.value(origin).get(KEYWORD).is_some()) {
        return Written::default();
    }
    let (survey, mut allowances) = Survey::take(catalog, entries, reached);
    let (mut lists, mut families) = (Vec::new(), Vec::new());
    for discriminator in survey.discriminators.values() {
        match &discriminator.list {
            Some(list) => lists.push(listed::select(catalog, &survey, &mut allowances, discriminator, list)),
            None => families.extend(children::select(catalog, &survey, &mut allowances, discriminator)),
        }
    }
    for discriminator in survey.inherited(catalog) {
        let Some(list) = discriminator.list.clone() else { continue };
        let selection = listed::select(catalog, &survey, &mut allowances, &discriminator, &list);
        if selection.branches.iter().all(|branch| branch.selected.is_none()) {
            continue;
        }
        let tag = &discriminator.tag;
        if catalog.is_lenient() {
            catalog.remark(list, format_args!("the branches inherit a discriminator, so `{tag}` selects among them"));
            lists.push(selection);
        } else if list.pointer.ends_with("/oneOf") {
            let message = format!("`{tag}` does not select among these branches, so a value that fits two is refused");
            let help = format!("repeat their parent's `discriminator` beside this list, {TRY_LENIENT}");
            catalog.remarks.push(Remark { origin: list, message, help: Some(help) });
        }
    }
    write::all(catalog, &survey, lists, families)
}
