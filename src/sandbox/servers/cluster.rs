//! A Kubernetes control plane with no nodes: etcd, the API server, and the controllers that deletion needs.

use std::path::{Path, PathBuf};

use anyhow::Result;
use nix::sys::signal::Signal;
use serde_json::json;

use super::{KubernetesPrograms, Launch, Process, ports, process::with_retries};
use crate::sandbox::{
    files,
    kubernetes::{Access, Kube},
};

const API_SERVER_FLAGS: [&str; 17] = [
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    "--service-cluster-ip-range=127.1.0.0/24",
    "--tls-cert-file=server.crt",
    "--tls-private-key-file=server.key",
    "--token-auth-file=tokens.csv",
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://127.0.0.1",
    "--service-account-key-file=accounts.pub",
    "--service-account-signing-key-file=accounts.key",
    "--disable-admission-plugins=ServiceAccount",
    "--audit-policy-file=audit-policy.json",
    "--audit-log-path=audit.log",
    "--audit-log-maxsize=100",
    "--audit-log-maxbackup=1",
    "--profiling=false",
];

const CONTROLLER_MANAGER_FLAGS: [&str; 6] = [
    "--kubeconfig=kubeconfig",
    "--controllers=garbage-collector-controller,namespace-controller,clusterrole-aggregation-controller",
    "--secure-port=0",
    "--leader-elect=false",
    "--kube-api-qps=200",
    "--kube-api-burst=400",
];

/// A running Kubernetes control plane. Dropping it stops its servers.
pub struct Cluster {
    // Fields drop in this order, each before what it depends on.
    controller_manager: Option<Process>,
    api_server: Option<Process>,
    etcd: Process,
    etcd_url: String,
    port: u16,
    access: Access,
    extra_flags: Vec<String>,
    programs: KubernetesPrograms,
    dir: PathBuf,
}

impl Cluster {
    /// Starts etcd and the API server on the state in `dir`. Call [`Self::collect_garbage`] once the CRDs are in.
    pub async fn start(programs: &KubernetesPrograms, dir: &Path) -> Result<Self> {
        Self::start_with(programs, dir, &[]).await
    }

    /// As [`Self::start`], with more flags for the API server.
    pub(super) async fn start_with(
        programs: &KubernetesPrograms,
        dir: &Path,
        flags: &[String],
    ) -> Result<Self> {
        let identity = Identity::lasting(dir)?;
        with_retries(|| Self::try_start(programs, dir, &identity, flags)).await
    }

    async fn try_start(
        programs: &KubernetesPrograms,
        dir: &Path,
        identity: &Identity,
        flags: &[String],
    ) -> Result<Self> {
        let (etcd, etcd_url) = start_etcd(&programs.etcd, dir).await?;
        let port = ports::lasting_port(&dir.join("port"))?;
        let access = identity.access(port);
        files::write_private(
            &dir.join("tokens.csv"),
            format!("{},admin,admin,system:masters\n", access.token),
        )?;
        let mut cluster = Self {
            controller_manager: None,
            api_server: None,
            etcd,
            etcd_url,
            port,
            access,
            extra_flags: flags.to_vec(),
            programs: programs.clone(),
            dir: dir.to_owned(),
        };
        files::write_private(&cluster.kubeconfig(), cluster.access.kubeconfig().to_string())?;
        cluster.start_api_server().await?;
        Ok(cluster)
    }

    /// How an admin reaches it.
    pub fn access(&self) -> &Access {
        &self.access
    }

    pub(super) fn port(&self) -> u16 {
        self.port
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.join("kubeconfig")
    }

    /// Has one audit event, as a line of JSON, for each request to change something.
    pub fn audit_log(&self) -> PathBuf {
        self.dir.join("audit.log")
    }

    /// Starts or restarts the controller manager, which runs the garbage collector. It then knows the current
    /// CRDs, which it would otherwise take half a minute to notice.
    pub fn collect_garbage(&mut self) -> Result<()> {
        self.controller_manager = None;
        let launch = self.launch(&self.programs.controller_manager).args(CONTROLLER_MANAGER_FLAGS);
        self.controller_manager = Some(launch.spawn(&self.dir.join("controller-manager.log"))?);
        Ok(())
    }

    /// Makes the cluster unreachable. Its objects and its address stay.
    pub fn stop_api_server(&mut self) {
        self.controller_manager = None;
        self.api_server = None;
    }

    pub async fn start_api_server(&mut self) -> Result<()> {
        let mut process = self
            .launch(&self.programs.api_server)
            .args(API_SERVER_FLAGS)
            .args(&self.extra_flags)
            .args([format!("--secure-port={}", self.port), format!("--etcd-servers={}", self.etcd_url)])
            .args(feature_gates(&self.programs.api_server).await)
            .spawn(&self.dir.join("api-server.log"))?;
        let kube = Kube::connect(&self.access).await?;
        process.until_ready(|| kube.is_ready()).await?;
        self.api_server = Some(process);
        Ok(())
    }

    /// Fails if one of the servers has ended.
    pub fn check(&mut self) -> Result<()> {
        self.etcd.check()?;
        self.api_server.iter_mut().chain(&mut self.controller_manager).try_for_each(Process::check)
    }

    /// Prepares a Kubernetes server, to be stopped with SIGKILL. These keep no state, and the API server
    /// would take many seconds to end on SIGTERM.
    fn launch(&self, program: &Path) -> Launch {
        launch_go(program, Signal::SIGKILL, &self.dir)
    }
}

/// Passes on `GOGC`, with which Go trades memory for time.
fn launch_go(program: &Path, stop: Signal, dir: &Path) -> Launch {
    let launch = Launch::new(program, stop).clean_env().current_dir(dir);
    std::env::var("GOGC").into_iter().fold(launch, |launch, percent| launch.env("GOGC", percent))
}

/// Turns off the features that need a newer etcd than conda-forge has. An API server refuses a gate that
/// it does not know, so only those that its help lists are named.
async fn feature_gates(api_server: &Path) -> Option<String> {
    let help = tokio::process::Command::new(api_server).arg("--help").output().await.ok()?;
    let help = String::from_utf8_lossy(&help.stdout);
    let known = ["WatchList", "SizeBasedListCostEstimate"]
        .into_iter()
        .filter(|gate| help.contains(&format!("{gate}=")));
    let gates: Vec<String> = known.map(|gate| format!("{gate}=false")).collect();
    (!gates.is_empty()).then(|| format!("--feature-gates={}", gates.join(",")))
}

async fn start_etcd(program: &Path, dir: &Path) -> Result<(Process, String)> {
    let port = ports::free_port()?;
    let (url, peer) =
        (format!("http://127.0.0.1:{port}"), format!("http://127.0.0.1:{}", ports::free_port()?));
    let mut process = launch_go(program, Signal::SIGTERM, dir)
        .args(["--name=sandbox", "--data-dir=etcd", "--heartbeat-interval=20", "--election-timeout=200"])
        .args([format!("--listen-client-urls={url}"), format!("--advertise-client-urls={url}")])
        .args([format!("--listen-peer-urls={peer}"), format!("--initial-advertise-peer-urls={peer}")])
        .args([format!("--initial-cluster=sandbox={peer}")])
        .spawn(&dir.join("etcd.log"))?;
    process
        .until_ready(|| async { tokio::net::TcpStream::connect(("127.0.0.1", port)).await.is_ok() })
        .await?;
    Ok((process, url))
}

/// An API server's certificate and key, in PEM, and its admin's token.
pub(super) struct Identity {
    pub certificate: String,
    pub key: String,
    token: String,
}

impl Identity {
    /// The one that an earlier run left in `dir`, or a new one.
    pub fn lasting(dir: &Path) -> Result<Self> {
        files::create_dir(dir)?;
        write_identity(dir)?;
        Ok(Self {
            certificate: files::read(&dir.join("server.crt"))?,
            key: files::read(&dir.join("server.key"))?,
            token: files::lasting_secret(&dir.join("token"))?,
        })
    }

    pub fn access(&self, port: u16) -> Access {
        let url = format!("https://127.0.0.1:{port}");
        Access { url, certificate: self.certificate.clone(), token: self.token.clone() }
    }
}

/// Writes the keys and the audit policy, the first time.
fn write_identity(dir: &Path) -> Result<()> {
    let write = |name: &str, contents: String| files::write_private(&dir.join(name), contents);
    if dir.join("server.crt").exists() {
        return Ok(());
    }
    let rule = json!({
        "level": "Metadata",
        "verbs": ["create", "update", "patch", "delete", "deletecollection"],
        "omitStages": ["ResponseStarted", "ResponseComplete"],
    });
    let rules = json!([{ "level": "None", "users": ["system:apiserver"] }, rule]);
    write(
        "audit-policy.json",
        json!({ "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules }).to_string(),
    )?;
    let accounts = rcgen::KeyPair::generate()?;
    write("accounts.key", accounts.serialize_pem())?;
    write("accounts.pub", accounts.public_key_pem())?;
    let server = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned(), "localhost".to_owned()])?;
    write("server.key", server.signing_key.serialize_pem())?;
    write("server.crt", server.cert.pem())
}
