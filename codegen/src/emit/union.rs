//! The tables of enums of values and enums of alternatives.

use serde_json::Value;

use super::literal::{json, kind_names, string};
use super::table::{Table, list};
use crate::lower::{Choice, OpenEnum, Payload, Type, Union, Variant};
use crate::schema::Kinds;

pub(super) fn of_values<T>(table: &'static str, name: &str, choices: &[Choice<T>], spell: fn(&T) -> String) -> Table {
    let rows = choices.iter().map(|choice| format!("{} = {},", choice.name, spell(&choice.value)));
    Table::new(table, [format!("{name};")].into_iter().chain(rows))
}

pub(super) fn open_enum(name: &str, OpenEnum { choices, other, conversions }: &OpenEnum) -> Table {
    let way = if conversions.is_checked { "try_from" } else { "from" };
    let head = match &conversions.plain {
        Type::String => format!("{name} as str, {way} String, {way} &str;"),
        integer => format!("{name} as integer, {way} {integer};"),
    };
    let spell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), string);
    let rows = choices.iter().map(|choice| format!("{} => {},", spell(&choice.value), choice.name));
    Table::new("open_enum", [head].into_iter().chain(rows).chain([format!("_ => {},", other.name)]))
}

pub(super) fn union(name: &str, Union { variants, tag, exclusive }: &Union) -> Table {
    let accepted = variants.iter().fold(Kinds::NONE, |all, variant| all | variant.kinds);
    let plain = [(Kinds::STRING, "Textual"), (Kinds::NUMBER, "Numeric"), (Kinds::BOOLEAN, "Boolean")];
    let markers: Vec<&str> =
        plain.iter().filter(|(kinds, _)| kinds.meets(accepted)).map(|&(_, marker)| marker).collect();
    let name = if markers.is_empty() { name.to_owned() } else { format!("{name}: {}", markers.join(" + ")) };
    let tag = tag.as_ref().map(|tag| format!("tag {}", string(tag)));
    let exclusive = (*exclusive != Kinds::NONE).then(|| format!("exclusive {}", kinds(*exclusive)));
    let head = list([name].into_iter().chain(tag).chain(exclusive)) + ";";
    Table::new("union", [head].into_iter().chain(variants.iter().map(row)))
}

fn row(Variant { name, kinds: types, tags, payload, .. }: &Variant) -> String {
    let payload = match payload {
        Payload::Other => return format!("_ if {} => {name},", kinds(*types)),
        Payload::Constant(value) => format!(" = {}", json(value)),
        Payload::Value { value, key, has_from, takes_plain } => {
            let held = key.as_ref().map_or("(value)".to_owned(), |key| format!(" {{ {}: value }}", string(key)));
            match (has_from, takes_plain) {
                (true, true) => format!("{held} built_from({})", value.held()),
                (true, false) => format!("{held} from({})", value.held()),
                (false, true) => format!("{held} built({})", value.held()),
                (false, false) => held,
            }
        }
    };
    let tags = if tags.is_empty() { String::new() } else { format!(" [{}]", list(tags.iter().map(json))) };
    format!("{}{tags} => {name}{payload},", kinds(*types))
}

fn kinds(kinds: Kinds) -> String {
    kind_names(kinds).join(" | ")
}
