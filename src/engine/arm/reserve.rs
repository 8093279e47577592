//! Whether a step may begin to call ARM.
//!
//! A step that runs out of tokens half way has wasted its calls, since the next one starts afresh. Under
//! a backlog nearly every step would. So a step begins only while the buckets hold a reserve to finish on.

use std::time::Duration;

use super::budget::{Bucket, Budget};
use crate::{engine::context::Workload, model::Fault};

/// The share of a bucket that must be left for an operation that is making progress. It is the lower one,
/// so that such an operation goes ahead of a backlog and of drift checks.
const PRIORITY_RESERVE: f64 = 0.1;
const NORMAL_RESERVE: f64 = 0.2;
/// A call that can wait, or be done without, leaves half of each bucket to those that cannot.
const OPTIONAL_RESERVE: f64 = 0.5;
/// The steps that are put off come back spread over this long, in which no bucket fills up.
const JITTER: Duration = Duration::from_secs(8);

/// Fails, and says when to come back, if a bucket that the step needs is below its reserve.
pub async fn check(budget: &dyn Budget, subscription: &str, workload: Workload) -> Result<(), Fault> {
    let (changes, has_priority) = match workload {
        Workload::DriftCheck => (None, false),
        Workload::Write { is_retry } => (Some(Bucket::Writes), !is_retry),
        Workload::Delete { is_retry } => (Some(Bucket::Deletes), !is_retry),
    };
    let reserve = if has_priority { PRIORITY_RESERVE } else { NORMAL_RESERVE };
    require(budget, subscription, changes, reserve).await
}

/// Fails unless there is room to spare for the what-if of a drift check, which ARM counts as a write.
pub async fn check_for_what_if(budget: &dyn Budget, subscription: &str) -> Result<(), Fault> {
    require(budget, subscription, Some(Bucket::Writes), OPTIONAL_RESERVE).await
}

/// Fails unless there is room to spare for a read that only saves time.
pub async fn check_for_optional_read(budget: &dyn Budget, subscription: &str) -> Result<(), Fault> {
    require(budget, subscription, None, OPTIONAL_RESERVE).await
}

async fn require(
    budget: &dyn Budget,
    subscription: &str,
    changes: Option<Bucket>,
    reserve: f64,
) -> Result<(), Fault> {
    for bucket in changes.into_iter().chain([Bucket::Reads]) {
        let wait = budget.time_to(subscription, bucket, bucket.size() * reserve).await?;
        if !wait.is_zero() {
            return Err(bucket.used_up(subscription).after(wait + JITTER.mul_f64(rand::random())));
        }
    }
    Ok(())
}
