//! What event streams that have nothing to report add to the cost of other people's work.

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, Result};
use reqwest::Response;

use crate::{
    Options,
    http::Http,
    load,
    report::{Report, Samples, Target::AtMost, Unit::Milliseconds},
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

const CREATIONS: usize = 20;
/// Lets the server finish with the streams that have just been opened or closed.
const SETTLE: Duration = Duration::from_secs(1);
/// Linux reports CPU time in hundredths of a second.
const MILLISECONDS_PER_TICK: f64 = 10.0;

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.count(2000);
    let testbed = Testbed::start(options, Operators::Simulated).await?;
    let sutler = Replica::start(&testbed, "all").await?;
    sutler.provision(InstanceRequest::THROUGH_ASO, "first", CREATIONS).await?;
    let (mut alone, mut beside) = (Samples::default(), Samples::default());
    for run in 0..options.repeats {
        alone.push(cpu_to_create(&testbed, &sutler, &format!("alone-{run}")).await?);
        let _streams = open_idle(&testbed, &sutler, count).await?;
        beside.push(cpu_to_create(&testbed, &sutler, &format!("beside-{run}")).await?);
    }
    let work = format!("CPU to create {CREATIONS} instances beside {count} idle event streams");
    report.compare(&work, Milliseconds, beside.median(), ("none", alone.median()), AtMost(2.0));
    Ok(())
}

/// Half are of a member who follows another instance. The others have no filter, and their caller has no role.
async fn open_idle(testbed: &Testbed, sutler: &Replica, count: usize) -> Result<Vec<Response>> {
    let tokens = &testbed.sandbox.tokens;
    let member = Http::new(&sutler.url, &tokens.viewer, None)?;
    let outsider = Http::new(&sutler.url, &tokens.outsider, None)?;
    let list = member.get_json("/v1/instances?limit=1").await?;
    let path = format!("/v1/events?after={}", list["eventCursor"].as_str().context("a list has no cursor")?);
    load::each(0..count, async |number| match number % 2 {
        0 => member.stream(&format!("{path}&instanceId={}", uuid::Uuid::new_v4())).await,
        _ => outsider.stream(&path).await,
    })
    .await
}

/// The milliseconds of CPU that Sutler and Postgres take to make instances Ready, one after another.
async fn cpu_to_create(testbed: &Testbed, sutler: &Replica, prefix: &str) -> Result<f64> {
    tokio::time::sleep(SETTLE).await;
    let before = ticks_by_process(testbed, sutler).await?;
    for number in 0..CREATIONS {
        sutler.provision(InstanceRequest::THROUGH_ASO, &format!("{prefix}-{number}"), 1).await?;
    }
    let after = ticks_by_process(testbed, sutler).await?;
    let ticks: u64 =
        after.iter().map(|(pid, ticks)| ticks.saturating_sub(*before.get(pid).unwrap_or(&0))).sum();
    Ok(ticks as f64 * MILLISECONDS_PER_TICK)
}

async fn ticks_by_process(testbed: &Testbed, sutler: &Replica) -> Result<HashMap<String, u64>> {
    let postgres = sqlx::query_scalar("SELECT pid::text FROM pg_stat_activity");
    let mut pids: Vec<String> = postgres.fetch_all(&testbed.database).await?;
    pids.push(sutler.pid());
    Ok(pids.into_iter().filter_map(|pid| ticks_of(&pid).map(|ticks| (pid, ticks))).collect())
}

/// `utime` and `stime`, which are the 12th and 13th fields after the name. None if the process has ended.
fn ticks_of(pid: &str) -> Option<u64> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum()
}
