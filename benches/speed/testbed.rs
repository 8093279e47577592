//! A fresh sandbox: Postgres with fsync on, kube-apiserver, and the simulated Azure and operators.

use std::{net::Ipv4Addr, path::PathBuf, sync::LazyLock, time::Duration};

use anyhow::{Context, Result};
use http::Method;
use serde_json::Value;
use sqlx::{PgPool, postgres::PgPoolOptions};
use sutler::{
    blueprint::catalog,
    model::JsonMap,
    sandbox::{self, Sandbox, settings::demo_project},
};
use tempfile::TempDir;
use tokio::runtime::Runtime;

use crate::{Options, cluster::Cluster, http::Http, load, service::Replica};

/// The simulators run here, apart from the client's thread.
static SIMULATORS: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a runtime starts"));

/// Whether the sandbox runs its simulated operators.
#[derive(Clone, Copy, PartialEq)]
pub enum Operators {
    Simulated,
    Absent,
}

/// A running sandbox, with direct access to its cluster and its database.
pub struct Testbed {
    pub cluster: Cluster,
    pub database: PgPool,
    pub sandbox: Sandbox,
    dir: TempDir,
}

impl Testbed {
    /// With the built-in catalog, the project `demo`, and no replica running.
    pub async fn start(options: &Options, operators: Operators) -> Result<Self> {
        // The system's temporary folder may be in memory, where fsync costs nothing.
        let dir = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let settings = sandbox::Options {
            dir: dir.path().join("sandbox"),
            listen: (Ipv4Addr::LOCALHOST, sandbox::servers::free_port()?).into(),
            crds: options.crds.clone(),
            operators: operators == Operators::Simulated,
            latency: Duration::ZERO,
        };
        let start = move || SIMULATORS.block_on(Sandbox::start(&settings));
        let sandbox = tokio::task::spawn_blocking(start).await??;
        let cluster = Cluster::new(sandbox.cluster().context("the benchmark needs kube-apiserver")?)?;
        let database = PgPoolOptions::new().max_connections(2).connect_lazy(&sandbox.database_url)?;
        let testbed = Self { cluster, database, sandbox, dir };
        testbed.edit_config(|config| {
            config.retain(|key, _| key != "prices" || options.prices);
            config.extend(options.settings.clone().unwrap_or_default());
        })?;

        let replica = Replica::start(&testbed, "api").await?;
        for blueprint in catalog::all() {
            let path = format!("/v1/blueprints/{}/versions/{}", blueprint.name(), blueprint.version());
            testbed.as_admin(&replica, &path, blueprint.document()).await?;
        }
        testbed.add_project(&replica, "demo").await?;
        Ok(testbed)
    }

    /// It has no effect on a replica that is running.
    pub fn edit_config(&self, edit: impl FnOnce(&mut JsonMap)) -> Result<()> {
        let mut config = serde_saphyr::from_str(&sandbox::files::read(&self.sandbox.config)?)?;
        edit(&mut config);
        sandbox::files::write_private(&self.sandbox.config, serde_saphyr::to_string(&config)?)
    }

    /// As the servers themselves report them.
    pub async fn versions(&self) -> Result<String> {
        let postgres: String = sqlx::query_scalar("SHOW server_version").fetch_one(&self.database).await?;
        let kubernetes = self.cluster.api.get_json("/version").await?;
        let kubernetes = kubernetes["gitVersion"].as_str().context("kube-apiserver gave no version")?;
        Ok(format!("Postgres {postgres}, kube-apiserver {kubernetes}"))
    }

    pub async fn add_project(&self, replica: &Replica, name: &str) -> Result<()> {
        self.as_admin(replica, &format!("/v1/projects/{name}"), &demo_project(["dev", "dev-arm"])).await
    }

    pub async fn as_admin(&self, replica: &Replica, path: &str, body: &Value) -> Result<()> {
        let admin = Http::new(&replica.url, &self.sandbox.tokens.admin, None)?;
        admin.send_json(Method::PUT, path, body).await.map(drop)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub async fn count(&self, query: &'static str) -> Result<i64> {
        Ok(sqlx::query_scalar(query).fetch_one(&self.database).await?)
    }

    /// Waits until no job is due or being worked on.
    pub async fn until_idle(&self) -> Result<()> {
        let busy = "SELECT count(*) FROM queue WHERE lease IS NOT NULL OR run_at <= now()";
        load::until("the queue is idle", async || Ok(self.count(busy).await? == 0)).await
    }
}
