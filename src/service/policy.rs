//! An environment's policies, and what they see of a request.

use serde_json::json;

use super::Service;
use crate::{
    blueprint::Rule,
    config::Policy,
    model::{Identity, JsonMap, Spec},
};

/// What a policy judges. It holds no secret.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    pub blueprint: &'a str,
    pub variant: &'a str,
    pub identity: &'a Identity,
    pub spec: &'a Spec,
}

impl Subject<'_> {
    /// What a policy's expression sees. One over resources also sees `resource`.
    pub fn inputs(&self) -> JsonMap {
        let Self { blueprint, variant, identity, spec } = self;
        let inputs = [
            ("blueprint", json!({ "name": blueprint, "version": spec.version, "variant": variant })),
            ("parameters", json!(spec.parameters)),
            ("labels", json!(spec.labels)),
            ("values", json!(spec.values)),
            ("instance", json!(identity)),
            ("deletionProtection", json!(spec.deletion_protection)),
        ];
        inputs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}

impl Service {
    pub fn policies(&self, environment: &str) -> &[(Policy, Rule)] {
        self.0.policies.get(environment).map_or(&[], Vec::as_slice)
    }
}
