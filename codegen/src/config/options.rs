//! Every option, declared once. To add one, add an entry here, and read its field where it applies.
//!
//! | Part of an entry | Gives |
//! | --- | --- |
//! | The doc comment | The documentation of the method |
//! | `Id = "name"` | Its [`OptionId`](super::OptionId), the flag `--name`, and the key `name` in `exactify.toml` |
//! | `field` | The field of [`Config`](super::Config), its kind, which says how a value is written, and its default if that is not the kind's |
//! | `method` | The method of `Config`, and the names of its parameters |
//! | `value`, `help` | The placeholder and the line in `--help`. A switch has no placeholder |
//!
//! The entries are sorted into [`Group`](super::Group)s, and `--help` lists them in this order.

/// Calls the macro `$then` with all the entries.
#[rustfmt::skip]
macro_rules! with_options { ($then:ident) => { $then! {
    Reading {
        /// Names the first schema's root type. The default comes from its `title`, or else its file name.
        RootType = "root-type" {
            field: root_type as Text,
            method: root_type(name),
            value: "NAME",
            help: "The name of the root type [default: from the schema's title, or else its file name]",
        }
        /// The draft of a schema that has no `$schema`. The default is 2020-12.
        Draft = "draft" {
            field: draft as Choice<Draft>,
            method: draft(draft),
            value: "DRAFT",
            help: "The draft of a schema without $schema [default: 2020-12]",
        }
        /// Whether formats are checked. By default they are.
        Formats = "formats" {
            field: formats as Choice<Formats>,
            method: formats(formats),
            value: "FORMATS",
            help: "Whether `format` is checked [default: assert]",
        }
        /// Reads references to addresses that start with `prefix` from `folder`.
        MapUrl = "map-url" {
            field: map_url as PathMap,
            method: map_url(prefix, folder),
            value: "PREFIX=DIR",
            help: "Read references under PREFIX from DIR; repeatable",
        }
        /// Edits an input by the OpenAPI Overlay in this file before it is read. It can be repeated.
        Overlay = "overlay" {
            field: overlay as PathList,
            method: overlay(path),
            value: "FILE",
            help: "Edit an input by this OpenAPI Overlay before it is read; repeatable",
        }
        /// Reads a schema that bends its draft as its author meant it, and warns of each repair.
        Lenient = "lenient" {
            field: lenient as Switch,
            method: lenient(yes),
            help: "Read a schema that bends its draft as its author meant, and warn of each repair",
        }
        /// What the types of an OpenAPI description are for, which decides whether a `readOnly` or `writeOnly` member
        /// can be required. By default they are for both, and neither can.
        Direction = "direction" {
            field: direction as Choice<Direction>,
            method: direction(direction),
            value: "DIRECTION",
            help: "What the types of an OpenAPI description are for [default: both]",
        }
        /// Whether the CEL rules of a CRD are enforced, and its `oneOf` and the like see defaults as they do. By default
        /// both hold. Without them a manifest gets the verdict of a plain schema validator.
        Cel = "cel" {
            field: cel as Switch = true, method: cel(yes),
            help: "Enforce the CEL rules of a CRD; --cel=false leaves them out [default: true]",
        }
    }
    Mapping {
        /// Changes nothing: there is one mapping, and 2 is its number. Any other is an error.
        Edition = "edition" {
            field: edition as Number,
            method: edition(number),
            value: "2",
            help: "Changes nothing; 2 is the only value",
        }
        /// Makes each named string, number and boolean a type of its own, and not an alias. By default it is.
        Newtypes = "newtypes" {
            field: newtypes as Switch = true,
            method: newtypes(yes),
            help: "A type of its own for each named scalar; --newtypes=false gives aliases [default: true]",
        }
        /// Keeps the members of maps, `extra` included, in the order in which they were read. By default they are.
        OrderedMaps = "ordered-maps" {
            field: ordered_maps as Switch = true,
            method: ordered_maps(yes),
            help: "Maps keep their order; --ordered-maps=false sorts them [default: true]",
        }
    }
    Shaping {
        /// Generates only this definition, given by its name or its pointer, and what it needs. It can be repeated. With
        /// [`operations`](Self::operations) it may also be an `operationId` or a tag.
        Only = "only" {
            field: only as List,
            method: only(definition),
            value: "NAME",
            help: "Generate only this definition, operation or tag, and what it needs; repeatable",
        }
        /// Reads documents that depart from the schema too, keeps all of them, and says where they depart.
        Tolerant = "tolerant" {
            field: tolerant as Switch,
            method: tolerant(yes),
            help: "Read documents that depart from the schema too, and keep what does not fit",
        }
        /// Gives each operation of an OpenAPI description a struct for its request and an enum for its responses.
        Operations = "operations" {
            field: operations as Switch,
            method: operations(yes),
            help: "Give each operation of a description types for its request and its responses",
        }
        /// Whether structs get builders. By default they do.
        Builders = "builders" {
            field: builders as Switch = true,
            method: builders(yes),
            help: "Give structs builders; --builders=false leaves them out [default: true]",
        }
        /// Marks structs `#[non_exhaustive]`, so that a new optional member breaks no other crate.
        NonExhaustive = "non-exhaustive" {
            field: non_exhaustive as Switch,
            method: non_exhaustive(yes),
            help: "Mark structs #[non_exhaustive]",
        }
        /// Names the type of the subschema at `pointer`. Equal subschemas that get one name share one type.
        RenameType = "rename-type" {
            field: rename_type as Map,
            method: rename_type(pointer, name),
            value: "POINTER=NAME",
            help: "Name the type at a JSON Pointer; equal subschemas with one name share a type",
        }
        /// Names the field of the property at `pointer`.
        RenameField = "rename-field" {
            field: rename_field as Map,
            method: rename_field(pointer, name),
            value: "POINTER=NAME",
            help: "Name the field of the property at a pointer",
        }
        /// Names a variant: `…/oneOf/1` for a branch, `…/enum/2` for a value by its index, or else `…/enum/VALUE`.
        RenameVariant = "rename-variant" {
            field: rename_variant as Map,
            method: rename_variant(pointer, name),
            value: "POINTER=NAME",
            help: "Name the variant of a branch (…/oneOf/1) or a value (…/enum/VALUE)",
        }
        /// Adds a derive to every struct and enum.
        Derive = "derive" {
            field: derive as List,
            method: derive(path),
            value: "PATH",
            help: "Add a derive to every struct and enum",
        }
        /// Adds a derive to the struct or enum at `pointer`.
        DeriveAt = "derive-at" {
            field: derive_at as ListMap,
            method: derive_at(pointer, path),
            value: "POINTER=PATH",
            help: "Add a derive to one type",
        }
        /// Adds an attribute, such as `#[must_use]`, to every struct and enum.
        Attribute = "attribute" {
            field: attribute as List,
            method: attribute(attribute),
            value: "#[…]",
            help: "Add an attribute to every struct and enum",
        }
        /// Adds an attribute to the struct or enum at `pointer`.
        AttributeAt = "attribute-at" {
            field: attribute_at as ListMap,
            method: attribute_at(pointer, attribute),
            value: "POINTER=#[…]",
            help: "Add an attribute to one type",
        }
        /// Uses your own type for the subschema at `pointer`. The type then decides what is accepted there.
        Replace = "replace" {
            field: replace as Map,
            method: replace(pointer, rust_type),
            value: "POINTER=TYPE",
            help: "Use your own type at a pointer; it then decides what is accepted there",
        }
        /// Uses your own type wherever a subschema has the `format`. The type then decides what is accepted there.
        ReplaceFormat = "replace-format" {
            field: replace_format as Map,
            method: replace_format(format, rust_type),
            value: "FORMAT=TYPE",
            help: "Use your own type for a format",
        }
        /// Honours `x-rust-type` for the crate `name`, of which you have `version`, or `*` for any.
        Crate = "crate" {
            field: crates as Map,
            method: with_crate(name, version),
            value: "NAME=VERSION",
            help: "Honour x-rust-type for a crate, of which you have VERSION (or * for any)",
        }
        /// Makes each resource of a CRD work with kube: its `metadata` is k8s-openapi's `ObjectMeta`, and it implements
        /// the traits of both crates. A copy of one of k8s-openapi's types converts to and from that.
        Kube = "kube" {
            field: kube as Switch, method: kube(yes),
            help: "Make a CRD's resources work with kube; the code then needs kube and k8s-openapi",
        }
        /// With [`kube`](Self::kube), uses k8s-openapi's own type wherever a CRD has a copy of one. That type then decides
        /// what is accepted there.
        CoreTypes = "core-types" {
            field: core_types as Switch, method: core_types(yes),
            help: "With --kube, use k8s-openapi's type wherever a CRD has a copy of one",
        }
    }
}}}

pub(super) use with_options;
