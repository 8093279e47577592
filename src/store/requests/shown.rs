//! An instance as callers read it.

use sqlx::{Row, postgres::PgRow};
use uuid::Uuid;

use crate::{
    model::{Instance, OperationId},
    store::{Result, instances::instance_from},
};

/// Of `instances i`, every column but `resources` and `values`, which are large and which a list does not show.
pub(super) const COLUMNS: &str = r#"id, project_id, project, environment, name, suffix, tags, placement, blueprint,
    variant, variant_reason, generation, version, parameters, labels, '{}'::json AS "values", deletion_protection,
    expires_at, resource_version, operation_id, hold, phase, observed_generation, ready_generation, message,
    stale, outputs, secret_outputs, secrets_version, created_at, updated_at, deleted_at,
    ARRAY(SELECT (SELECT name FROM instances WHERE id = used_by) FROM instance_references WHERE used = i.id) AS used_by,
    CASE WHEN operation_id IS NULL THEN
        (SELECT o.id FROM operations o WHERE o.instance_id = i.id AND o.status = 'AwaitingApproval' LIMIT 1)
    END AS proposed_by"#;

/// An instance without its `values`, with what other tables say of it.
#[derive(Debug)]
pub struct Shown {
    pub instance: Instance,
    pub used_by: Vec<String>,
    /// The proposal to create it, while that awaits approval.
    pub proposed_by: Option<OperationId>,
}

pub(super) fn shown_from(row: &PgRow) -> Result<Shown> {
    let mut used_by: Vec<String> = row.try_get("used_by")?;
    used_by.sort();
    Ok(Shown {
        instance: instance_from(row)?,
        used_by,
        proposed_by: row.try_get::<Option<Uuid>, _>("proposed_by")?.map(OperationId),
    })
}
