//! Finding and counting instances.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    InstanceView, Sql, Visibility,
    instance_view::{COLUMNS, SHARED, view_from},
};
use crate::{
    model::{InstanceId, Name, Operation},
    store::{Db, Result},
};

/// The three names in an instance's URL. Lists are sorted by them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InstanceKey {
    pub project: Name,
    pub environment: Name,
    pub name: Name,
}

impl From<&Operation> for InstanceKey {
    fn from(Operation { project, environment, name, .. }: &Operation) -> Self {
        Self { project: project.clone(), environment: environment.clone(), name: name.clone() }
    }
}

impl Db {
    pub async fn visible_instance(
        &mut self,
        visibility: Visibility<'_>,
        id: InstanceId,
    ) -> Result<Option<InstanceView>> {
        let mut sql = Sql::new(format!(
            "SELECT {COLUMNS}, resources FROM instances i {SHARED} WHERE deleted_at IS NULL AND "
        ));
        visibility.push_condition(&mut sql, "i.project_id", "i.environment");
        sql.push(" AND id = ").push_bind(id.0);
        sql.build().fetch_optional(self.conn()).await?.as_ref().map(view_from).transpose()
    }

    /// The instance that has the name now or, failing that, had it last in the project of that name.
    pub async fn latest_instance_at(&mut self, key: &InstanceKey) -> Result<Option<InstanceId>> {
        let query = sqlx::query_scalar(
            "SELECT coalesce(
                 (SELECT id FROM instances WHERE (project, environment, name) = ($1, $2, $3) AND deleted_at IS NULL),
                 (SELECT i.id FROM instances i JOIN projects p ON p.id = project_id AND p.deleted_at IS NULL
                  WHERE (project, environment, i.name) = ($1, $2, $3) AND i.deleted_at IS NOT NULL
                  ORDER BY i.deleted_at DESC LIMIT 1))",
        );
        let query = query.bind(key.project.as_str()).bind(key.environment.as_str()).bind(key.name.as_str());
        let id: Option<Uuid> = query.fetch_one(self.conn()).await?;
        Ok(id.map(InstanceId))
    }

    /// The names of the instances that refer to this one.
    pub async fn used_by(&mut self, id: InstanceId) -> Result<Vec<String>> {
        let query = sqlx::query_scalar(
            "SELECT name FROM instance_references JOIN instances ON id = used_by
             WHERE used = $1 AND deleted_at IS NULL ORDER BY name",
        );
        Ok(query.bind(id.0).fetch_all(self.conn()).await?)
    }

    /// How many instances a project has in an environment: in all, and of one blueprint.
    pub async fn count_for_quota(&mut self, key: &InstanceKey, blueprint: &str) -> Result<(i64, i64)> {
        let query = sqlx::query_as(
            "SELECT count(*), count(*) FILTER (WHERE blueprint = $3) FROM instances
             WHERE project = $1 AND environment = $2 AND deleted_at IS NULL",
        );
        let query = query.bind(key.project.as_str()).bind(key.environment.as_str()).bind(blueprint);
        Ok(query.fetch_one(self.conn()).await?)
    }

    /// Whether any other project has an instance in the subscription with this id.
    pub async fn is_subscription_shared(&mut self, project: &str, subscription: &str) -> Result<bool> {
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT FROM instances WHERE project <> $1 AND deleted_at IS NULL
                            AND (lower(placement -> 'subscription' ->> 'id') = lower($2)
                                 OR EXISTS (SELECT FROM json_each(placement -> 'named') target
                                            WHERE lower(target.value -> 'subscription' ->> 'id') = lower($2))))",
        );
        Ok(query.bind(project).bind(subscription).fetch_one(self.conn()).await?)
    }

    pub async fn is_held_by_member(&mut self, id: InstanceId) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT held_by_member FROM instances WHERE id = $1");
        Ok(query.bind(id.0).fetch_one(self.conn()).await?)
    }

    pub async fn set_held_by_member(&mut self, id: InstanceId, by_member: bool) -> Result<()> {
        let query = sqlx::query("UPDATE instances SET held_by_member = $2 WHERE id = $1");
        query.bind(id.0).bind(by_member).execute(self.conn()).await?;
        Ok(())
    }
}
