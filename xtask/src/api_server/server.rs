//! A real `kube-apiserver` and `etcd` on loopback, for as long as a [`Server`] lives.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use crate::Result;

const INSTALL: &str = "conda-forge has both: run `micromamba create -p DIR -c conda-forge kubernetes-server=1.34 etcd`, \
    and put DIR/bin on the PATH";

pub struct Server {
    /// A client's configuration, with the address and the token.
    pub kubeconfig: PathBuf,
    address: String,
    token: String,
    agent: Agent,
    _processes: [Process; 2],
}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // It may have stopped by itself.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn spawn(program: &str, folder: &Path, arguments: &[String]) -> Result<Process> {
    let log = File::create(folder.join(format!("{program}.log")))?;
    let child = Command::new(program).args(arguments).current_dir(folder).stdout(log.try_clone()?).stderr(log).spawn();
    Ok(Process(
        child.map_err(|cause| format!("cannot run {program}: {cause}\nIt needs kube-apiserver and etcd. {INSTALL}"))?,
    ))
}

/// Tries `attempt` until it gives something, for a minute at most.
pub fn wait_for<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> Result<T> {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline {
        if let Some(found) = attempt() {
            return Ok(found);
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    Err(format!("{what} did not come within a minute").into())
}

impl Server {
    /// Its data and its logs go to `folder`, which is emptied first.
    pub fn start(folder: &Path) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        let folder = &fs::canonicalize(folder)?;
        let listeners = [(); 3].map(|()| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)));
        let [store, peer, port] = listeners.map(|listener| Ok::<_, std::io::Error>(listener?.local_addr()?.port()));
        let (store, peer, port) = (format!("http://127.0.0.1:{}", store?), peer?, port?);
        let token = format!("{:016x}{:016x}", RandomState::new().hash_one(0), RandomState::new().hash_one(1));
        fs::write(folder.join("tokens.csv"), format!("{token},admin,admin,system:masters\n"))?;

        let etcd = [
            format!("--listen-client-urls={store}"),
            format!("--advertise-client-urls={store}"),
            format!("--listen-peer-urls=http://127.0.0.1:{peer}"),
            "--unsafe-no-fsync".to_owned(),
        ];
        let settings = [
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--cert-dir=.",
            // It insists on a key for service accounts. The one that it makes for TLS serves.
            "--service-account-key-file=apiserver.key",
            "--service-account-signing-key-file=apiserver.key",
            "--service-account-issuer=https://127.0.0.1",
        ];
        let mut settings = settings.map(String::from).to_vec();
        settings.extend([format!("--etcd-servers={store}"), format!("--secure-port={port}")]);
        let processes = [spawn("etcd", folder, &etcd)?, spawn("kube-apiserver", folder, &settings)?];

        let (address, certificate) = (format!("https://127.0.0.1:{port}"), folder.join("apiserver.crt"));
        let agent = wait_for(&format!("the API server, whose log is in {},", folder.display()), || {
            let agent = trusting(&fs::read(&certificate).ok()?);
            let ready =
                agent.get(format!("{address}/readyz")).header("Authorization", format!("Bearer {token}")).call();
            (ready.ok()?.status() == 200).then_some(agent)
        })?;
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "contexts": [{ "name": "local", "context": { "cluster": "local", "user": "admin" } }],
            "clusters": [{ "name": "local", "cluster": { "server": address, "certificate-authority": certificate } }],
            "users": [{ "name": "admin", "user": { "token": token } }],
        });
        let kubeconfig = folder.join("kubeconfig");
        fs::write(&kubeconfig, config.to_string())?;
        Ok(Self { kubeconfig, address, token, agent, _processes: processes })
    }

    /// The status and the body of the answer.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Result<(u16, Value)> {
        let request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.address))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Content-Type", "application/json")
            .body(if body.is_null() { String::new() } else { body.to_string() })?;
        let mut response = self.agent.run(request)?;
        let text = response.body_mut().read_to_string()?;
        Ok((response.status().as_u16(), serde_json::from_str(&text).unwrap_or(text.into())))
    }
}

fn trusting(pem: &[u8]) -> Agent {
    let certificates = parse_pem(pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&certificates.collect::<Vec<_>>())).build();
    let config = Agent::config_builder().tls_config(tls).proxy(None).http_status_as_error(false);
    config.timeout_global(Some(Duration::from_secs(60))).build().into()
}
