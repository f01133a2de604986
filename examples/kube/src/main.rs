//! Reads, edits and stores a Gateway through `kube::Api`, against a stand-in for an API server on this machine.

mod server;

include!(concat!(env!("OUT_DIR"), "/gateways.rs"));

use kube::api::PostParams;
use kube::{Api, Client, Config, ResourceExt};

const GATEWAYS: &str = "/apis/gateway.networking.k8s.io/v1/namespaces/shop/gateways";

const EDGE: &str = r#"{
    "apiVersion": "gateway.networking.k8s.io/v1",
    "kind": "Gateway",
    "metadata": { "name": "edge", "namespace": "shop", "resourceVersion": "7" },
    "spec": {
        "gatewayClassName": "envoy",
        "listeners": [{ "name": "web", "port": 443, "protocol": "HTTPS", "tls": { "mode": "Terminate" } }]
    }
}"#;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stored = [(format!("{GATEWAYS}/edge"), EDGE.to_owned()), (format!("{GATEWAYS}/bad"), EDGE.replace("443", "0"))];
    let address = server::start(stored.into())?;
    let client = Client::try_from(Config::new(format!("http://{address}").parse()?))?;
    let gateways: Api<v1::Gateway> = Api::namespaced(client, "shop");

    let mut gateway = gateways.get("edge").await?;
    for listener in gateway.spec.listeners.iter() {
        println!("{} listens for {} on port {}", gateway.name_any(), listener.protocol, listener.port);
    }

    gateway.labels_mut().insert("team".to_owned(), "checkout".to_owned());
    let gateway = gateways.replace("edge", &PostParams::default(), &gateway).await?;
    assert_eq!(gateway.labels()["team"], "checkout");
    // This CRD says nothing of `tls`, and it is still there.
    assert!(gateway.spec.listeners[0].extra.contains_key("tls"));

    let error = gateways.get("bad").await.expect_err("the port 0 is below the minimum");
    println!("bad is refused: {error}");
    Ok(())
}
