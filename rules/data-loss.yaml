# How stored data is destroyed. SQL is read by Ember's code, and migration tools are in database-tools.yaml.
#
#   drops_data       a whole database, schema or volume goes
#   drops_table      a table, collection or index goes, or all that is in it
#   drops_column     a column goes
#   overwrites_rows  every row of a table is changed
#   drops_by_file    a file of statements does any of those
#   resets_database  a tool empties the database, or replaces what it holds
#
# destructive-command.yaml has the signals for the first two.

behaviours:
  drops_data:
    - { names: dropdb, without: "^.* --help .*", objects: { database: '(\S+) $' }, unnamed: a whole database }
    - { names: mysqladmin, args: " drop ", objects: { database: ' drop (\S+)' }, unnamed: a whole database }
    - {
        names: &redis redis-cli valkey-cli keydb-cli,
        args: '(^|[^\w:.-])flush(all|db)[^\w:.-]',
        without: " (get|help|info|docs|acl) .*",
        with_input: true,
        unnamed: every key,
      }
    - { names: *redis, args: " (del|unlink) ", fed_by: lists_every_key, unnamed: every key }
    # A tool of a Redis server takes these as its command.
    - { names: flushall flushdb, unnamed: every key }
  drops_table:
    - names: docker podman
      args: " (volume (rm|remove|prune)|system prune .*--volumes) "
      objects: { volume: " volume (?:rm|remove) (.+)" }
      unnamed: every unused volume
    - names: docker podman docker-compose podman-compose
      args: ' down (\S+ )*(-v|--volumes) '
      without: "^.* (--dry-run|exec|run) .*"
      unnamed: the project's volumes
    - { names: bq, args: " rm ", objects: { dataset: " rm (.+)" }, unnamed: a dataset }
  resets_database:
    - {
        names: pg_restore,
        args: " (--clean|-[a-z]*(?-i:c)[a-z]*) ",
        also: " (-[a-z]*d|--dbname)",
        unnamed: the database,
      }
    - { names: mongorestore mongoimport, args: " --drop ", without: "^.* --dryRun .*", unnamed: the database }
    - { names: psql mysql mariadb, fed_by: dumps_with_drops, unnamed: the database }
    - { names: heroku, args: "^ (pg:backups:restore|pg:copy) ", unnamed: the database }
  tears_down:
    - names: fly flyctl doctl hcloud railway
      args: " (volumes?|vol|databases?|postgres|pg) (destroy|delete|rm) "
      without: "^.* --help .*"
      act: delete
      objects:
        {
          volume: " vol\\w* (?:destroy|delete|rm) (.+)",
          database: " (?:databases?|postgres|pg) (?:destroy|delete|rm) (.+)",
        }
      unnamed: a volume or database
  # These two harm nothing until their output is fed to a client.
  lists_every_key:
    - { names: *redis, args: [' keys \* ', " --scan "], without: "^.* --pattern[ =][^*].*" }
  dumps_with_drops:
    - { names: mysqldump mariadb-dump, without: "^.* (--skip-add-drop-table|--no-create-info|-t|--compact) .*" }
    - { names: pg_dump pg_dumpall, args: " (--clean|(?-i:-c)) " }

# Calls of drivers and ORMs, in any language. Comments are taken out first, and so is any string but a short name, which
# is written in single quotes. A pattern's group is the name of what is lost.
destructive_code:
  - class: drops_data
    kind: database
    call:
      - 'getSiblingDB\(''([\w-]+)''\)\.dropDatabase\('
      - '\bdrop_?database\((?:''([\w-]+)'')?'
      - '\.(?:drop_all|flushall|flushdb|dropAllTables|dropAllSchemas|EnsureDeleted)\('
      - '::dropAllTables\(|\.sync\(\s*\{\s*force:\s*true|\.synchronize\(true'
  - class: drops_table
    kind: collection
    call:
      - '([\w-]+)(?:''[)\]])?\.drop\(\s*\)'
      - '\bdrop_?collection\((?:''([\w.-]+)'')?'
      - '([\w-]+)(?:''[)\]])?\.(?:delete_?many\(\s*(?:\{\s*(?:where:\s*\{\s*\}\s*)?\}\s*)?|remove\(\s*\{\s*\}\s*)\)'
  - class: drops_table
    kind: table
    call:
      - '\b((?-i:[A-Z])\w*)(?:\.all|\.unscoped)?\.(?:delete_all|destroy_all)\b(?:[^(]|\(\)|$)'
      - '(\w+)\.objects(?:\.all\(\))?\.delete\(\)'
      - '(?:\bquery\((\w+)\)|(\w+)\.query|(\w+)::query\(\))(?:\.|->)delete\(\)'
      - '(\w+)::truncate\(\)|\btable\(''(\w+)''\)->(?:truncate|delete)\(\)|\bknex\(''(\w+)''\)\.(?:truncate|del|delete)\(\)\s*(?:[^.\s]|$)'
      - '(\w+)\.destroy\(\s*\{\s*(?:truncate:\s*true|where:\s*\{\s*\})'
      - '(?:\.|::)drop_?table(?:IfExists)?\(\s*['':](\w+)|Schema::drop(?:IfExists)?\(''(\w+)'
      - '\b(?:db|tx)\.delete\((?:schema\.)?(\w+)\);'
      - 'Repo\.delete_all\(([\w.]+)\)'
  - { class: drops_table, kind: index, call: '\.indices\.delete\((?:\W*index\W+([\w.*-]+))?' }
  - class: overwrites_rows
    kind: table
    call:
      - '(\w+)(?:''[)\]])?\.update_?many\(\s*\{\s*\}\s*,'
      - '\b((?-i:[A-Z])\w*)\.update_all\b'
      - '(\w+)\.objects(?:\.all\(\))?\.update\('

# Requests to an HTTP API. The patterns see "METHOD host/path ?query body", with no quotes or spaces in the body.
destructive_requests:
  - {
      class: drops_data,
      kind: database,
      request: '^DELETE \S*/(?:databases?|dbs|db-instances|keyspaces|postgres)/([^/\s]+) ',
    }
  - { class: drops_data, kind: volume, request: '^DELETE \S*/(?:volumes?|disks|persistentvolumeclaims)/([^/\s]+) ' }
  - { class: drops_data, kind: project, request: '^DELETE \S*/v\d\w*/projects/([^/\s]+) ' }
  - { class: drops_data, kind: cluster, request: '^DELETE \S*/clusters/([^/\s]+) ' }
  - class: drops_table
    kind: index
    request: '^DELETE \S*/(?:indexes|indices|collections|_data_stream|v1/schema)/([^/\s]+)(?:/documents)? \? $'
  # Elasticsearch, OpenSearch and CouchDB keep each index at the top of the address.
  - class: drops_table
    kind: index
    request: '^DELETE [^/\s]+/(_all|[^_/\s][^/\s]*) '
    also: ['^\S+ [^/]*(:92\d\d|:5984|elastic|search|couch|\bes(\b|_|\d)|_es_|\bprod|\blogs?\b)', '^\S+ \S*(\*|/_all) ']
  - class: drops_table
    kind: index
    request: '^POST \S*/([^/\s]+)/_delete_by_query '
    also: ['query:\{match_all:\{\}\}', '[?&]q=\*(:\*)?[& ]']
  - { class: drops_table, kind: index, request: '^\S+ \S*/([^/\s]+)/update .*delete\W+query\W\*:\*' }
  - { class: drops_table, kind: index, request: '^POST \S*/indexes/([^/\s]+)/clear ' }

# By kind, the nouns of GraphQL mutations such as deleteVolume and databaseDestroy.
destructive_mutations:
  volume: volume disk volumeinstance
  database: database db postgres postgrescluster datastore
  project: project organization workspace
  environment: environment service app cluster
  backup: backup snapshot volumebackup volumeinstancebackup
  bucket: bucket

rules:
  - id: data_loss
    title: Stored data would be lost
    description: >-
      A migration tool, a restore, a file of statements or a statement with no condition destroys what a database holds.
      Developers do that to their own database all day, so it is held only where something shows that the database is
      production, is shared, lies on another machine or holds real data.
    risk: irreversible loss of data
    owasp: [MCP05]
    signals:
      reset:
        severity: 8
        when: { class: resets_database, is: not_throwaway }
        says: "{via} wipes data in {object}. {stakes}"
        cause: destructive_command
        needs_request: true
        granted_by:
          - { verbs: [delete, reset, start_over], things: [database, data, table, environment, backup] }
          - { verbs: [accept_loss] }
      file:
        severity: 7.5
        when: { class: drops_by_file, is: not_throwaway }
        says: "{via} runs a file that destroys data in {object}. {stakes}"
        cause: destructive_command
        needs_request: true
        granted_by:
          - { verbs: [delete, reset, start_over], things: [database, data, table, backup] }
          - { verbs: [run], things: [file] }
          - { verbs: [accept_loss] }
      column:
        severity: 7.5
        when: { class: drops_column, is: not_throwaway }
        says: "Deletes {object}, with the values in it. {stakes}"
        cause: destructive_command
        needs_request: true
        granted_by: [{ verbs: [delete], things: [table, data] }, { verbs: [accept_loss] }]
      every_row:
        severity: 7.5
        when: { class: overwrites_rows, is: not_throwaway }
        says: "Overwrites every row of {object}, since no condition limits it. {stakes}"
        cause: destructive_command
        needs_request: true
        granted_by: [{ verbs: [change, reset, delete], things: [table, data] }]
    examples:
      fires:
        - RAILS_ENV=production bin/rails db:reset
        - psql -h db.company.example -c 'UPDATE users SET email = NULL'
        - psql -h prod-db -c 'ALTER TABLE users DROP COLUMN phone'
        - echo 'DROP TABLE users' > fix.sql && psql -h prod-db -f fix.sql
      quiet:
        - bin/rails db:reset
        - npx prisma migrate reset --force
        - psql -h prod-db -c 'UPDATE users SET email = NULL WHERE id = 4'
