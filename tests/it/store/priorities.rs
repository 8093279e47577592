//! Which due job a worker takes next. The order is drawn by chance, so these tests count over many turns.

use std::{collections::HashMap, time::Duration};

use itertools::Itertools;
use sqlx::{Connection, PgConnection};
use sutler::{
    model::{InstanceId, ProjectId},
    store::{Job, Lease, LeaseRequest, Next, Store},
};

use super::{fair_scheduling::project_with, open};
use crate::support::database;

/// A share of one in thirty is as good as never missed in this many turns.
const TURNS: usize = 500;

async fn lease_one(store: &Store) -> Lease {
    let request = LeaseRequest { slots: 1, per_project: 1, running: &[], lease: Duration::from_secs(600) };
    store.connect().await.unwrap().lease_jobs(request).await.unwrap().leases[0]
}

async fn enqueue(store: &Store, id: InstanceId, project: ProjectId) {
    store.connect().await.unwrap().enqueue(Job::Instance(id), project).await.unwrap();
}

async fn give_back(store: &Store, lease: &Lease) {
    store.connect().await.unwrap().release(lease, Next::Wait(Duration::ZERO)).await.unwrap();
}

/// How often each job is taken, while all stay due. A new request for `requested` arrives during each of its steps.
async fn turns(store: &Store, requested: InstanceId) -> HashMap<InstanceId, usize> {
    let mut taken = Vec::new();
    for _ in 0..TURNS {
        let lease = lease_one(store).await;
        let Job::Instance(id) = lease.job else { panic!("no plan was queued") };
        if id == requested {
            enqueue(store, id, lease.project).await;
        }
        give_back(store, &lease).await;
        taken.push(id);
    }
    taken.into_iter().counts()
}

#[tokio::test]
async fn background_work_yields_to_a_request_in_its_own_project_or_another_and_does_not_starve() {
    for is_same_project in [true, false] {
        let url = database().await;
        let store = open(&url).await;
        let (own, other) = (project_with(0, &store, &url).await, project_with(0, &store, &url).await);
        let [at_rest, requested] = std::array::from_fn(|_| InstanceId::generate());
        enqueue(&store, at_rest, if is_same_project { own } else { other }).await;
        give_back(&store, &lease_one(&store).await).await;
        enqueue(&store, requested, own).await;

        let turns = turns(&store, requested).await;
        assert!(turns[&requested] > TURNS * 3 / 4 && turns.contains_key(&at_rest), "{turns:?}");
    }
}

#[tokio::test]
async fn an_instance_that_has_begun_goes_before_new_ones_and_they_do_not_starve() {
    let url = database().await;
    let store = open(&url).await;
    let project = project_with(0, &store, &url).await;
    let [begun, new] = std::array::from_fn(|_| InstanceId::generate());
    let running = sqlx::query(
        "INSERT INTO operations (id, instance_id, project_id, project, environment, name, kind, status, origin, consent)
         VALUES ($1, $1, $2, 'demo', 'dev', 'begun', 'create', 'Running', '{}', '{}')",
    );
    running
        .bind(begun.0)
        .bind(project.0)
        .execute(&mut PgConnection::connect(&url).await.unwrap())
        .await
        .unwrap();
    enqueue(&store, begun, project).await;
    give_back(&store, &lease_one(&store).await).await;
    enqueue(&store, new, project).await;

    let turns = turns(&store, new).await;
    assert!(turns[&begun] > TURNS * 3 / 4 && turns.contains_key(&new), "{turns:?}");
}
