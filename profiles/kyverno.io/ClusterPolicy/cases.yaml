apiVersion: dragoman/v1alpha1
kind: ProfileTest
object:
  apiVersion: kyverno.io/v1
  kind: ClusterPolicy
  metadata: {name: sample, generation: 2}
  spec: {rules: []}
cases:
  - name: it is unhealthy without a status
    expect: {healthy: false}
  - name: it is unhealthy until the webhook has its rules
    object: {status: {conditions: [{type: Ready, status: 'False', reason: Failed}]}}
    expect: {healthy: false}
  - name: it is healthy once the webhook has them
    object: {status: {conditions: [{type: Ready, status: 'True', reason: Succeeded}]}}
    expect: {healthy: true}
  - name: the old field can make it unhealthy
    object: {status: {ready: false}}
    expect: {healthy: false}
  - name: the old field still counts
    object: {status: {ready: true}}
    expect: {healthy: true}
  - name: one member that is not Ready decides
    members:
      ams: {conditions: [{type: Ready, status: 'True'}]}
      fra: {conditions: [{type: Ready, status: 'False'}]}
    expect:
      status: {conditions: [{type: Ready, status: 'False', message: fra}]}
  - name: the old field is false while a member is silent
    members: {ams: {ready: true}, fra: null}
    expect: {status: {ready: false}}
  - name: a newer member's condition counts towards the old field
    members: {ams: {ready: true}, fra: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {status: {ready: true}}
  - name: the old field goes when no member sets it
    object: {status: {ready: true}}
    members: {ams: {conditions: [{type: Ready, status: 'True'}]}}
    expect: {status: {ready: null}}
  - name: it is healthy without Ready once a ValidatingAdmissionPolicy enforces it
    object: {status: &generated {validatingadmissionpolicy: {generated: true, message: ''}}}
    expect: {healthy: true}
  - name: it is generated when every member says so
    members: {ams: *generated, fra: *generated}
    expect: {status: {validatingadmissionpolicy: {generated: true}}}
  - name: a member that could not generate it says why
    members: {ams: *generated, fra: &refused {validatingadmissionpolicy: {generated: false, message: no permission}}}
    expect: {status: *refused}
  - name: it is not called generated while a member is silent
    object: {status: *generated}
    members: {ams: *generated, fra: null}
    expect: {status: {validatingadmissionpolicy: null}}
  - name: the rule counts go whole when no member reports
    object: {status: {rulecount: {generate: 0, mutate: 1, validate: 2, verifyimages: 0}}}
    members: {ams: null}
    expect: {status: {rulecount: null}}
