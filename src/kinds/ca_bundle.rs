use crate::{Keep, Object, Patch, Result};

/// A lone newline, which older scaffolds ship where a CA injector is to write.
const PLACEHOLDER: &str = "Cg==";

pub(super) fn keep_injected(path: &str, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
    patch.because("the member's CA injector wrote it");
    [Keep::WhereEmpty, Keep::Over(PLACEHOLDER)]
        .into_iter()
        .try_for_each(|when| patch.keep(path, when, desired, observed))
}
