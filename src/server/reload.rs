//! Picking up new certificates and profiles, and keeping the last good ones.
//!
//! Files are polled and compared by content. A watch would end at the first symlink swap, which is
//! how Kubernetes updates a mounted Secret or ConfigMap.

use std::{io, path::PathBuf, sync::Arc, thread, time::Duration};

use rustls::ServerConfig;
use tracing::{error, info, warn};

use super::{
    ServeError, Settings,
    metrics::Metrics,
    shared::Shared,
    tls::{Pems, TlsError, TlsFiles},
};
use crate::{
    Registry,
    input::{Fault, Source, read_sources},
    profile,
};

const CERTIFICATES: &str = "certificates";
const PROFILES: &str = "profiles";

pub(super) struct Reloader {
    tls: TlsFiles,
    pems: Result<Pems, TlsError>,
    /// The second at which the chain in use expires.
    expiry: i64,
    base: Registry,
    folders: Vec<PathBuf>,
    /// The profiles as they were last tried, and as they were last seen.
    tried: Result<Vec<Source>, Fault>,
    seen: Result<Vec<Source>, Fault>,
}

impl Reloader {
    pub fn start(
        base: Registry,
        settings: &Settings,
        metrics: &Metrics,
    ) -> Result<(Self, Registry, ServerConfig), ServeError> {
        let pems = settings.tls.read()?;
        let (config, expiry) = settings.tls.configure(&pems)?;
        metrics.certificate_expiry.set(expiry);
        if has_passed(expiry) {
            warn!(cause = %settings.tls.expired(), "Clients may refuse the certificate");
        }
        let sources = read_sources(&settings.profiles)?;
        let registry = profile::overlay(&base, &sources)?;
        note_profiles(&base, &registry, metrics);
        [CERTIFICATES, PROFILES].iter().for_each(|source| metrics.loaded(source));
        let reloader = Self {
            tls: settings.tls.clone(),
            pems: Ok(pems),
            expiry,
            base,
            folders: settings.profiles.clone(),
            tried: Ok(sources.clone()),
            seen: Ok(sources),
        };
        Ok((reloader, registry, config))
    }

    pub fn spawn(mut self, shared: Arc<Shared>, interval: Duration) -> io::Result<()> {
        let poll = move || {
            loop {
                thread::sleep(interval);
                for (source, outcome) in
                    [(CERTIFICATES, self.poll_certificates(&shared)), (PROFILES, self.poll_profiles(&shared))]
                {
                    match &outcome {
                        None => continue,
                        Some(Ok(())) => info!(source, "Reloaded"),
                        Some(Err(cause)) => error!(source, cause, "Reload rejected; keeping the last good state"),
                    }
                    shared.metrics.reloaded(source, outcome == Some(Ok(())));
                }
            }
        };
        thread::Builder::new().name("reload".to_owned()).spawn(poll).map(drop)
    }

    /// Nothing if the files are as they were.
    fn poll_certificates(&mut self, shared: &Shared) -> Option<Result<(), String>> {
        let pems = Some(self.tls.read()).filter(|pems| *pems != self.pems)?;
        self.pems = pems.clone();
        let configured = pems.and_then(|pems| self.tls.configure(&pems)).map_err(|error| error.to_string());
        Some(configured.and_then(|(config, expiry)| {
            // Refuse an expired chain only if it expired before the one in use. A chain may carry an expired
            // cross-signature for years, and its renewals must still be taken.
            if has_passed(expiry) && expiry < self.expiry {
                return Err(self.tls.expired().to_string());
            }
            shared.tls.set(config);
            self.expiry = expiry;
            shared.metrics.certificate_expiry.set(expiry);
            Ok(())
        }))
    }

    fn poll_profiles(&mut self, shared: &Shared) -> Option<Result<(), String>> {
        let sources = read_sources(&self.folders);
        // The first half of a profile is often a valid one, so wait until the files stand still.
        let is_settled = std::mem::replace(&mut self.seen, sources.clone()) == sources;
        if !is_settled || sources == self.tried {
            return None;
        }
        self.tried = sources.clone();
        let registry =
            sources.and_then(|sources| profile::overlay(&self.base, &sources)).map_err(|fault| fault.to_string());
        Some(registry.and_then(|registry| {
            let withdrawn = shared.registry.get().withdrawn_in(&registry);
            if !withdrawn.is_empty() {
                return Err(format!(
                    "it withdraws {}, which the registration may still name; update that, then restart",
                    withdrawn.join("; ")
                ));
            }
            note_profiles(&self.base, &registry, &shared.metrics);
            shared.registry.set(registry);
            Ok(())
        }))
    }
}

fn note_profiles(base: &Registry, registry: &Registry, metrics: &Metrics) {
    metrics.expect(registry);
    for lost in base.withdrawn_in(registry) {
        warn!(lost, "A profile offers less than the one that it replaces");
    }
    for cause in &registry.warnings {
        warn!(cause, "A profile may not mean what it says");
    }
}

fn has_passed(second: i64) -> bool {
    second < time::OffsetDateTime::now_utc().unix_timestamp()
}
