//! Random schemas of every draft. Names and values come from small pools, so that keywords collide often.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const DRAFTS: [&str; 5] = [
    "http://json-schema.org/draft-04/schema#",
    "http://json-schema.org/draft-06/schema#",
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2019-09/schema",
    "https://json-schema.org/draft/2020-12/schema",
];
const NAMES: [&str; 12] = ["a", "b", "kind", "a", "b", "kind", "x-c", "type", "extra", "map", "A", "build"];
const TAGS: [&str; 3] = ["on", "off", "Self"];
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const KEY_PATTERNS: [&str; 5] = ["^x-", "^[a-b]$", "a", "^[A-Z]", "^.{4,}$"];
const PATTERNS: [&str; 12] = [
    "^[a-c]+$",
    "^o",
    "f$",
    r"^\d{2,3}$",
    r"^(ab|c)*$",
    r"\bon\b",
    r"^[^a]\S?$",
    r"^(?!on)\w+$",
    r"^(.)\1$",
    r"^\p{Lu}",
    "a.{9}$",
    r"^(\w+\.)?\w{1,3}$",
];
const FORMATS: [&str; 9] = ["date", "date-time", "time", "uuid", "ipv4", "duration", "json-pointer", "uri", "unknown"];
/// The anchors of a resource: on the whole of it, and on a definition inside it.
const ANCHORS: [&str; 2] = ["whole", "leaf"];
const DEFINITIONS: usize = 3;

/// Makes the parts of one schema.
struct Maker {
    rng: Rng,
    /// An index into [`DRAFTS`].
    draft: usize,
    /// Whether each definition has an `$id` of its own, so that dynamic references have a scope to search.
    is_dynamic: bool,
}

/// Where a subschema is.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    /// The first definition that it may refer to without making a loop on one value.
    first_definition: usize,
    /// Whether it is for a member or an item, and so may refer to any schema that encloses it.
    is_in_part: bool,
}

pub fn random_schema(seed: u64) -> Value {
    let mut rng = Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let draft = [0, 1, 2, 2, 3, 4, 4, 4][rng.usize(..8)];
    let mut maker = Maker { draft, is_dynamic: draft >= 3 && seed.is_multiple_of(3), rng };
    let definitions = (0..DEFINITIONS).map(|index| {
        let (name, place) = (format!("d{index}"), Place { depth: 2, first_definition: index + 1, is_in_part: false });
        let definition = maker.resource(&name, place);
        (name, definition)
    });
    let definitions: Map<_, _> = definitions.collect();
    let mut root = maker.resource("root", Place { depth: 0, first_definition: 0, is_in_part: false });
    root["$schema"] = DRAFTS[draft].into();
    root["definitions"] = definitions.into();
    root
}

impl Maker {
    fn pick<T: Clone>(&mut self, pool: &[T]) -> T {
        pool[self.rng.usize(..pool.len())].clone()
    }

    /// From one to `most` different items of `pool`.
    fn some<T: Clone + PartialEq>(&mut self, pool: &[T], most: usize) -> Vec<T> {
        let mut picked = Vec::new();
        for _ in 0..self.rng.usize(1..=most) {
            let next = self.pick(pool);
            picked.extend((!picked.contains(&next)).then_some(next));
        }
        picked
    }

    fn values(&mut self, most: usize) -> Vec<Value> {
        let pool = [
            json!("on"),
            json!("off"),
            json!("Self"),
            json!(""),
            json!(0),
            json!(2),
            json!(2.5),
            json!(null),
            json!(true),
            json!([1]),
            json!({ "a": 1 }),
        ];
        let pool = if self.rng.bool() { &pool[..3] } else { &pool[..] };
        self.some(pool, most)
    }

    /// A subschema for the same value as the schema at `place`, such as a branch.
    fn same_value(&mut self, place: Place) -> Value {
        self.schema(Place { depth: place.depth + 1, ..place })
    }

    /// A subschema for a member or an item.
    fn part(&mut self, place: Place) -> Value {
        self.schema(Place { depth: place.depth + 1, first_definition: 0, is_in_part: true })
    }

    fn schema(&mut self, place: Place) -> Value {
        match self.rng.u8(..16) {
            0 if self.draft > 0 => self.rng.bool().into(),
            1..=3 if place.first_definition < DEFINITIONS => {
                let prefix = if self.is_dynamic { "" } else { "#/definitions/" };
                json!({ "$ref": format!("{prefix}d{}", self.rng.usize(place.first_definition..DEFINITIONS)) })
            }
            4..=7 if self.is_dynamic && place.is_in_part => match self.draft {
                3 => json!({ "$recursiveRef": "#" }),
                _ => json!({ "$dynamicRef": format!("{}#{}", self.pick(&["", "", "d0", "d2"]), self.pick(&ANCHORS)) }),
            },
            _ => self.keywords(place),
        }
    }

    /// The root or a definition. Where references are dynamic, it has anchors that may override those of the others.
    fn resource(&mut self, name: &str, place: Place) -> Value {
        let mut schema = self.keywords(place);
        if !self.is_dynamic {
            return schema;
        }
        schema["$id"] = format!("https://example.com/{name}").into();
        let is_overriding = |maker: &mut Self| maker.rng.u8(..4) > 0;
        if self.draft == 3 {
            schema["$recursiveAnchor"] = is_overriding(self).into();
            return schema;
        }
        let [whole, leaf] = ANCHORS;
        let keyword = |maker: &mut Self| if is_overriding(maker) { "$dynamicAnchor" } else { "$anchor" };
        schema[keyword(self)] = whole.into();
        schema["$defs"][leaf] = self.keywords(Place { depth: 3, ..place });
        schema["$defs"][leaf][keyword(self)] = leaf.into();
        schema
    }

    fn keywords(&mut self, place: Place) -> Value {
        let mut schema = json!({});
        let is_leaf = place.depth >= 3;
        let kind = self.pick(if is_leaf {
            &TYPES[..5]
        } else {
            &["integer", "number", "string", "array", "array", "object", "object", "object", "object", "", "", ""]
        });
        match self.rng.u8(..8) {
            _ if kind.is_empty() => {}
            0 => {}
            1 => schema["type"] = self.some(&[kind, kind, "null", "string", "integer"], 3).into(),
            _ => schema["type"] = kind.into(),
        }
        for _ in 0..self.rng.usize(usize::from(!is_leaf)..4) {
            let more = match kind {
                _ if !is_leaf && (kind.is_empty() || self.rng.u8(..4) == 0) => self.logic(place),
                "array" => self.array(place),
                "object" => self.object(place),
                _ => self.scalar(kind),
            };
            more.as_object().into_iter().flatten().for_each(|(keyword, value)| schema[keyword] = value.clone());
        }
        schema
    }

    fn scalar(&mut self, kind: &str) -> Value {
        let limit = self.pick(&[json!(0), json!(1), json!(-2), json!(2.5), json!(10)]);
        match (kind, self.rng.u8(..7)) {
            (_, 0) => json!({ "enum": self.values(4) }),
            (_, 1) => json!({ self.pick(&["const", "default"]): self.values(1)[0] }),
            ("string", 2 | 3) => json!({ self.pick(&["minLength", "maxLength"]): self.rng.usize(..5) }),
            ("string", 4) => json!({ "format": self.pick(&FORMATS) }),
            ("string", _) => json!({ "pattern": self.pick(&PATTERNS) }),
            (_, 2) => json!({ "multipleOf": self.pick(&[json!(2), json!(3), json!(0.5), json!(0.1)]) }),
            (_, 3) if self.draft == 0 => json!({ "minimum": limit, "exclusiveMinimum": true }),
            (_, 3) => json!({ self.pick(&["exclusiveMinimum", "exclusiveMaximum"]): limit }),
            _ => json!({ self.pick(&["minimum", "maximum"]): limit }),
        }
    }

    fn array(&mut self, place: Place) -> Value {
        let (tuple, rest) = if self.draft == 4 { ("prefixItems", "items") } else { ("items", "additionalItems") };
        match self.rng.u8(..9) {
            0 | 1 => json!({ "items": self.part(place) }),
            2 => json!({ tuple: [self.part(place), self.part(place)] }),
            3 => json!({ tuple: [self.part(place)], rest: self.closing(place) }),
            4 => json!({ "uniqueItems": true }),
            5 => {
                json!({ "contains": self.part(place), self.pick(&["minContains", "maxContains", "x-none"]): self.rng.usize(..3) })
            }
            6 => json!({ "unevaluatedItems": self.closing(place) }),
            _ => json!({ self.pick(&["minItems", "maxItems"]): self.rng.usize(..4) }),
        }
    }

    /// A subschema for the members or items that are left over.
    fn closing(&mut self, place: Place) -> Value {
        if self.rng.bool() { false.into() } else { self.part(place) }
    }

    fn properties(&mut self, place: Place) -> Map<String, Value> {
        self.some(&NAMES, 3).into_iter().map(|name| (name.to_owned(), self.part(place))).collect()
    }

    fn object(&mut self, place: Place) -> Value {
        match self.rng.u8(..15) {
            0..=2 => json!({ "properties": self.properties(place) }),
            3 | 4 => json!({ "properties": self.properties(place), "required": self.some(&NAMES, 2) }),
            5 | 6 => json!({ "additionalProperties": self.closing(place) }),
            7 => {
                json!({ "patternProperties": { self.pick(&KEY_PATTERNS): self.part(place), self.pick(&KEY_PATTERNS): self.part(place) } })
            }
            8 => json!({ self.pick(&["minProperties", "maxProperties"]): self.rng.usize(..4) }),
            9 => json!({ "propertyNames": self.scalar("string") }),
            10 => {
                let (names, schema) = if self.draft < 3 {
                    ("dependencies", "dependencies")
                } else {
                    ("dependentRequired", "dependentSchemas")
                };
                if self.rng.bool() {
                    json!({ names: { self.pick(&NAMES): self.some(&NAMES, 2) } })
                } else {
                    json!({ schema: { self.pick(&NAMES): self.same_value(place) } })
                }
            }
            11 => json!({ "unevaluatedProperties": self.closing(place) }),
            _ => self.tagged(place),
        }
    }

    /// An object whose other members depend on `kind`.
    fn tagged(&mut self, place: Place) -> Value {
        let (as_conditions, inner) = (self.rng.bool(), Place { depth: place.depth + 1, ..place });
        let cases = self.some(&TAGS, 4).into_iter().map(|tag| {
            let mut test = json!({ "properties": { "kind": { "enum": [tag] } }, "required": ["kind"] });
            let mut then = json!({ "properties": self.properties(inner), "required": self.some(&NAMES[..2], 2) });
            if self.rng.bool() {
                then.as_object_mut().and_then(|keywords| keywords.remove("required"));
            }
            if as_conditions {
                return json!({ "if": test, "then": then, self.pick(&["else", "x-none", "x-none"]): { "properties": self.properties(inner) } });
            }
            then["properties"]["kind"] = test["properties"]["kind"].take();
            then
        });
        let cases: Vec<Value> = cases.collect();
        let mut properties = self.properties(inner);
        properties.insert(
            "kind".to_owned(),
            if self.rng.u8(..4) == 0 { json!({ "type": "string" }) } else { json!({ "enum": TAGS }) },
        );
        json!({ "properties": properties, "required": ["kind"], if as_conditions { "allOf" } else { self.pick(&["oneOf", "anyOf"]) }: cases })
    }

    /// A `oneOf` whose branches overlap, with another in a member or an item.
    fn nested_overlap(&mut self, place: Place) -> Value {
        let strings = self.some(&PATTERNS[..4], 3).into_iter().map(|it| json!({ "type": "string", "pattern": it }));
        let others = [json!({ "type": "string", "maxLength": 2 }), self.keywords(Place { depth: 3, ..place })];
        let inner = json!({ "oneOf": strings.chain(others).collect::<Vec<_>>() });
        let (name, other) = (self.pick(&NAMES[..2]), self.pick(&NAMES[2..]));
        let part = if self.rng.u8(..4) == 0 { json!({ "type": "array", "items": inner }) } else { inner };
        json!({ "oneOf": [
            { "type": "object", "required": [name], "properties": { name: part } },
            { "type": "object", "required": [other], "properties": self.properties(place) },
        ] })
    }

    fn logic(&mut self, place: Place) -> Value {
        match self.rng.u8(..9) {
            8 => self.nested_overlap(place),
            0 => json!({ "not": self.same_value(place) }),
            1 => {
                json!({ "if": self.same_value(place), "then": self.same_value(place), self.pick(&["else", "x-none"]): self.same_value(place) })
            }
            2 => json!({ self.pick(&["oneOf", "anyOf"]): [{ "type": "null" }, self.same_value(place)] }),
            _ => {
                json!({ self.pick(&["oneOf", "anyOf", "allOf"]): (0..self.rng.usize(1..4)).map(|_| self.same_value(place)).collect::<Vec<_>>() })
            }
        }
    }
}
