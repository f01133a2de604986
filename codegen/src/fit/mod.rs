//! Finds the overlay under which a schema accepts some documents.
//!
//! [`departures`] says which rules a document breaks, in the branches that it means. [`places`] finds where each is
//! written, [`relax`] edits that subschema, and [`actions`] says the edit as an overlay does. One edit can bring another
//! fault to light, such as two branches of a `oneOf` that now both match, so all this is repeated until none is left.

mod actions;
mod branches;
mod departures;
mod file;
mod places;
mod relax;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Map, Value};

use self::departures::{Departure, Need};
pub(crate) use self::file::OverlayFile;
use self::places::WrittenFiles;
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::load::{Disk, Files, Loaded, absolute, load};
use crate::overlay::FILE;
use crate::pattern::watched;
use crate::schema::{NodeId, Origin};

/// Each round mends a level of faults that the last has hidden, and real documents take three or four.
const MAX_ROUNDS: usize = 40;

pub(crate) struct Fitted {
    pub overlay: OverlayFile,
    pub repairs: Vec<Repair>,
    /// How many documents departed at the start.
    pub departing: usize,
    /// The documents that still do, each by its index, with the reason.
    pub unfitted: Vec<(usize, String)>,
}

/// One edit of the schema.
pub(crate) struct Repair {
    /// The subschema, as `#/POINTER` or `FILE#/POINTER`.
    pub place: String,
    pub reason: String,
    pub documents: usize,
}

/// What one subschema has to allow, and for whom.
#[derive(Default)]
struct Demand<'d> {
    values: Vec<&'d Value>,
    documents: BTreeSet<usize>,
    is_whole: bool,
}

/// The disk, with the overlay as it is so far.
struct WithOverlay<'o>(&'o OverlayFile);

impl Files for WithOverlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if absolute(path) == absolute(&self.0.path) { Ok(self.0.as_json().into_bytes()) } else { Disk.read(path) }
    }
}

/// Adds to `overlay`, which applies after those of `config`. `subject` says which schema a document is for.
pub(crate) fn fit(
    config: &Config,
    mut overlay: OverlayFile,
    documents: &[Value],
    subject: &dyn Fn(&Loaded, usize) -> Result<NodeId, Problem>,
) -> Result<Fitted, Error> {
    let config = config.clone().overlay(&overlay.path);
    let (mut repairs, mut departing, mut tried, mut round) = (Vec::new(), None, HashSet::new(), 0);
    loop {
        // The overlay as it is on disk has the lines that a message should name.
        let files: &dyn Files = if round == 0 && overlay.exists() { &Disk } else { &WithOverlay(&overlay) };
        let loaded = load(&config, files)?;
        let roots = (0..documents.len()).map(|index| subject(&loaded, index)).collect::<Result<Vec<_>, _>>()?;
        let found = watched(|| {
            let all =
                roots.iter().zip(documents).map(|(&root, document)| departures::of(&loaded.graph, root, document));
            all.collect::<Vec<_>>()
        });
        let found = found.map_err(|overrun| {
            Problem::new(format_args!(
                "a string needs too much backtracking to be matched against `{}`",
                overrun.pattern
            ))
        })?;
        let departing = *departing.get_or_insert(found.iter().filter(|it| !it.is_empty()).count());

        let (mut written, before) = (WrittenFiles::of(&loaded), repairs.len());
        for ((origin, need), demand) in demands(&written, &found) {
            let attempt =
                (origin.clone(), need.clone(), demand.values.iter().map(|&it| it.clone()).collect::<Vec<_>>());
            if round < MAX_ROUNDS && tried.insert(attempt) {
                repairs.extend(repair(&loaded, &mut written, &mut overlay, &origin, &need, &demand));
            }
        }
        if repairs.len() == before {
            let first = found.iter().enumerate().filter_map(|(index, all)| Some((index, all.first()?)));
            let unfitted = first.map(|(index, departure)| (index, departure.describe(&loaded.graph))).collect();
            return Ok(Fitted { overlay, repairs, departing, unfitted });
        }
        round += 1;
    }
}

/// By the subschema as it is written. Those whose parts move come last, the innermost first.
fn demands<'d>(written: &WrittenFiles<'_>, found: &[Vec<Departure<'d>>]) -> IndexMap<(Origin, Need), Demand<'d>> {
    let (mut demands, mut places) = (IndexMap::<_, Demand<'d>>::new(), HashMap::new());
    for (index, departures) in found.iter().enumerate() {
        // Nothing is relaxed for a document that would be refused all the same.
        if departures.iter().any(|departure| departure.need == Need::Impossible) {
            continue;
        }
        for Departure { node, need, value, is_whole, .. } in departures {
            let Some(origin) = places.entry(*node).or_insert_with(|| written.place_of(*node)).clone() else { continue };
            let demand = demands.entry((origin, need.clone())).or_default();
            demand.values.push(value);
            demand.documents.insert(index);
            demand.is_whole |= is_whole;
        }
    }
    demands.sort_by_cached_key(|(origin, need), _| match need {
        Need::SeveralBranches => usize::MAX - origin.pointer.len(),
        _ => 0,
    });
    demands
}

fn repair(
    loaded: &Loaded,
    written: &mut WrittenFiles<'_>,
    overlay: &mut OverlayFile,
    origin: &Origin,
    need: &Need,
    demand: &Demand<'_>,
) -> Option<Repair> {
    let before = written.value(origin)?.clone();
    let mut after = before.as_object()?.clone();
    let reason = relax::relax(&mut after, written.dialect(origin), &origin.pointer, need, &demand.values)?;
    if demand.is_whole && relax::asserts_nothing(&after) || Some(&after) == before.as_object() {
        return None;
    }
    let (after, documents) = (Value::Object(after), demand.documents.len());
    let description = format!("{reason}, for {documents} document{}", if documents == 1 { "" } else { "s" });
    let file: Option<&PathBuf> = loaded.graph[origin.file].path.as_ref().filter(|_| origin.file.0 != 0);
    for (target, effect) in actions::between(written.path(origin), &before, &after, overlay.can_copy()) {
        let mut action = Map::new();
        action.insert("target".to_owned(), target.into());
        action.insert("description".to_owned(), description.as_str().into());
        action
            .extend(overlay.address_of(file, &loaded.graph.files[0]).map(|address| (FILE.to_owned(), address.into())));
        action.extend([effect]);
        overlay.push(action);
    }
    written.set(origin, after);
    let name = file.map(|path| path.to_string_lossy()).unwrap_or_default();
    Some(Repair { place: format!("{name}#{}", origin.pointer), reason, documents })
}
