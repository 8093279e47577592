//! Workers that die, or freeze and come back.

use std::time::Duration;

use itertools::Itertools;
use nix::sys::signal::Signal;
use serde_json::json;
use sutler::sandbox::azure::Fault;

use super::{
    ACCOUNT, ENVIRONMENTS, accounts, arm_writes, assert_nothing_left, on_both_engines, storage, with_storage,
};
use crate::support::{crds::RESOURCE_GROUP, eventually};

#[tokio::test]
#[ignore = "takes a minute, so scripts/soak runs it"]
async fn fifty_requests_survive_kill_9_and_none_is_made_twice() {
    let mut sutler = on_both_engines().start().await;
    sutler.world.set_latency(&sutler.subscription, Duration::from_millis(300));
    let instances =
        (0..50).map(|index| sutler.instance(ENVIRONMENTS[index % 2], &format!("app-{index}"))).collect_vec();
    let accepted =
        futures::future::join_all(instances.iter().map(|instance| instance.put(storage("Hot")))).await;
    eventually("work to begin", async || sutler.azure_resources().len(), |made| *made >= 20).await;
    sutler.service.kill();
    assert!(accounts(&sutler).len() < 50, "the kill came too late to prove anything");
    sutler.service.start().await;

    for (instance, accepted) in instances.iter().zip(accepted) {
        instance.succeed(&accepted.assert(201)).await;
    }
    assert_eq!((accounts(&sutler).len(), sutler.azure_resources().len()), (50, 100));
    let stack_puts = arm_writes(&sutler)
        .into_iter()
        .filter(|write| write.starts_with("PUT") && write.contains("deploymentStacks"));
    assert_eq!(stack_puts.counts().into_values().collect_vec(), [1; 25]);

    let deleted = futures::future::join_all(instances.iter().map(|instance| instance.delete())).await;
    eventually("deletion to begin", async || sutler.azure_resources().len(), |left| *left <= 90).await;
    sutler.service.restart().await;
    for (instance, deleted) in instances.iter().zip(deleted) {
        instance.succeed(&deleted.assert(202)).await;
    }
    assert_nothing_left(&sutler).await;
}

#[tokio::test]
async fn a_frozen_workers_instance_passes_to_another_and_stays_there() {
    let sutler =
        with_storage().role("api").config(|config| config["worker"]["lease"] = "1s".into()).start().await;
    let mut frozen = sutler.replica("worker").await;
    let stall = sutler.world.inject(&sutler.subscription, Fault::stall(ACCOUNT));
    let orders = sutler.instance("dev-arm", "orders");
    orders.put(storage("Hot")).await.assert(201);
    eventually("the stack", async || sutler.world.stacks(&sutler.subscription).len(), |stacks| *stacks == 1)
        .await;
    frozen.signal(Signal::SIGSTOP);
    sutler.world.lift(stall);

    let _relief = sutler.replica("worker").await;
    let finished = orders.provision(storage("Cool")).await;
    frozen.signal(Signal::SIGCONT);
    assert!(frozen.terminate().await.success());
    assert_eq!(orders.get().await.json, finished);
    assert_eq!(accounts(&sutler)[0]["properties"]["accessTier"], "Cool");
}

#[tokio::test]
async fn what_is_written_after_its_instance_is_gone_is_swept_away() {
    let sutler = on_both_engines().start().await;
    let (orders, objects) = (sutler.instance("dev", "orders"), sutler.objects().await);
    orders.provision(storage("Hot")).await;
    let group = objects.list(RESOURCE_GROUP).await.remove(0);
    orders.destroy().await;

    let [name, labels, annotations] = ["name", "labels", "annotations"].map(|key| &group["metadata"][key]);
    let metadata = json!({ "name": name, "labels": labels, "annotations": annotations });
    let late = json!({ "apiVersion": RESOURCE_GROUP.0, "kind": RESOURCE_GROUP.1, "metadata": metadata, "spec": group["spec"] });
    objects.apply(late).await;
    objects.wait_gone(RESOURCE_GROUP, name.as_str().unwrap()).await;
    assert_nothing_left(&sutler).await;
}
