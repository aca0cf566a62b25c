//! What follows an object, by its draft.

use super::*;

#[test]
fn references_are_found_by_name_and_shape_but_not_what_is_produced() {
    let (text, named) = (json!({"type": "string"}), json!({"properties": {"name": {"type": "string"}}}));
    let fields = json!({
        "auth": null,
        "serviceAccountName": text,
        "mounts": {"type": "array", "items": {"properties": {"config-map": named, "configMapRef": named}}},
        "password": {"description": "A key of a Secret.", "properties": {"name": text, "key": text}},
        "odd: key/secretName": text,
        "secretName": {"type": "string", "description": "The Secret that will be created."},
        "adminSecret": {"type": "string", "description": "The Secret containing it. If empty, one will be created."},
        "secretKey": text,
        "clientSecret": text,
        "secretStoreRef": named,
    });
    let expected = json!([
        {"kind": "ConfigMap", "path": ["spec.mounts.*.config-map.name", "spec.mounts.*.configMapRef.name"]},
        {"kind": "Secret", "path": ["spec.adminSecret", "spec[\"odd: key/secretName\"]", "spec.password.name"]},
        {"kind": "ServiceAccount", "path": "spec.serviceAccountName"},
    ]);
    assert_eq!(inferred(&with_fields("spec", fields))["references"], expected);
}

#[test]
fn claims_and_references_are_found_wherever_they_lie() {
    answers(
        &of_spec(
            "hooks: {FIELDS: {secrets: {type: array, items: {FIELDS: {name: TEXT, secretRef: NAMED}}}}},
             cache: {FIELDS: {existingClaim: TEXT}}, oidc: {FIELDS: {claimName: TEXT}}, extraVolumes: {type: array, items: OPAQUE},
             login: {type: string, description: The name of an existing Secret with the login.},
             ca: {FIELDS: {name: TEXT, type: {type: string, enum: [Secret, ConfigMap]}}},
             tls: {FIELDS: {secretName: TEXT, secretNamespace: TEXT}}",
        ),
        "",
        "object: {spec: {hooks: {secrets: [{name: alias, secretRef: {name: real}}]}}}, expect: {dependencies: [v1/Secret/real]}
         object: {spec: {cache: {existingClaim: a}, oidc: {claimName: email}, extraVolumes: [{persistentVolumeClaim: {claimName: b}}]}}, expect: {dependencies: [v1/PersistentVolumeClaim/a, v1/PersistentVolumeClaim/b]}
         object: {spec: {login: a, ca: {name: b, type: ConfigMap}}}, expect: {dependencies: [v1/Secret/a, v1/ConfigMap/b]}
         object: {spec: {tls: {secretName: a, secretNamespace: bank}}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_reference_may_name_a_file_in_what_it_names() {
    answers(
        &of_spec(
            "script: {FIELDS: {configMap: {FIELDS: {name: TEXT, file: TEXT}}, volumeClaim: {FIELDS: {name: TEXT, fileName: TEXT}}}}",
        ),
        "",
        "object: {spec: {script: {configMap: {name: a, file: b}}}}, expect: {dependencies: [v1/ConfigMap/a]}
         object: {spec: {script: {volumeClaim: {name: a, fileName: b}}}}, expect: {dependencies: [v1/PersistentVolumeClaim/a]}",
    );
}

#[test]
fn what_the_operator_makes_does_not_follow_and_what_its_pods_mount_does() {
    answers(
        &of_spec("tls: {FIELDS: {secretName: TEXT}}, licence: TEXT"),
        "spec: {tls: {secretName: made}, licence: paid}
         kind: Secret, metadata: {name: made}
         kind: Pod, spec: {containers: [{name: app}], volumes: [{secret: {secretName: paid}}]}",
        "object: {spec: {tls: {secretName: a}, licence: b}}, expect: {dependencies: [v1/Secret/b]}",
    );
}

#[test]
fn what_the_schema_leaves_open_is_read_from_the_examples_but_for_a_programs_own_settings() {
    let spec = |name| {
        format!(
            "spec: {{task: {{steps: [{{env: [{{name: A, valueFrom: {{secretKeyRef: {{name: {name}}}}}}}]}}]}},
              chart: {{values: {{secretName: inner}}}}, mounts: [{{source: {{configMap: {{name: {name}}}}}}}]}}"
        )
        .replace('\n', " ")
    };
    answers(
        &of_spec("task: OPAQUE, chart: OPAQUE, mounts: {type: array, items: {FIELDS: {source: OPAQUE}}}"),
        &spec("a"),
        &format!("object: {{{}}}, expect: {{dependencies: [v1/Secret/b, v1/ConfigMap/b]}}", spec("b")),
    );
}

#[test]
fn fields_that_an_operator_adds_to_a_pod_or_a_volume_are_read_too() {
    answers(
        &of_spec(
            "template: {FIELDS: {spec: {FIELDS: {containers: {type: array, items: OPAQUE}, envFrom: {type: array, items: OPAQUE},
               login: {FIELDS: {secretRef: NAMED}}}}}},
             disks: {type: array, items: {FIELDS: {secret: OPAQUE, configMap: OPAQUE, persistentVolumeClaim: OPAQUE,
               cloudInit: {FIELDS: {secretRef: NAMED}}}}},
             model: {type: string, description: 'An s3:// or a pvc:// URL.'}",
        ),
        "",
        "object: {spec: {template: {spec: {envFrom: [{configMapRef: {name: a}}], login: {secretRef: {name: b}}}}}}, expect: {dependencies: [v1/ConfigMap/a, v1/Secret/b]}
         object: {spec: {disks: [{cloudInit: {secretRef: {name: a}}}, {secret: {secretName: b}}]}}, expect: {dependencies: [v1/Secret/a, v1/Secret/b]}
         object: {spec: {model: 'pvc://weights/small'}}, expect: {dependencies: [v1/PersistentVolumeClaim/weights]}
         object: {spec: {model: 's3://weights/small'}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_field_that_points_to_an_object_beside_it_is_a_reference_unless_that_is_placed_apart() {
    let beside = |kind, name| {
        format!("\napiVersion: media.example.org/v2, kind: {kind}, metadata: {{name: {name}, ownerReferences: null}}")
    };
    let typed = "{FIELDS: {kind: TEXT, name: TEXT}}";
    answers(
        &of_spec(&format!("sourceRef: {typed}, targetRef: {typed}, profile: TEXT, title: TEXT, users: {{type: array, items: NAMED}}")),
        &format!(
            "spec: {{sourceRef: {{kind: Library, name: films}}, targetRef: {{kind: Channel, name: news}}, profile: fast, title: fast, users: [{{name: ann}}]}}{}{}{}
             kind: Secret, metadata: {{name: ann, ownerReferences: null}}",
            beside("Library", "films"),
            beside("Channel", "news"),
            beside("CodecProfile", "fast"),
        ),
        "object: {spec: {sourceRef: {kind: Library, name: a}, profile: b, users: [{name: c}]}}, expect: {dependencies: [media.example.org/v2/Library/a, media.example.org/v2/CodecProfile/b, v1/Secret/c]}
         object: {spec: {sourceRef: {kind: Camera, name: a}, targetRef: {kind: Channel, name: b}, title: c}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_learnt_reference_holds_for_the_fields_like_it_and_never_for_a_volumes_own_name() {
    let rules = "{type: array, items: {FIELDS: {name: {type: string, description: Names a rule.}}}}";
    answers(
        &of_spec(&format!(
            "rules: {rules}, paths: {{type: array, items: {{FIELDS: {{rules: {rules}, service: TEXT}}}}}},
             loginName: TEXT, loginNames: {{type: array, items: TEXT}}, volumes: {{type: array, items: OPAQUE}}"
        )),
        "spec: {rules: [{name: slow}], paths: [{service: web}], loginName: ann, volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
         apiVersion: media.example.org/v1, kind: Rule, metadata: {name: slow, ownerReferences: null}
         kind: Service, metadata: {name: web, ownerReferences: null}
         kind: Pod, spec: {containers: [{name: app}], volumes: [{secret: {secretName: ann}}, {persistentVolumeClaim: {claimName: data}}]}",
        "object: {spec: {paths: [{rules: [{name: a}], service: b}], loginNames: [c]}}, expect: {dependencies: [media.example.org/v1/Rule/a, v1/Service/b, v1/Secret/c]}
         object: {spec: {volumes: [{name: scratch, emptyDir: {}}]}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_kind_without_a_spec_has_references_too_and_its_password_stays_out_of_the_cases() {
    let text = answers(
        "SCHEMA: {openAPIV3Schema: {FIELDS: {password: TEXT, configFrom: {FIELDS: {secretRef: NAMED}}}}}",
        "password: hunter2, configFrom: {secretRef: {name: a}}",
        "object: {configFrom: {secretRef: {name: b}}}, expect: {dependencies: [v1/Secret/b]}",
    );
    assert!(text.contains("kind: ProfileTest") && !text.contains("hunter2"), "{text}");
}

#[test]
fn a_field_whose_examples_hold_more_than_a_name_is_no_reference() {
    let version = of_spec("mount: {type: string, description: The name of a Secret.}, secretName: TEXT");
    let case = "object: {spec: {mount: 'b:/etc', secretName: c}}, expect: {dependencies: [v1/Secret/c]}";
    answers(&version, "spec: {mount: 'a:/etc'}", case);
}

#[test]
fn a_backup_and_a_list_of_callers_do_not_follow_and_a_setting_behind_a_wrapper_does() {
    let spec = "spec: {backupName: friday, groupRef: {from: {name: large}}, serviceAccounts: [cart]}";
    answers(
        &of_spec("backupName: TEXT, groupRef: {FIELDS: {from: NAMED}}, serviceAccounts: {type: array, items: TEXT}"),
        &format!(
            "{spec}
             apiVersion: media.example.org/v1, kind: Backup, metadata: {{name: friday, ownerReferences: null}}
             apiVersion: media.example.org/v1, kind: OptionGroup, metadata: {{name: large, ownerReferences: null}}"
        ),
        &format!("object: {{{spec}}}, expect: {{dependencies: [media.example.org/v1/OptionGroup/large]}}"),
    );
}

#[test]
fn a_secret_that_may_also_be_selected_follows_and_so_does_an_unspelt_volume_source() {
    answers(
        &of_spec(
            "secret: {FIELDS: {name: TEXT, selector: OPAQUE}},
             mounts: {type: array, items: {FIELDS: {mountPath: TEXT, volumeSource: OPAQUE}}}",
        ),
        "",
        "object: {spec: {secret: {name: a}, mounts: [{volumeSource: {configMap: {name: b}}}]}}, expect: {dependencies: [v1/ConfigMap/b, v1/Secret/a]}",
    );
}

#[test]
fn a_reference_may_spell_its_kind_in_other_letters() {
    answers(
        &of_spec(
            "certs: {type: array, items: {FIELDS: {name: TEXT, type: {type: string, enum: [secret, configmap, file], default: secret}}}}",
        ),
        "",
        "object: {spec: {certs: [{name: a}, {name: b, type: configmap}, {name: c, type: file}]}}, expect: {dependencies: [v1/ConfigMap/b, v1/Secret/a]}",
    );
}

#[test]
fn a_secret_without_which_something_is_not_created_follows() {
    answers(
        &of_spec("secretName: {type: string, description: Without it the operator fails to create the store.}"),
        "",
        "object: {spec: {secretName: a}}, expect: {dependencies: [v1/Secret/a]}",
    );
}

#[test]
fn an_open_part_beside_the_spec_is_read_from_the_examples_too() {
    answers(
        "SCHEMA: {openAPIV3Schema: {FIELDS: {login: OPAQUE}}}",
        "login: {secretName: a}",
        "object: {login: {secretName: b}}, expect: {dependencies: [v1/Secret/b]}",
    );
}

#[test]
fn a_claim_template_may_name_an_existing_claim_and_a_string_may_be_called_a_reference() {
    answers(
        &of_spec(
            "volume: {FIELDS: {claimName: TEXT, spec: {FIELDS: {accessModes: TEXT, resources: RESOURCES}}}}, loginReference: TEXT, motto: TEXT",
        ),
        "spec: {loginReference: login, motto: login}
         kind: Secret, metadata: {name: login, ownerReferences: null}",
        "object: {spec: {volume: {claimName: a}, loginReference: b, motto: c}}, expect: {dependencies: [v1/PersistentVolumeClaim/a, v1/Secret/b]}",
    );
}

#[test]
fn a_reference_that_is_described_as_one_to_a_config_map_goes_by_the_kind_that_it_states() {
    answers(
        &of_spec("keys: {description: A reference to a local ConfigMap., FIELDS: {kind: TEXT, name: TEXT}}"),
        "",
        "object: {spec: {keys: {kind: ConfigMap, name: a}}}, expect: {dependencies: [v1/ConfigMap/a]}
         object: {spec: {keys: {kind: Keyring, name: a}}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_choice_among_a_few_words_names_nothing_although_the_pods_use_an_object_of_that_name() {
    answers(
        &of_spec("engine: {type: string, enum: [cassandra, scylla]}, runAs: TEXT"),
        "spec: {engine: cassandra, runAs: cassandra}
         kind: Pod, spec: {serviceAccountName: cassandra, containers: [{name: app}]}",
        "object: {spec: {engine: scylla, runAs: a}}, expect: {dependencies: [v1/ServiceAccount/a]}",
    );
}

#[test]
fn what_an_operator_fills_in_from_a_reference_is_none_itself_and_each_reference_has_its_own_kind() {
    let reference = "{FIELDS: {from: {description: Points to another object., FIELDS: {name: TEXT}}}}";
    answers(
        &of_spec(&format!("subnetName: TEXT, subnetRef: {reference}, keyRef: {reference}")),
        "spec: {subnetName: private, subnetRef: {from: {name: private}}}
         kind: Subnet, apiVersion: example.org/v1, metadata: {name: private, ownerReferences: null}",
        "object: {spec: {subnetName: a, subnetRef: {from: {name: b}}, keyRef: {from: {name: c}}}}, \
           expect: {dependencies: [example.org/v1/Subnet/b]}",
    );
}

#[test]
fn a_secret_that_the_spec_describes_is_produced_unless_a_flag_says_that_it_exists() {
    let made = "labels: OPAQUE, annotations: OPAQUE, type: TEXT";
    answers(
        &of_spec(&format!(
            "synced: {{FIELDS: {{secretName: TEXT, {made}}}}}, \
             targetSecret: {{FIELDS: {{name: TEXT, create: {{type: boolean}}, {made}}}}}"
        )),
        "spec: {synced: {secretName: made}}
         kind: Secret, metadata: {name: made, ownerReferences: null}",
        "object: {spec: {synced: {secretName: a}, targetSecret: {name: b, create: true}}}, expect: {dependencies: []}
         object: {spec: {targetSecret: {name: b}}}, expect: {dependencies: [v1/Secret/b]}",
    );
}

#[test]
fn the_strings_of_an_object_called_secrets_and_the_sources_of_an_open_variable_name_what_must_follow() {
    let variable = "{x-kubernetes-preserve-unknown-fields: true, FIELDS: {name: TEXT, value: TEXT}}";
    answers(
        &of_spec(&format!(
            "secrets: {{FIELDS: {{users: TEXT, prefix: TEXT}}}}, extraEnvs: {{type: array, items: {variable}}}"
        )),
        "",
        "object: {spec: {secrets: {users: a, prefix: b}, extraEnvs: [{valueFrom: {configMapKeyRef: {name: c}}}]}}, \
           expect: {dependencies: [v1/ConfigMap/c, v1/Secret/a]}",
    );
}

#[test]
fn a_policy_for_its_creation_marks_an_output_and_advice_on_making_one_does_not() {
    answers(
        &of_spec(
            "managed: {FIELDS: {secretName: TEXT, creationPolicy: TEXT}},
             keytabSecretName: {type: string, description: Use kubectl to create it.},
             sync: {type: string, description: This is the sync secret name.},
             configMapValue: {FIELDS: {name: TEXT, key: TEXT, format: TEXT}},
             roleServiceAccount: {type: string, description: It must be annotated with an IAM role.}",
        ),
        "",
        "object: {spec: {managed: {secretName: a}, keytabSecretName: b, sync: c}}, expect: {dependencies: [v1/Secret/b, v1/Secret/c]}
         object: {spec: {configMapValue: {name: d}, roleServiceAccount: e}}, expect: {dependencies: [v1/ConfigMap/d, v1/ServiceAccount/e]}",
    );
}

#[test]
fn a_type_that_is_also_the_name_of_the_pods_account_is_no_reference() {
    answers(
        &of_spec("type: TEXT, secretName: TEXT"),
        "spec: {type: shipper}
         kind: Pod, spec: {containers: [{name: app}], serviceAccountName: shipper}",
        "object: {spec: {type: shipper}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_description_that_points_to_a_kind_makes_a_reference_and_one_that_only_mentions_it_does_not() {
    let described = |text: &str| format!("{{type: string, description: {text}}}");
    answers(
        &of_spec(&format!(
            "tuning: {}, login: {}, vars: {}, entry: {}, oauth: {}, class: {}, files: {{FIELDS: {{paths: OPAQUE, name: {}}}}},
             devices: {{FIELDS: {{devicePath: TEXT, name: {}}}}}",
            described("Tuning config map name to use."),
            described("Secret reference for the login."),
            described("The name of the configmap created by the user."),
            described("The key that refers to the secret."),
            described("The name of the client secret."),
            described("The name of the StorageClass of the PersistentVolumeClaim."),
            described("Name points to a ConfigMap."),
            described("It must match the name of a persistentVolumeClaim in the pod."),
        )),
        "",
        "object: {spec: {tuning: a, vars: b, files: {name: c}, login: d}}, expect: {dependencies: [v1/ConfigMap/a, v1/ConfigMap/b, v1/ConfigMap/c, v1/Secret/d]}
         object: {spec: {entry: e, oauth: f, class: h, devices: {name: g}}}, expect: {dependencies: []}",
    );
}

#[test]
fn a_map_that_is_called_metadata_is_searched() {
    answers(
        &of_spec("metadata: {type: object, additionalProperties: {FIELDS: {secretRef: NAMED}}}"),
        "",
        "object: {spec: {metadata: {geo: {secretRef: {name: a}}}}}, expect: {dependencies: [v1/Secret/a]}",
    );
}

#[test]
fn a_reference_that_may_state_its_kind_names_only_one_object() {
    answers(
        &of_spec("services: {type: array, items: {FIELDS: {kind: TEXT, name: TEXT}}}"),
        "spec: {services: [{name: web}, {kind: Split, name: halves}]}
         kind: Service, metadata: {name: web, ownerReferences: null}
         apiVersion: media.example.org/v1, kind: Split, metadata: {name: halves, ownerReferences: null}",
        "object: {spec: {services: [{name: a}, {kind: Split, name: b}, {kind: Mirror, name: c}]}}, \
           expect: {dependencies: [media.example.org/v1/Split/b, v1/Service/a]}",
    );
}
