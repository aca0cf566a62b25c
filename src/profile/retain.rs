//! What a profile has a member keep.

use super::{
    cel::holds,
    format::{Profile, Retained, Switch, Unset},
    scope::Scope,
};
use crate::{Keep, Object, Patch, Result, rules::retain::Kept};

impl Profile {
    pub fn retain(&self, desired: &Object<'_>, observed: &Object<'_>, patch: &mut Patch) -> Result<()> {
        if let Some(count) = self.replicas.as_ref().and_then(|replicas| replicas.path.as_ref())
            && desired.keeps_replicas()?
        {
            patch.because("the template has the label retain-replicas");
            Kept::new(count, Keep::Always).apply(desired, observed, patch)?;
        }
        for retained in &self.retain {
            if holds(retained.when.as_ref(), &Scope { observed: **observed, ..Scope::of(desired) })? {
                let (when, reason) = retained.rule();
                patch.because(reason);
                for path in retained.path.iter() {
                    Kept { path, when, key: &retained.key }.apply(desired, observed, patch)?;
                }
            }
        }
        Ok(())
    }
}

impl Retained {
    fn rule(&self) -> (Keep, &'static str) {
        match self.unless_set {
            None | Some(Switch::Plain(false)) => (Keep::Always, "its profile keeps it"),
            Some(Switch::Plain(true) | Switch::Set(Unset::Default)) => {
                (Keep::WhereUnset, "its profile keeps it while the template leaves it unset")
            }
            Some(Switch::Set(Unset::Decision)) => (Keep::WhereDecided, "it was decided in the member"),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{TestRequest, yaml};

    #[test]
    fn a_member_keeps_what_the_profile_lists() {
        let profile = "
            retain:
            - spec.paused
            - {path: spec.class, unlessSet: true}
            - {path: spec.size, when: has(spec.autoscaler)}
            - spec.pools.*.{id,zone}";
        let observed = "spec: {paused: false, class: b, size: 9, pools: [{name: b, id: 2}, {name: a, id: 1, zone: z}]}";
        let spec = |desired| TestRequest::widget(profile, desired).retained(observed)["spec"].take();
        assert_eq!(spec("spec: {paused: true, class: a, size: 1}"), yaml("{paused: false, class: a, size: 1}"));
        assert_eq!(
            spec("spec: {autoscaler: {}, pools: [{name: a}]}"),
            yaml("{autoscaler: {}, paused: false, class: b, size: 9, pools: [{name: a, id: 1, zone: z}]}")
        );
    }
}
