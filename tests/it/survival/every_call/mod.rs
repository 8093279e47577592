//! A worker that is killed at every call of a creation, an update and a deletion, on each engine.

mod helm;

use serde_json::Value;

use super::{
    inventory,
    kill_harness::Harness,
    kill_schedule::{OneKillPerOperation, RepeatedKills},
    scenarios::{self, Scenario},
};
use crate::support::Sutler;

/// Far more than any operation has calls, on either side.
const MAX_ROUNDS: usize = 300;

async fn start(scenario: &Scenario) -> Sutler {
    let sutler =
        Sutler::builder().built_in(scenario.blueprint).crds(scenario.kinds).role("api").start().await;
    if let Some(parent) = scenario.parent {
        sutler.admin.publish(parent).await.assert(201);
    }
    sutler
}

async fn create_update_delete(harness: &mut Harness<'_>, scenario: &Scenario) {
    let orders = harness.sutler.instance(scenario.environment, "orders");

    let creation = harness.run_operation("create", orders.put(scenario.request(false))).await;
    let made = scenario.assert_made(harness.sutler, false).await;
    let secrets = orders.read("secrets").await;

    let update = harness.run_operation("update", orders.put(scenario.request(true))).await;
    assert_eq!(scenario.assert_made(harness.sutler, true).await, made, "something was made again");
    assert_eq!(orders.read("secrets").await, secrets, "the resource was made again");

    let deletion = harness.run_operation("delete", orders.delete()).await;
    scenario.assert_gone(harness.sutler).await;
    assert_eq!(inventory(&mut harness.database).await, [].into());
    assert_eq!(harness.sutler.admin.get("/v1/instances").await.json["items"], Value::Array(Vec::new()));
    (scenario.check_writes)(&[creation, update, deletion]);
}

async fn with_repeated_kills(scenario: Scenario) {
    let sutler = start(&scenario).await;
    let mut harness = Harness::start(&sutler, RepeatedKills::default()).await;
    create_update_delete(&mut harness, &scenario).await;
    assert!(harness.kills >= 10, "the worker's calls go round the proxy");
}

async fn with_one_kill_per_operation(scenario: Scenario) {
    let sutler = start(&scenario).await;
    kill_at_each_call(&sutler, async |harness| create_update_delete(harness, &scenario).await).await;
}

/// Repeats `round` until it passes with no kill.
async fn kill_at_each_call(sutler: &Sutler, round: impl AsyncFn(&mut Harness<'_>)) {
    let mut harness = Harness::start(sutler, OneKillPerOperation::default()).await;
    for rounds in 1..=MAX_ROUNDS {
        let kills = harness.kills;
        round(&mut harness).await;
        if harness.kills == kills {
            println!("{kills} kills in {rounds} rounds");
            assert!(kills >= 20, "the worker's calls go round the proxy");
            return;
        }
    }
    panic!("each round makes calls that none made before");
}

macro_rules! on_each_engine {
    ($($(#[$attribute:meta])* $engine:ident),*) => {$(
        mod $engine {
            #[tokio::test]
            $(#[$attribute])*
            async fn an_instance_survives_kills_at_each_write_and_each_kind_of_read() {
                super::with_repeated_kills(super::scenarios::$engine()).await;
            }

            #[tokio::test]
            #[ignore = "takes minutes, so scripts/soak runs it"]
            async fn an_instance_survives_a_kill_before_or_after_any_one_call() {
                super::with_one_kill_per_operation(super::scenarios::$engine()).await;
            }
        }
    )*};
}

on_each_engine!(
    arm,
    aso,
    #[ignore = "takes minutes, so scripts/soak runs it"]
    children,
    #[ignore = "takes minutes, so scripts/soak runs it"]
    crossplane,
    #[ignore = "takes minutes, so scripts/soak runs it"]
    capz
);
