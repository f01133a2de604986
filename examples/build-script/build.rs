fn main() -> Result<(), exactify::Error> {
    exactify::Config::new()
        .schema("schemas/order.schema.json")
        .schema("schemas/customer.schema.yaml")
        .schema("schemas/common.schema.json")
        .rename_type("/properties/lines/items", "OrderLine")
        .compile()
}
