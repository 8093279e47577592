//! Operators retry for ever, so operations have deadlines.

use serde_json::json;
use sqlx::{Connection, PgConnection};
use sutler::sandbox::azure::{ArmError, Fault};

use super::{ACCOUNT, accounts, storage};
use crate::support::{Builder, Sutler, crds, eventually};

fn with_a_short_timeout() -> Builder {
    Sutler::builder().blueprint(
        include_str!("../../../catalog/storage-account.yaml").replace("timeout: 20m", "timeout: 1s"),
    )
}

#[tokio::test]
async fn an_overdue_operation_fails_with_its_blocker_and_the_work_goes_on() {
    let sutler = with_a_short_timeout().crds(crds::STORAGE).start().await;
    let quota = ArmError::new(409, "ResourceQuotaExceeded", "No room for another account.");
    let fault = sutler.world.inject(&sutler.subscription, Fault::write(ACCOUNT, quota));
    let orders = sutler.instance("dev", "orders");
    let operation = orders.attempt(storage("Hot")).await;
    assert_eq!(operation["status"], "Failed");
    assert!(operation["error"]["detail"].as_str().unwrap().ends_with("(not done within 1s)"), "{operation}");
    let blocked = |instance: &serde_json::Value| {
        instance["status"]["message"].as_str().unwrap().starts_with("account: ResourceQuotaExceeded")
    };
    assert_eq!(orders.wait_until("Azure's own error", blocked).await["status"]["phase"], "Failed");

    sutler.world.lift(fault);
    orders.wait_phase("Ready").await;
    assert_eq!(orders.read("operations").await["items"][0]["status"], "Failed");
}

#[tokio::test]
async fn an_overdue_deletion_stays_deleting_until_it_is_abandoned() {
    let sutler = with_a_short_timeout().start().await;
    let orders = sutler.instance("dev-arm", "orders");
    orders.put(storage("Hot")).await.assert(201);
    orders.wait_phase("Ready").await;
    sutler.world.inject(
        &sutler.subscription,
        Fault::delete(ACCOUNT, ArmError::new(409, "ScopeLocked", "It is locked.")),
    );
    assert_eq!(sutler.developer.wait(&orders.delete().await.assert(202)).await["status"], "Failed");
    let locked = |instance: &serde_json::Value| {
        instance["status"]["message"].as_str().unwrap().contains("ScopeLocked")
    };
    assert_eq!(orders.wait_until("Azure's own error", locked).await["status"]["phase"], "Deleting");

    let abandoned =
        sutler.admin.wait(&orders.by(&sutler.admin).post("abandon", json!(null)).await.assert(202)).await;
    orders.get().await.assert(404);
    let account = &accounts(&sutler)[0]["id"];
    assert!(
        abandoned["plan"]["changes"].as_array().unwrap().iter().any(|left| left["azureId"] == *account),
        "{abandoned}"
    );
}

#[tokio::test]
async fn time_spent_waiting_for_a_worker_between_steps_does_not_count() {
    let mut sutler = Sutler::builder()
        .built_in("storage-account")
        .crds(crds::STORAGE)
        .no_operators()
        .no_deployer()
        .start()
        .await;
    let orders = sutler.instance("dev", "orders");
    let accepted = orders.put(storage("Hot")).await.assert(201);
    orders.wait_phase("Provisioning").await;
    sutler.service.terminate().await;

    // It fell due an hour ago, with half an hour to go.
    let mut database = PgConnection::connect(&sutler.database_url).await.unwrap();
    let backdate = "UPDATE queue SET run_at = now() - interval '1 hour';
                    UPDATE operations SET deadline = now() - interval '30 minutes'";
    sqlx::raw_sql(backdate).execute(&mut database).await.unwrap();
    sutler.service.start().await;
    let moved = "SELECT deadline BETWEEN now() + interval '25 minutes' AND now() + interval '30 minutes' FROM operations";
    let read = async || sqlx::query_scalar::<_, bool>(moved).fetch_one(&mut database).await.unwrap();
    eventually("the deadline to move", read, |has_moved| *has_moved).await;
    let operation = sutler.developer.get(&format!("/v1/operations/{}", accepted.operation_id())).await;
    assert_eq!(operation.json["status"], "Running");
}
