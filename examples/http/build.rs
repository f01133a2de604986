fn main() -> Result<(), exactify::Error> {
    exactify::Config::new().schema("tracker.yaml").operations(true).compile()
}
