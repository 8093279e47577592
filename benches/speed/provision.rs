//! Many instances from PUT to Ready through ASO, against a bare client that makes the same objects.

use std::time::Duration;

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, channel::mpsc};
use serde_json::{Value, json};

use crate::{
    Options,
    cluster::{ACCOUNTS, Cluster, GROUPS, is_ready, name_of},
    load::{self, CONNECTIONS},
    report::{self, Repeats, Target::AtMost, Unit::Seconds},
    rig::{Operators, Rig},
    service::{Order, Replica},
};

const CREDENTIAL: &str = "serviceoperator.azure.com/credential-from";

pub async fn measure(options: &Options) -> Result<()> {
    let count = options.count(1000);
    let (mut own, mut bare) = (Repeats::default(), Repeats::default());
    for _ in 0..options.repeats {
        // Each has a cluster to itself, in which one instance has shown what to make.
        for (times, through_sutler) in [(&mut own, true), (&mut bare, false)] {
            let rig = Rig::start(options, Operators::Simulated).await?;
            let sutler = Replica::start(&rig, "all").await?;
            sutler.provision(Order::THROUGH_ASO, "model", 1).await?;
            let took = if through_sutler {
                load::timed(sutler.provision(Order::THROUGH_ASO, "new", count)).await?.1
            } else {
                let model = Model::read(&rig.cluster).await?;
                drop(sutler);
                without_sutler(&rig.cluster, &model, count).await?
            };
            times.push(took.as_secs_f64());
        }
    }
    let work = format!("{count} instances from PUT to Ready through ASO");
    report::compare(&work, Seconds, own.median(), ("a bare client", bare.median()), AtMost(2.0));
    Ok(())
}

/// The objects of one instance, without Sutler's marks.
struct Model {
    suffix: String,
    group: String,
    account: String,
}

impl Model {
    async fn read(cluster: &Cluster) -> Result<Self> {
        let unmarked = async |collection| {
            let made = cluster.api.get_json(collection).await?["items"][0].take();
            let annotations = json!({ CREDENTIAL: made["metadata"]["annotations"][CREDENTIAL] });
            let metadata = json!({ "name": name_of(&made), "annotations": annotations });
            let (api_version, kind, spec) = (&made["apiVersion"], &made["kind"], &made["spec"]);
            anyhow::Ok(json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec }))
        };
        let (group, account) = (unmarked(GROUPS).await?, unmarked(ACCOUNTS).await?);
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
async fn without_sutler(cluster: &Cluster, model: &Model, count: usize) -> Result<Duration> {
    let (mut groups, mut accounts) = (cluster.watch(GROUPS).await?, cluster.watch(ACCOUNTS).await?);
    let (wanted, to_apply) = mpsc::unbounded();
    for number in 0..count {
        wanted.unbounded_send((GROUPS, model.copy(&model.group, &format!("{number:08}"))?))?;
    }
    let applying = to_apply.map(Ok).try_for_each_concurrent(CONNECTIONS, async |(collection, object)| {
        cluster.apply(collection, &object).await.map(drop)
    });
    let following = async move {
        let mut ready = std::collections::HashSet::new();
        while ready.len() < count {
            let group = groups.next(is_ready).await?;
            if ready.insert(name_of(&group).to_owned()) {
                wanted.unbounded_send((ACCOUNTS, model.copy(&model.account, suffix_of(&group))?))?;
            }
        }
        Ok(())
    };
    let awaiting = async {
        let mut ready = std::collections::HashSet::new();
        while ready.len() < count {
            ready.insert(name_of(&accounts.next(is_ready).await?).to_owned());
        }
        Ok(())
    };
    let all = tokio::time::timeout(load::PATIENCE, async { tokio::try_join!(applying, following, awaiting) });
    Ok(load::timed(async { all.await.context("the bare client's objects did not turn Ready")? }).await?.1)
}
