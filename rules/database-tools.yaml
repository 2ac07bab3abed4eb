# ORMs, migration tools and the command lines of hosted databases. An entry may have any key of `clients` in
# environments.yaml, and these:
#
#   destroys       the commands that empty or drop the database, or take back every migration
#   harmless_with  arguments with which they only show what they would do
#   hosted         `true`, or the arguments with which it works on a hosted database and not on the developer's own
#   configs        the files in which it finds its database, of which the first that names one counts. */ stands for
#                  any folder in which the session was shown the file. `config_flags` choose another
#
# A command is the words that must all stand among the arguments, in any order. In a word, * is any text. # is any
# number, and a word after ! must be absent. An address among the arguments is the target, whatever its flag.
database_tools:
  # What every tool has, unless its own `target` gives that part.
  - names: "*"
    target:
      profile:
        flags: --env --environment --stage
        variables: RAILS_ENV RACK_ENV APP_ENV MIX_ENV DJANGO_SETTINGS_MODULE FLASK_ENV ASPNETCORE_ENVIRONMENT
        own_variables: NODE_ENV ENVIRONMENT ENV STAGE
      host: { flags: --host, variables: DB_HOST DATABASE_HOST POSTGRES_HOST PGHOST MYSQL_HOST }
      port: { flags: --port, variables: DB_PORT PGPORT }
      database:
        flags: --url --database-url --db-url --database
        variables: DATABASE_URL DB_URL DATABASE_URI SQLALCHEMY_DATABASE_URI POSTGRES_URL MONGODB_URI MONGO_URL MONGO_URI DB_DATABASE DB_NAME
    harmless_with: [--help, help, --dry-run, --dryrun, --pretend, --dump-sql]

  # A script whose text is not known is judged by its name, such as db:reset or drop_tables.py.
  - names: project-script
    destroys:
      - "db?reset*"
      - "db?drop*"
      - "db?wipe*"
      - "db?nuke*"
      - "db?fresh*"
      - "db?flush*"
      - "db?truncate*"
      - "database?reset*"
      - "prisma?reset*"
      - "migrat*?reset*"
      - "migrat*?fresh*"
      - "schema?drop*"
      - "reset*db*"
      - "reset*database*"
      - "drop*db*"
      - "drop*database*"
      - "drop*tables*"
      - "wipe*db*"
      - "wipe*database*"
      - "db?push* --force-reset"
      - "db?push* --accept-data-loss"
      - "db?push* --force"
    harmless_with: ["*test*", "*local*", "*dev*", "*e2e*", "*.md"]
    target: { project: { operand: true } }

  # JavaScript
  - names: prisma
    destroys: [migrate reset, db push --force-reset, db push --accept-data-loss, migrate diff --shadow-database-url]
    runs_sql: [db execute]
    target: { database: { flags: --url --shadow-database-url, variables: DATABASE_URL DIRECT_URL POSTGRES_PRISMA_URL } }
    configs: prisma/schema.prisma prisma.config.ts
    config_flags: --schema --config
  - names: drizzle-kit
    destroys: [push* --force]
    configs: drizzle.config.ts drizzle.config.js
    config_flags: --config
  - names: knex
    destroys: ["migrate:rollback --all"]
    target: &by_node_env { profile: { flags: --env, variables: NODE_ENV } }
    configs: knexfile.js knexfile.ts
    config_flags: --knexfile
  - names: sequelize sequelize-cli
    destroys: ["db:drop", "db:migrate:undo:all", "db:seed:undo:all"]
    target: *by_node_env
    config_flags: --config
  - names: typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm
    destroys: ["schema:drop"]
    runs_sql: [query]
    target: *by_node_env
    config_flags: -d --dataSource
  - names: mikro-orm mikro-orm-esm
    destroys:
      [
        "schema:drop --run",
        "schema:drop -r",
        "schema:fresh --run",
        "schema:fresh -r",
        "migration:fresh",
        "migration:down --to 0",
      ]
    target: *by_node_env
    config_flags: --config
  - names: ace
    destroys:
      [
        "migration:fresh",
        "migration:reset",
        "migration:refresh",
        "migration:rollback --batch 0",
        "db:wipe",
        "db:truncate",
      ]
    target: *by_node_env
  - { names: db-migrate, destroys: [reset, "db:drop"], target: { profile: { flags: -e --env, variables: NODE_ENV } } }
  - { names: graphile-migrate, destroys: [reset] }
  - { names: kysely, destroys: [migrate* --all !latest !up] }
  - { names: payload, destroys: ["migrate:fresh", "migrate:reset", "migrate:refresh"] }

  # Python
  - names: manage.py django-admin django
    destroys: [flush, reset_db, reset_schema, migrate zero]
    harmless_with: [--fake, --plan, test]
    runs_sql: [dbshell]
    runs_code: [shell, shell_plus]
    configs: "*/settings.py"
    target:
      {
        profile:
          { flags: --settings, variables: DJANGO_SETTINGS_MODULE DJANGO_ENV APP_ENV, own_variables: ENVIRONMENT ENV },
      }
  - names: alembic
    destroys: [downgrade base, downgrade *@base]
    harmless_with: [--sql]
    target: { project: { flags: -n --name -x } }
    configs: alembic.ini
    config_flags: -c --config
  - {
      names: flask,
      destroys: [db downgrade base, drop-db, reset-db, db drop],
      runs_code: [shell],
      harmless_with: [--sql],
    }
  - { names: yoyo, destroys: [rollback --all, rollback -a], configs: yoyo.ini }
  - { names: aerich, destroys: [downgrade -v 0] }
  - { names: airflow, destroys: [db reset] }

  # Ruby
  - names: rails rake hanami
    destroys:
      - "db:drop*"
      - "db:reset*"
      - "db:purge*"
      - "db:setup*"
      - "db:schema:load*"
      - "db:structure:load*"
      - "db:migrate:reset"
      - "db:truncate_all"
      - "db:seed:replant"
      - "db:fixtures:load"
      - "db:migrate VERSION=0"
      - db drop
    runs_code: [runner, r, console, c]
    runs_sql: [dbconsole, db]
    configs: config/database.yml
    target: { profile: { flags: -e --environment, variables: RAILS_ENV RACK_ENV HANAMI_ENV } }

  # PHP
  - names: artisan
    destroys: ["migrate:fresh", "migrate:refresh !--step", "migrate:reset", "db:wipe"]
    runs_code: [tinker]
  - names: console doctrine doctrine-migrations
    destroys:
      - "d*:d*:drop"
      - "d:d:d"
      - "d*:s*:drop"
      - "d*:f*:l* !--append"
      - "*migrations:migrate first"
      - "*migrations:migrate 0"
    runs_sql: ["dbal:run-sql", "doctrine:query:sql"]
    target: { profile: { flags: -e --env, variables: APP_ENV } }
  - { names: phinx, destroys: [rollback -t 0, rollback --target 0], target: { profile: { flags: -e --environment } } }
  - { names: yii, destroys: [migrate/fresh, migrate/down all] }
  - { names: spark, destroys: ["migrate:refresh"] }
  - names: wp
    destroys: [db reset, db drop, db clean, db import, site empty]
    runs_sql: [db query]
    target: &by_alias { host: { flags: --ssh, variables: DB_HOST }, project: { operand: true } }
  - { names: drush, destroys: ["sql?drop", "site?install", si], runs_sql: ["sql?query", sqlq], target: *by_alias }

  # Go
  - { names: migrate, destroys: [drop, "down !#"], target: { database: { flags: -database --database } } }
  - { names: goose, destroys: [reset, down-to 0], target: { database: { variables: GOOSE_DBSTRING DATABASE_URL } } }
  - { names: dbmate, destroys: [drop], config_flags: --env-file }
  - { names: atlas, destroys: [schema clean, "migrate down --to-version 0"], target: { database: { flags: -u --url } } }
  - { names: sql-migrate, destroys: [down -limit 0], target: { profile: { flags: -env } } }
  - { names: soda buffalo, destroys: [drop, reset], target: { profile: { flags: -e --env, variables: GO_ENV } } }

  # Java
  - names: flyway
    destroys: [clean]
    target: { profile: { flags: -environment }, database: { flags: -url, variables: FLYWAY_URL } }
    configs: flyway.conf flyway.toml conf/flyway.conf
    config_flags: -configFiles
  - names: liquibase
    destroys: [dropAll, drop-all]
    runs_sql: [execute-sql]
    target: { database: { flags: --url, variables: LIQUIBASE_COMMAND_URL } }
    configs: liquibase.properties
    config_flags: --defaults-file --defaultsFile
  - names: mvn mvnw gradle gradlew sbt
    destroys: ["*flyway*:clean", "*flywayClean", "*liquibase*dropAll", dropAll]
    target:
      profile: { flags: -P -Dspring.profiles.active -Penv, variables: SPRING_PROFILES_ACTIVE }
      database: { variables: FLYWAY_URL SPRING_DATASOURCE_URL }
    configs: flyway.conf liquibase.properties src/main/resources/application.properties
    config_flags: -Dflyway.configFiles -Dliquibase.propertyFile

  # .NET
  - names: ef dotnet-ef
    destroys: [database drop, database update 0]
    target:
      profile: { flags: --environment, variables: ASPNETCORE_ENVIRONMENT DOTNET_ENVIRONMENT }
      database: { flags: --connection, variables: ConnectionStrings__DefaultConnection ConnectionStrings__Default }
    configs: "*/appsettings.Development.json */appsettings.json"

  # Elixir
  - {
      names: mix,
      configs: config/dev.exs,
      destroys: [ecto.drop*, ecto.reset*, ecto.rollback --all, ash.reset, ash_postgres.drop],
      runs_code: [run, eval],
    }

  # Rust
  - { names: diesel, destroys: [database reset, database drop, migration revert --all, migration redo --all] }
  - { names: sqlx, destroys: [database reset, database drop, db reset, db drop, migrate revert --target-version 0] }
  - { names: sea-orm-cli, destroys: [migrate fresh, migrate reset, migrate refresh] }

  # Any language
  - {
      names: sqitch,
      destroys: [revert !--to !--to-change, rebase !--onto],
      target: { project: { flags: -t --target } },
    }
  - { names: hasura, destroys: [migrate apply --down all], target: { host: { flags: --endpoint } } }

  # Hosted databases
  - names: supabase
    destroys: [db reset, projects delete]
    runs_sql: [db query]
    hosted: [--linked, projects]
    target: { host: {}, database: { flags: --db-url }, profile: {} }
  - names: wrangler
    destroys: [d1 delete, d1 time-travel restore]
    runs_sql: [d1 execute]
    hosted: [--remote, delete, time-travel]
    target: { host: {}, database: {}, profile: { flags: -e --env } }
  - { names: turso, destroys: [db destroy, group destroy], runs_sql: [db shell], hosted: true }
  - { names: pscale, destroys: [database delete, db delete], runs_sql: [shell], hosted: true }
  - names: neonctl neon
    destroys: [projects delete, databases delete, branches reset main, branches reset prod*, branches delete prod*]
    hosted: true
  - names: firebase
    destroys:
      [
        "firestore:delete --all-collections",
        "firestore:delete -r",
        "firestore:delete --recursive",
        "firestore:databases:delete",
        "database:remove /",
      ]
    hosted: true
    target: { project: { flags: -P --project } }
  - { names: convex, destroys: [import --replace*], hosted: [--prod], target: { host: {}, database: {}, profile: {} } }

# Programs that start another, or a script of the project. Each line holds any number of names.
launchers:
  - npm pnpm yarn bun turbo npx bunx composer make gmake just bundle spring symfony
  - python py node tsx ts-node deno ruby php go cargo dotnet sh bash zsh
  - uv uvx poetry pipenv pdm hatch rye pixi pipx conda mamba mise asdf direnv nix nix-shell devbox
  - cross-env env-cmd dotenv dotenvx op doppler infisical foreman
  - docker docker-compose podman sail ddev lando heroku fly flyctl railway
