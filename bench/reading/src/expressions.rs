//! Seeded documents of `expression.schema.json`.

use fastrand::Rng;

/// Conditions up to five levels deep. Where keys are sorted, `op` is last.
pub fn documents(is_op_last: bool) -> Vec<String> {
    let mut writer = Writer { random: Rng::with_seed(1), is_op_last };
    (0..150).map(|index| writer.condition(1 + index % 5)).collect()
}

struct Writer {
    random: Rng,
    is_op_last: bool,
}

impl Writer {
    fn condition(&mut self, depth: usize) -> String {
        match self.random.u8(if depth == 0 { 4..9 } else { 0..8 }) {
            0..3 => self.apply(&["and", "or", "xor"], 2..5, depth, Self::condition),
            3 => self.apply(&["not", "maybe"], 1..2, depth, Self::condition),
            4 | 5 => self.apply(&["=", "<>", "<", "<=", ">", ">="], 2..3, depth, Self::operand),
            6 => self.apply(&["between", "outside"], 3..4, depth, Self::number),
            7 => self.apply(&["matches", "overlaps"], 1..4, depth, Self::operand),
            _ => self.random.bool().to_string(),
        }
    }

    fn operand(&mut self, depth: usize) -> String {
        match self.random.u8(if depth == 0 { 1..7 } else { 0..7 }) {
            0 => self.apply(&["length", "distance"], 1..3, depth, Self::operand),
            1..5 => self.number(depth),
            _ => self.text(depth),
        }
    }

    fn number(&mut self, depth: usize) -> String {
        match self.random.u8(if depth == 0 { 1..4 } else { 0..4 }) {
            0 => self.apply(&["+", "-", "*", "/"], 2..3, depth, Self::number),
            1 => self.random.u32(..1000).to_string(),
            _ => format!(r#"{{"property":"column_{}"}}"#, self.random.u8(..)),
        }
    }

    fn text(&mut self, depth: usize) -> String {
        match self.random.u8(if depth == 0 { 1..3 } else { 0..3 }) {
            0 => self.apply(&["lower", "upper"], 1..2, depth, Self::text),
            _ => format!(r#""value {}""#, self.random.u16(..)),
        }
    }

    fn apply(
        &mut self,
        ops: &[&str],
        count: std::ops::Range<usize>,
        depth: usize,
        argument: fn(&mut Self, usize) -> String,
    ) -> String {
        let op = format!(r#""op":"{}""#, ops[self.random.usize(..ops.len())]);
        let args: Vec<_> = (0..self.random.usize(count)).map(|_| argument(self, depth.saturating_sub(1))).collect();
        let args = format!(r#""args":[{}]"#, args.join(","));
        if self.is_op_last { format!("{{{args},{op}}}") } else { format!("{{{op},{args}}}") }
    }
}
