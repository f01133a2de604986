//! Primitive integers as exact types, and what the runtime's numbers do beside primitives.

use exactify_runtime::{Error, Exact, Int, List, Rule, UInt};

#[test]
fn a_primitive_is_read_as_the_bounded_integer_of_its_range() {
    fn alike<Primitive: Exact, Bounded: Exact>() {
        let edges = [7, 8, 15, 16, 31, 32, 63, 64].into_iter().flat_map(|bits| [1i128 << bits, -(1 << bits)]);
        let near = edges.flat_map(|edge| [edge - 1, edge, edge + 1]).map(|number| number.to_string());
        for text in near.chain(["0", "-0", "1.0", "1.5", "1e2", "1e30", "null", "\"1\""].map(String::from)) {
            let text = format!("[{text}]");
            assert_eq!(
                List::<Primitive>::from_json(&text).and_then(|list| list.to_json()),
                List::<Bounded>::from_json(&text).and_then(|list| list.to_json())
            );
        }
    }
    alike::<u8, UInt<0, 255>>();
    alike::<u16, UInt<0, 65_535>>();
    alike::<u32, UInt<0, 4_294_967_295>>();
    alike::<u64, UInt>();
    alike::<i8, Int<-128, 127>>();
    alike::<i16, Int<-32_768, 32_767>>();
    alike::<i32, Int<-2_147_483_648, 2_147_483_647>>();
    alike::<i64, Int>();
}

#[test]
fn a_builder_checks_any_number_against_a_primitives_range() -> Result<(), Error> {
    assert_eq!(List::<u16>::new([80, 443])?, [80, 443]);
    assert_eq!(List::<i8>::new([-1.0])?, [-1]);
    assert_eq!(List::<u16>::new([70_000]).unwrap_err().rule(), Rule::Maximum);
    Ok(())
}
