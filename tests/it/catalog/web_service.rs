//! `web-service` puts one password in a server, a vault and a Secret, and leaves nothing in any target.

use base64::{Engine as _, prelude::BASE64_STANDARD};
use itertools::Itertools;
use serde_json::{Value, json};

use super::fixtures::{assert_no_instances, last_written, serving, with_children};
use crate::support::{Instance, Sutler, crds::Crd};

const SECRET: Crd = ("v1", "Secret");
const SERVICE_ACCOUNT: Crd = ("v1", "ServiceAccount");

/// The one Azure resource of the test's subscription that passes `check`.
fn id_where(sutler: &Sutler, check: impl Fn(&Value) -> bool) -> String {
    let found = sutler.azure_resources().into_iter().filter(check).exactly_one().unwrap();
    found["id"].as_str().unwrap().to_owned()
}

/// The password that the instance reports, once the server and the vault have been seen to hold it.
async fn password_in_azure(sutler: &Sutler, service: &Instance) -> Value {
    let (outputs, password) =
        (service.read("outputs").await, service.read("secrets").await["password"].take());
    let server = id_where(sutler, |it| it["properties"]["fullyQualifiedDomainName"] == outputs["host"]);
    assert_eq!(last_written(sutler, &server)["administratorLoginPassword"], password);
    let secret = id_where(sutler, |it| it["properties"]["secretUri"] == outputs["passwordUrl"]);
    assert_eq!(last_written(sutler, &secret)["value"], password);
    password
}

async fn in_apps_secret(sutler: &Sutler, service: &Instance, key: &str) -> String {
    let name = service.read("outputs").await["secretName"].take();
    let secret = sutler.apps().await.get(SECRET, name.as_str().unwrap()).await.unwrap();
    String::from_utf8(BASE64_STANDARD.decode(secret["data"][key].as_str().unwrap()).unwrap()).unwrap()
}

/// The name of each CNAME in the hub, and what it points at.
fn records(sutler: &Sutler) -> Vec<(String, Value)> {
    let record = |it: Value| {
        let (_, name) = it["id"].as_str()?.split_once("/internal.example/CNAME/")?;
        Some((name.to_owned(), it["properties"]["cnameRecord"]["cname"].clone()))
    };
    sutler.hub_resources().into_iter().filter_map(record).sorted_by_key(|it| it.0.clone()).collect()
}

#[tokio::test]
#[ignore = "takes a minute, so scripts/soak runs it"]
async fn two_services_of_one_name_share_the_targets_rotate_apart_and_leave_nothing() {
    let share_targets = |config: &mut Value| {
        config["environments"]["dev-arm"]["targets"] = config["environments"]["dev"]["targets"].clone();
    };
    let sutler = serving(&with_children("web-service")).targets().config(share_targets).start().await;
    let (apps, hub_before) = (sutler.apps().await, sutler.hub_resources());
    let [aso, arm] = ["dev", "dev-arm"].map(|environment| sutler.instance(environment, "shop"));
    let request = json!({ "blueprint": "web-service" });
    let (first, second) = tokio::join!(aso.provision(request.clone()), arm.provision(request));
    let (outputs, neighbour) = (&first["outputs"], &second["outputs"]);

    assert_eq!(outputs["dnsName"], "db.shop.dev.demo.internal.example");
    assert_eq!(
        records(&sutler),
        [
            ("db.shop.dev-arm.demo".into(), neighbour["host"].clone()),
            ("db.shop.dev.demo".into(), outputs["host"].clone())
        ]
    );
    let name = outputs["serviceAccount"].as_str().unwrap();
    let account = apps.get(SERVICE_ACCOUNT, name).await.unwrap();
    assert_eq!(account["metadata"]["annotations"]["azure.workload.identity/client-id"], outputs["clientId"]);
    id_where(&sutler, |it| {
        it["properties"]["subject"] == format!("system:serviceaccount:{}:{name}", apps.namespace)
    });
    for kind in [SECRET, SERVICE_ACCOUNT] {
        assert_eq!(
            sutler.objects().await.get(kind, name).await,
            None,
            "it is in the environment's own cluster"
        );
    }

    let password = async |service| {
        let password = password_in_azure(&sutler, service).await;
        assert_eq!(in_apps_secret(&sutler, service, "PGPASSWORD").await, password);
        assert!(in_apps_secret(&sutler, service, "DATABASE_URL").await.contains(password.as_str().unwrap()));
        password
    };
    for (rotated, other) in [(&aso, &arm), (&arm, &aso)] {
        let (before, others) = (password(rotated).await, password(other).await);
        rotated.succeed(&rotated.post("rotate", Value::Null).await.assert(202)).await;
        assert_ne!(password(rotated).await, before);
        assert_eq!(password(other).await, others);
    }

    assert!(sutler.assert_no_drift("shop").await > 0);

    aso.destroy().await;
    assert_eq!(records(&sutler), [("db.shop.dev-arm.demo".into(), neighbour["host"].clone())]);
    password(&arm).await;
    arm.destroy().await;
    assert_eq!(sutler.azure_resources(), [Value::Null; 0]);
    assert_eq!(sutler.hub_resources(), hub_before);
    assert_eq!(sutler.world.stacks(sutler.hub()), [Value::Null; 0]);
    for kind in [SECRET, SERVICE_ACCOUNT] {
        let names = apps.list(kind).await.into_iter().map(|it| it["metadata"]["name"].to_string());
        assert_eq!(names.filter(|name| name.contains("shop")).join(", "), "");
    }
    assert_no_instances(&sutler).await;
}

#[tokio::test]
async fn without_the_targets_a_service_has_no_record_and_no_secret() {
    let sutler = serving(&with_children("web-service")).start().await;
    let service = sutler.instance("dev", "shop");
    let request =
        json!({ "blueprint": "web-service", "parameters": { "allowedIpAddresses": ["203.0.113.7"] } });
    let outputs = service.provision(request).await["outputs"].take();

    assert_eq!([&outputs["dnsName"], &outputs["secretName"]], [&Value::Null; 2]);
    password_in_azure(&sutler, &service).await;
    let (objects, name) = (sutler.objects().await, outputs["serviceAccount"].as_str().unwrap());
    assert!(objects.get(SERVICE_ACCOUNT, name).await.is_some() && objects.get(SECRET, name).await.is_none());
    id_where(&sutler, |it| it["properties"]["startIpAddress"] == "203.0.113.7");
    id_where(&sutler, |it| it["properties"]["networkAcls"]["ipRules"][0]["value"] == "203.0.113.7");
    for (scope, role) in [
        ("/vaults/", "4633458b-17de-408a-b874-0445c86b69e6"),
        ("/storageAccounts/", "ba92f5b4-2d11-453d-a403-e96b0029c9fe"),
    ] {
        let is_role =
            |it: &Value| it["properties"]["roleDefinitionId"].as_str().is_some_and(|id| id.ends_with(role));
        assert!(id_where(&sutler, is_role).contains(scope));
    }

    service.destroy().await;
    assert_eq!(sutler.azure_resources(), [Value::Null; 0]);
    assert_no_instances(&sutler).await;
}
