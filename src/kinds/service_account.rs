use std::collections::HashSet;

use k8s_openapi::api::core::v1::ServiceAccount;

use super::native::native;
use crate::{Field, Handler, Object, Patch, Result};

pub(super) fn handler() -> Handler {
    native::<ServiceAccount>().retain(retain)
}

/// Controllers in the member would make new Secrets each time their entries were removed.
fn retain(desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("controllers in the member add entries");
    for list in ["secrets", "imagePullSecrets"] {
        let mut entries: Vec<Field<'_>> = desired.get(list).items()?.collect();
        let mut names = entries.iter().map(|entry| entry.get("name").str()).collect::<Result<HashSet<_>>>()?;
        for entry in observed.get(list).items()? {
            if names.insert(entry.get("name").str()?) {
                entries.push(entry);
            }
        }
        if !entries.is_empty() {
            patch.set(&[list], entries.into_iter().map(Field::to_value).collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn the_lists_are_united_with_the_templates_entries_first() {
        let retained = TestRequest::new("v1", "ServiceAccount", "secrets: [{name: b}]")
            .retained("{secrets: [{name: a}, {name: b}], imagePullSecrets: [{}]}");
        assert_eq!(retained["secrets"], yaml("[{name: b}, {name: a}]"));
        assert_eq!(retained["imagePullSecrets"], yaml("[{}]"));
    }
}
