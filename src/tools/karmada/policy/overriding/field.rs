//! The overrider of a JSON or YAML document that an object holds as a string.

use serde::Deserialize;
use serde_json::Value;

use super::patch::{Operator, require_pointer};
use crate::{input::Source, karmada_alone::Release, tools::karmada::policy::validation::Validation};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct FieldOverrider {
    field_path: String,
    #[serde(default)]
    json: Vec<Operation>,
    #[serde(default)]
    yaml: Vec<Operation>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Operation {
    sub_path: String,
    operator: Operator,
    #[serde(default)]
    value: Value,
}

impl FieldOverrider {
    /// Fails with the path at which there is no such document, or that the document lacks.
    pub fn apply(&self, object: &mut Value) -> Result<(), String> {
        let path = &self.field_path;
        let field = object.pointer_mut(path).filter(|field| field.is_string()).ok_or(path)?;
        let text = field.as_str().unwrap_or_default();
        let (document, operations) = match (self.yaml.as_slice(), self.json.as_slice()) {
            ([], []) => {
                *field = "".into();
                return Ok(());
            }
            ([], json) => (serde_json::from_str(text).ok(), json),
            (yaml, _) => {
                let documents = Source::new(path, text).manifests().unwrap_or_default();
                (documents.into_iter().next().map(|document| document.value), yaml)
            }
        };
        let mut document = document.ok_or(path)?;
        for Operation { sub_path, operator, value } in operations {
            operator.apply(sub_path, value, &mut document).ok_or_else(|| format!("{sub_path} inside {path}"))?;
        }
        // JSON is YAML too, and nothing here depends on the layout.
        *field = document.to_string().into();
        Ok(())
    }

    pub fn validate(&self, validation: &mut Validation) {
        require_pointer(&self.field_path, "fieldPath", validation);
        validation.require(self.json.is_empty() || self.yaml.is_empty(), "yaml", "give either this or json");
        let has_one = !(self.json.is_empty() && self.yaml.is_empty());
        validation.require(has_one || validation.release < Release::v1(18), "json", "give either this or yaml");
        for (field, operations) in [("json", &self.json), ("yaml", &self.yaml)] {
            validation.each(field, operations, |Operation { sub_path, operator, value }, validation| {
                require_pointer(sub_path, "subPath", validation);
                let fits = value.is_null() == (*operator == Operator::Remove);
                validation.require(fits, "value", "add and replace need one, and remove takes none");
            });
        }
    }
}
