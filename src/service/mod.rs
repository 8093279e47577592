//! One function for each use case: authorize, validate, then one transaction.
//!
//! Whatever a caller may not see is reported as not found. A request that fails stores nothing, except that a
//! refusal by a governance rule is recorded as an event.
//!
//! A PUT of an instance shows how the files fit together. `transaction` begins, checks the caller's `access`,
//! and replays the response to a repeated request. `resolve` turns the body into a `candidate` generation,
//! with the help of `validation` and `admission`. `policy` judges the candidate, and `accept` stores it.
//! A PATCH, a refresh and a rollout join that path through `amend`, which builds the body from what is stored.

mod accept;
mod access;
mod action;
mod admission;
mod amend;
mod amendment;
mod approvals;
mod approvers;
pub mod blocking;
mod blueprints;
mod bulk_hold;
mod candidate;
mod changes;
mod child_requests;
mod children;
mod context;
mod costs;
mod deletion;
mod deprecated;
mod deprecation;
mod desired;
mod drafts;
mod environments;
mod error;
mod feed;
mod feed_cursor;
mod feed_watch;
mod history;
mod hold;
mod housekeeping;
mod instance_names;
mod instances;
mod long_poll;
mod memory;
mod metrics;
mod operations;
mod owners;
mod paging;
mod placement;
mod plans;
mod policy;
mod previous;
mod project_validation;
mod projects;
mod references;
pub mod request;
mod resolve;
mod restore;
mod retry;
mod revalidation;
mod rollback_and_rotation;
mod rollouts;
mod schedules;
mod settings;
mod state;
mod targets;
mod transaction;
mod validation;
pub mod view;
mod warnings;
mod webhooks;
mod write_access;

pub use access::Inheritance;
pub use amend::RefreshResult;
pub use bulk_hold::{BulkRelease, StillHeld};
pub use child_requests::{ChildProposal, MAX_DESCENDANTS};
pub use children::ParentOperation;
pub use context::{Idempotency, Precondition, RequestContext, etag};
pub use costs::{BudgetVerdict, CostVerdict, Estimate, Pricing};
#[doc(hidden)]
pub use deprecated::*;
pub use error::Error as ServiceError;
pub use feed::FeedReader;
pub use memory::{Footprint, MemoryBudget, Reservation};
pub(crate) use operations::{supersede_actions, supersede_proposal};
pub use paging::Paging;
pub use placement::{ProjectTargets, placement};
pub use plans::PlanRequest;
pub use policy::PolicyInput;
pub use restore::{RestoreEvidence, Settlement};
pub use rollouts::{RolloutActivity, RolloutAnswer, RolloutControl, RolloutOptions, RolloutRequest};
pub(crate) use settings::child_tags;
pub use state::{InvalidConfig, Service};
pub use transaction::PutResult;
pub use write_access::WriteAccess;
