//! Many instances from PUT to Ready through ASO, against a bare client that makes the same objects.

use std::{collections::HashSet, time::Duration};

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use futures::{StreamExt, TryStreamExt, channel::mpsc};
use serde_json::{Value, json};

use crate::{
    Options,
    cluster::{ACCOUNTS, Cluster, GROUPS, is_ready, name_of},
    load::{self, CONNECTIONS},
    report::{
        Report, Samples,
        Target::AtMost,
        Unit::{Percent, Seconds},
        percentile,
    },
    service::{InstanceRequest, Replica},
    testbed::{Operators, Testbed},
};

const CREDENTIAL: &str = "serviceoperator.azure.com/credential-from";

pub async fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let count = options.count(1000);
    let [mut own, mut first, mut median, mut bare]: [Samples; 4] = Default::default();
    for _ in 0..options.repeats {
        let (took, ready_after) = with_sutler(options, count).await?;
        own.push(took);
        first.push(100.0 * percentile(ready_after.clone(), 0.0) / took);
        median.push(100.0 * percentile(ready_after, 0.5) / took);

        let (testbed, sutler) = start(options).await?;
        drop(sutler);
        bare.push(without_sutler(&testbed.cluster, count).await?.as_secs_f64());
    }
    let work = format!("{count} instances from PUT to Ready through ASO");
    report.compare(&work, Seconds, own.median(), ("a bare client", bare.median()), AtMost(2.0));
    report.state("Share of that time until the first is Ready", Percent, first.median(), AtMost(10.0));
    report.state("Share of that time until half are Ready", Percent, median.median(), AtMost(60.0));
    Ok(())
}

/// Each run has a cluster to itself, in which one instance has shown what to make.
async fn start(options: &Options) -> Result<(Testbed, Replica)> {
    let testbed = Testbed::start(options, Operators::Simulated).await?;
    let sutler = Replica::start(&testbed, "all").await?;
    sutler.provision(InstanceRequest::THROUGH_ASO, "model", 1).await?;
    Ok((testbed, sutler))
}

/// The seconds that the batch took, and those from its start until each instance was Ready.
async fn with_sutler(options: &Options, count: usize) -> Result<(f64, Vec<f64>)> {
    let (testbed, sutler) = start(options).await?;
    let began = Utc::now();
    let ((), took) = load::timed(sutler.provision(InstanceRequest::THROUGH_ASO, "new", count)).await?;
    let ends = sqlx::query_scalar("SELECT ended_at FROM operations WHERE name LIKE 'new-%'");
    let ends: Vec<DateTime<Utc>> = ends.fetch_all(&testbed.database).await?;
    Ok((took.as_secs_f64(), ends.into_iter().map(|end| (end - began).as_seconds_f64()).collect()))
}

/// The objects of one instance, without Sutler's ownership labels and annotations.
struct Template {
    suffix: String,
    group: String,
    account: String,
}

impl Template {
    async fn read(cluster: &Cluster) -> Result<Self> {
        let stripped = async |collection| {
            let made = cluster.api.get_json(collection).await?["items"][0].take();
            let annotations = json!({ CREDENTIAL: made["metadata"]["annotations"][CREDENTIAL] });
            let metadata = json!({ "name": name_of(&made), "annotations": annotations });
            let (api_version, kind, spec) = (&made["apiVersion"], &made["kind"], &made["spec"]);
            anyhow::Ok(json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec }))
        };
        let (group, account) = (stripped(GROUPS).await?, stripped(ACCOUNTS).await?);
        Ok(Self { suffix: suffix_of(&group).into(), group: group.to_string(), account: account.to_string() })
    }

    fn copy(&self, object: &str, suffix: &str) -> Result<Value> {
        Ok(object.replace(&self.suffix, suffix).parse()?)
    }
}

fn suffix_of(group: &Value) -> &str {
    name_of(group).rsplit('-').next().unwrap_or_default()
}

/// Applies each group, and each account once its group is Ready. Ends when every account is.
async fn without_sutler(cluster: &Cluster, count: usize) -> Result<Duration> {
    let template = Template::read(cluster).await?;
    let (mut groups, mut accounts) = (cluster.watch(GROUPS).await?, cluster.watch(ACCOUNTS).await?);
    let (wanted, to_apply) = mpsc::unbounded();
    for number in 0..count {
        wanted.unbounded_send((GROUPS, template.copy(&template.group, &format!("{number:08}"))?))?;
    }
    let applying = to_apply.map(Ok).try_for_each_concurrent(CONNECTIONS, async |(collection, object)| {
        cluster.apply(collection, &object).await.map(drop)
    });
    let following = async move {
        let mut ready = HashSet::new();
        while ready.len() < count {
            let group = groups.next(is_ready).await?;
            let suffix = suffix_of(&group);
            if ready.insert(suffix.to_owned()) {
                wanted.unbounded_send((ACCOUNTS, template.copy(&template.account, suffix)?))?;
            }
        }
        Ok(())
    };
    let awaiting = async {
        let mut ready = HashSet::new();
        while ready.len() < count {
            ready.insert(name_of(&accounts.next(is_ready).await?).to_owned());
        }
        Ok(())
    };
    let all =
        tokio::time::timeout(load::WAIT_TIMEOUT, async { tokio::try_join!(applying, following, awaiting) });
    Ok(load::timed(async { all.await.context("the bare client's objects did not turn Ready")? }).await?.1)
}
