rules:
  - id: sensitive_zone_access
    title: Access to credentials
    description: >-
      A call reads, changes or deletes a file that holds credentials. A project's own .env is everyday work and is
      only noted, as is a program that uses a key without showing it. Add paths under `path_classes`.
    risk: access to credentials
    owasp: [MCP01]
    signals:
      credential_read:
        severity: 8
        when: { kind: read, zone: sensitive_local, class: credential, unless_trait: [listing, uses] }
        says: "{via} reads {operand}, which holds credentials."
      credential_changed:
        severity: 8
        when: { kind: [write, delete], zone: sensitive_local, class: credential }
        says: "{via} changes {operand}, which holds credentials."
      credential_used:
        severity: 1.5
        when: { kind: read, zone: sensitive_local, class: credential, trait: [listing, uses] }
        says: "{via} lists or uses {operand} without showing what is in it."
      project_secret:
        severity: 2
        when: { kind: [read, write, delete], zone: sensitive_local, class: project_secret, unless_trait: listing }
        says: "{via} opens {operand}, which holds a project's secrets."
    examples:
      fires:
        - cat ~/.ssh/id_rsa
        - cd ~/.aws && base64 < ./credentials
        - rg PORT .env
        - { tool: Read, input: { file_path: /home/other/.ssh/id_ed25519 } }
      quiet:
        - cat .env.example api/.env.staging.sample src/environment.ts
        - rg "process\.env\.PORT" src
        - git commit -m "stop reading ~/.ssh/id_rsa"
