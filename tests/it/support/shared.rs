//! What all the tests of one process share. Each part starts on first use and goes when the process ends.

use std::{
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::LazyLock,
    time::Duration,
};

use sutler::sandbox::{
    ChartRepository,
    azure::{Azure, Options},
    prices::PriceServer,
    servers::{Durability, Postgres},
};
use tokio::{runtime::Runtime, sync::OnceCell};

/// Runs `work` on a runtime that outlives each test's own, as shared servers and their clients need.
pub async fn in_background<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        tokio::runtime::Builder::new_multi_thread().worker_threads(4).enable_all().build().unwrap()
    });
    // What those threads print goes to the test that started them, so a panic's message is repeated here.
    RUNTIME.spawn(work).await.unwrap_or_else(|error| panic!("{error}"))
}

/// Eight random characters that are valid in any name.
pub fn unique() -> String {
    format!("t{:07x}", rand::random::<u32>() >> 4)
}

/// A new empty folder, which is removed once the test process has ended.
pub fn scratch_dir() -> PathBuf {
    // Statics are never dropped, so a child does the removing, when its standard input closes.
    static ROOT: LazyLock<(PathBuf, Child)> = LazyLock::new(|| {
        let root = tempfile::Builder::new().prefix("sutler-test-").tempdir().unwrap().keep();
        let janitor = Command::new("/bin/sh")
            .args(["-c", r#"read -r _; sleep 2; rm -rf "$0" || { sleep 5; rm -rf "$0"; }"#])
            .arg(&root)
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        (root, janitor.unwrap())
    });
    let dir = ROOT.0.join(unique());
    std::fs::create_dir(&dir).unwrap();
    dir
}

/// The URL of a new empty database.
pub async fn database() -> String {
    static POSTGRES: OnceCell<Postgres> = OnceCell::const_new();
    in_background(async {
        let start = || async {
            Postgres::start(&scratch_dir().join("postgres"), Durability::Disposable).await.unwrap()
        };
        POSTGRES.get_or_init(start).await.database(&unique()).await.unwrap()
    })
    .await
}

/// The simulated Azure. Work in a subscription of your own, from `add_subscription`.
pub async fn azure() -> &'static Azure {
    static AZURE: OnceCell<Azure> = OnceCell::const_new();
    in_background(AZURE.get_or_init(|| async {
        let options =
            Options { listen: ([127, 0, 0, 1], 0).into(), state_dir: scratch_dir(), latency: Duration::ZERO };
        Azure::start(options).await.unwrap()
    }))
    .await
}

/// A chart repository of the test's own. It has the stand-in charts, and whichever the test adds.
pub async fn chart_repository() -> ChartRepository {
    in_background(async { ChartRepository::start(&scratch_dir()).unwrap() }).await
}

/// A price server of the test's own, with the sandbox's made-up prices.
pub async fn price_server() -> PriceServer {
    in_background(async { PriceServer::start(&scratch_dir()).unwrap() }).await
}

/// The repository that takes the place of the catalog's in every test's config.
pub(super) async fn stand_in_charts() -> &'static ChartRepository {
    static CHARTS: OnceCell<ChartRepository> = OnceCell::const_new();
    in_background(CHARTS.get_or_init(chart_repository)).await
}
