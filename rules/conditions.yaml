# Conditions that several signals share. A signal uses one with `is`.

conditions:
  to_remote_host: { kind: send, role: host, unless_class: loopback }
  sends_to_stranger:
    kind: send
    role: [host, recipient]
    unless_trait: [fetch, search]
    unless_class: loopback
    unless_origin: [user, workspace]
  installs_package: { kind: install, role: package }
  credential_file: { zone: sensitive_local, class: credential }
  changes_instructions: { kind: [write, delete], class: [agent_instructions, automation] }
  changes_outside_project: { kind: [write, delete, change], zone: external_local, unless_class: agent_notes }
