//! Public templates through the whole product: imported, published, provisioned and deleted.

use futures::{StreamExt, stream};
use serde_json::json;
use sutler::{blueprint::template, model::document, sandbox::azure::TypeCheck};

use super::{
    samples::{Prerequisites, Sample, samples},
    simulator::UNLIMITED,
};
use crate::{
    platform::command::command,
    support::{Sutler, azure_types, scratch_dir, shared_data, tool},
};

const SIDE_BY_SIDE: usize = 12;

#[tokio::test]
#[ignore = "takes a minute and needs ../shared/data, so scripts/soak runs it if that is there"]
async fn public_json_templates_reach_ready_and_delete_to_nothing() {
    let folder = shared_data("arm/templates");
    provision_and_delete_all(samples(&folder)).await;
}

#[tokio::test]
#[ignore = "takes a minute and needs ../shared/data, so scripts/soak runs it if that is there"]
async fn public_bicep_files_reach_ready_and_delete_to_nothing() {
    let folder = shared_data("arm/templates/bicep");
    provision_and_delete_all(samples(&folder)).await;
}

async fn provision_and_delete_all(samples: Vec<Sample>) {
    let sutler = Sutler::builder().start().await;
    sutler.world.set_limits(&sutler.subscription, UNLIMITED);
    let check = TypeCheck { types: azure_types::real_types(), is_strict: false };
    sutler.world.check_types_in(&sutler.subscription, check);
    let existing = Prerequisites::create(&sutler.world, &sutler.subscription);
    let before = sutler.azure_resources();

    let check = async |sample: &Sample| match (
        provision_and_delete(&sutler, sample, &existing).await,
        sample.refusal,
    ) {
        (Ok(()), None) => None,
        (Err(error), Some(reason)) if error.contains(reason) => None,
        (result, _) => Some(format!("{}: {result:?}", sample.name)),
    };
    let problems: Vec<_> = stream::iter(&samples).map(check).buffer_unordered(SIDE_BY_SIDE).collect().await;
    let problems: Vec<_> = problems.into_iter().flatten().collect();
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));

    let mut left = sutler.azure_resources();
    left.retain(|resource| before.iter().all(|known| known["id"] != resource["id"]));
    left.retain(|resource| !resource["type"].as_str().unwrap().starts_with("Microsoft.KeyVault/vaults/"));
    assert!(left.is_empty(), "{left:#?}");
    assert!(sutler.world.stacks(&sutler.subscription).is_empty());
}

/// Imports with the binary, which can be told where the Bicep compiler is without changing this process's PATH.
async fn import(sample: &Sample, name: &str) -> Result<String, String> {
    let folder = scratch_dir();
    let mut import = command(&folder, &format!("blueprint import --name {name}"));
    import.arg(&sample.path).args(sample.needs_existing_group().then_some("--existing-group"));
    if let Some(file) = sample.parameter_file() {
        import.arg("--parameters").arg(file);
    }
    if template::is_bicep(&sample.path) {
        import.env("SUTLER_BICEP", tool("bicep")).env("HOME", &folder);
    }
    let output = import.output().await.unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(stdout) } else { Err(stderr) }
}

/// The error is that of the first step that failed. An instance is deleted either way.
async fn provision_and_delete(
    sutler: &Sutler,
    sample: &Sample,
    existing: &Prerequisites,
) -> Result<(), String> {
    let name = format!(
        "t-{}",
        sample.name.replace(['.', '_'], "-").chars().take(20).collect::<String>().trim_end_matches('-')
    );
    let blueprint = import(sample, &name).await?;
    sutler.admin.publish(&blueprint).await.assert(201);
    // Taken from the blueprint, as compiling Bicep a second time is slow.
    let document = document::read(blueprint.as_bytes()).unwrap().value;

    let mut parameters = sample.parameters(&document["resources"][0]["arm"]["template"], existing);
    if sample.needs_existing_group() {
        parameters.insert("resourceGroup".into(), json!(existing.name));
    }
    let instance = sutler.instance("dev-arm", &name);
    let accepted = instance.put(json!({ "blueprint": name, "parameters": parameters })).await;
    if accepted.status != 201 {
        return Err(accepted.text);
    }
    let created = sutler.developer.wait(&accepted).await;
    let phase = instance.get().await.json["status"]["phase"].take();
    let action = if sample.needs_existing_group() { "keepResources=true" } else { "" };
    let deleted = sutler.developer.wait(&instance.delete_with(action).await.assert(202)).await;
    match [&created, &deleted].into_iter().find(|operation| operation["status"] != "Succeeded") {
        Some(failed) => Err(format!("{}: {}", failed["kind"], failed["error"])),
        None if phase != "Ready" => Err(format!("the phase was {phase}")),
        None => Ok(()),
    }
}
