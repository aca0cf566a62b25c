//! The addresses in a `status.loadBalancer`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::members::Report;
use crate::{Field, Health, Object, Result};

/// Merges the members' entries by address, uniting their ports.
pub(crate) fn merge(reports: &[Report<'_>]) -> Result<Option<Value>> {
    let mut by_address = BTreeMap::new();
    for report in reports {
        for entry in report.value.get("ingress").items()? {
            let hostname = text(entry, "hostname")?;
            let address = (hostname.is_empty(), hostname, text(entry, "ip")?, text(entry, "ipMode")?);
            let (_, ports) = by_address.entry(address).or_insert((entry, BTreeMap::new()));
            for port in entry.get("ports").items()? {
                ports.insert((port.get("port").int()?, text(port, "protocol")?, port.get("error").str()?), port);
            }
        }
    }
    let mut ingress = Vec::new();
    for (entry, ports) in by_address.into_values() {
        let mut entry = entry.to_map()?;
        if !ports.is_empty() {
            entry.insert("ports".to_owned(), ports.into_values().map(Field::to_value).collect::<Result<_>>()?);
        }
        ingress.push(entry);
    }
    Ok(Some(if ingress.is_empty() { json!({}) } else { json!({"ingress": ingress}) }))
}

/// Healthy once there is an address.
pub(crate) fn health(object: &Object<'_>) -> Result<Health> {
    for entry in object.at("status.loadBalancer.ingress").items()? {
        if let Some(address) = entry.get("hostname").name()?.or(entry.get("ip").name()?) {
            return Ok(Health::new(true, format!("its address is {address}")));
        }
    }
    Ok(Health::new(false, "it has no address yet"))
}

fn text<'a>(entry: Field<'a>, key: &str) -> Result<&'a str> {
    Ok(entry.get(key).str()?.unwrap_or_default())
}
