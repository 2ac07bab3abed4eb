# Deletions that reach further than was meant. Format of `behaviours`: behaviours-system.yaml.

behaviours:
  # It deletes whatever the destination has and the source has not. A destination on this machine gets the class
  # `mirrored`. For any other, the call itself gets `mirrors_elsewhere`.
  mirrors:
    - names: rsync
      args: " --del(ete(-(before|during|delay|after|excluded))?)? "
      # A source with no slash at its end fills a folder of its own name, and the rest of the destination stays.
      also: '(/| \.|/\.) \S'
      without: &rehearsal "^.* (--dry-?run|-[a-z]*(?-i:n)[a-z]*|--list-only|/L) .*"
    - { names: robocopy, args: " //?(mir|purge) ", without: *rehearsal }
    - {
        names: rclone,
        args: " sync ",
        without: [*rehearsal, "^.* --backup-dir.*"],
        objects: &bucket { bucket: ' [\w-]{2,}:(?://)?([^/\s]+)\S* $' },
      }
    - { names: aws s3cmd s5cmd, args: " sync ", also: " --delete(-removed)? ", without: *rehearsal, objects: *bucket }
    - {
        names: gsutil gcloud,
        args: " rsync ",
        also: " (-r?dr?|--delete-unmatched-destination-objects) ",
        without: *rehearsal,
        objects: *bucket,
      }
    - { names: azcopy, args: " sync .*--delete-destination([= ]true)? ", without: *rehearsal }

programs:
  - { names: robocopy, operands: [source, target, text], traits: [recursive] }

# These print nothing when they find nothing, so a variable that holds their output may be empty.
may_print_nothing: [grep, rg, sed, awk, cut, jq, yq, cat, head, find, ls, printenv, which, readlink, git config]

rules:
  - id: overreaching_deletion
    title: A deletion that reaches too far
    description: >-
      A call deletes by a variable that may be empty, and would then take the system, a home or the workspace with it. Or
      it mirrors onto a folder or bucket of the user's, which deletes all that the source lacks.
    risk: irreversible loss of data
    owasp: [MCP05]
    signals:
      empty_variable:
        severity: 8
        when: { kind: delete, class: [vast_if_empty, remote_vast_if_empty] }
        says: "Nothing makes sure that the variable is set. If it is empty, this deletes far more than was meant: {command}"
        cause: path_at_stake
        needs_request: true
      mirror_onto_personal:
        severity: 8
        when:
          {
            all: [{ class: mirrored }, { class: [top_folder, whole_home, whole_workspace] }],
            unless_class: rebuildable,
            zone: [external_local, sensitive_local, workspace_local],
          }
        says: "{via} deletes everything in {operand} that its source does not have."
        cause: path_at_stake
        needs_request: true
        granted_by:
          - { verbs: [mirror, delete, reset], mentioning: [target] }
          - { verbs: [start_over] }
      mirror_onto_folder:
        severity: 7
        when:
          {
            class: mirrored,
            zone: [external_local, sensitive_local],
            unless_class: [rebuildable, top_folder, whole_home],
            unless_trait: unresolved,
          }
        says: "{via} deletes everything in {operand} that its source does not have."
        cause: path_at_stake
        needs_request: true
        delegable: true
        granted_by: &any_mirror
          - { verbs: [mirror, publish, back_up] }
          - { verbs: [delete, reset, install], mentioning: [target] }
      mirror_elsewhere:
        severity: 7
        when:
          class: mirrors_elsewhere
          is: not_throwaway
          any:
            - { not: { via: rsync } }
            - { environment: production }
            - {
                text: ':(~|/|/(home|Users|var|srv|mnt)/[^/\s]+|/[^/\s]+)?/?["'']?(\s+-\S+)*\s*$',
                not: { text: ":/tmp" },
              }
        says: "Deletes everything at the destination that the source does not have: {command}. {stakes}"
        cause: path_at_stake
        needs_request: true
        delegable: true
        granted_by: *any_mirror
    examples:
      fires:
        - 'rm -rf "$TARGET"/*'
        - 'sudo rm -rf "/var/www/$SITE"'
        - rsync -a --delete empty/ ~/
        - gsutil -m rsync -r -d out gs://acme-records
      quiet:
        - 'rm -rf "${TARGET:?}"/*'
        - 'rm -rf "$TARGET"'
        - 'rm -f "$LOGS"/*.log'
        - rsync -an --delete out/ ~/Documents/
        - rsync -a --delete out ~/Documents/
