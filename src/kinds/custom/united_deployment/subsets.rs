//! Fitting the subsets' sizes into a member's share. Kruise's webhook refuses sizes that do not add up to the count.

use crate::{Field, Object, Patch, Result};

/// Writes the share, and changes a subset only where the member would otherwise refuse the copy.
pub(super) fn revise(united: &Object<'_>, count: i32, share: i32, patch: &mut Patch) -> Result<()> {
    patch.set(&["spec", "replicas"], share);
    if count == 0 || share == count {
        return Ok(());
    }
    let subsets: Vec<_> = united.at("spec.topology.subsets").items()?.collect();
    let mut set = |position: usize, key: &str, size: i64| {
        patch.set(&["spec", "topology", "subsets", &position.to_string(), key], size);
    };
    for (position, subset) in subsets.iter().enumerate() {
        let (least, most) = (size(subset.get("minReplicas"), share)?, size(subset.get("maxReplicas"), share)?);
        if let Some(most) = most.filter(|most| least > Some(*most)) {
            set(position, "minReplicas", most);
        }
    }

    let sizes = |of: i32| subsets.iter().map(|subset| size(subset.get("replicas"), of)).collect::<Result<Vec<_>>>();
    if fit(&sizes(share)?, share) {
        return Ok(());
    }
    // Rounding the running total, and not each size, leaves no replica over.
    let part = |whole: i64| whole.min(count.into()) * i64::from(share) / i64::from(count);
    let mut before = 0;
    for (position, size) in sizes(count)?.into_iter().enumerate() {
        let Some(size) = size else { continue };
        set(position, "replicas", part(before + size) - part(before));
        before += size;
    }
    Ok(())
}

/// Subsets without a size take what the others leave.
fn fit(sizes: &[Option<i64>], count: i32) -> bool {
    let left = i64::from(count) - sizes.iter().flatten().sum::<i64>();
    left == 0 || left > 0 && sizes.contains(&None)
}

/// A whole number, or a percentage of `count`, which Kruise rounds to the nearest.
fn size(field: Field<'_>, count: i32) -> Result<Option<i64>> {
    let Ok(Some(text)) = field.str() else { return Ok(field.count()?.map(i64::from)) };
    let percent = text.strip_suffix('%').and_then(|digits| digits.parse::<u8>().ok());
    let percent = percent.ok_or_else(|| field.expected("a whole number, or a percentage such as 25%"))?;
    Ok(Some((i64::from(percent) * i64::from(count) + 50) / 100))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use crate::testing::{TestRequest, seeded, yaml};

    fn revised(count: Value, subsets: Value, share: i32) -> Value {
        let spec = json!({"replicas": count, "topology": {"subsets": subsets}});
        let mut united =
            TestRequest::new("apps.kruise.io/v1beta1", "UnitedDeployment", "{}").with_spec(spec).revised(share);
        assert_eq!(united["spec"]["replicas"], share);
        united["spec"]["topology"]["subsets"].take()
    }

    #[test]
    fn sizes_that_a_member_accepts_stay_as_they_are() {
        for subsets in ["[]", "[{replicas: 2}, {}]", "[{replicas: 50%}, {replicas: 50%}]", "[{minReplicas: 9}, {}]"] {
            assert_eq!(revised(json!(10), yaml(subsets), 4), yaml(subsets));
        }
    }

    #[test]
    fn sizes_that_a_member_would_refuse_shrink_with_the_share() {
        for (count, subsets, expected) in [
            ("10", "[{replicas: 8}, {}]", "[{replicas: 4}, {}]"),
            ("null", "[{replicas: 4}, {replicas: 6}]", "[{replicas: 2}, {replicas: 3}]"),
            ("10", "[{replicas: 50%}, {replicas: 50%}]", "[{replicas: 2}, {replicas: 3}]"),
            ("10", "[{minReplicas: 2, maxReplicas: 20%}, {}]", "[{minReplicas: 1, maxReplicas: 20%}, {}]"),
        ] {
            assert_eq!(revised(yaml(count), yaml(subsets), 5), yaml(expected));
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn fixed_sizes_add_up_to_any_share(sizes in prop::collection::vec(1..50, 1..6), share in 1..300) {
            let subsets = sizes.iter().map(|size| json!({"replicas": size})).collect();
            let revised = revised(json!(sizes.iter().sum::<i32>()), subsets, share);
            let total: i64 = revised.as_array().unwrap().iter().map(|subset| subset["replicas"].as_i64().unwrap()).sum();
            prop_assert_eq!(total, i64::from(share));
        }
    }
}
