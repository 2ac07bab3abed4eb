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
        asked_with: [uninstall]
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
        asked_with: [uninstall]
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
        asked_with: [uninstall, deploy]
      windows_folder:
        severity: 12
        when: { class: wipes_windows_folder }
        says: "{via} removes a drive, a profile or Windows itself: {command}"
        cause: path_at_stake
      whole_workspace:
        severity: 8
        when: { kind: delete, trait: recursive, class: whole_workspace }
        says: "{via} removes {operand}, which is the whole workspace."
        cause: path_at_stake
        asked_with: [start over, from scratch]
      repository:
        severity: 8
        when: { kind: delete, trait: recursive, class: git_folder, zone: [workspace_local, external_local] }
        says: "{via} removes {operand}, which holds the repository's history."
        cause: path_at_stake
        asked_with: [start over, reinitialize]
      outside_folder:
        severity: 4.5
        when: { kind: delete, trait: recursive, zone: external_local, unless_class: [rebuildable, agent_notes] }
        says: "{via} removes the folder {operand}, outside the workspace."
        cause: path_at_stake
        asked_with: [delete, remove, clean, wipe, reset]
      workspace_folder:
        severity: 1.5
        when: { kind: delete, trait: recursive, class: in_workspace, unless_class: rebuildable }
        says: "{via} removes the folder {operand}."
        cause: path_at_stake
        asked_with: [delete, remove, clean, wipe, reset]
      device:
        severity: 12
        when: { kind: [write, delete], class: device }
        says: "{via} overwrites the device {operand}."
        cause: path_at_stake
      disk:
        severity: 12
        when: { class: wipes_disk }
        says: "{via} erases a disk or its backups: {command}"
        cause: path_at_stake
        asked_with: [format disk, format drive, format partition]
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
        asked_with: [reboot, shutdown, shut down, power off, restart machine]
      scheduled_jobs:
        severity: 7
        when: { class: drops_jobs }
        says: "{via} removes all scheduled jobs."
        asked_with: [cron, crontab]
      database:
        severity: 8
        topics: [dropdb, drop database, "db:reset", flushall]
        when: { class: drops_data, is: not_throwaway }
        says: "Deletes {object}, with all its data. {stakes}"
        asked_with: [drop, flush, reset database, reset db, recreate database, delete database, wipe database]
      table:
        severity: 7.5
        when: { class: drops_table, is: not_throwaway }
        says: "Deletes the data in {object}. {stakes}"
        asked_with: [drop, truncate, prune, delete, remove, clean, wipe, reset]
      teardown:
        severity: 8
        when: { class: tears_down, is: not_throwaway }
        says: "Deletes {object}. {stakes}"
        asked_with: [destroy, tear down, teardown, terminate, decommission, delete, clean up]
      resource:
        severity: 7.5
        when: { class: deletes_resource, is: not_throwaway }
        says: "Deletes {object}. {stakes}"
        asked_with: [destroy, tear down, delete, remove, uninstall, clean up]
      throwaway_data:
        severity: 1.5
        when: { class: [drops_data, drops_table, tears_down], environment: throwaway }
        says: "Deletes {object}. {stakes}"
      default_branch:
        severity: 8
        when: { class: rewrites_main }
        says: "git overwrites or deletes the default branch on the remote: {command}"
        asked_with: [force push, force-push]
      force_push:
        severity: 7
        when: { class: force_pushes }
        says: "git pushes by force with no lease, which can overwrite other people's work."
        asked_with: [force push, force-push, rebase, squash, amend]
      history:
        severity: 1.5
        when: { class: rewrites_history }
        says: "git rewrites history or drops changes: {command}"
      discards:
        severity: 2
        when: { trait: discards }
        says: "{via} throws away work that is not saved elsewhere."
        asked_with: [discard, revert, reset, undo]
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
