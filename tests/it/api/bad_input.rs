//! Bad input gets a problem that names the field, and stores nothing.

use http::Method;
use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::{Response, Sutler};

const ORDERS: &str = "/v1/projects/demo/environments/dev/instances/orders";

async fn stored_rows(sutler: &Sutler) -> i64 {
    let count = "SELECT (SELECT count(*) FROM instances) + (SELECT count(*) FROM operations)
                      + (SELECT count(*) FROM events) + (SELECT count(*) FROM queue) + (SELECT count(*) FROM secrets)
                      + (SELECT count(*) FROM idempotency_keys) + (SELECT count(*) FROM projects)";
    sqlx::query_scalar(count).fetch_one(&mut postgres(sutler).await).await.unwrap()
}

async fn put_bytes(sutler: &Sutler, body: impl Into<Vec<u8>>) -> Response {
    let request = sutler.developer.request(Method::PUT, ORDERS);
    Response::of(request.header("content-type", "application/x-www-form-urlencoded").body(body.into())).await
}

#[tokio::test]
async fn every_fault_of_a_request_is_named_at_once_and_nothing_is_stored() {
    let sutler = api_only().start().await;
    let before = stored_rows(&sutler).await;
    let client = sutler.developer.with_header("idempotency-key", "k");
    let cases: [(Value, &[&str]); 9] = [
        (json!({}), &["/blueprint"]),
        (json!(["echo"]), &[""]),
        (json!({ "blueprint": 7 }), &["/blueprint"]),
        (json!({ "blueprint": "nothing" }), &["/blueprint"]),
        (request_with(json!({ "version": "9.0.0" })), &["/version"]),
        (request_with(json!({ "variant": "other", "ttl": "0s" })), &["/ttl", "/variant"]),
        (request_with(json!({ "expiresAt": "2001-01-01T00:00:00Z" })), &["/expiresAt"]),
        (request_with(json!({ "parameters": { "group": "no/slashes" } })), &["/parameters/group"]),
        (
            request_with(json!({
                "colour": "red", "ttl": "soon", "labels": { "a=b": "c" }, "parameters": { "size": "big", "txet": "" },
            })),
            &["/colour", "/labels/a=b", "/parameters/size", "/parameters/txet", "/ttl"],
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(pointers(client.put(ORDERS, body.clone()).await), expected, "{body}");
    }
    assert_eq!(pointers(client.instance("demo", "dev", "Bad_Name").put(request()).await), ["/name"]);
    let project = json!({ "owner": 1, "environments": { "moon": {}, "dev": { "subscription": "other" } } });
    assert_eq!(
        pointers(sutler.admin.put("/v1/projects/team", project).await),
        ["/environments/dev/subscription", "/environments/moon", "/owner"]
    );
    assert_eq!(stored_rows(&sutler).await, before);
}

#[tokio::test]
async fn an_option_that_is_misspelt_or_misplaced_is_refused_and_not_ignored() {
    let sutler = api_only().start().await;
    let orders = sutler.instance("dev", "orders");
    orders.put(request()).await.assert(201);
    let misspelt = orders.delete_with("keepResource=true").await;
    assert!(misspelt.text.contains("did you mean `keepResources`"), "{misspelt:?}");
    assert_eq!(pointers(orders.delete_with("keepResources=yes").await), ["/keepResources"]);
    assert_eq!(
        pointers(orders.delete_with("keepResources=true&keepResources=false").await),
        ["/keepResources"]
    );
    let in_body = sutler.developer.send(Method::DELETE, ORDERS, json!({ "keepResources": true })).await;
    assert_eq!(pointers(in_body), ["/keepResources"]);
    assert_eq!(orders.get().await.json["status"]["phase"], "Pending");
}

#[tokio::test]
async fn what_postgres_or_a_parser_cannot_take_is_the_callers_error() {
    let sutler = api_only().start().await;
    for body in [&b"{\"blueprint\": "[..], b"", b"{\"blueprint\": \"\xff\"}", b"a: \xff", b"a: [", b"a: \0"] {
        refused(put_bytes(&sutler, body).await, 400, "MalformedBody");
    }
    let twice = r#"{"blueprint":"echo","deletionProtection":true,"deletionProtection":false}"#;
    let problem = refused(put_bytes(&sutler, twice).await, 400, "MalformedBody").json;
    assert!(problem["detail"].as_str().unwrap().contains("deletionProtection"), "{problem}");
    assert_eq!(pointers(sutler.developer.put(ORDERS, saying("a\0b")).await), ["/parameters/text"]);
    for depth in [110, 100_000] {
        let nested = format!(r#"{{"parameters":{}{}}}"#, "[".repeat(depth), "]".repeat(depth));
        refused(put_bytes(&sutler, nested).await, 422, "ValidationFailed");
    }
    for path in [
        "/v1/instances?project=%00",
        "/v1/instances?limit=1001",
        "/v1/instances?limit=0",
        "/v1/instances?phase=Asleep",
        "/v1/instances?cursor=WyJcdTAwMDAiXQ",
        "/v1/blueprints?cursor=Ilx1MDAwMCI",
        "/v1/blueprints/%00",
        "/v1/blueprints/%ff",
        "/v1/blueprints/echo/versions/one",
        "/v1/events?after=1",
    ] {
        refused(sutler.admin.get(path).await, 422, "ValidationFailed");
    }
    refused(sutler.admin.get("/v1/operations/1").await, 404, "NotFound");
    refused(sutler.admin.get("/v1/nothing").await, 404, "NotFound");
    let wrong_method = refused(sutler.admin.post("/v1/me", Value::Null).await, 405, "MethodNotAllowed");
    assert_eq!(wrong_method.header("allow"), Some("GET,HEAD"));
}

#[tokio::test]
async fn a_body_as_large_as_arm_takes_fits_and_a_much_larger_one_does_not() {
    let sutler = api_only().start().await;
    put_bytes(&sutler, saying(&"x".repeat(4 << 20)).to_string()).await.assert(201);
    refused(put_bytes(&sutler, vec![b' '; 9 << 20]).await, 413, "BodyTooLarge");
}

#[tokio::test]
async fn a_caller_past_its_rate_is_slowed_and_others_are_not() {
    let sutler = api_only().config(|config| config["requestsPerSecond"] = 3.into()).start().await;
    let burst = futures::future::join_all((0..60).map(|_| sutler.viewer.get("/v1/me"))).await;
    let slowed = burst.into_iter().find(|response| response.status != 200).unwrap();
    assert!(refused(slowed, 429, "RateLimited").header("retry-after").is_some());
    sutler.developer.get("/v1/me").await.assert(200);
}

#[tokio::test]
async fn a_refusal_says_what_would_be_taken() {
    let sutler = api_only().start().await;
    let orders = sutler.instance("dev", "orders");
    let day_only = orders.put(request_with(json!({ "expiresAt": "2999-01-01" }))).await.assert(422);
    assert!(day_only.text.contains("such as 2027-01-31T00:00:00Z"), "{day_only:?}");

    orders.put(request()).await.assert(201);
    let too_soon = sutler.developer.post(&format!("{ORDERS}/rollback"), Value::Null).await.assert(422);
    assert!(too_soon.text.contains("no earlier generation"), "{too_soon:?}");

    let version = format!("1.0.0-{}", "a".repeat(4000));
    let too_long = sutler.admin.put(&format!("/v1/blueprints/echo/versions/{version}"), echo(&version)).await;
    assert!(too_long.text.contains("at most 128 characters"), "{too_long:?}");
    assert_eq!(pointers(too_long), ["/version"]);
}
