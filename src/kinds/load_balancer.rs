//! The addresses in a `status.loadBalancer`.

use std::collections::BTreeMap;

use serde_json::json;

use crate::{Field, Health, Member, Object, Result, Status};

/// The template's status with the members' entries merged by address, and their ports united.
pub(super) fn aggregate(template: &Object<'_>, members: &[Member<'_>]) -> Result<Status> {
    let mut by_address = BTreeMap::new();
    for member in members {
        for entry in member.status.at("loadBalancer.ingress").items()? {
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
    let mut status = template.get("status").to_map()?;
    status.insert("loadBalancer".to_owned(), if ingress.is_empty() { json!({}) } else { json!({"ingress": ingress}) });
    Ok(status)
}

/// Healthy once there is an address.
pub(super) fn health(object: &Object<'_>) -> Result<Health> {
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
