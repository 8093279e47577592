//! When an instance is looked at next.

use std::time::Duration;

use crate::{
    model::{Operation, Timestamp},
    plan::{Outcome, Report},
    store::Next,
};

/// The longest wait while somebody awaits an operation. It also bounds the harm of a missed watch event.
pub(super) const EAGER: Duration = Duration::from_secs(15);
/// The longest wait between tries once nobody does.
pub(super) const PATIENT: Duration = Duration::from_secs(120);
/// How long after a deletion its tombstones are checked for what a frozen worker wrote late.
pub(super) const SWEEP_DELAY: Duration = Duration::from_secs(600);
/// When a sweep stops waiting for a target, which may have gone for good.
const SWEEP_LIMIT: Duration = Duration::from_secs(24 * 3600);

/// Doubles from 100 ms up to `most`.
pub(super) fn backoff(setbacks: u32, most: Duration) -> Duration {
    jitter((Duration::from_millis(100) * 2_u32.pow(setbacks.min(16))).min(most))
}

/// Spreads out instances that were made together.
fn jitter(wait: Duration) -> Duration {
    wait.mul_f64(rand::random_range(0.75..1.25))
}

pub(super) fn next(
    report: &Report,
    operation: &Operation,
    setbacks: u32,
    rest: Duration,
    now: Timestamp,
) -> Next {
    let active = operation.status.is_active();
    let usual = match report.outcome {
        _ if active => EAGER,
        Outcome::Working(_) | Outcome::Unknown(_) => PATIENT.min(rest),
        _ => rest,
    };
    let clock = operation.clock;
    let deadline = clock.deadline.filter(|_| active && clock.paused_at.is_none());
    let waits = [
        Some(jitter(usual)),
        report.poll_after,
        (report.setback && !report.queued).then(|| backoff(setbacks, usual)),
        deadline.map(|deadline| (deadline - now).to_std().unwrap_or_default()),
    ];
    let wait = waits.into_iter().flatten().min().unwrap_or(usual);
    if report.setback { Next::Retry(wait) } else { Next::Wait(wait) }
}

/// A sweep that found nothing is the last, unless a watch brought it on early or a target did not answer.
pub(super) fn after_sweep(deleted_at: Timestamp, answered: bool, now: Timestamp) -> Next {
    let age = (now - deleted_at).to_std().unwrap_or_default();
    match SWEEP_DELAY.checked_sub(age) {
        Some(rest) => Next::Wait(rest),
        None if !answered && age < SWEEP_LIMIT => Next::Wait(SWEEP_DELAY),
        None => Next::Done,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_early_or_unanswered_sweep_is_not_the_last() {
        let deleted = Timestamp::UNIX_EPOCH;
        assert_eq!(after_sweep(deleted, true, deleted), Next::Wait(SWEEP_DELAY));
        assert_eq!(after_sweep(deleted, false, deleted + 2 * SWEEP_DELAY), Next::Wait(SWEEP_DELAY));
        assert_eq!(after_sweep(deleted, true, deleted + 2 * SWEEP_DELAY), Next::Done);
        assert_eq!(after_sweep(deleted, false, deleted + SWEEP_LIMIT), Next::Done);
    }
}
