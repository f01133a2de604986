//! All the glue that a client needs, for any operation.

use exactify_runtime::{Operation, OperationResponse, http};

pub struct Client {
    pub base: String,
    pub transport: reqwest::Client,
}

impl Client {
    pub async fn send<O: Operation>(&self, operation: &O) -> Result<O::Response, Box<dyn std::error::Error>> {
        let mut request = operation.to_http()?;
        *request.uri_mut() = format!("{}{}", self.base, request.uri()).parse()?;
        let answer = self.transport.execute(request.try_into()?).await?;

        let mut response = http::Response::new(());
        (*response.status_mut(), *response.headers_mut()) = (answer.status(), answer.headers().clone());
        let body = answer.bytes().await?;
        Ok(O::Response::from_http(response.map(|()| body))?)
    }
}
