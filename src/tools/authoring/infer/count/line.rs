//! A count's line in a profile, and whether Karmada may divide it.

use super::Count;
use crate::{
    json::Path,
    tools::authoring::infer::{
        replica::Replica,
        text::{Text, is_among, optional, quoted},
    },
};

pub const FULL_COPY: &str = "\
So it is not divided, and each selected cluster runs a full copy. For just one copy, give the policy a spread constraint \
by cluster whose minGroups and maxGroups are 1.";

impl Count {
    fn is_a_product(&self) -> bool {
        self.shards.is_some() || self.standbys.is_some()
    }

    fn is_plain(&self) -> bool {
        !self.is_a_product()
            && self.minimum.is_none()
            && self.uncounted.is_none()
            && !self.needs_its_holder
            && self.default != Some(0)
            && self.unset() > 0
    }

    /// CEL that gives it.
    pub fn expression(&self) -> String {
        let unset = match &self.minimum {
            Some(minimum) => format!("math.greatest(1, {}.orValue(1))", optional(minimum)),
            None => self.unset().to_string(),
        };
        let each = format!("{}.orValue({unset})", optional(&self.path));
        let all = match &self.shards {
            Some(shards) => format!("math.greatest(1, {}.orValue(1)) * {each}", optional(shards)),
            None if self.default == Some(0) => format!("math.greatest(1, {each})"),
            None => each,
        };
        let all = match &self.standbys {
            Some((standbys, unset)) => format!("{all} * (1 + {}.orValue({unset}))", optional(standbys)),
            None => all,
        };
        let all =
            if self.needs_its_holder { format!("{}.hasValue() ? {all} : 0", optional(&self.holder())) } else { all };
        let is_uncounted = self
            .uncounted
            .as_ref()
            .and_then(|(mode, modes)| is_among(format_args!("{}.orValue('')", optional(mode)), modes));
        is_uncounted.map(|is_uncounted| format!("{is_uncounted} ? 0 : {all}")).unwrap_or(all)
    }

    /// CEL for how many should serve, from CEL for the count.
    pub fn wanted(&self, count: &str) -> String {
        if self.has_no_default() && !self.is_podless { format!("math.greatest(1, {count})") } else { count.to_owned() }
    }
}

pub fn write(count: &Count, replica: &Replica, has_storage: bool, text: &mut Text) {
    let obstacle = if count.is_a_product() {
        Some("Each shard has its own replicas.")
    } else if !count.has_scale || count.default == Some(0) {
        Some("No scale subresource vouches for it.")
    } else if count.minimum.is_some() || count.has_autoscaler {
        Some("It has a minimum of its own, which each member would scale back to.")
    } else if count.uncounted.is_some() {
        Some("In some modes it has no count.")
    } else if count.holder() != Path::dotted("spec") {
        Some("The scale subresource counts only one part of it.")
    } else if !replica.is_stamped_from_a_template() {
        Some("It has no one pod template, so its replicas may not be independent.")
    } else if has_storage {
        Some("It has storage, and a divided database is two databases.")
    } else {
        None
    };
    let (path, expr) = (quoted(&count.path), quoted(count.expression()));
    let source = match count.is_plain() {
        true => format!("path: {path}, default: {}", count.unset()),
        false if count.is_a_product() || count.default == Some(0) => format!("expr: {expr}"),
        false => format!("path: {path}, expr: {expr}"),
    };
    let line = format!(
        "replicas: {{{source}{}, staysAtZero: true}}",
        if obstacle.is_none() { ", divisible: true" } else { "" }
    );
    let Some(basis) = &count.basis else {
        text.comment("No object bears out a count, so Karmada sends each selected cluster a full copy. The schema suggests this one.");
        return text.suggestion(line);
    };
    let unset = match count.has_no_default() {
        true => {
            " Nothing tells its default, so Karmada places an object that does not set it as it did without a count."
        }
        false => "",
    };
    let division = obstacle.map_or_else(
        || "With a scale subresource, a pod template and no storage, Karmada may divide it.".to_owned(),
        |obstacle| format!("{obstacle} {FULL_COPY}"),
    );
    text.comment(&format!("{basis}{unset} {division}"));
    text.line(line);
}
