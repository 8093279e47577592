//! Integration tests: one binary, a folder for each area, and a file for each behaviour.

#![cfg(feature = "sandbox")]

mod actions;
mod amendments;
mod api;
mod arm;
mod blueprints;
mod catalog;
mod children;
mod clusters;
mod costs;
mod deploy;
mod docs;
mod helm;
mod kubernetes;
mod lifecycle;
mod login;
mod platform;
mod prerequisites;
mod released_library;
mod rollouts;
mod sandbox;
mod simulated_azure;
mod store;
mod support;
mod survival;
mod targets;

/// The simulated Azure and operators run in this process, and are faster with the binary's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
