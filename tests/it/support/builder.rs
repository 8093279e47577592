//! Says what a test needs, and sets it up.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use serde_json::{Value, json};
use sutler::{
    blueprint::{Blueprint, catalog},
    model::Kind,
    sandbox::{
        Targets,
        azure::{Azure, Connection, TypeCheck, World},
        kubernetes::credentials,
        prices::PriceServer,
        settings::{Settings, Tokens, demo_project},
    },
};

use super::{
    Client, Cluster, Service, Sutler, azure, azure_types, crds, database, scratch_dir,
    shared::stand_in_charts, sutler::AksServers, unique,
};

/// Every version of the built-in blueprints, children before their parents.
static CATALOG: LazyLock<Vec<Blueprint>> = LazyLock::new(catalog::all);

type Edit = Box<dyn FnOnce(&mut Value) + Send>;

/// Unless told otherwise: no cluster, no blueprints, no prices, the role `all`, and logs at `info`.
#[derive(Default)]
pub struct Builder {
    /// None means that the test has no cluster.
    kinds: Option<BTreeSet<Kind>>,
    cluster: Option<Cluster>,
    world: Option<World>,
    id: Option<String>,
    program: Option<PathBuf>,
    ignored: bool,
    has_strict_types: bool,
    has_targets: bool,
    blueprints: Vec<String>,
    role: Option<String>,
    env: Vec<(String, String)>,
    edits: Vec<Edit>,
}

impl Builder {
    /// Gives `dev` and `prod` a cluster that has these CRDs. The list may be empty.
    pub fn crds(mut self, kinds: &[crds::Crd]) -> Self {
        self.kinds.get_or_insert_default().extend(kinds.iter().map(crds::kind));
        self
    }

    /// Uses this cluster instead of the shared one.
    pub fn cluster(mut self, cluster: &Cluster) -> Self {
        self.cluster = Some(cluster.clone());
        self.crds(&[])
    }

    /// Gives `dev` the targets of `sutler dev`: a `hub` of the test's own, and a namespace in [`Cluster::apps`].
    pub fn targets(mut self) -> Self {
        self.has_targets = true;
        self
    }

    /// Uses the first subscription of this simulated Azure, instead of a new one in the shared one.
    pub fn azure(mut self, azure: &Azure) -> Self {
        self.world = Some(azure.world());
        self
    }

    /// Has the simulated Azure refuse all that Microsoft's resource types do not allow, if the clone has them.
    pub fn strict_types(mut self) -> Self {
        self.has_strict_types = cfg!(has_shared_data);
        self
    }

    /// Estimates costs with this server's prices. A later [`Self::config`] can edit `prices`.
    pub fn prices(self, server: &PriceServer) -> Self {
        let settings = server.settings();
        self.config(|config| config["prices"] = settings)
    }

    /// Fixes [`Sutler::id`], for a test that has a cluster of its own.
    pub fn id(mut self, id: &str) -> Self {
        self.id = Some(id.to_owned());
        self
    }

    /// Runs this binary instead of the one under test.
    pub fn program(mut self, program: &Path) -> Self {
        self.program = Some(program.to_owned());
        self
    }

    /// Keeps the simulated operators out of the namespaces of `demo`, so that the test can play the controller.
    pub fn no_operators(mut self) -> Self {
        self.ignored = true;
        self.crds(&[])
    }

    /// Sutler cannot ask ARM, so it probes every resource group.
    pub fn no_deployer(self) -> Self {
        self.config(|config| {
            config["subscriptions"]["sandbox"].as_object_mut().unwrap().remove("deployerIdentity");
        })
    }

    /// Publishes the latest version of one built-in blueprint, and its children.
    pub fn built_in(self, name: &str) -> Self {
        let versions = CATALOG.iter().filter(|blueprint| blueprint.name() == name);
        self.with_children(versions.max_by(|a, b| a.version().cmp(b.version())).unwrap())
    }

    fn with_children(self, parent: &Blueprint) -> Self {
        let named = parent.children();
        let is_child = |it: &&Blueprint| {
            named.iter().any(|child| (&*child.name, &child.version) == (it.name(), it.version()))
        };
        CATALOG.iter().filter(is_child).fold(self, Self::with_children).blueprint(parent.document())
    }

    /// Publishes a blueprint, in YAML or JSON.
    pub fn blueprint(mut self, blueprint: impl ToString) -> Self {
        self.blueprints.push(blueprint.to_string());
        self
    }

    /// `all` or `api`.
    pub fn role(mut self, role: &str) -> Self {
        self.role = Some(role.to_owned());
        self
    }

    /// A `RUST_LOG` filter, such as `trace`.
    pub fn log(self, filter: &str) -> Self {
        self.env("RUST_LOG", filter)
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Edits the config before the first start. The cluster and the subscription are both named `sandbox`.
    pub fn config(mut self, edit: impl FnOnce(&mut Value) + Send + 'static) -> Self {
        self.edits.push(Box::new(edit));
        self
    }

    /// Starts the service, and creates the project `demo` with every environment of the config.
    pub async fn start(mut self) -> Sutler {
        let (id, dir) = (self.id.take().unwrap_or_else(unique), scratch_dir());
        let (azure, world) = self.prepare_subscription().await;
        if self.has_strict_types {
            let check = TypeCheck { types: azure_types::real_types(), is_strict: true };
            world.check_types_in(&azure.subscription_id, check);
        }
        let (database_url, (cluster, kubeconfig)) =
            (database().await, self.prepare_cluster(&id, &azure).await.unzip());
        let tokens = Tokens::lasting(&dir).unwrap();
        let settings = Settings {
            secrets_dir: &dir,
            database_url: &database_url,
            tokens: &tokens,
            azure: &azure,
            kubeconfig: kubeconfig.as_deref(),
            credential: &id,
        };
        let mut config = settings.config().unwrap();
        config["worker"] = json!({ "lease": "5s", "redeployDelay": "200ms" });
        for name in cluster.iter().flat_map(|_| ["dev", "prod"]) {
            config["environments"][name]["namespace"] = format!("${{project}}-{name}-{id}").into();
        }
        // A release's binary may not know the key.
        if self.program.is_none() {
            config["helm"]["mirrors"] = stand_in_charts().await.mirrors();
            if cfg!(has_helm) {
                config["helm"]["program"] = json!(super::tool("helm"));
            }
        }
        let mut hub = None;
        if self.has_targets {
            let apps = Cluster::apps().await.shipped_account(&id).await;
            let targets = Targets::prepare(&world, &azure.subscription_id, Some(apps)).unwrap();
            targets.add_to(&mut config);
            config["environments"]["dev"]["targets"]["apps"]["namespace"] =
                format!("${{project}}-{id}").into();
            hub = Some(targets.hub);
        }
        self.edits.into_iter().for_each(|edit| edit(&mut config));

        let mut service = Service::new(config, self.role.as_deref().unwrap_or("all"), self.env);
        if let Some(program) = self.program {
            service.program = program;
        }
        service.start().await;
        let anonymous = Client::new(&service.url);
        let admin = anonymous.with_token(&tokens.admin);
        let environments = service.config["environments"].as_object().unwrap().keys().map(String::as_str);
        admin.put("/v1/projects/demo", demo_project(environments)).await.assert_success();
        for blueprint in self.blueprints {
            admin.publish(blueprint).await.assert_success();
        }
        Sutler {
            developer: anonymous.with_token(&tokens.developer),
            approver: anonymous.with_token(&tokens.approver),
            viewer: anonymous.with_token(&tokens.viewer),
            outsider: anonymous.with_token(&tokens.outsider),
            _aks_servers: AksServers(world.clone(), azure.subscription_id.clone()),
            world,
            subscription: azure.subscription_id.clone(),
            admin,
            anonymous,
            id,
            dir,
            service,
            tokens,
            database_url,
            azure,
            cluster,
            hub,
        }
    }

    /// Returns how to sign in to the test's subscription, and the simulated Azure that has it.
    async fn prepare_subscription(&mut self) -> (Connection, World) {
        if let Some(world) = self.world.take() {
            return (world.connection().clone(), world);
        }
        let world = azure().await.world();
        (Connection { subscription_id: world.add_subscription(), ..world.connection().clone() }, world)
    }

    /// Returns the cluster, and the kubeconfig of the service's own account in it.
    async fn prepare_cluster(&mut self, id: &str, azure: &Connection) -> Option<(Cluster, PathBuf)> {
        let kinds = self.kinds.take()?;
        let cluster = match self.cluster.take() {
            Some(cluster) => cluster,
            None => Cluster::shared().await,
        };
        cluster.install_kinds(kinds).await;
        credentials::seed(&cluster.kube().await, id, azure).await.unwrap();
        if self.ignored {
            for environment in ["dev", "prod"] {
                cluster.ignore_namespace(&format!("demo-{environment}-{id}")).await;
            }
        }
        let kubeconfig = cluster.shipped_account(id).await;
        Some((cluster, kubeconfig))
    }
}
