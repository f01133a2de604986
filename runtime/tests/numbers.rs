//! Primitive integers as exact types, and what the runtime's numbers do beside primitives.

use exactify_runtime::{Error, Exact, Int, Integer, List, Number, Rule, UInt};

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

#[test]
fn arithmetic_gives_the_primitive() -> Result<(), Error> {
    let (count, size) = (UInt::<1, 9>::new(4)?, UInt::<1>::new(10)?);
    assert_eq!([count + 1, 20 - count, count * size, size / count, size % 3], [5, 16, 40, 2, 1]);
    let mut total: u64 = [count, count].iter().sum();
    total += size;
    assert_eq!(total, 18);
    assert_eq!(UInt::<1, 9>::try_from(count * size).unwrap_err().rule(), Rule::Maximum);

    let (offset, ratio) = (<Integer>::from(-3), Number::<0, 1>::new(0.25)?);
    assert_eq!([-offset, offset * 2], [3, -6]);
    assert_eq!([ratio * 2.0, 1.0 - ratio, ratio * count.as_f64()], [0.5, 0.75, 1.0]);
    assert!(ratio > 0 && ratio < 0.5 && 4 == count && 0.25 == ratio);
    Ok(())
}

#[test]
fn a_conversion_that_may_not_fit_is_checked() -> Result<(), Error> {
    let length = UInt::<1, 300>::from_number("four".len())?;
    assert_eq!((usize::try_from(length)?, i128::from(length)), (4, 4));
    assert_eq!(u8::try_from("300".parse::<UInt>()?).unwrap_err().to_string(), "300 does not fit u8");
    assert_eq!(u64::try_from(<Integer>::from(-1)).unwrap_err().rule(), Rule::NumberRange);
    let refusals = ["x", "", "inf", "1.5", "0"].map(|text| text.parse::<UInt<1>>().unwrap_err().rule());
    assert_eq!(refusals, [Rule::Type, Rule::Type, Rule::Type, Rule::Type, Rule::Minimum]);
    Ok(())
}

/// Each line has a type that only inference gives, and one more implementation of a trait would make it ambiguous.
#[test]
fn the_types_of_literals_and_conversions_are_inferred() -> Result<(), Box<dyn std::error::Error>> {
    let (large, ratio): (UInt<1>, Number) = (5_000_000_000.try_into()?, 0.5.try_into()?);
    assert!(large == 5_000_000_000 && large > 4_000_000_000 && ratio == 0.5);
    assert!(7_u64 < large.into() && 7_u64 < "8".parse()? && 0.25_f64 < ratio.into());
    assert!(i128::from(3_u8) == <Integer>::from(3).into());
    Ok(())
}
