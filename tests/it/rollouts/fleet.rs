//! A rollout over a whole fleet, through a failing canary, approvals and kills, and back again.

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::{Rollout, apply, instances, outcomes, sized, upgrade, with_shares};
use crate::{
    api::fixtures::items,
    support::{Service, Sutler},
};

#[tokio::test(flavor = "multi_thread")]
async fn each_instance_gets_one_generation_through_a_failing_canary_and_kills_and_is_rolled_back() {
    roll_out_and_back(40).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "takes a minute, so scripts/soak runs it"]
async fn so_does_each_of_two_hundred() {
    roll_out_and_back(200).await;
}

/// The rest of a fleet is in `prod`.
fn in_dev(count: usize) -> usize {
    count * 4 / 5
}

/// Each instance has its own parameters and labels. The first is the one that 2.0.0 fails on.
async fn create_fleet(sutler: &Sutler, count: usize) {
    let create = async |index: usize| {
        let mut request = sized(index);
        request["parameters"]["password"] = format!("secret-{index}").into();
        request["labels"] = json!({ "index": index.to_string() });
        let environment = if index < in_dev(count) { "dev" } else { "prod" };
        apply(sutler, environment, &format!("i{index:03}"), request).await;
    };
    stream::iter(0..count).for_each_concurrent(16, create).await;
}

/// Fails unless every instance has this version and generation, and the parameters and labels that it was given.
async fn assert_fleet(sutler: &Sutler, count: usize, version: &str, generation: i64) -> Value {
    let fleet = items(&sutler.viewer, "/v1/instances?limit=1000").await;
    assert_eq!(fleet.as_array().unwrap().len(), count);
    for (index, instance) in fleet.as_array().unwrap().iter().enumerate() {
        let found = json!([
            instance["version"],
            instance["generation"],
            instance["parameters"]["size"],
            instance["labels"]
        ]);
        assert_eq!(found, json!([version, generation, index, { "index": index.to_string() }]), "{instance}");
    }
    let last = count - 1;
    let secrets = sutler.instance("prod", &format!("i{last:03}")).read("secrets").await;
    assert_eq!(secrets["password"], format!("secret-{last}"));
    fleet
}

async fn restart(workers: &mut [Service; 2]) {
    workers.iter_mut().for_each(Service::kill);
    let [one, other] = workers;
    tokio::join!(one.start(), other.start());
}

async fn roll_out_and_back(count: usize) {
    let sutler =
        with_shares().role("api").config(|config| config["worker"]["lease"] = "2s".into()).start().await;
    let mut workers = [sutler.replica("worker").await, sutler.replica("worker").await];
    create_fleet(&sutler, count).await;

    let rollout = Rollout::start(&sutler.developer, upgrade(json!({ "batchSize": count / 5 }))).await;
    let paused = rollout.settles_as("Paused").await;
    assert!(outcomes(&paused)[0].starts_with("i000 Failed"), "{paused}");
    assert_eq!((&paused["counts"]["failed"], &paused["counts"]["pending"]), (&json!(1), &json!(count - 1)));
    assert_eq!(items(&sutler.viewer, "/v1/instances?version=2.0.0").await.as_array().unwrap().len(), 1);

    rollout.post("resume").await.assert(200);
    for pending in [95, 65].map(|percent| count as u64 * percent / 100) {
        rollout.wait_until("more turns", |it| it["counts"]["pending"].as_u64() < Some(pending)).await;
        restart(&mut workers).await;
    }
    let waiting = rollout.settles_as("Running").await;
    assert_eq!(
        waiting["counts"]["succeeded"],
        in_dev(count) - 1,
        "nothing in prod changes without an approval"
    );
    let ended = rollout.approved_by(&sutler.approver).await;
    assert_eq!((&ended["status"], &ended["counts"]["succeeded"]), (&json!("Succeeded"), &json!(count - 1)));
    assert!(instances(&ended).iter().all(|item| item["generation"] == 2), "{ended}");
    assert_fleet(&sutler, count, "2.0.0", 2).await;
    let updates = items(&sutler.viewer, "/v1/operations?kind=update&limit=1000").await;
    assert_eq!(updates.as_array().unwrap().len(), count);

    let undone = rollout.roll_back().await.approved_by(&sutler.approver).await;
    assert_eq!((&undone["status"], &undone["counts"]["succeeded"]), (&json!("Succeeded"), &json!(count)));
    assert_eq!(undone["rollbackOf"], rollout.id);
    let fleet = assert_fleet(&sutler, count, "1.0.0", 3).await;
    assert!(fleet.as_array().unwrap().iter().all(|instance| instance["status"]["phase"] == "Ready"));
}
