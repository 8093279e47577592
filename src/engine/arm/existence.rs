//! Tells another engine whether an Azure resource exists, before its operator could take the resource over.

use std::time::Duration;

use super::{Arm, client::ReadOutcome, reserve, resource::locate};
use crate::{
    engine::EngineContext,
    model::{AzureId, Fault, FaultCode, StringMap},
};

/// How long a caller that has another way to find out waits for ARM.
const SHORTCUT_TIMEOUT: Duration = Duration::from_secs(2);

/// What ARM says of an Azure resource.
#[derive(Debug, PartialEq)]
pub enum Existence {
    Present {
        tags: StringMap,
    },
    Absent,
    /// ARM cannot be asked, as the placement has no subscription with a deployer identity, or the
    /// resource's type cannot be read.
    Unknown,
}

impl Arm {
    /// Whether ARM says that nothing has this id. It is also false if there is no read to spare, or no prompt answer.
    pub async fn is_free(&self, context: &EngineContext, id: &AzureId) -> bool {
        let ask = async {
            let client = self.client(context)?;
            reserve::check_for_optional_read(self.budget.as_ref(), client.subscription()).await?;
            locate(client, id).await
        };
        matches!(tokio::time::timeout(SHORTCUT_TIMEOUT, ask).await, Ok(Ok(ReadOutcome::Absent)))
    }

    pub async fn existence(&self, context: &EngineContext, id: &AzureId) -> Result<Existence, Fault> {
        let client = match self.client(context) {
            Err(fault) if matches!(fault.code, FaultCode::NoSubscription | FaultCode::NoDeployerIdentity) => {
                return Ok(Existence::Unknown);
            }
            client => client?,
        };
        Ok(match locate(client, id).await? {
            ReadOutcome::Found(resource) => Existence::Present { tags: resource.tags() },
            ReadOutcome::Absent => Existence::Absent,
            ReadOutcome::Unreadable => Existence::Unknown,
        })
    }
}
