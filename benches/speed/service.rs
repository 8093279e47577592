//! A `sutler serve` process, and what a developer asks of it.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use http::Method;
use nix::sys::signal::Signal;
use serde_json::{Value, json};
use sutler::sandbox::servers::{Launch, Process, free_port};

use crate::{http::Http, load, testbed::Testbed};

/// A running replica, which stops when this is dropped.
pub struct Replica {
    pub url: String,
    /// Signed in as a developer, so each request is checked against the project's members.
    pub api: Http,
    process: Process,
}

/// Where instances go, and of which blueprint.
#[derive(Clone, Copy)]
pub struct InstanceRequest<'a> {
    pub project: &'a str,
    pub environment: &'a str,
    pub blueprint: &'a str,
}

impl InstanceRequest<'_> {
    pub const THROUGH_ASO: Self = Self { project: "demo", environment: "dev", blueprint: "storage-account" };
    pub const THROUGH_ARM: Self = Self { environment: "dev-arm", ..Self::THROUGH_ASO };

    pub fn path(&self, name: &str) -> String {
        format!("/v1/projects/{}/environments/{}/instances/{name}", self.project, self.environment)
    }
}

impl Replica {
    /// It has the sandbox's config, and logs at its default level.
    pub async fn start(testbed: &Testbed, role: &str) -> Result<Self> {
        let port = free_port()?;
        let address = format!("127.0.0.1:{port}");
        let mut process = Launch::new(Path::new(env!("CARGO_BIN_EXE_sutler")), Signal::SIGTERM)
            .clean_env()
            .args(["serve", "--role", role, "--listen", &address, "--config"])
            .args([&testbed.sandbox.config])
            .spawn(&testbed.path(&format!("{role}-{port}.log")))?;
        let url = format!("http://{address}");
        let api = Http::new(&url, &testbed.sandbox.tokens.developer, None)?;
        process.until_ready(|| async { api.get("/readyz").await.is_ok() }).await?;
        Ok(Self { url, api, process })
    }

    /// Requests a new instance. Returns the path of its operation.
    pub async fn create(&self, request: InstanceRequest<'_>, name: &str) -> Result<String> {
        self.put(&request.path(name), &json!({ "blueprint": request.blueprint }), 201).await
    }

    /// Returns the path of the operation. It fails unless the answer has `status`.
    pub async fn put(&self, path: &str, body: &Value, status: u16) -> Result<String> {
        let answer = self.api.send(Method::PUT, path, "application/json", body).await?;
        ensure!(answer.status() == status, "{path} answered {}", answer.status());
        let operation = answer.headers().get("operation-location").context("no operation")?.to_str()?.into();
        answer.bytes().await?;
        Ok(operation)
    }

    /// Requests instances named `PREFIX-0` and onwards.
    pub async fn create_many(
        &self,
        request: InstanceRequest<'_>,
        prefix: &str,
        count: usize,
    ) -> Result<Vec<String>> {
        load::each(0..count, async |number| self.create(request, &format!("{prefix}-{number}")).await).await
    }

    /// Waits for the operation to succeed.
    pub async fn await_success(&self, operation: &str) -> Result<()> {
        for _ in 0..load::WAIT_TIMEOUT.as_secs() / 30 {
            let answer = self.api.get_json(&format!("{operation}?wait=30")).await?;
            if answer["status"] != "Queued" && answer["status"] != "Running" {
                ensure!(answer["status"] == "Succeeded", "an operation did not succeed: {answer}");
                return Ok(());
            }
        }
        anyhow::bail!("gave up waiting for {operation}")
    }

    pub async fn await_all(&self, operations: &[String]) -> Result<()> {
        load::each(operations, async |operation| self.await_success(operation).await).await.map(drop)
    }

    pub async fn provision(&self, request: InstanceRequest<'_>, prefix: &str, count: usize) -> Result<()> {
        self.await_all(&self.create_many(request, prefix, count).await?).await
    }

    pub fn pid(&self) -> String {
        self.process.pid().to_string()
    }

    /// The most that it has had resident, in megabytes.
    pub fn peak_memory(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.pid()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
        Ok(peak.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
    }
}
