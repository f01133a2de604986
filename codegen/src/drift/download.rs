//! Downloads one file.

use std::time::Duration;

use ureq::Agent;
use ureq::config::Config;

use crate::document::read_limited;

const MAX_REDIRECTS: u32 = 10;

/// The body that `address` serves, or why there is none.
pub(super) fn download(address: &str, timeout: Duration) -> Result<Vec<u8>, String> {
    get(&config(address, timeout).into(), address)
}

fn config(address: &str, timeout: Duration) -> Config {
    Agent::config_builder()
        .timeout_global(Some(timeout))
        .max_redirects(MAX_REDIRECTS)
        .https_only(address.starts_with("https://"))
        .user_agent(concat!("exactify/", env!("CARGO_PKG_VERSION")))
        .build()
}

fn get(agent: &Agent, address: &str) -> Result<Vec<u8>, String> {
    let request = agent.get(address).header("Accept", "application/schema+json, application/json, */*;q=0.1");
    let response = request.call().map_err(|error| match error {
        ureq::Error::RequireHttpsOnly(target) => format!("it redirects to {target}, which is not https"),
        error => error.to_string(),
    })?;
    if response.status() != 200 {
        return Err(format!("http status: {}", response.status().as_u16()));
    }
    let bytes = read_limited(response.into_body().into_reader()).map_err(|error| error.to_string())?;
    // By content, since static hosts label JSON as HTML too.
    match encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1024)]).0.trim_start().starts_with('<') {
        true => Err("the answer is an HTML page, not a schema".to_owned()),
        false => Ok(bytes),
    }
}

#[cfg(test)]
mod tests {
    use ureq::unversioned::resolver::DefaultResolver;
    use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport};

    use super::*;

    /// A server in memory, since a real one for https would need a certificate that the command trusts.
    /// `/to/ADDRESS` redirects to that address, and any other path has a schema.
    #[derive(Debug)]
    struct Server;

    #[derive(Debug)]
    struct Connection(LazyBuffers);

    impl Connector for Server {
        type Out = Connection;

        fn connect(&self, _: &ConnectionDetails<'_>, _: Option<()>) -> Result<Option<Connection>, ureq::Error> {
            Ok(Some(Connection(LazyBuffers::new(4096, 4096))))
        }
    }

    impl Transport for Connection {
        fn buffers(&mut self) -> &mut dyn Buffers {
            &mut self.0
        }

        fn transmit_output(&mut self, amount: usize, _: NextTimeout) -> Result<(), ureq::Error> {
            let request = String::from_utf8_lossy(&self.0.output()[..amount]).into_owned();
            let answer = match request.split(' ').nth(1).unwrap().strip_prefix("/to/") {
                Some(target) => format!("HTTP/1.1 302 Found\r\nLocation: {target}\r\nContent-Length: 0\r\n\r\n"),
                None => "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\n{}".to_owned(),
            };
            self.0.input_append_buf()[..answer.len()].copy_from_slice(answer.as_bytes());
            self.0.input_appended(answer.len());
            Ok(())
        }

        fn await_input(&mut self, _: NextTimeout) -> Result<bool, ureq::Error> {
            Ok(!self.0.input().is_empty())
        }

        fn is_open(&mut self) -> bool {
            false
        }

        fn is_tls(&self) -> bool {
            true
        }
    }

    #[test]
    fn a_redirect_never_leads_from_https_to_http() {
        let follow = |from: &str, to: &str| {
            let address = format!("{from}://127.0.0.1/to/{to}://127.0.0.1/schema");
            get(
                &Agent::with_parts(config(&address, Duration::from_secs(60)), Server, DefaultResolver::default()),
                &address,
            )
        };
        for (from, to) in [("https", "https"), ("http", "https"), ("http", "http")] {
            assert_eq!(follow(from, to), Ok(b"{}".to_vec()));
        }
        assert_eq!(follow("https", "http").unwrap_err(), "it redirects to http://127.0.0.1/schema, which is not https");
    }
}
