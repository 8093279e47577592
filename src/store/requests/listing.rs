//! Lists of instances. A page is read from an index that is in the list's order, so its cost does not
//! depend on how many instances there are.

use itertools::Itertools;

use super::{
    Audience, InstanceKey, Shown, Slice, Sql, principals, push_equals, push_limit,
    shown::{COLUMNS, shown_from},
};
use crate::{
    model::{Phase, principal::Caller},
    store::{Db, Result},
};

#[derive(Debug, Default)]
pub struct InstanceFilter {
    pub project: Option<String>,
    pub environment: Option<String>,
    pub blueprint: Option<String>,
    pub version: Option<String>,
    pub phase: Option<Phase>,
    /// Labels that it must have, each with any value if None.
    pub labels: Vec<(String, Option<String>)>,
}

impl Db {
    /// The instances come without their resources.
    pub async fn list_instances(
        &mut self,
        audience: Audience<'_>,
        filter: &InstanceFilter,
        after: Option<&InstanceKey>,
        limit: u32,
    ) -> Result<Slice<Shown>> {
        let page = Page { audience, filter, after, limit };
        let mut sql = Sql::new("");
        match (audience, &filter.project) {
            (Audience::Member(caller), None) => page.push_for_each_project(&mut sql, caller),
            _ => page.push(&mut sql, "true"),
        }
        self.slice(sql, limit).await?.read(shown_from)
    }
}

struct Page<'a> {
    audience: Audience<'a>,
    filter: &'a InstanceFilter,
    after: Option<&'a InstanceKey>,
    limit: u32,
}

impl Page<'_> {
    fn push(&self, sql: &mut Sql, condition: &str) {
        sql.push(format_args!("SELECT {COLUMNS}, '[]'::json AS resources FROM "));
        let leading = self.filter.push(sql);
        sql.push(format_args!(" AND {condition} AND "));
        self.audience.push_sees(sql, "i.project_id", "i.environment");
        if let Some(InstanceKey { project, environment, name }) = self.after {
            sql.push(" AND (project, environment, name) > (");
            sql.separated(", ")
                .push_bind(project.as_str())
                .push_bind(environment.as_str())
                .push_bind(name.as_str());
            sql.push(")");
        }
        let order = leading.into_iter().chain(["project", "environment", "name"]).unique().join(", ");
        sql.push(format_args!(" ORDER BY {order}"));
        push_limit(sql, self.limit);
    }

    /// Goes through the caller's projects in order, and so never reads past another's instances.
    fn push_for_each_project(&self, sql: &mut Sql, caller: &Caller) {
        sql.push("SELECT page.* FROM (SELECT DISTINCT p.name AS own FROM project_viewers v")
            .push(" JOIN projects p ON p.id = v.project_id WHERE v.principal = ANY(")
            .push_bind(principals(caller))
            .push(") AND p.name >= ")
            .push_bind(self.after.map_or("", |after| after.project.as_str()))
            .push(" ORDER BY own) projects, LATERAL (");
        self.push(sql, "project = own");
        sql.push(") page ORDER BY own, environment, name");
        push_limit(sql, self.limit);
    }
}

impl InstanceFilter {
    /// Appends the tables and their conditions. Returns the column that the index to use begins with.
    ///
    /// A plan is made once for all values, so it cannot know that one is rare. Ordering by that column
    /// too, with a condition that the planner does not take for an equality, leaves it only that index.
    fn push(&self, sql: &mut Sql) -> Option<&'static str> {
        let labels =
            self.labels.iter().map(|(key, value)| [key].into_iter().chain(value).join("=")).collect_vec();
        let columns = [
            ("label", labels.first().map(String::as_str)),
            ("phase", self.phase.map(<&str>::from)),
            ("blueprint", self.blueprint.as_deref()),
            ("version", self.version.as_deref()),
            ("project", self.project.as_deref()),
            ("environment", self.environment.as_deref()),
        ];
        let given =
            columns.iter().filter(|(_, value)| value.is_some()).map(|(column, _)| *column).collect_vec();
        let leading = match given[..] {
            ["blueprint", "version", ..] => Some("version"),
            [first @ ("label" | "phase" | "blueprint" | "environment"), ..] => Some(first),
            _ => None,
        };

        if labels.is_empty() {
            sql.push("instances i");
        } else {
            sql.push("instance_labels JOIN instances i USING (project, environment, name)");
        }
        sql.push(" WHERE deleted_at IS NULL");
        for (column, value) in columns {
            if leading == Some(column) {
                sql.push(format_args!(" AND {column} = ANY(ARRAY[")).push_bind(value).push("])");
            } else {
                push_equals(sql, column, value);
            }
        }
        if labels.len() > 1 {
            sql.push(" AND ARRAY(SELECT label_terms(labels)) @> ").push_bind(&labels[1..]);
        }
        leading
    }
}
