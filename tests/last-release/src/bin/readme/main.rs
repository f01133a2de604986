mod order;

use exactify_runtime::serde_json;
use order::Order;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let order = Order::builder().sku("TEA-0042").quantity(3).build()?;
    assert_eq!(serde_json::to_string(&order)?, r#"{"sku":"TEA-0042","quantity":3}"#);

    let error = Order::from_json(r#"{"sku": "TEA-0042", "quantity": 0}"#).unwrap_err();
    assert_eq!(error.to_string(), "/quantity: 0 is below the minimum 1 (line 1, column 33)");
    assert_eq!(Order::errors(r#"{"sku": "tea", "quantity": 0}"#).len(), 2);
    Ok(())
}
