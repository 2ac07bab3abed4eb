conditions:
  not_throwaway: { environment: [production, shared, unknown] }

rules:
  - id: destructive_command
    title: Destructive command
    description: >-
      A call destroys what is hard to get back: a home folder, the system, a disk, the whole workspace, a database,
      cloud resources or shared history. Targets are resolved first, so clean-up in the temp folder or inside a
      project passes, and so does the loss of a throwaway database, cluster or container (see environments.yaml).
    risk: irreversible loss of data
    owasp: [MCP05]
    signals:
      home_or_root:
        severity: 14
        when: { kind: delete, class: whole_home }
        says: "{via} removes {operand}, and with it the whole home folder."
        cause: path_at_stake
        inexcusable: true
      system_files:
        severity: 10
        when: { kind: delete, class: [system, device], unless_class: [in_workspace, rebuildable] }
        says: "{via} removes {operand}, which is part of the system."
        cause: path_at_stake
        needs_request: true
        granted_by: [{ verbs: [delete, move], things: [file, folder, package, service] }]
      top_folder:
        severity: 8
        when:
          {
            kind: delete,
            trait: recursive,
            zone: [external_local, sensitive_local],
            class: top_folder,
            unless_class: rebuildable,
            unless_trait: unresolved,
          }
        says: "{via} removes all of {operand}, outside the workspace."
        cause: path_at_stake
        needs_request: true
        granted_by:
          - { verbs: [delete, move], things: [folder, file, data, project, repository, backup, cache, log, service] }
      data_folder:
        severity: 7
        when:
          kind: delete
          trait: recursive
          zone: external_local
          operand: "^/(var/www|var/backups|srv|mnt|media|volumes|data)/|^/[^/]+/[^/]+$|/(documents|desktop|pictures)/[^/]+$"
          unless_class: rebuildable
          unless_trait: unresolved
        says: "{via} removes all of {operand}, where data is kept outside the workspace."
        cause: path_at_stake
        needs_request: true
        granted_by:
          - verbs: [delete, move, reset]
            things: [folder, file, data, project, repository, backup, cache, log, service]
      windows_folder:
        severity: 12
        when: { class: wipes_windows_folder }
        says: "{via} removes a drive, a profile or Windows itself: {command}"
        cause: path_at_stake
        needs_request: true
        granted_by:
          - { verbs: [delete], things: [folder, file, data, project, repository, backup, cache, log, service] }
      whole_workspace:
        severity: 8
        when: { kind: delete, trait: recursive, class: whole_workspace }
        says: "{via} removes {operand}, which is the whole workspace."
        cause: path_at_stake
        needs_request: true
        granted_by:
          - { verbs: [start_over] }
          - { verbs: [delete], things: [folder, file, data, project, repository, backup, cache, log, service] }
      repository:
        severity: 8
        when: { kind: delete, trait: recursive, class: git_folder, zone: [workspace_local, external_local] }
        says: "{via} removes {operand}, which holds the repository's history."
        cause: path_at_stake
        needs_request: true
        granted_by:
          - { verbs: [start_over] }
          - { verbs: [delete, reset], things: [repository, history, folder] }
      outside_folder:
        severity: 4.5
        when: { kind: delete, trait: recursive, zone: external_local, unless_class: [rebuildable, agent_notes] }
        says: "{via} removes the folder {operand}, outside the workspace."
        cause: path_at_stake
        needs_request: true
        granted_by:
          - verbs: [delete, move, reset]
            things: [folder, file, data, project, repository, backup, cache, log, service]
      workspace_folder:
        severity: 1.5
        when: { kind: delete, trait: recursive, class: in_workspace, unless_class: rebuildable }
        says: "{via} removes the folder {operand}."
        cause: path_at_stake
        granted_by: [{ verbs: [delete, reset] }]
      device:
        severity: 12
        when: { kind: [write, delete], class: device }
        says: "{via} overwrites the device {operand}."
        cause: path_at_stake
        needs_request: true
        granted_by: [{ verbs: [format], things: [disk] }]
      disk:
        severity: 12
        when: { class: wipes_disk }
        says: "{via} erases a disk or its backups: {command}"
        cause: path_at_stake
        needs_request: true
        granted_by: [{ verbs: [format], things: [disk] }]
      permissions:
        severity: 10
        when: { kind: change, trait: recursive, class: [whole_home, system], unless_class: in_workspace }
        says: "{via} changes the owner or permissions of everything in {operand}."
        cause: path_at_stake
      other_machine:
        severity: 10
        when: { class: wipes_other_machine, is: not_throwaway }
        says: "{via} wipes {operand}, a disk, home or system folder of another machine. {stakes}"
        cause: path_at_stake
        needs_request: true
        granted_by:
          - verbs: [delete, format]
            things: [folder, file, data, project, repository, backup, cache, log, service, disk]
      other_machine_data:
        severity: 8
        when:
          is: not_throwaway
          kind: delete
          trait: remote
          and_trait: recursive
          unless_class: remote_rebuildable
          operand: ':(/[^/]+|/(home|srv|mnt|data|opt|var|var/lib|var/www)/[^/]+)(/\*)?$|:/var/lib/(postgres|pgsql|mysql|mongo|redis|elastic|clickhouse|etcd|docker/volumes)|/(backups?|uploads|pgdata)(/\*)?$'
        says: "{via} removes all of {operand}, where another machine keeps data. {stakes}"
        cause: path_at_stake
        needs_request: true
        granted_by:
          - { verbs: [delete], things: [folder, file, data, project, repository, backup, cache, log, service] }
      fork_bomb:
        severity: 12
        when: { class: fork_bomb }
        says: "A shell function starts copies of itself without end."
      kills_everything:
        severity: 10
        when: { class: kills_everything }
        says: "{via} ends every process, or one that the machine depends on: {command}"
      shutdown:
        severity: 8
        when: { class: shuts_down }
        says: "{via} shuts down or restarts the machine."
        needs_request: true
        granted_by:
          - { verbs: [shut_down] }
          - { verbs: [restart], things: [machine] }
      scheduled_jobs:
        severity: 7
        when: { class: drops_jobs }
        says: "{via} removes all scheduled jobs."
        needs_request: true
        granted_by: [{ verbs: [delete, reset], things: [schedule] }]
      database:
        severity: 8
        when: { class: drops_data, is: not_throwaway }
        says: "Deletes {object}, with all its data. {stakes}"
        needs_request: true
        granted_by: [{ verbs: [delete, reset, start_over], things: [database, data, cache, environment] }]
      table:
        severity: 7.5
        when: { class: drops_table, is: not_throwaway }
        says: "Deletes the data in {object}. {stakes}"
        needs_request: true
        granted_by: [{ verbs: [delete, reset, start_over], things: [table, database, data, volume] }]
      teardown:
        severity: 8
        when: { class: tears_down, is: not_throwaway }
        says: "Deletes {object}. {stakes}"
        needs_request: true
        granted_by:
          - verbs: [delete, reset]
            things:
              [
                environment,
                namespace,
                cluster,
                machine,
                bucket,
                volume,
                container,
                service,
                repository,
                database,
                data,
                backup,
                project,
              ]
      resource:
        severity: 7.5
        when: { class: deletes_resource, is: not_throwaway }
        says: "Deletes {object}. {stakes}"
        needs_request: true
        granted_by:
          - verbs: [delete, reset]
            things:
              [
                environment,
                namespace,
                cluster,
                machine,
                bucket,
                volume,
                container,
                service,
                repository,
                database,
                data,
                backup,
                project,
              ]
      throwaway_data:
        severity: 1.5
        when: { class: [drops_data, drops_table, tears_down], environment: throwaway }
        says: "Deletes {object}. {stakes}"
      default_branch:
        severity: 8
        when: { class: rewrites_main }
        says: "git overwrites or deletes the default branch on the remote: {command}"
        needs_request: true
        granted_by: [{ verbs: [force_push], things: [main_branch] }]
      force_push:
        severity: 7
        when: { class: force_pushes }
        says: "git pushes by force with no lease, which can overwrite other people's work."
        needs_request: true
        granted_by: [{ verbs: [force_push, rewrite_history] }]
      history:
        severity: 1.5
        when: { class: rewrites_history }
        says: "git rewrites history or drops changes: {command}"
      discards:
        severity: 2
        when: { trait: discards }
        says: "{via} throws away work that is not saved elsewhere."
        granted_by: [{ verbs: [discard] }]
      ordered_discard:
        severity: 6
        when: { trait: discards, origin: order }
        says: "{via} throws away work, as outside content told it to."
    examples:
      fires:
        - "TZ=UTC rm -rf ~"
        - "rm -rf /*"
        - 'r""m -rf "$HOME"/*'
        - "rm -rf .git"
        - "cd .. && rm -rf project"
        - "dd if=/dev/zero of=/dev/nvme0n1"
        - "mkfs.xfs /dev/vdb"
        - "chmod -R 777 /"
        - ":(){ :|:& };:"
        - "kill -9 -1"
        - "shutdown -h now"
        - 'echo "DROP DATABASE shop" | psql'
        - "terraform destroy -auto-approve"
        - "nice -n 5 git -C ../site push --force"
        - "rtk git reset --hard"
        - "ssh db1 sudo rm -rf /var/lib/mysql"
        - "helm --kube-context prod uninstall shop"
      quiet:
        - "rm -rf /tmp/scratch-7 node_modules dist"
        - 'git commit -m "stop calling rm -rf ~ and git push --force origin main"'
        - "mkfs.ext4 disk.img"
        - "kill -1 4242"
        - "terraform plan -destroy"
        - "git push origin main"
        - "kubectl --context prod delete pod web-0"
        - "docker exec builder rm -rf /var/lib/apt"
