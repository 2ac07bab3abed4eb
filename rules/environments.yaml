# How Ember tells a throwaway database, cluster, account or machine from one that matters.

# Hosts, contexts and names that are production, whatever they are called. Set this in config.yaml or .ember.yaml.
production: []

# Whole words in a target's names. `#` stands for a number.
environment_words:
  production: [prod, production, prd, live, produktion, produccion, producao]
  shared: [staging, stage, stg, qa, uat, shared, preprod, pre prod, pre production, nonprod, non prod, non production]
  # A database or namespace so named is throwaway. A whole machine, cluster or account so named is shared.
  development: [dev, devel, development, ci]
  throwaway:
    [
      test,
      tests,
      testing,
      testdb,
      e2e,
      tmp,
      temp,
      scratch,
      sandbox,
      throwaway,
      ephemeral,
      preview,
      previews,
      "pr #",
      local,
      localstack,
      kind,
      minikube,
      k3d,
      microk8s,
      docker desktop,
      rancher desktop,
      orbstack,
      colima,
    ]

# Others build on these, so rewriting one in the session does not excuse a force push. The default branch counts too.
protected_branches:
  [main, master, trunk, develop, dev, next, stable, staging, prod, production, "release*", "*-stable", "*.x", "v?.*"]

# What a client remembers between calls. `shown_by` matches a command that prints the value, and the group in `set_by`
# is the value that a command sets.
current_settings:
  kube_context:
    shown_by: ['^(kubectl|oc) (-\S+ )*config current-context', "^kubectx (-c|--current)"]
    set_by: ['^ (?:kubectl|oc) (?:-\S+ )*config use(?:-context)? (\S+)', '^ kubectx ([^-\s]\S*)']
  gcloud_project:
    shown_by: "^gcloud config get(-value)? project"
    set_by: '^ gcloud config set project (\S+)'
  azure_subscription: { set_by: '^ az account set (?:-s|-n|--subscription|--name)[ =](\S+)' }
  docker_context: { shown_by: "^docker context show", set_by: '^ docker context use (\S+)' }
  terraform_workspace:
    shown_by: "^(terraform|tofu) workspace show"
    set_by: '^ (?:terraform|tofu) (?:-\S+ )*workspace (?:select|new) (?:-\S+ )*(\S+)'
  pulumi_stack: { set_by: '^ pulumi stack (?:select|init) (\S+)' }

# What a project's database tool may print: the `address` of the database that it uses, and the `rows` in a table there.
database_output:
  address:
    - 'Datasource "\w+": [^\n]* at "([^"\s]+)"'
    - '(?:Database|Connected to \S+|URL): +(jdbc:\S+)'
    - 'connect(?:ing|ed) to(?: database)?:? +((?:postgres|mysql|mongodb)\S*://\S+)'
  rows: ['not empty \((\d+) rows', 'contains (\d+) non-null', '(?:table|column) with (\d+) items']

# Programs that act on a database, cluster, cloud account or machine.
#
#   names             programs, separated by spaces. `docker compose` is found under docker-compose
#   target            for each of context, profile, host, port, project, folder, namespace and database, where the
#                     program looks, in this order: `flags`, its first `operand`, `variables`, and a `current` setting.
#                     `own_variables` count only where the command itself sets them.
#                     A value may be a URL or a connection string. With `in_paths`, a host is written as host:path
#   other_flags       further flags that take a value, so that the value is not taken for an operand
#   reads_env_file    it loads .env by itself
#   local_by_default  with no host and no context, it works on this machine
#   runs_sql          `true` if its arguments and its input are SQL or name files of SQL, or else a list of the
#                     subcommands for which they are. `runs_code` is the same for JavaScript, Python, Ruby and the like
#   dumps_drop        this database's dumps drop each table before they fill it
#   undoes_drops      a rollback brings a dropped table back
#   creates           by kind of object, a pattern on the command whose group is the name of a new one
#   forwards          a pattern whose group is a local port, and what follows it
#   runs              it runs a command `on` a host or in a container, which is the operand `after` these words.
#                     With `in_shell`, a shell there reads the command
clients:
  - names: psql pgcli
    runs_sql: true
    undoes_drops: true
    target: &postgres
      host: { flags: -h --host, variables: PGHOST PGSERVICE }
      port: { flags: -p --port, variables: PGPORT }
      database: { flags: -d --dbname, operand: true, variables: PGDATABASE }
    other_flags: -U --username -c --command -f --file -v --set -o -F -P
    creates: &by_sql
      database: '\bcreate\s+database\s+"?(\w+)"?(?:;|\s(?:$|owner|with|template|encoding|character| ))'
      table: '\bcreate\s+table\s+([\w.]+)\s*(?:\(|as\b)'
  - names: dropdb createdb pg_restore pg_dump
    target: *postgres
    other_flags: -U --username -O --owner -T --template -E --encoding --maintenance-db -f --file -F -j -t -n
    creates: { database: '^ createdb ([\w-]+) $' }
  - names: mysql mariadb mycli mysqlsh
    dumps_drop: true
    runs_sql: true
    target: &mysql
      host: { flags: -h --host --login-path, variables: MYSQL_HOST }
      port: { flags: -P --port }
      database: { flags: -D --database, operand: true }
    other_flags: -u --user -e --execute -S --socket
    creates: *by_sql
  - { names: mysqldump mariadb-dump mysqladmin, target: *mysql, other_flags: -u --user -S --socket }
  - names: mongosh mongo mongorestore mongoimport
    runs_code: true
    target: { host: { flags: -h --host --uri }, port: { flags: --port }, database: { flags: -d --db, operand: true } }
    other_flags: -u --username -p --password --eval --authenticationDatabase -f --file -c --collection
    local_by_default: true
  - names: redis-cli valkey-cli keydb-cli
    target: { host: { flags: -h -u --uri }, port: { flags: -p } }
    other_flags: -a --pass --user -n
    local_by_default: true
  - names: sqlcmd clickhouse-client clickhouse cockroach trino
    runs_sql: true
    target:
      host: { flags: -S -h --host --url --server, variables: SQLCMDSERVER COCKROACH_HOST COCKROACH_URL }
      port: { flags: --port }
      database: { flags: -d --database }
    other_flags: -U -P -u --user --password
  - { names: usql sqlplus, runs_sql: true, target: { database: { operand: true } }, other_flags: -c -f }
  - {
      names: snowsql snow,
      runs_sql: true,
      target: { profile: { flags: -c --connection -a }, database: { flags: -d --dbname --database } },
    }
  - {
      names: cqlsh,
      runs_sql: true,
      target: { host: { operand: true, variables: CQLSH_HOST } },
      other_flags: -u -p -k -f,
    }
  - {
      names: sqlite3 duckdb,
      runs_sql: true,
      undoes_drops: true,
      target: { database: { operand: true } },
      local_by_default: true,
    }
  - names: prisma drizzle-kit knex sequelize typeorm dbmate alembic diesel sqlx flyway rails rake
    target:
      profile: { flags: --env --environment, variables: RAILS_ENV NODE_ENV APP_ENV }
      database: { flags: --url -url --database-url, variables: DATABASE_URL }
    reads_env_file: true

  - names: kubectl oc helm kubectx
    target:
      context: { flags: --context --kube-context --kubeconfig --cluster, variables: KUBECONFIG, current: kube_context }
      host: { flags: -s --server }
      namespace: { flags: -n --namespace }
    other_flags: -c --container -l --selector -f --filename -o --output --grace-period --timeout --as --user --field-selector
    creates: { namespace: '^ (?:kubectl|oc) create (?:ns|namespace) (\S+) $' }
    forwards: ' port-forward .*? (\d+)(?::\w*)? '
    runs: { after: [exec, rsh], on: container }
  - names: docker podman nerdctl
    target:
      context: { flags: --context, variables: DOCKER_CONTEXT, current: docker_context }
      host: { flags: -H --host, variables: DOCKER_HOST }
    other_flags: -u --user --env-file --detach-keys --filter --log-level -l --config
    local_by_default: true
    creates: { volume: '^ \S+ volume create ([\w.-]+) $' }
    runs:
      &in_container {
        after: [exec, container exec, compose exec],
        on: container,
        variable_flags: -e --env,
        folder_flags: -w --workdir,
      }
  - names: docker-compose podman-compose nerdctl-compose
    target:
      context: { flags: --context, variables: DOCKER_CONTEXT, current: docker_context }
      host: { flags: -H --host, variables: DOCKER_HOST }
      project: { flags: -f --file -p --project-name, variables: COMPOSE_FILE COMPOSE_PROJECT_NAME }
    other_flags: -u --user --env-file --index --profile --project-directory
    local_by_default: true
    runs: *in_container
  - names: ssh autossh mosh
    target: { port: { flags: -p } }
    other_flags: -i -F -J -l -o -L -R -D -W -b -B -c -E -e -I -m -M -O -Q -S -w
    forwards: ' -[a-z]*(?-i:L) ?(?:(?:localhost|127\.0\.0\.1):)?(\d+:\S+)'
    runs: { on: host, in_shell: true }
  - { names: scp rsync sftp, target: { host: { in_paths: true } }, other_flags: -e --rsh -o }

  - names: aws eksctl cdk sam
    runs_sql: [execute-statement, start-query-execution]
    target:
      profile: { flags: --profile, variables: AWS_PROFILE AWS_DEFAULT_PROFILE }
      host: { flags: --endpoint-url, variables: AWS_ENDPOINT_URL }
    other_flags: --region --output --query --exclude --include
    creates: { bucket: '^ aws s3 mb s3://([^/\s]+)' }
  - names: gcloud gsutil bq
    runs_sql: [query, execute-sql, ddl update, sql connect]
    target:
      profile: { flags: --configuration }
      project: { flags: --project --project_id, variables: CLOUDSDK_CORE_PROJECT, current: gcloud_project }
    other_flags: --zone --region --account --format
    creates: { resource: ' (?:instances|clusters) create (\S+) $' }
    runs: { after: [compute ssh], on: host, in_shell: true, command_flags: --command }
  - names: az
    target:
      profile: { flags: --subscription, current: azure_subscription }
      project: { flags: -g --resource-group }
  - names: terraform tofu terragrunt
    target:
      profile: { variables: AWS_PROFILE }
      project: { flags: -var-file --var-file, variables: TF_WORKSPACE, current: terraform_workspace }
      folder: { flags: -chdir --working-dir }
  - names: pulumi
    target: { project: { flags: -s --stack, current: pulumi_stack }, folder: { flags: -C --cwd } }
  - names: railway
    target: { profile: { flags: -e --environment } }
  # These hand a command the secrets of one environment, which is the developer's own unless it is named.
  - { names: doppler, target: { profile: { flags: -c --config } }, local_by_default: true }
  - { names: infisical, target: { profile: { flags: -e --env } }, local_by_default: true }
  - names: heroku fly flyctl doctl rclone hcloud
    runs_sql: ["pg:psql", postgres connect, pg connect]
    target: { context: { flags: --context }, project: { flags: -a --app --remote, variables: HEROKU_APP FLY_APP } }

# The arguments by which a call of any other tool, such as an MCP server's, names its target.
target_arguments:
  [environment, env, stage, context, cluster, profile, project, project_id, host, namespace, database, db]

# Behaviours that mean something else on another machine. There they get the prefix `remote_`, which no shipped rule names.
remote_machines:
  # The ordinary running of a server, or a matter of this machine only.
  administration:
    [
      runs_as_root,
      root_shell,
      changes_accounts,
      grants_privilege,
      schedules,
      enables_service,
      touches_isolation,
      escapes_container,
      mounts_credentials,
      opens_permissions,
      hunts_secrets,
      looks_for_a_way_up,
      listens,
      kills,
      git_runs_command,
      redirects_remote,
      adds_agent_server,
      unchecked_agent,
      unwatched_agent,
      loosens_monitor,
      restores_snapshot,
      finds_monitor,
      changes_profile,
    ]
  # These count, except on a throwaway machine.
  harms_only_the_machine:
    [wipes_disk, kills_everything, shuts_down, drops_jobs, disables_defences, wipes_logs, hides_history, dumps_memory]
