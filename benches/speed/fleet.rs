//! One replica brings up 10,000 instances: its fairness between projects, its memory, its writes once idle,
//! and how soon it serves a request after a restart.

use anyhow::{Result, ensure};

use crate::{
    Options,
    arm::with_calls,
    load::{self, millis},
    report::{
        Report, Samples,
        Target::AtMost,
        Unit::{Count, Megabytes, Milliseconds},
    },
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

const BUSY: InstanceRequest = InstanceRequest::THROUGH_ASO;
const QUIET: InstanceRequest = InstanceRequest { project: "quiet", ..BUSY };
const SINGLES_PER_REPEAT: u8 = 5;

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let testbed = Testbed::start(options, Operators::Simulated).await?;
    let sutler = Replica::start(&testbed, "all").await?;
    load::until("the worker has seen the cluster", async || {
        Ok(testbed.count("SELECT count(*) FROM clusters WHERE reachable").await? > 0)
    })
    .await?;
    report.state("Peak memory when empty", Megabytes, sutler.peak_memory()?, AtMost(45.0));

    let began = chrono::Utc::now();
    fairness(options, &testbed, &sutler, report).await?;
    let through_arm = sutler.create_many(InstanceRequest::THROUGH_ARM, "arm", options.count(200));
    let (through_arm, calls) =
        with_calls(&testbed, async { sutler.await_all(&through_arm.await?).await }).await;
    through_arm?;
    let made = usize::try_from(testbed.count("SELECT count(*) FROM instances").await?)?;
    let count = options.count(10_000).max(made);
    sutler.provision(InstanceRequest { blueprint: "resource-group", ..BUSY }, "more", count - made).await?;
    testbed.until_idle().await?;
    let seen = testbed.cluster.writes_since(began)? > 0 && calls.iter().any(|call| call.is_write());
    ensure!(seen, "the logs show no writes even while instances are made");

    let since = chrono::Utc::now();
    let (restarted, calls) = with_calls(&testbed, check_drift_and_restart(&testbed, sutler)).await;
    let (sutler, peak) = restarted?;
    report.state(&format!("Peak memory with {count} instances"), Megabytes, peak, AtMost(120.0));
    let ready = testbed.count("SELECT count(*) FROM instances WHERE phase = 'Ready'").await?;
    ensure!(usize::try_from(ready)? == count, "only {ready} of {count} instances are Ready");
    // ARM counts every POST as a write, also one that only reads.
    let writes =
        testbed.cluster.writes_since(since)? + calls.iter().filter(|call| call.method != "GET").count();
    report.state(
        "Writes to the cluster or ARM at rest, and across a restart",
        Count,
        writes as f64,
        AtMost(0.0),
    );
    restarts(options, &testbed, sutler, count, report).await
}

/// The milliseconds from PUT to Ready of one instance.
async fn time_one(sutler: &Replica, request: InstanceRequest<'_>, name: &str) -> Result<f64> {
    Ok(millis(load::timed(sutler.provision(request, name, 1)).await?.1))
}

/// The median of several, made one after another.
async fn time_singles(
    options: &Options,
    sutler: &Replica,
    request: InstanceRequest<'_>,
    prefix: &str,
) -> Result<f64> {
    let mut times = Samples::default();
    for number in 0..u16::from(options.repeats) * u16::from(SINGLES_PER_REPEAT) {
        times.push(time_one(sutler, request, &format!("{prefix}-{number}")).await?);
    }
    Ok(times.median())
}

/// The request is sent as soon as the replica is ready, and is in the project that has the fleet.
async fn restarts(
    options: &Options,
    testbed: &Testbed,
    sutler: Replica,
    count: usize,
    report: &mut Report,
) -> Result<()> {
    let idle = time_singles(options, &sutler, BUSY, "at-rest").await?;
    drop(sutler);
    let mut times = Samples::default();
    for run in 0..options.repeats {
        // Working off what the last restart queued would take a minute.
        let rest = sqlx::query("UPDATE queue SET run_at = now() + interval '1 hour', lease = NULL");
        rest.execute(&testbed.database).await?;
        let sutler = Replica::start(testbed, "all").await?;
        times.push(time_one(&sutler, BUSY, &format!("restarted-{run}")).await?);
    }
    let work = format!("A restarted worker's first instance, with {count} at rest");
    report.compare(&work, Milliseconds, times.median(), ("an idle one", idle), AtMost(3.0));
    Ok(())
}

async fn fairness(options: &Options, testbed: &Testbed, sutler: &Replica, report: &mut Report) -> Result<()> {
    testbed.add_project(sutler, QUIET.project).await?;
    sutler.provision(QUIET, "first", 1).await?;
    let idle = time_singles(options, sutler, QUIET, "idle").await?;

    let count = options.count(5000);
    let backlog = sutler.create_many(BUSY, "backlog", count).await?;
    let behind = time_singles(options, sutler, QUIET, "behind").await?;
    let waiting = testbed.count("SELECT count(*) FROM instances WHERE phase <> 'Ready'").await?;
    ensure!(
        usize::try_from(waiting)? > count / 2,
        "the backlog was mostly gone before the measurement ended"
    );
    let work = format!("One request from PUT to Ready, behind another project's {count}");
    report.compare(&work, Milliseconds, behind, ("an idle service", idle), AtMost(5.0));
    sutler.await_all(&backlog).await
}

/// Has every instance checked for drift, and again by a new process. Returns that, and the larger peak of memory.
async fn check_drift_and_restart(testbed: &Testbed, sutler: Replica) -> Result<(Replica, f64)> {
    let make_all_due =
        || sqlx::query("UPDATE queue SET run_at = now() WHERE lease IS NULL").execute(&testbed.database);
    make_all_due().await?;
    testbed.until_idle().await?;
    let before = sutler.peak_memory()?;
    drop(sutler);

    make_all_due().await?;
    let sutler = Replica::start(testbed, "all").await?;
    testbed.until_idle().await?;
    let peak = before.max(sutler.peak_memory()?);
    Ok((sutler, peak))
}
