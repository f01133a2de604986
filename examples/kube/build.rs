fn main() -> Result<(), exactify::Error> {
    exactify::Config::new().schema("gateways.yaml").kube(true).compile()
}
