//! Whether reads, leases, scrapes and pruning slow down as the database grows. Two databases take turns under the same load.

use std::time::Duration;

use anyhow::{Result, ensure};
use sqlx::AssertSqlSafe;
use sutler::{
    model::Secret,
    store::{self, Keyring, LeaseRequest, Next, Store},
};

use crate::{
    Options,
    http::Http,
    load::{self, CONNECTIONS},
    report::{Report, Samples, Target::AtMost, Unit::Milliseconds},
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

/// Each has as many instances as the others. The developer sees one, in the middle of the alphabet.
const PROJECTS: usize = 100;
/// Each is sent by an admin and by the developer. What each finds is spread thinly over the whole
/// table, and the last three find nothing.
const FILTERS: [&str; 11] = [
    "project=p050&environment=dev",
    "environment=prod",
    "blueprint=postgres",
    "blueprint=storage-account&version=0.9.0",
    "phase=Failed",
    "label=team%3Dt7",
    "",
    "phase=Ready",
    "phase=Degraded",
    "blueprint=unused",
    "label=unused",
];
/// Small, so that both sizes fill each page.
const PAGE: usize = 10;
/// How many jobs are due, at either size.
const BACKLOG: usize = 5000;
/// The copies' operations are older than this, and their events are not.
const RETENTION: Duration = Duration::from_secs(90 * 24 * 3600);

/// A database of one size, and the clients that put load on it.
struct SeededDatabase {
    sutler: Replica,
    admin: Http,
    store: Store,
    instances: usize,
    _testbed: Testbed,
}

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    // With fewer, a project would lack some of the values that the lists ask for.
    let count = options.count(1_000_000).max(100_000);
    let sizes = [SeededDatabase::new(options, count).await?, SeededDatabase::new(options, count / 10).await?];
    let mut p99: [[Samples; 2]; 5] = Default::default();
    for _ in 0..options.repeats {
        for (size, seeded) in sizes.iter().enumerate() {
            p99[0][size].push(load::sustain(async |n| seeded.get(n).await).await?.p99());
            p99[1][size].push(load::sustain(async |n| seeded.list(n).await).await?.p99());
            p99[2][size].push(load::sustain_timed(CONNECTIONS, async |_| seeded.lease().await).await?.p99());
            p99[3][size].push(load::repeat(async || seeded.scrape().await).await?.p99());
            p99[4][size].push(load::repeat(async || prune(&seeded.store).await).await?.p99());
        }
    }
    for (work, [large, small]) in
        ["GET", "Filtered list", "Queue claim", "/metrics", "Pruning"].into_iter().zip(p99)
    {
        let (work, baseline) =
            (format!("{work} with {count} instances, p99"), format!("{} instances", count / 10));
        report.compare(&work, Milliseconds, large.median(), (&baseline, small.median()), AtMost(1.5));
    }
    Ok(())
}

impl SeededDatabase {
    /// Copies the rows of one real instance.
    async fn new(options: &Options, instances: usize) -> Result<Self> {
        let mut testbed = Testbed::start(options, Operators::Simulated).await?;
        Replica::start(&testbed, "all").await?.provision(InstanceRequest::THROUGH_ASO, "model", 1).await?;
        testbed.sandbox.stop_operators().await?;
        let fill = include_str!("fill.sql")
            .replace(":instances", &instances.to_string())
            .replace(":due", &BACKLOG.to_string())
            .replace(":projects", &PROJECTS.to_string());
        sqlx::raw_sql(AssertSqlSafe(fill)).execute(&testbed.database).await?;
        let sutler = Replica::start(&testbed, "api").await?;
        let admin = Http::new(&sutler.url, &testbed.sandbox.tokens.admin, None)?;
        // Leasing reads no secret, so any key will do.
        let keyring = Keyring::new([("unused".to_owned(), Secret::new(rand::random()))])?;
        let url = Secret::new(testbed.sandbox.database_url.clone());
        let store = Store::open(&url, u32::try_from(CONNECTIONS + 2).ok(), keyring).await?;
        // A service that had grown to this size would have been pruning and folding all along.
        store.connect().await?.fold_instance_counts().await?;
        prune(&store).await?;
        for settle in ["VACUUM FULL instance_counts", "VACUUM ANALYZE", "CHECKPOINT"] {
            sqlx::raw_sql(settle).execute(&testbed.database).await?;
        }
        Ok(Self { sutler, admin, store, instances, _testbed: testbed })
    }

    /// Any instance at all, in an order that no cache can follow.
    async fn get(&self, number: usize) -> Result<()> {
        let n = number * 7919 % self.instances;
        let project = format!("p{:03}", n % PROJECTS);
        let environment = if (n / PROJECTS).is_multiple_of(50) { "prod" } else { "dev" };
        let request = InstanceRequest { project: &project, environment, ..InstanceRequest::THROUGH_ASO };
        self.admin.get(&request.path(&format!("copy-{n}"))).await.map(drop)
    }

    async fn list(&self, number: usize) -> Result<()> {
        let (filter, is_admin) = (FILTERS[number / 2 % FILTERS.len()], number.is_multiple_of(2));
        let caller = if is_admin { &self.admin } else { &self.sutler.api };
        let page = caller.get(&format!("/v1/instances?limit={PAGE}&{filter}")).await?;
        let (is_empty, should_be) = (page.starts_with(br#"{"items":[]"#), FILTERS[8..].contains(&filter));
        ensure!(is_empty == should_be, "the filter {filter} found the wrong instances");
        Ok(())
    }

    async fn scrape(&self) -> Result<()> {
        let metrics = self.admin.get("/metrics").await?;
        ensure!(str::from_utf8(&metrics)?.contains("sutler_queue_depth"), "a scrape gave up on Postgres");
        Ok(())
    }

    /// Times one request for leases. The jobs then go back to the end of the backlog.
    async fn lease(&self) -> Result<Duration> {
        let mut db = self.store.connect().await?;
        let request = LeaseRequest { slots: 8, per_project: 8, running: &[], lease: Duration::from_secs(15) };
        let (leased, took) = load::timed(async { Ok(db.lease_jobs(request).await?) }).await?;
        ensure!(!leased.leases.is_empty(), "no job was leased from the backlog");
        for lease in leased.leases {
            db.release(&lease, Next::Wait(Duration::ZERO)).await?;
        }
        Ok(took)
    }
}

/// One round, as a worker makes it. Nothing is left to remove, so this is the cost of looking.
async fn prune(store: &Store) -> Result<()> {
    store.connect().await?.prune(store::now() - RETENTION).await?;
    let mut db = store.begin().await?;
    db.remove_stale_references().await?;
    Ok(db.commit().await?)
}
