//! A worker that is killed at every call of a creation, an update and a deletion, on each engine.

use serde_json::Value;
use sqlx::{Connection, PgConnection};
use sutler::sandbox::{files, kubernetes::Access};
use tokio::sync::mpsc::UnboundedReceiver;

use super::{
    aim::{Aim, EachInTurn, Relentless},
    inventory,
    lives::{self, Life},
    tripwire::Tripwire,
};
use crate::support::{Response, Service, Sutler, eventually};

/// More than this in one operation means that the worker makes no headway.
const MOST_KILLS: usize = 70;
/// Far more than any operation has calls, on either side.
const MOST_LIVES: usize = 300;

struct Harness {
    life: Life,
    sutler: Sutler,
    worker: Service,
    tripwire: Tripwire,
    trips: UnboundedReceiver<String>,
    database: PgConnection,
    kills: usize,
}

impl Harness {
    async fn start(life: Life, aim: impl Aim + 'static) -> Self {
        let sutler = Sutler::builder().built_in(life.blueprint).crds(life.kinds).role("api").start().await;
        let (tripwire, trips) = Tripwire::new(aim);
        let mut config = sutler.service.config.clone();

        let authority = files::read(&sutler.azure.ca_file).unwrap();
        let (url, certificate) = tripwire.guard(&sutler.azure.url, &authority).await;
        let ca_file = sutler.dir.join("tripwire.pem");
        files::write_private(&ca_file, certificate).unwrap();
        let cloud = &mut config["subscriptions"]["sandbox"]["cloud"];
        cloud["resourceManager"] = url.as_str().into();
        cloud["authority"] = url.into();
        cloud["caFile"] = ca_file.to_str().into();

        let kubeconfig = config["clusters"]["sandbox"]["kubeconfig"].as_str().unwrap();
        let shipped: Value = serde_json::from_slice(&std::fs::read(kubeconfig).unwrap()).unwrap();
        let token = shipped["users"][0]["user"]["token"].as_str().unwrap().to_owned();
        let real = &sutler.cluster().access;
        let (url, certificate) = tripwire.guard(&real.url, &real.certificate).await;
        std::fs::write(kubeconfig, Access { url, certificate, token }.kubeconfig().to_string()).unwrap();

        let mut worker = Service::new(config, "worker", Vec::new());
        worker.start().await;
        let database = PgConnection::connect(&sutler.database_url).await.unwrap();
        Self { life, sutler, worker, tripwire, trips, database, kills: 0 }
    }

    /// Kills the worker at each trip until the operation has succeeded. Returns the writes that landed.
    async fn see_through(&mut self, kind: &'static str, ask: impl Future<Output = Response>) -> Vec<String> {
        self.tripwire.arm(kind);
        let path = format!("/v1/operations/{}", ask.await.assert_success().operation_id());
        for _ in 0..MOST_KILLS {
            let read = async || self.sutler.developer.get(&path).await.json;
            let ended =
                |operation: &Value| !matches!(operation["status"].as_str(), Some("Queued" | "Running"));
            let place = tokio::select! {
                biased;
                place = self.trips.recv() => place,
                operation = eventually("a call, or the operation's end", read, ended) => {
                    assert_eq!(operation["status"], "Succeeded", "{operation}");
                    match self.tripwire.disarm() {
                        Some(writes) => return writes,
                        None => self.trips.recv().await,
                    }
                }
            };
            println!("{} {} {kind}: killed {}", self.life.blueprint, self.life.variant, place.unwrap());
            self.kills += 1;
            self.replace_worker().await;
        }
        panic!("no headway in the {kind}");
    }

    async fn replace_worker(&mut self) {
        self.worker.kill();
        // The same as waiting for its lease to end.
        let expire = sqlx::query("UPDATE queue SET run_at = now() WHERE lease IS NOT NULL");
        expire.execute(&mut self.database).await.unwrap();
        self.tripwire.reset();
        self.worker.start().await;
    }

    async fn whole_life(&mut self) {
        let orders = self.sutler.instance(self.life.environment, "orders");

        let creation = self.see_through("create", orders.put(self.life.request(false))).await;
        let made = self.life.assert_made(&self.sutler, false).await;
        let secrets = orders.read("secrets").await;

        let update = self.see_through("update", orders.put(self.life.request(true))).await;
        assert_eq!(self.life.assert_made(&self.sutler, true).await, made, "something was made again");
        assert_eq!(orders.read("secrets").await, secrets, "the resource was made again");

        let deletion = self.see_through("delete", orders.delete()).await;
        self.life.assert_gone(&self.sutler).await;
        assert_eq!(inventory(&mut self.database).await, [].into());
        orders.get().await.assert(404);
        (self.life.check_writes)(&[creation, update, deletion]);
    }
}

async fn relentlessly(life: Life) {
    let mut harness = Harness::start(life, Relentless::default()).await;
    harness.whole_life().await;
    assert!(harness.kills >= 10, "the worker's calls go round the tripwire");
}

async fn each_in_turn(life: Life) {
    let mut harness = Harness::start(life, EachInTurn::default()).await;
    for lives in 1..=MOST_LIVES {
        let kills = harness.kills;
        harness.whole_life().await;
        if harness.kills == kills {
            println!("{kills} kills in {lives} lives");
            assert!(kills >= 20, "the worker's calls go round the tripwire");
            return;
        }
    }
    panic!("each life makes calls that none made before");
}

macro_rules! on_each_engine {
    ($($engine:ident),*) => {$(
        mod $engine {
            #[tokio::test]
            async fn a_life_survives_kills_at_each_write_and_each_kind_of_read() {
                super::relentlessly(super::lives::$engine()).await;
            }

            #[tokio::test]
            #[ignore = "takes minutes, so scripts/soak runs it"]
            async fn a_life_survives_a_kill_before_or_after_any_one_call() {
                super::each_in_turn(super::lives::$engine()).await;
            }
        }
    )*};
}

on_each_engine!(arm, aso, crossplane, capz);
