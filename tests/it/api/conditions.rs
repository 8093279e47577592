//! ETags, Idempotency-Key, request ids and waiting.

use serde_json::json;

use super::fixtures::*;

#[tokio::test]
async fn a_write_goes_ahead_only_if_its_precondition_holds() {
    let sutler = with_worker().start().await;
    let orders = sutler.instance("dev", "orders");
    let given = |header, tag: &str| orders.by(&sutler.developer.with_header(header, tag));
    refused(given("if-match", "*").put(request()).await, 412, "PreconditionFailed");
    let created = given("if-none-match", "*").put(request()).await.assert(201);
    refused(given("if-none-match", "*").put(request()).await, 412, "PreconditionFailed");

    orders.succeed(&created).await;
    let tag = created.header("etag").unwrap();
    assert_eq!(given("if-none-match", tag).get().await.assert(200).header("etag"), Some(tag));
    given("if-match", tag).put(saying("bye")).await.assert(200);
    refused(given("if-match", tag).put(saying("again")).await, 412, "PreconditionFailed");
    refused(given("if-match", tag).delete().await, 412, "PreconditionFailed");
}

#[tokio::test]
async fn a_repeated_key_gets_the_first_answer_and_does_nothing_more() {
    let sutler = api_only().start().await;
    let orders = sutler.instance("dev", "orders");
    let keyed = |key| orders.by(&sutler.developer.with_header("idempotency-key", key));
    let first = keyed("one").put(request()).await.assert(201);
    orders.put(saying("bye")).await.assert(200);
    let replayed = keyed("one").put(request()).await.assert(201);
    assert_eq!((&replayed.json, replayed.operation_id()), (&first.json, first.operation_id()));
    assert_eq!(orders.get().await.json["parameters"]["text"], "bye");
    refused(keyed("one").put(saying("other")).await, 422, "IdempotencyKeyReused");

    let rotating = keyed("two");
    let answers = futures::future::join_all((0..8).map(|_| rotating.post("rotate", json!({})))).await;
    assert!(
        answers.iter().all(|answer| answer.status == 202 && answer.json == answers[0].json),
        "{answers:?}"
    );
    assert_eq!(orders.get().await.json["generation"], 3);

    let by_another = orders.by(&sutler.admin.with_header("idempotency-key", "one"));
    assert_eq!(by_another.put(request()).await.assert(200).json["generation"], 4);
}

#[tokio::test]
async fn the_callers_request_id_is_on_the_answer_and_the_event() {
    let sutler = api_only().start().await;
    let client = sutler.developer.with_header("x-request-id", "deploy-42");
    let created = sutler.instance("dev", "orders").by(&client).put(request()).await.assert(201);
    assert_eq!(created.header("x-request-id"), Some("deploy-42"));
    let event = &items(&sutler.viewer, "/v1/events?type=instance.created").await[0];
    assert_eq!((&event["requestId"], &event["actor"]), (&json!("deploy-42"), &json!("token:user:developer")));
}

#[tokio::test]
async fn waiting_requests_hold_no_connection_and_end_with_their_operation() {
    let sutler = api_only().config(|config| config["database"]["maxConnections"] = 4.into()).start().await;
    let created = sutler.instance("dev", "orders").put(request()).await.assert(201);
    let path = format!("/v1/operations/{}", created.operation_id());
    let long = format!("{path}?wait=60");
    let waits = futures::future::join_all((0..30).map(|_| sutler.viewer.get(&long)));
    let cancel = async {
        let timed_out = sutler.viewer.get(&format!("{path}?wait=1")).await.assert(200);
        assert!(timed_out.json["status"] == "Queued" && timed_out.header("retry-after").is_some());
        decide(&sutler.developer, &created, "cancel").await.assert(200);
    };
    let (answers, ()) = tokio::join!(waits, cancel);
    assert!(answers.iter().all(|answer| answer.json["status"] == "Canceled"), "{answers:?}");
}
