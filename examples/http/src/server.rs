//! All the glue that a server needs, for any operation.

use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{Request, StatusCode, request::Parts};
use axum::response::{IntoResponse, Response};

use crate::api::operations;
use crate::tracker::Tracker;

pub fn router() -> axum::Router {
    axum::Router::new().fallback(handle).with_state(Arc::new(Tracker::default()))
}

async fn handle(State(tracker): State<Arc<Tracker>>, head: Parts, body: Bytes) -> Response {
    match operations::Request::from_http(Request::from_parts(head, body)).map(|request| tracker.answer(request)) {
        Ok(Ok(response)) => response.map(Body::from),
        // What the server was about to send breaks its own description.
        Ok(Err(_)) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        Err(faults) => faults.to_http().map(Body::from),
    }
}
