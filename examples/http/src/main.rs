//! An axum server and a reqwest client of one description, talking on loopback.

mod client;
mod server;
mod tracker;

mod api {
    include!(concat!(env!("OUT_DIR"), "/tracker.rs"));
}

use api::Issue;
use api::operations::{CreateIssue, ListIssues, create_issue, list_issues::Response};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let base = format!("http://{}", listener.local_addr()?);
    tokio::spawn(axum::serve(listener, server::router()).into_future());
    let client = client::Client { base, transport: reqwest::Client::builder().no_proxy().build()? };

    for title in ["First", "Second"] {
        let create = CreateIssue::builder().project("a/b?").body(Issue::builder().title(title).build()?).build()?;
        assert_eq!(client.send(&create).await?, create_issue::Response::NoContent);
    }
    match client.send(&ListIssues::builder().project("a/b?").limit(1).build()?).await? {
        Response::Ok { body } => assert_eq!(body.iter().map(|issue| &*issue.title).collect::<Vec<_>>(), ["Second"]),
        other => return Err(format!("{other:?}").into()),
    }
    assert!(matches!(client.send(&ListIssues::builder().project("a").build()?).await?, Response::NotFound { .. }));

    // The types cannot write a bad request, so this one goes around them.
    let refusal = client.transport.get(format!("{}/projects/a/issues?limit=0", client.base)).send().await?;
    assert_eq!(refusal.status(), 400);
    println!("{}", refusal.text().await?);
    Ok(())
}
