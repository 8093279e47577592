//! A Postgres server with its data in a folder of ours. It refuses to run as root, so there it runs as `nobody`.

use std::{
    fs,
    os::unix::fs::chown,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use nix::{
    sys::signal::Signal,
    unistd::{Uid, User},
};
use sqlx::{AssertSqlSafe, Connection, PgConnection};

use super::{Launch, Process, install, ports, process::with_retries};
use crate::sandbox::files;

/// Whether a [`Postgres`] server's data must survive a crash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Durability {
    Durable,
    /// Nothing is flushed to disk or vacuumed, which suits tests.
    Disposable,
}

/// A running Postgres server. Dropping it stops the server.
pub struct Postgres {
    process: Process,
    /// A connection URL without the database.
    server_url: String,
}

impl Postgres {
    /// Starts it on the data in `dir`, which it makes the first time.
    pub async fn start(dir: &Path, durability: Durability) -> Result<Self> {
        let user = unprivileged_user()?;
        let installation =
            Installation { bin: install::postgres_programs(user.as_ref()).await?, dir: dir.to_owned(), user };
        files::create_dir(dir)?;
        let password = files::lasting_secret(&dir.join("password"))?;
        if !dir.join("data").exists() {
            installation.initialise().await?;
        }
        with_retries(|| installation.serve(&password, durability)).await
    }

    /// The URL of the database `name`, which it creates unless it exists.
    pub async fn database(&self, name: &str) -> Result<String> {
        let mut connection = PgConnection::connect(&format!("{}/postgres", self.server_url)).await?;
        let existing = sqlx::query("SELECT FROM pg_database WHERE datname = $1").bind(name);
        if existing.fetch_optional(&mut connection).await?.is_none() {
            let create = format!("CREATE DATABASE \"{}\"", name.replace('"', "\"\""));
            sqlx::query(AssertSqlSafe(create)).execute(&mut connection).await?;
        }
        connection.close().await?;
        Ok(format!("{}/{name}", self.server_url))
    }

    /// Fails if the server has ended.
    pub fn check(&mut self) -> Result<()> {
        self.process.check()
    }
}

fn unprivileged_user() -> Result<Option<User>> {
    if !Uid::effective().is_root() {
        return Ok(None);
    }
    User::from_name("nobody")?.context("Postgres cannot run as root, and there is no user nobody").map(Some)
}

/// Where a Postgres server's programs and data are, and the user that runs it.
struct Installation {
    bin: PathBuf,
    dir: PathBuf,
    user: Option<User>,
}

impl Installation {
    /// Whether Postgres gets the folder as an open descriptor. `nobody` may be unable to enter the folders
    /// above it, such as /root.
    fn is_handed(&self) -> bool {
        self.user.is_some() && cfg!(target_os = "linux")
    }

    /// The path by which Postgres reaches `name` in the folder.
    fn path(&self, name: &str) -> PathBuf {
        if self.is_handed() { Path::new(Launch::HANDED_FOLDER).join(name) } else { self.dir.join(name) }
    }

    fn launch(&self, program: &str) -> Result<Launch> {
        let mut launch = Launch::new(&self.bin.join(program), Signal::SIGINT).clean_env().env("LC_ALL", "C");
        if let Some(user) = &self.user {
            launch = launch.user(user);
        }
        if self.is_handed() { launch.hand_folder(&self.dir) } else { Ok(launch) }
    }

    async fn initialise(&self) -> Result<()> {
        if let Some(user) = &self.user {
            for path in [self.dir.clone(), self.dir.join("password")] {
                chown(&path, Some(user.uid.as_raw()), Some(user.gid.as_raw()))
                    .with_context(|| format!("cannot give {} to {}", path.display(), user.name))?;
            }
        }
        // Made under another name, so that an interrupted start leaves nothing that looks complete.
        let draft = self.dir.join("draft");
        if draft.exists() {
            fs::remove_dir_all(&draft)?;
        }
        self.launch("initdb")?
            .args(["--username=sutler", "--auth=password", "--encoding=UTF8", "--locale=C", "--no-sync"])
            .args([Path::new("--pwfile"), &self.path("password"), Path::new("--pgdata"), &self.path("draft")])
            .spawn(&self.log())?
            .finish()
            .await?;
        Ok(fs::rename(draft, self.dir.join("data"))?)
    }

    async fn serve(&self, password: &str, durability: Durability) -> Result<Postgres> {
        let port = ports::lasting_port(&self.dir.join("port"))?;
        let mut settings =
            vec!["--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--max_connections=400"];
        if durability == Durability::Disposable {
            settings.extend(["--fsync=off", "--synchronous_commit=off", "--full_page_writes=off"]);
            // It would start a process each minute for every database that a test has ever made.
            settings.push("--autovacuum=off");
        }
        let mut process = self
            .launch("postgres")?
            .args([Path::new("-D"), &self.path("data")])
            .args(["-p", &port.to_string()])
            .args(settings)
            .spawn(&self.log())?;
        let server_url = format!("postgres://sutler:{password}@127.0.0.1:{port}");
        let url = format!("{server_url}/postgres");
        let answers = || async { PgConnection::connect(&url).await?.close().await };
        process.until_ready(|| async { answers().await.is_ok() }).await?;
        Ok(Postgres { process, server_url })
    }

    /// The log file. It is outside the folder, because root should not write where `nobody` could have left a
    /// symbolic link.
    fn log(&self) -> PathBuf {
        self.dir.with_extension("log")
    }
}
