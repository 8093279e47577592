//! `sutler conformance` passes on the catalog, fails on a fault, and deletes what it made either way.

use std::process::Stdio;

use itertools::Itertools;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::{Value, json};
use sutler::{
    blueprint::{Blueprint, catalog},
    sandbox::azure::{ArmError, Fault},
};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use super::fixtures::{serving, write};
use crate::{
    platform::command::GROUP,
    support::{Sutler, eventually},
};

const RUN: &str = "conformance -p demo -e dev --report report.json";
const ALL_PASSED: &str =
    "plan passed, create passed, unchangedPlan passed, update passed, delete passed, nothingLeft passed";

fn report(sutler: &Sutler) -> Value {
    serde_json::from_slice(&std::fs::read(sutler.dir.join("report.json")).unwrap()).unwrap()
}

fn trials(sutler: &Sutler) -> Vec<Value> {
    report(sutler)["trials"].as_array().unwrap().clone()
}

/// Such as `plan passed, create failed`.
fn steps(trial: &Value) -> String {
    let steps = trial["steps"].as_array().unwrap().iter();
    steps.map(|step| format!("{} {}", step["step"], step["outcome"])).join(", ").replace('"', "")
}

fn steps_of(sutler: &Sutler, blueprint: &str) -> String {
    let is_it = |trial: &&Value| trial["blueprint"] == blueprint && trial["outcome"] != "skipped";
    trials(sutler).iter().filter(is_it).map(steps).join("\n")
}

async fn instances(sutler: &Sutler) -> Vec<Value> {
    sutler.run("list -o json").await.exits(0).json()["items"].as_array().unwrap().clone()
}

async fn assert_nothing_is_left(sutler: &Sutler) {
    assert_eq!(sutler.azure_resources(), [Value::Null; 0]);
    assert_eq!(instances(sutler).await, [Value::Null; 0]);
}

#[tokio::test]
async fn blueprints_of_each_engine_pass() {
    assert_all_pass(|name| ["aks-capz", "storage-account", "virtual-machine"].contains(&name)).await;
}

#[tokio::test]
#[ignore = "takes minutes, so scripts/soak runs it"]
async fn every_variant_of_the_catalog_passes() {
    assert_all_pass(|name| cfg!(has_helm) || name != "aks-landing-zone").await;
}

async fn assert_all_pass(is_tried: impl Fn(&str) -> bool) {
    let mut blueprints = catalog::built_in();
    blueprints.retain(|it| is_tried(it.name()));
    let sutler = serving(&blueprints).start().await;
    let names = blueprints.iter().map(Blueprint::name).join(",");
    let line = format!("{RUN} --yes --parallel 12 --timeout 3m --blueprint {names} -o json");
    let ran = sutler.run_as(&sutler.tokens.admin, &line).await.exits(0);

    assert_eq!(ran.json(), report(&sutler));
    assert_eq!(ran.json()["serverVersion"], env!("CARGO_PKG_VERSION"));
    let variants = blueprints.iter().map(|blueprint| blueprint.variants().len()).sum();
    assert_eq!(trials(&sutler).iter().map(steps).collect_vec(), vec![ALL_PASSED; variants]);
    for shortcut in ["only a label changed", "Azure was not asked again"] {
        assert!(!ran.stdout.contains(shortcut), "{}", ran.stdout);
    }
    assert_nothing_is_left(&sutler).await;
}

#[tokio::test]
async fn it_says_what_it_will_create_asks_first_and_passes_over_what_may_be_costly() {
    let sutler =
        Sutler::builder().built_in("storage-account").built_in("postgres").blueprint(GROUP).start().await;
    sutler
        .run(RUN)
        .await
        .exits(1)
        .says("1 Microsoft.Storage/storageAccounts")
        .says("it is costly")
        .says("its cost is not known")
        .says("a cluster, which the environment lacks")
        .says("--yes");
    assert!(!sutler.world.requests(&sutler.subscription).iter().any(|request| request.is_write()));
    assert!(!sutler.dir.join("report.json").exists());

    let mut command = sutler.command(&sutler.tokens.developer, RUN);
    let mut running =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    running.stdin.take().unwrap().write_all(b"y\n").await.unwrap();
    assert!(running.wait().await.unwrap().success());
    assert_eq!(
        ["storage-account", "postgres", "group"].map(|it| steps_of(&sutler, it)),
        [ALL_PASSED, "", ""]
    );
    assert_nothing_is_left(&sutler).await;
}

#[tokio::test]
async fn a_fault_fails_its_trial_alone_and_is_reported_without_an_id_or_a_secret() {
    let sutler = Sutler::builder().built_in("resource-group").built_in("postgres").start().await;
    let message = format!("ann@example.com may not write {{body}} in /subscriptions/{}", sutler.subscription);
    sutler.world.inject(
        &sutler.subscription,
        Fault::write("flexibleServers", ArmError::new(400, "NotToday", message)),
    );
    let line = format!("{RUN} --yes --blueprint postgres --blueprint resource-group");
    sutler.run(&line).await.exits(3).says("NotToday").says("1 passed").says("1 failed");

    assert_eq!(
        steps_of(&sutler, "postgres"),
        "plan passed, create failed, delete passed, nothingLeft passed"
    );
    assert_eq!(steps_of(&sutler, "resource-group"), ALL_PASSED);
    let text = report(&sutler).to_string().replace('\\', "");
    assert!(text.contains("/subscriptions/(redacted-"), "{text}");
    assert!(text.contains(r#""administratorLoginPassword":"(secret)""#), "{text}");
    assert!(!text.contains(&sutler.subscription) && !text.contains("ann@"), "{text}");
    assert_nothing_is_left(&sutler).await;
}

#[tokio::test]
async fn reasons_are_given_once_with_names_and_the_correlation_id() {
    let sutler = Sutler::builder().built_in("storage-account").start().await;
    let correlation = "Correlation ID: 7b1d6c1e-52f0-4c3a-9d0e-3a5f8c2b9e41";
    let refusal = ArmError::new(400, "NotToday", correlation);
    sutler.world.inject(&sutler.subscription, Fault::write("storageAccounts", refusal));
    let ran = sutler.run(&format!("{RUN} --yes")).await.exits(3);

    assert_eq!(ran.stdout.matches("variant aso needs a cluster").count(), 1, "{ran:?}");
    assert!(!ran.stdout.contains(r"\n"), "{ran:?}");
    let text = report(&sutler).to_string();
    assert!(text.contains(" is Pending") && !text.contains("  is Pending"), "{text}");
    assert!(text.contains(correlation) && !text.contains("correlation id (redacted"), "{text}");
}

#[tokio::test]
async fn a_refused_update_fails_and_so_does_a_refused_deletion() {
    let sutler = Sutler::builder().built_in("resource-group").built_in("storage-account").start().await;
    let refusal = || ArmError::new(400, "NotToday", "Azure says no");
    sutler.world.inject(&sutler.subscription, Fault::write("containers/uploads", refusal()));
    sutler.run(&format!("{RUN} --yes")).await.exits(3).says("update failed");
    assert_nothing_is_left(&sutler).await;

    sutler.world.inject(&sutler.subscription, Fault::http("DELETE", "", refusal()));
    let line = format!("{RUN} --yes --blueprint resource-group --timeout 15s");
    sutler.run(&line).await.exits(3).says("delete failed").says("NotToday").says("may remain in Azure");
    assert_eq!(instances(&sutler).await[0]["status"]["phase"], "Deleting");
}

#[tokio::test]
async fn a_resource_that_outlives_its_instance_fails_the_run() {
    let mut keeping = Blueprint::parse(GROUP.as_bytes()).unwrap().document().clone();
    keeping["resources"][0]["deletionPolicy"] = "keep".into();
    let sutler = Sutler::builder().blueprint(keeping).start().await;
    write(&sutler.dir, "cases.yaml", "group: { update: { note: second } }");
    let line = format!("{RUN} --yes --cases cases.yaml");
    sutler
        .run(&line)
        .await
        .exits(3)
        .says("update passed")
        .says("nothingLeft failed")
        .says("userAssignedIdentities");
}

#[tokio::test]
async fn ctrl_c_starts_nothing_more_and_deletes_what_was_made_though_nobody_reads_the_output() {
    let sutler = Sutler::builder().built_in("network").built_in("resource-group").start().await;
    let stall = sutler.world.inject(&sutler.subscription, Fault::stall("virtualNetworks"));
    let mut command = sutler.command(&sutler.tokens.developer, &format!("{RUN} --yes --parallel 1"));
    let mut running = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    eventually("the creation to begin", async || sutler.world.hits(stall), |hits| *hits > 0).await;
    assert!(instances(&sutler).await[0]["expiresAt"].is_string(), "a killed run would leave it for ever");

    kill(Pid::from_raw(running.id().unwrap().cast_signed()), Signal::SIGINT).unwrap();
    let mut lines = BufReader::new(running.stdout.take().unwrap()).lines();
    while !lines.next_line().await.unwrap().unwrap().contains("create interrupted") {}
    drop(lines);
    sutler.world.lift(stall);

    assert!(!running.wait().await.unwrap().success());
    assert_eq!(
        steps_of(&sutler, "network"),
        "plan passed, create interrupted, delete passed, nothingLeft passed"
    );
    assert_eq!(steps_of(&sutler, "resource-group"), "plan passed");
    assert_eq!(report(&sutler)["passed"], false);
    assert_nothing_is_left(&sutler).await;
}

#[tokio::test]
async fn a_run_that_could_prove_nothing_or_could_not_clean_up_is_refused_with_the_cause() {
    let rules = |config: &mut Value| {
        config["environments"]["dev-arm"]["requiredTags"] = json!(["owner"]);
        config["environments"]["dev-arm"]["ttl"] = json!({ "max": "1h" });
    };
    let sutler = Sutler::builder().built_in("resource-group").config(rules).start().await;
    write(&sutler.dir, "typo.yaml", "resource-group: { updates: {} }");
    write(&sutler.dir, "idle.yaml", "resource-group: { update: { tags: {} } }");
    for (flags, code, cause) in [
        ("-e prod", 1, "need approval"),
        ("-e staging", 1, "an environment staging"),
        ("-e dev-arm", 1, "--label owner=VALUE"),
        ("-e dev --blueprint postgres", 1, "offers no blueprint postgres"),
        ("-e dev --variant terraform", 1, "a variant terraform"),
        ("-e dev --cases typo.yaml", 1, "updates"),
        ("-e dev --report missing/report.json", 1, "cannot write the report"),
        ("-e dev --variant aso", 3, "did not pass: 1 skipped"),
        ("-e dev --cases idle.yaml", 3, "changes no parameter"),
        ("-e dev-arm --label owner=ann", 0, "The run passed"),
    ] {
        sutler.run(&format!("conformance -p demo --yes {flags}")).await.exits(code).says(cause);
    }
    assert_nothing_is_left(&sutler).await;
}
