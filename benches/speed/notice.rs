//! How soon a waiting client knows that an object has turned Ready. The benchmark plays ASO.

use std::time::{Duration, Instant};

use anyhow::Result;
use http::Method;
use serde_json::{Value, json};
use sutler::sandbox::settings::TARGET;

use crate::{
    Options,
    cluster::{GROUPS, Watch, has_policy, is_ready, name_of},
    load::{self, millis},
    report::{Report, Samples, Target::AtMost, Unit::Milliseconds, percentile},
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

const REQUEST: InstanceRequest =
    InstanceRequest { blueprint: "resource-group", ..InstanceRequest::THROUGH_ASO };
/// Lets the client's request arrive and begin to wait.
const HEAD_START: Duration = Duration::from_millis(10);

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let testbed = Testbed::start(options, Operators::Absent).await?;
    // Without a deployer identity every group is probed, which is what `trial` expects.
    testbed.edit_config(|config| {
        if let Some(subscription) = config["subscriptions"][TARGET].as_object_mut() {
            subscription.remove("deployerIdentity");
        }
    })?;
    // Apart, so that the news must cross from one process to another.
    let (api, _worker) = (Replica::start(&testbed, "api").await?, Replica::start(&testbed, "worker").await?);
    let mut watch = testbed.cluster.watch(GROUPS).await?;
    let (mut own, mut bare) = (Samples::default(), Samples::default());
    for run in 0..options.repeats {
        let mut times = Vec::new();
        for number in 0..options.count(200) {
            let trial = trial(&testbed, &api, &mut watch, format!("new-{run}-{number}"));
            times.push(tokio::time::timeout(load::WAIT_TIMEOUT, trial).await??);
        }
        let (through_sutler, through_watch) = times.into_iter().unzip();
        own.push(percentile(through_sutler, 0.99));
        bare.push(percentile(through_watch, 0.99));
    }
    let work = "From writing Ready to a waiting client, p99";
    report.compare(work, Milliseconds, own.median(), ("a bare watch", bare.median()), AtMost(5.0));
    Ok(())
}

/// The milliseconds from sending the status until Sutler's client knows, and until the watch does.
async fn trial(testbed: &Testbed, api: &Replica, watch: &mut Watch, name: String) -> Result<(f64, f64)> {
    let operation = api.create(REQUEST, &name).await?;
    let probe = watch.next(|group| has_policy(group, "skip")).await?;
    let free = json!({ "status": "False", "severity": "Warning", "reason": "AzureResourceNotFound" });
    answer(testbed, &probe, free).await?;
    let group = watch.next(|group| has_policy(group, "manage")).await?;
    testbed.until_idle().await?;

    let client = async { api.await_success(&operation).await.map(|()| Instant::now()) };
    let watcher = async { watch.next(is_ready).await.map(|_| Instant::now()) };
    let operator = async {
        tokio::time::sleep(HEAD_START).await;
        let sent = Instant::now();
        answer(testbed, &group, json!({ "status": "True", "reason": "Succeeded" })).await.map(|()| sent)
    };
    let (known, seen, sent) = tokio::try_join!(client, watcher, operator)?;
    Ok((millis(known - sent), millis(seen - sent)))
}

async fn answer(testbed: &Testbed, group: &Value, mut condition: Value) -> Result<()> {
    condition["type"] = "Ready".into();
    condition["lastTransitionTime"] = chrono::Utc::now().format("%FT%TZ").to_string().into();
    condition["observedGeneration"] = group["metadata"]["generation"].clone();
    let (name, world) = (name_of(group), testbed.sandbox.world());
    let id = format!("/subscriptions/{}/resourceGroups/{name}", world.connection().subscription_id);
    let patch = json!({ "status": { "id": id, "conditions": [condition] } });
    let path = format!("{GROUPS}/{name}/status");
    testbed
        .cluster
        .api
        .send(Method::PATCH, &path, "application/merge-patch+json", &patch)
        .await?
        .bytes()
        .await?;
    Ok(())
}
