//! The store by itself, on real Postgres, for what cannot be timed from outside a replica.

mod connections;
mod fair_scheduling;
mod instance_counts;
mod priorities;
mod pruning;

use sutler::{
    model::Secret,
    store::{Keyring, Store},
};

/// With the fewest connections, so that each is soon used again.
pub async fn open(url: &str) -> Store {
    let keyring = Keyring::new([("k1".to_owned(), Secret::new([7; 32]))]).unwrap();
    Store::open(&Secret::new(url.to_owned()), Some(4), keyring).await.unwrap()
}
