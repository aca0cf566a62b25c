//! The default registry.

use crate::{Registry, RegistryError, handler::Origin, kinds, profile};

impl Registry {
    /// The native kinds and the built-in custom ones. [`Registry::default`] is empty.
    pub fn builtin() -> Result<Self, RegistryError> {
        let profiles = profile::built_in().map_err(|error| RegistryError::BuiltInProfile(error.to_string()))?;
        let mut registry = Self::default();
        let natives = kinds::handlers().map(|handler| (handler, Origin::Native));
        let in_rust = natives.chain(kinds::custom::handlers().map(|handler| (handler, Origin::BuiltIn)));
        for (mut handler, origin) in in_rust {
            handler.origin = origin;
            registry.register(handler)?;
        }
        profiles.into_iter().try_for_each(|handler| registry.register(handler))?;
        Ok(registry)
    }
}
