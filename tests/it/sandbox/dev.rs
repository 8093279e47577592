//! `sutler dev`, run as a user runs it.

use std::{
    ffi::OsStr,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sutler::sandbox::{
    files,
    servers::{Launch, Process, postgres_programs},
};

use super::aks;
use crate::{
    platform::command::{Ran, command},
    support::{Client, Instance, Objects, azure_types, eventually, scratch_dir, unique},
};

/// One run of `sutler dev`.
pub struct Dev {
    process: Process,
    dir: PathBuf,
    log: PathBuf,
}

pub fn launch(dir: &Path) -> Launch {
    let launch = Launch::new(Path::new(env!("CARGO_BIN_EXE_sutler")), Signal::SIGTERM);
    launch.args(["dev", "--listen", "127.0.0.1:0", "--latency", "0s", "--dir"]).args([dir])
}

/// As on a machine that has Postgres and a shell's tools, but neither Kubernetes nor an installer.
pub async fn without_kubernetes(launch: Launch) -> Launch {
    let tools = scratch_dir();
    let postgres = postgres_programs(None).await.unwrap().join("postgres");
    for program in [which::which("sleep").unwrap(), postgres] {
        std::os::unix::fs::symlink(&program, tools.join(program.file_name().unwrap())).unwrap();
    }
    launch.env("PATH", tools).env("SUTLER_CACHE", scratch_dir())
}

impl Dev {
    pub fn spawn(launch: Launch, dir: &Path) -> Self {
        let log = dir.with_extension(unique());
        Self { process: launch.spawn(&log).unwrap(), dir: dir.to_owned(), log }
    }

    /// Returns `dev.json` once the sandbox says that it is ready.
    pub async fn ready(&mut self) -> Value {
        let log = self.log.clone();
        self.process.until_ready(|| async { files::tail(&log, 50).contains("curl") }).await.unwrap();
        serde_json::from_str(&files::read(&self.dir.join("dev.json")).unwrap()).unwrap()
    }

    fn output(&self) -> String {
        files::read(&self.log).unwrap()
    }

    pub async fn failure(mut self) -> String {
        assert_eq!(self.process.wait().await.unwrap().code(), Some(1), "{}", self.output());
        self.output()
    }

    /// The programs that work in the sandbox's folder, as each of its servers does. None without /proc.
    pub fn servers(&self) -> Vec<String> {
        let dir = self.dir.canonicalize().unwrap();
        let processes =
            Path::new("/proc").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let ours = processes
            .filter(|process| process.join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(&dir)));
        ours.filter_map(|process| Some(files::read(&process.join("comm")).ok()?.trim().to_owned())).collect()
    }

    pub async fn stop(&mut self, signal: Signal) {
        assert!(!cfg!(target_os = "linux") || self.servers().contains(&"postgres".to_owned()));
        self.process.signal(signal).unwrap();
        assert_eq!(
            self.process.wait().await.unwrap().success(),
            signal != Signal::SIGKILL,
            "{}",
            self.output()
        );
        eventually("the servers to end", async || self.servers(), Vec::is_empty).await;
    }
}

pub fn orders(summary: &Value, environment: &str) -> Instance {
    let client = Client::new(summary["url"].as_str().unwrap());
    client.with_token(summary["tokens"]["developer"].as_str().unwrap()).instance(
        "demo",
        environment,
        "orders",
    )
}

/// An admin's view of the cluster that a kubeconfig names, once it answers.
pub async fn objects(kubeconfig: impl AsRef<Path>, namespace: &str) -> Objects {
    let kubeconfig = serde_json::from_str(&files::read(kubeconfig.as_ref()).unwrap()).unwrap();
    Objects::once_ready(&aks::access(&kubeconfig), namespace).await
}

#[tokio::test]
async fn the_printed_curl_line_provisions_and_the_state_outlasts_a_kill() {
    let dir = scratch_dir().join("sandbox");
    let mut first = Dev::spawn(launch(&dir), &dir);
    let summary = first.ready().await;
    assert_eq!(dir.join("dev.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(Dev::spawn(launch(&dir), &dir).failure().await.contains("another sandbox is running"));
    assert!(dir.join("dev.json").exists());

    let output = first.output();
    let curl = output.lines().find(|line| line.trim_start().starts_with("curl")).unwrap();
    let pasted =
        tokio::process::Command::new("sh").args(["-c", curl]).env("no_proxy", "*").output().await.unwrap();
    assert!(pasted.status.success(), "{pasted:?}");
    let made = orders(&summary, "dev").wait_phase("Ready").await;
    assert_eq!(made["variant"], "aso");
    let is_priced = |it: &Value| it["cost"]["pricedAt"].is_string();
    let priced = orders(&summary, "dev").wait_until("an estimate", is_priced).await;
    assert_eq!(priced["cost"]["basis"], "Made-up sandbox prices");
    first.stop(Signal::SIGKILL).await;

    let mut second = Dev::spawn(launch(&dir), &dir);
    let orders = orders(&second.ready().await, "dev");
    let updated = orders
        .provision(json!({ "blueprint": "storage-account", "parameters": { "accessTier": "Cool" } }))
        .await;
    assert_eq!((&updated["id"], &updated["outputs"]), (&made["id"], &made["outputs"]));
    orders.destroy().await;
    second.stop(Signal::SIGINT).await;
    assert!(!dir.join("dev.json").exists());
}

#[tokio::test]
async fn with_only_postgres_it_says_so_and_seeds_for_a_service_started_by_hand() {
    let dir = scratch_dir().join("sandbox");
    let mut dev = Dev::spawn(without_kubernetes(launch(&dir).args(["--no-service"])).await, &dir);
    let summary = dev.ready().await;
    assert!(summary["kubeconfig"].is_null());
    let config = std::fs::read_to_string(summary["config"].as_str().unwrap()).unwrap();
    assert!(config.contains("protectGroupContents: true"), "{config}");
    assert!(
        dev.output().contains("ARM alone") && dev.output().contains("Get micromamba"),
        "{}",
        dev.output()
    );

    let serve = Launch::new(Path::new(env!("CARGO_BIN_EXE_sutler")), Signal::SIGKILL);
    let serve = serve.args(["serve", "--config", summary["config"].as_str().unwrap()]);
    let mut service = serve.spawn(&dir.with_extension("serve")).unwrap();
    let address = summary["url"].as_str().unwrap().trim_start_matches("http://");
    service.until_ready(|| async { tokio::net::TcpStream::connect(address).await.is_ok() }).await.unwrap();
    assert_eq!(
        orders(&summary, "dev").provision(json!({ "blueprint": "storage-account" })).await["variant"],
        "arm"
    );
    drop(service);
    dev.stop(Signal::SIGTERM).await;
}

#[tokio::test]
async fn a_start_that_fails_says_why_and_leaves_no_server() {
    let scratch = scratch_dir();
    let (dir, crd) = (scratch.join("sandbox"), scratch.join("crd.yaml"));
    let start = || Dev::spawn(launch(&dir).args([OsStr::new("--crds"), crd.as_os_str()]), &dir);
    assert!(start().failure().await.contains("crd.yaml"));

    std::fs::write(&crd, "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n").unwrap();
    let mut dev = start();
    dev.process.wait().await.unwrap();
    eventually("the servers to end", async || dev.servers(), Vec::is_empty).await;
    assert!(dev.failure().await.contains("cannot install a CRD"));
}

#[tokio::test]
async fn with_azure_types_the_simulated_azure_refuses_what_they_lack_when_strict() {
    let dir = scratch_dir().join("sandbox");
    let launch = launch(&dir).args(["--strict-azure-types", "--azure-types"]).args([azure_types::widgets()]);
    let mut dev = Dev::spawn(without_kubernetes(launch).await, &dir);
    let orders = orders(&dev.ready().await, "dev");
    orders.put(json!({ "blueprint": "storage-account" })).await.assert(201);
    let failed = orders.wait_phase("Failed").await;
    assert!(failed["status"].to_string().contains("the Azure types have no Microsoft."), "{failed}");
    dev.stop(Signal::SIGTERM).await;
}

#[tokio::test]
#[ignore = "takes a minute, so scripts/soak runs it"]
async fn the_commands_that_the_doctor_page_gives_for_the_sandbox_succeed() {
    let folder = scratch_dir();
    let dir = folder.join(".sutler");
    let mut dev = Dev::spawn(launch(&dir), &dir);
    objects(dev.ready().await["targets"]["apps"]["kubeconfig"].as_str().unwrap(), "").await;
    let page = include_str!("../../../docs/operating/doctor.md");
    let commands: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("sutler ")).collect();
    assert_eq!(commands.len(), 2);
    for line in commands {
        Ran::of(&mut command(&folder, line)).await.exits(0);
    }
    dev.stop(Signal::SIGTERM).await;
}
