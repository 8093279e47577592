//! The template language: parameters, variables, expressions, and the resources that a template declares.
//!
//! Evaluation is bounded in depth, size and work. A value that depends on a resource not yet deployed
//! is `Stop::Pending`, never a guess.

mod alone;
mod declare;
mod dependencies;
mod evaluate;
mod expression;
mod functions;
mod outputs;
mod parameters;
mod scope;
#[cfg(test)]
mod tests;
mod types;

pub use self::{
    alone::evaluate_expression,
    declare::Declared,
    evaluate::{Budget, Frame, Runtime},
    functions::Live,
    outputs::Output,
    parameters::Supplied,
    scope::{Scope, Target},
};
use super::ArmError;

/// Enough for the deepest evaluation that the limits allow, in an unoptimised build.
const STACK_BYTES: usize = 32 << 20;

/// Why an evaluation gave no value.
#[derive(Debug, Clone)]
pub enum Stop {
    /// The value is known only once the deployment runs.
    Pending,
    /// The value comes from the declared resource at this index, which is not deployed yet.
    Waits(usize),
    Invalid(String),
    Failed(Box<ArmError>),
}

pub type Eval<T> = Result<T, Stop>;

impl Stop {
    /// Says where in the template a mistake is.
    pub fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Invalid(why) if !why.starts_with("The template ") => {
                Self::Invalid(format!("The template {place} is not valid: {why}"))
            }
            other => other,
        }
    }
}

impl From<ArmError> for Stop {
    fn from(error: ArmError) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl From<Stop> for ArmError {
    fn from(stop: Stop) -> Self {
        let why = match stop {
            Stop::Failed(error) => return *error,
            Stop::Invalid(why) => why,
            Stop::Pending | Stop::Waits(_) => "A value is needed before it can be known.".into(),
        };
        Self::new(400, "InvalidTemplate", format!("Deployment template validation failed: '{why}'."))
    }
}

pub fn invalid<T>(why: impl Into<String>) -> Eval<T> {
    Err(Stop::Invalid(why.into()))
}

/// `None` for a value that is not known yet.
pub fn known<T>(result: Eval<T>) -> Eval<Option<T>> {
    match result {
        Err(Stop::Pending) => Ok(None),
        other => other.map(Some),
    }
}

/// Evaluates on a stack of its own, as a runtime's threads have small ones.
pub fn with_room<T: Send>(evaluate: impl FnOnce() -> Eval<T> + Send) -> Eval<T> {
    std::thread::scope(|threads| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(threads, evaluate);
        let result = thread.ok().and_then(|thread| thread.join().ok());
        result.unwrap_or_else(|| {
            Err(ArmError::new(500, "InternalServerError", "The template was not evaluated.").into())
        })
    })
}
