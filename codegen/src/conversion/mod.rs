//! How a document of one version becomes one of the next, and whether every document does.

mod digits;
mod edits;
mod guards;
mod new_names;
mod parts;
mod preimage;
mod tables;
mod version_members;

use std::path::Path;

use exactify_runtime::__private::conversion::{Step, convert};
use serde_json::Value;

pub(crate) use self::edits::{Edits, key_of};
pub(crate) use self::parts::{Part, parts, schemas_of};
use self::tables::EditTable;
pub(crate) use self::version_members::version_members;
use crate::config::Config;
use crate::error::{Error, Problem};
use crate::generate::analyse;
use crate::load::{Files, Loaded, load_into};
use crate::plan::{Form, Plan, Shape};
use crate::schema::{Graph, NodeId};
use crate::solve::{Answer, Solver, Term, dedup};

/// The solver's steps for one proof. A clock would make the generated code depend on the machine.
const FUEL: usize = 2_000_000;

/// A module's schemas, and where to read them.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub config: &'a Config,
    pub files: &'a dyn Files,
}

impl Version<'_> {
    /// An input's name from the configuration's folder, which may have moved between the versions.
    pub fn label<'i>(&self, input: &'i str) -> &'i str {
        Path::new(input).strip_prefix(&self.config.base).ok().and_then(Path::to_str).unwrap_or(input)
    }
}

pub(crate) struct Conversion {
    /// The old root type, and the new.
    pub roots: [Root; 2],
    /// The first renames and removes members, by the old schema. The second fills them in, by the new.
    tables: [EditTable; 2],
    pub proof: Proof,
}

pub(crate) struct Root {
    /// Its path in its module.
    pub path: String,
    /// False for an alias of another crate's type, such as a `Vec`, for which no trait can be implemented.
    pub is_declared: bool,
}

/// Of the claim that every old document converts.
pub(crate) enum Proof {
    Holds,
    /// The solver has found this document, which does not convert.
    Refuted(Value),
    /// There is no proof, for this reason.
    Missing(String),
}

/// Both versions in one graph.
pub(crate) struct Pair {
    pub graph: Graph,
    pub old: NodeId,
    pub new: NodeId,
}

impl Pair {
    /// The first schema of each version, and whether each has only that one. A description has many.
    pub fn load([old, new]: [Version<'_>; 2]) -> Result<(Self, bool), Error> {
        let first = |loaded: &Loaded| loaded.subjects.first().map_or(NodeId::ANYTHING, |subject| subject.node);
        let old = load_into(Graph::new(), old.config, old.files)?;
        let (old_root, has_one_root) = (first(&old), only_root(&old).is_some());
        let mut new = load_into(old.graph, new.config, new.files)?;
        dedup::lower_unevaluated(&mut new.graph);
        let (new_root, has_one_root) = (first(&new), has_one_root && only_root(&new).is_some());
        Ok((Self { graph: new.graph, old: old_root, new: new_root }, has_one_root))
    }

    /// Fails if `edits` name what the schemas lack, or cannot be told from the documents where to apply.
    pub fn tables(&self, edits: &Edits) -> Result<[EditTable; 2], Error> {
        let [old, new] = edits.resolve(self)?;
        let tables = [EditTable::new(&self.graph, self.old, &old)?, EditTable::new(&self.graph, self.new, &new)?];
        new_names::expect_declared(&self.graph, self.new, &tables[0])?;
        Ok(tables)
    }

    fn proof(mut self, tables: &[EditTable; 2]) -> Proof {
        let Some(converting) = preimage::converting(&mut self.graph, self.new, tables) else {
            let reason = "a keyword such as `maxProperties` or `uniqueItems` depends on a member that is edited";
            return Proof::Missing(reason.to_owned());
        };
        dedup::merge(&mut self.graph, None);
        match Solver::default().solve(&self.graph, &[Term::Is(self.old), Term::IsNot(converting.node)], FUEL) {
            Answer::Found(document) => Proof::Refuted(document),
            Answer::Unknown => Proof::Missing("there is neither a proof nor a witness".to_owned()),
            Answer::Empty => {
                digits::first_loss(&self.graph, self.old, &converting).map_or(Proof::Holds, Proof::Missing)
            }
        }
    }
}

fn only_root(loaded: &Loaded) -> Option<NodeId> {
    if let [only] = &loaded.subjects[..] { Some(only.node) } else { None }
}

impl Conversion {
    /// `None` if either version has no root type, or several.
    pub fn new(versions: [Version<'_>; 2], edits: &Edits) -> Result<Option<Self>, Error> {
        let [old, new] = versions.map(|version| analyse(version.config, version.files));
        let (old, new) = (old?, new?);
        let (Some(old_root), Some(new_root)) = (root(&old), root(&new)) else {
            if *edits == Edits::default() {
                return Ok(None);
            }
            let message = "`renamed`, `dropped` and `filled` need one root type in each version";
            return Err(Problem::new(message).help("name one schema, as in `path = \"FILE#/POINTER\"`").into());
        };
        let (pair, _) = Pair::load(versions)?;
        let tables = pair.tables(edits)?;
        let mut proof = pair.proof(&tables);
        let has_users_type = new.1.types.iter().any(|ty| matches!(ty.shape, Shape::Custom { .. }));
        if old.1.config.tolerant && matches!(proof, Proof::Holds) {
            proof = Proof::Missing("a tolerant type may hold what its schema refuses".to_owned());
        } else if has_users_type && matches!(proof, Proof::Holds) {
            proof = Proof::Missing("a type of your own may refuse what the schema accepts".to_owned());
        }
        Ok(Some(Self { roots: [old_root, new_root], tables, proof }))
    }

    pub fn always_works(&self) -> bool {
        matches!(self.proof, Proof::Holds)
    }

    pub fn tables(&self) -> [Vec<&[Step<String>]>; 2] {
        self.tables.each_ref().map(EditTable::rows)
    }

    /// `document` after the edits, whether or not the new version accepts it.
    pub fn edit(&self, document: &Value) -> Result<Value, exactify_runtime::Error> {
        let [first, second] = self.tables();
        convert(document, [&first, &second])
    }
}

fn root((loaded, plan): &(Loaded, Plan)) -> Option<Root> {
    let id = *plan.by_node.get(&only_root(loaded)?)?;
    let is_declared = matches!(plan[plan.underlying(id)].form, Form::Newtype | Form::Declared);
    Some(Root { path: plan.path_of(id)?, is_declared })
}
