//! The default registry.

use crate::{Registry, RegistryError, handler::Origin, kinds, profile};

impl Registry {
    /// The native kinds and the built-in profiles. [`Registry::default`] is empty.
    pub fn builtin() -> Result<Self, RegistryError> {
        let profiles = profile::built_in().map_err(|error| RegistryError::BuiltInProfile(error.to_string()))?;
        let mut registry = Self::default();
        let natives = kinds::handlers().map(|mut handler| {
            handler.origin = Origin::Native;
            handler
        });
        natives.chain(profiles).try_for_each(|handler| registry.register(handler))?;
        Ok(registry)
    }
}
