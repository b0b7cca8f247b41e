//! A YAML case in a Playwright worker.

use std::sync::Arc;

use napi::bindgen_prelude::{Env, Object};
use napi_derive::napi;
use truegreen_ops::cases::HostedCase;

use crate::{promise, to_js};

#[napi]
pub struct Case(HostedCase);

#[napi]
impl Case {
    #[napi(constructor, catch_unwind)]
    pub fn new(file: String, texts: String) -> napi::Result<Self> {
        Ok(Self(HostedCase::new(&file, &serde_json::from_str(&texts).map_err(to_js)?)))
    }

    #[napi(catch_unwind)]
    pub fn describe(&self) -> String {
        self.0.describe().to_string()
    }

    #[napi(catch_unwind)]
    pub fn play(&self, terms: String) -> napi::Result<Playing> {
        self.0.play(&terms).map(|playing| Playing(Arc::new(playing))).map_err(to_js)
    }
}

#[napi]
pub struct Playing(Arc<truegreen_ops::cases::Playing>);

#[napi]
impl Playing {
    /// Resolves to the player's next order, as JSON text.
    #[napi(catch_unwind)]
    pub fn next_order<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        let playing = self.0.clone();
        promise(env, move || playing.next_order().expect("the player ends with its account").to_string())
    }

    #[napi(catch_unwind)]
    pub fn reply(&self, reply: String) -> napi::Result<()> {
        serde_json::from_str(&reply).map(|reply| self.0.reply(reply)).map_err(to_js)
    }

    #[napi(catch_unwind)]
    pub fn stop(&self) {
        self.0.stop();
    }
}
