//! The read model of an instance.
//!
//! Its documents are stored as the API shows them, so they are passed on without being parsed.

use serde_json::value::{RawValue, to_raw_value};
use sqlx::{Row, postgres::PgRow, types::Json};
use uuid::Uuid;

use crate::{
    model::{
        Deprecation, FaultCode, Instance, JsonMap, OperationId, Parent, Phase, Schedule, Targets, Timestamp,
        project::Project,
    },
    store::{Result, StoreError, Table, json, parsed},
};

/// The columns of an [`InstanceView`], selected from `instances i` and [`SHARED`]. Only `resources` is missing: a list
/// leaves it out.
pub(super) const COLUMNS: &str = "id, project, environment, name, suffix, tags, placement, blueprint, variant,
    variant_reason, generation, version, parameters, labels, deletion_protection, expires_at, resource_version,
    hold, phase, observed_generation, message, stale, outputs, secret_outputs, secrets_version, created_at, updated_at,
    array_remove(ARRAY(SELECT (SELECT CASE WHEN deleted_at IS NULL THEN name END FROM instances WHERE id = used_by)
                       FROM instance_references WHERE used = i.id), NULL) AS used_by,
    i.values, project_values, deprecation,
    (SELECT describe_parent(child) FROM child_instances WHERE child = i.id) AS parent,
    (SELECT entries FROM instance_drift WHERE instance = i.id) AS drift,
    (SELECT cost FROM instance_costs WHERE instance = i.id) AS cost,
    (SELECT schedules FROM instance_schedules WHERE instance_id = i.id) AS schedules,
    coalesce(operation_id, (SELECT o.id FROM operations o
                            WHERE o.instance_id = i.id AND o.status = 'AwaitingApproval' LIMIT 1)) AS operation_id";

/// Joins what many instances have in common. Postgres remembers the results of a join, so a page parses its project
/// once and not for each row. `OFFSET 0` keeps it from merging the join back into the columns.
pub(super) const SHARED: &str = " CROSS JOIN LATERAL (
    SELECT (SELECT spec -> 'environments' -> i.environment -> 'values' FROM projects WHERE id = i.project_id) AS project_values,
           (SELECT deprecation FROM blueprints b WHERE b.name = i.blueprint AND b.version = i.version) AS deprecation
    OFFSET 0) shared";

/// JSON that is passed on as Postgres stored it.
pub type Document = Json<Box<RawValue>>;

/// An instance as the API returns it, with the names of the instances that refer to it.
#[derive(Debug)]
pub struct InstanceView {
    pub id: Uuid,
    pub project: String,
    pub environment: String,
    pub name: String,
    pub suffix: String,
    pub tags: Document,
    pub placement: Targets,
    pub blueprint: String,
    pub variant: Option<String>,
    pub variant_reason: Option<String>,
    pub generation: i64,
    pub version: String,
    /// Of its version. [`Self::of`] leaves it out.
    pub deprecation: Option<Deprecation>,
    pub parameters: Document,
    pub labels: Document,
    pub values: Document,
    /// What its project lays over the environment's values today.
    pub project_values: Document,
    pub deletion_protection: bool,
    pub expires_at: Option<Timestamp>,
    pub schedules: Vec<Schedule>,
    pub resource_version: i64,
    /// The latest change, or the proposal to create it while that awaits approval.
    pub operation_id: Option<Uuid>,
    /// Its own, or else an ancestor's.
    pub hold: Option<String>,
    pub phase: Phase,
    pub observed_generation: i64,
    pub message: String,
    pub stale: bool,
    pub resources: Option<Document>,
    /// None unless it has any.
    pub drift: Option<Document>,
    /// [`Self::of`] leaves it out.
    pub cost: Option<Document>,
    pub outputs: Document,
    pub secret_outputs: Vec<String>,
    pub secrets_version: i64,
    pub used_by: Vec<String>,
    /// The name of its parent.
    pub parent: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

impl InstanceView {
    /// Builds the response to a write without reading the instance back. `proposed_by`, if given, is reported in
    /// place of the instance's own operation.
    pub fn of(
        instance: Instance,
        project: &Project,
        used_by: Vec<String>,
        proposed_by: Option<OperationId>,
    ) -> Result<Self> {
        let entry = project.spec.environments.get(&instance.identity.environment);
        let (generation, operation_id) = (instance.generation(), instance.operation_id());
        let hold = instance.effective_hold().cloned();
        let Instance { identity, spec, status, .. } = instance;
        Ok(Self {
            id: identity.id.0,
            project: identity.project.into(),
            environment: identity.environment.into(),
            name: identity.name.into(),
            suffix: identity.suffix,
            tags: document(&identity.tags)?,
            placement: instance.targets,
            blueprint: instance.blueprint,
            variant: instance.variant,
            variant_reason: instance.variant_reason,
            generation,
            version: spec.version.to_string(),
            deprecation: None,
            parameters: document(&spec.parameters)?,
            labels: document(&spec.labels)?,
            values: document(&spec.values)?,
            project_values: document(entry.map_or(&JsonMap::new(), |entry| &entry.values))?,
            deletion_protection: spec.deletion_protection,
            expires_at: spec.expires_at,
            schedules: spec.schedules,
            resource_version: instance.resource_version,
            operation_id: proposed_by.or(operation_id).map(|id| id.0),
            hold,
            parent: instance.parent.map(|parent| parent.name.into()),
            phase: status.phase,
            observed_generation: status.observed_generation,
            message: status.message,
            stale: status.stale,
            resources: Some(document(&status.resources)?),
            drift: (!status.drift.is_empty()).then(|| document(&status.drift)).transpose()?,
            cost: None,
            outputs: document(&instance.outputs)?,
            secret_outputs: instance.secret_outputs,
            secrets_version: instance.secrets_version,
            used_by,
            created_at: instance.created_at,
            updated_at: instance.updated_at,
        })
    }
}

fn document(value: &impl serde::Serialize) -> Result<Document> {
    to_raw_value(value).map(Json).map_err(|error| StoreError::Corrupt(error.to_string()))
}

/// An instance that is partly unreadable is still shown, as a client that missed it in a list would take it for
/// deleted. What cannot be read is empty, and the status says so.
pub(super) fn view_from(row: &PgRow) -> Result<InstanceView> {
    let mut damage = Damage::default();
    let parent: Option<Parent> = damage.note(json(row, "parent")).flatten();
    let (parent, inherited_hold) = parent.map(|parent| (parent.name.into(), parent.hold)).unzip();
    let mut view = InstanceView {
        id: row.try_get("id")?,
        project: row.try_get("project")?,
        environment: row.try_get("environment")?,
        name: row.try_get("name")?,
        suffix: row.try_get("suffix")?,
        tags: damage.object(row, "tags")?,
        placement: damage.note(json(row, "placement")).unwrap_or_default(),
        blueprint: row.try_get("blueprint")?,
        variant: row.try_get("variant")?,
        variant_reason: row.try_get("variant_reason")?,
        generation: row.try_get("generation")?,
        version: row.try_get("version")?,
        deprecation: row.try_get::<Option<String>, _>("deprecation")?.map(Deprecation::from),
        parameters: damage.object(row, "parameters")?,
        labels: damage.object(row, "labels")?,
        values: damage.object(row, "values")?,
        project_values: damage.object(row, "project_values")?,
        deletion_protection: row.try_get("deletion_protection")?,
        expires_at: damage.note(row.try_get("expires_at")).unwrap_or_default(),
        schedules: damage.note(json(row, "schedules")).flatten().unwrap_or_default(),
        resource_version: row.try_get("resource_version")?,
        operation_id: row.try_get("operation_id")?,
        hold: row.try_get::<Option<String>, _>("hold")?.or(inherited_hold.flatten()),
        parent,
        phase: damage.note(parsed(row, "phase")).unwrap_or(Phase::Degraded),
        observed_generation: row.try_get("observed_generation")?,
        message: row.try_get("message")?,
        stale: row.try_get("stale")?,
        resources: damage.note(shaped(row, "resources", '[')).flatten(),
        drift: damage.note(shaped(row, "drift", '[')).flatten(),
        cost: shaped(row, "cost", '{').unwrap_or_default(),
        outputs: damage.object(row, "outputs")?,
        secret_outputs: damage.note(row.try_get("secret_outputs")).unwrap_or_default(),
        secrets_version: row.try_get("secrets_version")?,
        used_by: row.try_get("used_by")?,
        created_at: damage.note(row.try_get("created_at")).unwrap_or_default(),
        updated_at: damage.note(row.try_get("updated_at")).unwrap_or_default(),
    };
    view.used_by.sort();
    if let Some(cause) = damage.0 {
        view.message = format!("{}: {}", FaultCode::UnreadableRow, Table::Instances.unreadable(row, cause));
        view.stale = true;
    }
    Ok(view)
}

/// The first error among the columns of a row.
#[derive(Default)]
struct Damage(Option<StoreError>);

impl Damage {
    fn note<T>(&mut self, column: Result<T, impl Into<StoreError>>) -> Option<T> {
        match column {
            Ok(value) => Some(value),
            Err(error) => {
                self.0.get_or_insert(error.into());
                None
            }
        }
    }

    fn object(&mut self, row: &PgRow, column: &str) -> Result<Document> {
        self.note(shaped(row, column, '{')).flatten().map_or_else(|| document(&JsonMap::new()), Ok)
    }
}

/// Reads a document that must be an object or a list, as `opening` says. Another kind would break a typed client.
fn shaped(row: &PgRow, column: &str, opening: char) -> Result<Option<Document>> {
    match row.try_get::<Option<Document>, _>(column)? {
        Some(document) if !document.get().starts_with(opening) => {
            Err(StoreError::Corrupt(format!("{column}: it does not start with {opening}")))
        }
        document => Ok(document),
    }
}
