//! Three workers that share one subscription's token buckets, at the sizes that ARM documents.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use sutler::sandbox::azure::{Bucket, Limits, LoggedRequest};

use crate::{
    Options, load,
    report::{
        Report,
        Target::AtMost,
        Unit::{Percent, Seconds},
    },
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.count(500);
    let testbed = Testbed::start(options, Operators::Absent).await?;
    let api = Replica::start(&testbed, "api").await?;
    let _workers = futures::future::try_join_all((0..3).map(|_| Replica::start(&testbed, "worker"))).await?;
    let (took, calls) =
        with_calls(&testbed, load::timed(api.provision(InstanceRequest::THROUGH_ARM, "new", count))).await;
    let ((), took) = took?;

    let served =
        calls.iter().filter(|call| call.status != 429).counts_by(|call| match call.method.as_str() {
            "GET" | "HEAD" => "reads",
            "DELETE" => "deletes",
            _ => "writes",
        });
    let of = |bucket| served.get(bucket).copied().unwrap_or_default();
    let Limits { reads, writes, deletes } = Limits::default();
    let allowed = [(reads, "reads"), (writes, "writes"), (deletes, "deletes")]
        .map(|(Bucket { size, per_second }, name)| (of(name) as f64 - f64::from(size)) / per_second);
    let baseline = format!("the refill for {} reads and {} writes", of("reads"), of("writes"));
    let work = format!("{count} ARM instances on 3 workers");
    let allowed = allowed.into_iter().fold(0.0, f64::max);
    report.compare(&work, Seconds, took.as_secs_f64(), (&baseline, allowed), AtMost(1.15));
    let throttled = calls.len() - served.values().sum::<usize>();
    report.state(
        "Calls that ARM throttled",
        Percent,
        100.0 * throttled as f64 / calls.len() as f64,
        AtMost(1.0),
    );
    Ok(())
}

/// The result of `work`, and every request that reached the simulated ARM meanwhile.
pub async fn with_calls<T>(testbed: &Testbed, work: impl Future<Output = T>) -> (T, Vec<LoggedRequest>) {
    let world = testbed.sandbox.world();
    let take = || world.take_requests(&world.connection().subscription_id);
    take();
    let (mut work, mut calls) = (std::pin::pin!(work), Vec::new());
    // The simulator remembers only so many.
    loop {
        let result = tokio::time::timeout(Duration::from_secs(1), &mut work).await;
        calls.extend(take());
        if let Ok(result) = result {
            return (result, calls);
        }
    }
}
