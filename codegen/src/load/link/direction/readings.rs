//! Copies of the subschemas that a direction changes, for the places that need them as they were.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use crate::load::catalog::Catalog;
use crate::load::link::copies::{keep, place, shallow_copy};
use crate::load::link::parts::{inner, target};
use crate::schema::Origin;

/// The names in one `required` that the types do not require.
#[derive(Default)]
pub(super) struct Spared {
    pub read_only: Vec<String>,
    pub write_only: Vec<String>,
}

/// Which of those a copy still requires.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reading {
    AsWritten,
    Response,
    Request,
}

impl Reading {
    pub fn label(self) -> &'static str {
        match self {
            Self::AsWritten => "as-written",
            Self::Response => "response",
            Self::Request => "request",
        }
    }
}

pub(super) struct Readings {
    pub spared: IndexMap<Origin, Spared>,
    /// The subschemas that spare a member which is `readOnly`, and all that lead to one.
    read_only: HashSet<Origin>,
    write_only: HashSet<Origin>,
    /// The copies that have been asked for.
    wanted: IndexSet<(Origin, Reading)>,
    /// What each subschema applies.
    applied: HashMap<Origin, Vec<Origin>>,
}

impl Readings {
    /// `tests` stay as they are written in every reading.
    pub fn new(
        catalog: &mut Catalog<'_>,
        reached: &[Origin],
        tests: &HashSet<Origin>,
        spared: IndexMap<Origin, Spared>,
    ) -> Self {
        let (mut applied, mut appliers) = (HashMap::new(), HashMap::<Origin, Vec<&Origin>>::new());
        for origin in reached.iter().filter(|origin| !tests.contains(origin)) {
            let mut subschemas = inner(catalog, origin);
            subschemas.extend(target(catalog, origin));
            for subschema in &subschemas {
                appliers.entry(subschema.clone()).or_default().push(origin);
            }
            applied.insert(origin.clone(), subschemas);
        }
        let leading_to = |names: fn(&Spared) -> &[String]| {
            let mut left: Vec<&Origin> =
                spared.iter().filter(|(_, it)| !names(it).is_empty()).map(|(origin, _)| origin).collect();
            let mut found = HashSet::new();
            while let Some(origin) = left.pop() {
                if found.insert(origin.clone()) {
                    left.extend(appliers.get(origin).into_iter().flatten());
                }
            }
            found
        };
        let (read_only, write_only) = (leading_to(|it| &it.read_only), leading_to(|it| &it.write_only));
        Self { spared, read_only, write_only, wanted: IndexSet::new(), applied }
    }

    pub fn varies(&self, origin: &Origin) -> bool {
        self.read_only.contains(origin) || self.write_only.contains(origin)
    }

    /// The readings in which the subschema at `origin` is not what it is about to become, the strictest first.
    pub fn others(&self, origin: &Origin) -> &'static [Reading] {
        if self.read_only.contains(origin) && self.write_only.contains(origin) {
            &[Reading::AsWritten, Reading::Response, Reading::Request]
        } else {
            &[Reading::AsWritten]
        }
    }

    /// Where the subschema at `origin` will be found in `reading`.
    pub fn of(&mut self, origin: &Origin, reading: Reading) -> Origin {
        if self.varies(origin) {
            self.wanted.insert((origin.clone(), reading));
        }
        self.place_of(origin.clone(), reading)
    }

    fn place_of(&self, origin: Origin, reading: Reading) -> Origin {
        if self.varies(&origin) { place(&origin, reading.label()) } else { origin }
    }

    /// Writes the copies that were asked for and all that those need, and hands back what is spared.
    pub fn write(mut self, catalog: &mut Catalog<'_>) -> IndexMap<Origin, Spared> {
        for index in 0.. {
            let Some((origin, reading)) = self.wanted.get_index(index).cloned() else { break };
            for subschema in self.applied.get(&origin).cloned().unwrap_or_default() {
                self.of(&subschema, reading);
            }
            let mut copy = shallow_copy(catalog, &origin, |subschema| self.place_of(subschema, reading));
            if let (Some(spared), Some(Value::Array(names))) = (self.spared.get(&origin), copy.get_mut("required")) {
                let dropped = match reading {
                    Reading::AsWritten => &[][..],
                    Reading::Response => &spared.write_only,
                    Reading::Request => &spared.read_only,
                };
                names.retain(|name| !dropped.iter().any(|it| name == it));
            }
            keep(catalog, &origin, reading.label(), copy);
        }
        self.spared
    }
}
