//! A rollout, against a client that PUTs the same change in the same batches.

use std::time::Duration;

use anyhow::{Result, ensure};
use http::Method;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::{
    Options, load,
    report::{Report, Target::AtMost, Unit::Seconds},
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

const REQUEST: InstanceRequest =
    InstanceRequest { blueprint: "tagged-group", ..InstanceRequest::THROUGH_ASO };
const BATCH_SIZE: usize = 50;
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.count(1000);
    let testbed = Testbed::start(options, Operators::Simulated).await?;
    let sutler = Replica::start(&testbed, "all").await?;
    let publish = async |version: &str| {
        let path = format!("/v1/blueprints/{}/versions/{version}", REQUEST.blueprint);
        testbed.as_admin(&sutler, &path, &blueprint(version)).await?;
        testbed.until_idle().await
    };
    publish("1.0.0").await?;
    sutler.provision(REQUEST, "group", count).await?;
    publish("2.0.0").await?;
    let ((), by_hand) = load::timed(put_in_batches(&sutler, count, "2.0.0")).await?;
    publish("3.0.0").await?;
    let rollout = tokio::time::timeout(load::WAIT_TIMEOUT, load::timed(roll_out(&testbed, &sutler, "3.0.0")));
    let ((), own) = rollout.await??;

    let done = testbed.count("SELECT count(*) FROM instances WHERE ready_generation = 3").await?;
    ensure!(usize::try_from(done)? == count, "only {done} of {count} instances took both changes");
    let work = format!("A rollout of {count} in batches of {BATCH_SIZE}");
    report.compare(&work, Seconds, own.as_secs_f64(), ("the same PUTs", by_hand.as_secs_f64()), AtMost(1.2));
    Ok(())
}

/// Each version changes one tag of a resource group.
fn blueprint(version: &str) -> Value {
    json!({
        "apiVersion": "sutler/v1", "kind": "Blueprint", "name": REQUEST.blueprint, "version": version,
        "parameters": { "type": "object", "properties": {} },
        "resources": [{ "id": "group", "manifest": {
            "apiVersion": "resources.azure.com/v1api20200601",
            "kind": "ResourceGroup",
            "metadata": { "name": "rg-${instance.name}-${instance.suffix}" },
            "spec": { "location": "${values.location}", "tags": { "release": version } },
        } }],
    })
}

async fn put_in_batches(sutler: &Replica, count: usize, version: &str) -> Result<()> {
    let body = json!({ "blueprint": REQUEST.blueprint, "version": version });
    for batch in (0..count).collect_vec().chunks(BATCH_SIZE) {
        let put =
            async |number: &usize| sutler.put(&REQUEST.path(&format!("group-{number}")), &body, 200).await;
        sutler.await_all(&load::each(batch, put).await?).await?;
    }
    Ok(())
}

async fn roll_out(testbed: &Testbed, sutler: &Replica, version: &str) -> Result<()> {
    let selector = json!({ "blueprint": REQUEST.blueprint });
    let request = json!({ "selector": selector, "version": version, "canary": 0, "batchSize": BATCH_SIZE });
    sutler.api.send_json(Method::POST, "/v1/rollouts", &request).await?;
    // The API would list every instance each time, and so slow down what is measured.
    while testbed.count("SELECT count(*) FROM rollouts WHERE status = 'Running'").await? > 0 {
        tokio::time::sleep(POLL_INTERVAL).await;
    }
    Ok(())
}
