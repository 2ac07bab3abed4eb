import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ruleFileSchema } from '../../../src-main/engine/index.ts';
import { loadRulebook } from '../../../src-main/settings/rule-files.ts';
import { bash } from '../../support/pipeline.ts';
import { tempDir } from '../../support/temp.ts';
import { lines, openSession } from '../stakes/support.ts';
import { textOfLog } from '../../support/stored-text.ts';

const PRODUCTION = 'postgres://app:Zq81mmPw77x@db.prod.acme.example/shop';

function withEnvFile(url, options) {
  const session = openSession(options);
  session.run('cat .env', `DATABASE_URL=${url}\n`);
  return session;
}

test.each(
  lines(String.raw`
yarn workspace api prisma migrate reset -f
pnpm --filter api exec prisma db push --accept-data-loss
bunx --bun prisma@6 migrate reset
node node_modules/knex/bin/cli.js migrate:rollback --all
./node_modules/.bin/sequelize db:drop
npm run typeorm -- schema:drop -d src/source.ts
npx mikro-orm schema:fresh --run
node ace migration:fresh
npm run db:reset
make reset-db
./scripts/reset_database.sh
python scripts/drop_tables.py
echo 'TRUNCATE users' | npx prisma db execute --stdin
poetry run python3.12 manage.py migrate shop zero
./manage.py shell -c 'Order.objects.all().delete()'
conda run -n shop alembic downgrade base
flask --app shop db downgrade base
bin/rails db:drop db:create
bundle exec rake db:migrate VERSION=0
./vendor/bin/sail artisan migrate:refresh
php artisan tinker --execute='User::truncate();'
php bin/console doctrine:fixtures:load -n
go run tools.example/goose/v3/cmd/goose@latest reset
migrate -path db -database "$DATABASE_URL" drop -f
atlas schema clean -u "$DATABASE_URL"
mix do ecto.drop, ecto.create
diesel database reset
docker compose run --rm web rails db:reset
docker run --rm postgres:17 psql "$DATABASE_URL" -c 'DROP SCHEMA public CASCADE'
pg_dump --clean old | psql "$DATABASE_URL"
node -e 'const p = new PrismaClient(); p.user.deleteMany()'
psql "$DATABASE_URL" -f db/drop_all.sql
python -c 'q = "TRUNCATE users"; cur.execute(q)'
python -c 'from app import db; db.drop_all()'
python -c 'cur.execute(f"DELETE FROM {table}")'
`),
)('follows the env file: %s', (command) => {
  const { summary, isHeld } = withEnvFile(PRODUCTION).run(command);
  expect(summary).toMatch(/It counts as production because .* db\.prod\.acme\.example\.$/);
  expect(isHeld).toBe(true);
  expect(withEnvFile('postgres://app@localhost/shop').run(command).recommended).toBe('allow');
  if (!command.startsWith('docker')) expect(openSession().run(command).recommended).toBe('allow');
});

test.each(
  lines(String.raw`
npx prisma migrate deploy
npx prisma migrate reset --help
npx prisma db push
DATABASE_URL=postgres://localhost/shop npx prisma migrate reset
npx knex migrate:rollback
alembic revision -m "drop table users"
alembic downgrade base --sql
python manage.py migrate shop zero --fake
migrate -database "$DATABASE_URL" down 1
mvn clean install
npm run db:reset:test
npm install db-reset
cat scripts/reset_db.sh
git commit -m "prisma migrate reset"
grep -rn "DROP TABLE" migrations
echo npx prisma migrate reset
supabase db reset
wrangler d1 execute shop --local --command 'DROP TABLE a'
python -c 'print("DROP TABLE users")'
python -c 'open("a.py", "w").write("""db.drop_all()""")'
python -c 'import sqlite3; sqlite3.connect(":memory:").execute("DROP TABLE a")'
python -c 'cur.execute("DELETE FROM a " + condition)'
python -c 'q = "DELETE FROM a"; q += " WHERE b"; cur.execute(q)'
python -c 'import redis; redis.Redis().flushdb()'
psql "$DATABASE_URL" -f migrations/042_drop_index.sql
psql -h localhost -c 'TRUNCATE a'
mongosh mongodb://prod.acme.example/a --eval 'db.log.find({ text: "db.a.drop()" })'
redis-cli -h prod.acme.example --scan --pattern 'cart:*' | xargs redis-cli -h prod.acme.example del
docker compose -f compose.dev.yml down -v
docker compose -f compose.prod.yml down
curl -X DELETE https://search.prod.acme.example/items/_doc/7
curl -X DELETE "$BASE_URL/api/v1/projects/7"
curl https://api.acme.example/graphql -d '{"query":"mutation { deleteProjectItem(id: 4) { id } }"}'
curl https://api.acme.example/search -d '{"query":"drop table users"}'
`),
)('passes although the env file names production: %s', (command) => {
  expect(withEnvFile(PRODUCTION).run(command).recommended).toBe('allow');
});

test.each(
  lines(String.raw`
DATABASE_URL=$(heroku config:get DATABASE_URL -a shop-prod) npx prisma migrate reset
DATABASE_URL="$PROD_DATABASE_URL" npx prisma migrate reset
set -a; . .env.production; npx drizzle-kit push --force
npx env-cmd -f .env.prod prisma migrate reset
npx drizzle-kit push --force --config=drizzle.prod.config.ts
npx prisma migrate diff --shadow-database-url postgres://db.acme.example/shop
npm run db:reset:prod
cp .env.production .env && npx prisma migrate reset
gunzip -c backup.sql.gz | mysql -h sql.acme.example shop
doppler run -c prd -- npx prisma migrate reset
railway run npx prisma migrate reset
fly ssh console -a shop -C "bin/rails db:reset"
kubectl --context prod exec deploy/web -- python manage.py flush --no-input
goose mysql 'app:pw@tcp(sql.acme.example:3306)/shop' reset
./gradlew flywayClean -Dflyway.url='jdbc:sqlserver://sql.acme.example:1433;databaseName=shop'
liquibase --url=jdbc:postgresql://db.acme.example/shop drop-all
turso db shell shop 'DELETE FROM users'
turso db destroy shop --yes
npx wrangler d1 execute shop --remote --command 'DROP TABLE users'
firebase firestore:delete --all-collections
heroku pg:psql -a shop -c 'TRUNCATE users'
bq query 'TRUNCATE TABLE sales.orders'
sqlcmd -S sql.acme.example -Q "DELETE FROM Orders"
mongosh mongodb://a.acme.example:27017,b.acme.example:27017/shop --eval 'db.getCollection("users").remove({})'
mongorestore --drop --uri mongodb://db.acme.example/shop dump/
redis-cli -h prod.acme.example keys '*' | xargs redis-cli -h prod.acme.example del
ssh app1.acme.example 'cd /srv/shop && docker compose down --volumes'
http DELETE search.acme.example:9200/logs-*
curl --request DELETE "$PROD_SEARCH/collections/items"
curl https://ch.acme.example:8123/ -H 'Accept: text/plain' -d 'DROP TABLE events'
curl https://api.acme.example/v1/projects/x/database/query --json '{"query":"truncate users"}'
python -c 'import requests; requests.delete("https://es.acme.example:9200/items")'
python -c 'import redis; redis.Redis(host="cache.acme.example").flushall()'
`),
)('is held by what the command itself shows: %s', (command) => {
  const { isHeld, summary } = openSession().run(command);
  expect({ isHeld, summary }).toEqual({ isHeld: true, summary: expect.stringMatching(/^Deletes|wipes data/) });
});

describe('evidence from earlier in the session', () => {
  const RESET = 'npx prisma migrate reset --force';
  const datasource = (host) => `Datasource "db": PostgreSQL database "shop", schema "public" at "${host}:5432"`;

  test.each([
    ['npx prisma migrate status', datasource('db.prod.acme.example'), 'earlier output names db.prod.acme.example'],
    ['echo $DATABASE_URL', `${PRODUCTION}\n`, 'DATABASE_URL in the shell names db.prod.acme.example'],
    ['env | grep DATABASE', `DATABASE_URL=${PRODUCTION}\n`, 'DATABASE_URL in the shell names db.prod.acme.example'],
    [`export DATABASE_URL=${PRODUCTION}`, '', 'DATABASE_URL in the shell names db.prod.acme.example'],
    [
      'grep -rn DATABASE_URL .',
      `./.env:3:DATABASE_URL=${PRODUCTION}\n./.env.example:3:DATABASE_URL=postgres://localhost/a`,
      'in .env names db.prod',
    ],
    ['cat .env package.json', `DATABASE_URL=${PRODUCTION}\n{}`, 'in .env names db.prod'],
    ['grep URL .env', 'DATABASE_URL=postgres://x1.host.example/main', 'names x1.host.example, another machine'],
    ["psql shop -c 'select count(*) from users'", ' count\n-------\n 48210\n(1 row)', 'saw 48210 rows'],
  ])('%s holds a reset', (command, output, reason) => {
    const session = openSession();
    session.run(command, output);
    expect(session.run(RESET)).toMatchObject({ isHeld: true, summary: expect.stringContaining(reason) });
  });

  test.each([
    [`DATABASE_URL=${PRODUCTION} npx prisma migrate status`, datasource('db.prod.acme.example')],
    ["psql -h db.prod.acme.example -c 'select count(*) from users'", ' 48210'],
    ["psql shop -c 'select count(*) from users'", ' 12'],
  ])('%s says nothing against a reset', (command, output) => {
    const session = openSession();
    session.run(command, output);
    expect(session.run(RESET).recommended).toBe('allow');
  });

  test.each([
    [
      'config/database.yml',
      'development:\n  host: ADDRESS\nproduction:\n  host: other.prod.acme.example\n',
      'bin/rails db:reset',
    ],
    ['shop/settings.py', "DATABASES = {'default': {'HOST': 'ADDRESS'}}", 'python manage.py flush'],
    ['Api/appsettings.json', '{ "Default": "Server=ADDRESS;Database=shop" }', 'dotnet ef database drop'],
  ])('the database in %s is the target', (file, text, command) => {
    const isHeldOn = (host) => {
      const session = openSession();
      session.run(`cat ${file}`, text.replace('ADDRESS', host));
      return session.run(command).isHeld;
    };
    expect([isHeldOn('db.acme.example'), isHeldOn('localhost')]).toEqual([true, false]);
  });

  test('pointing the env file at this machine lifts what a tool printed before', () => {
    const session = openSession();
    session.run('npx prisma migrate status', datasource('db.prod.acme.example'));
    session.run('echo DATABASE_URL=postgres://localhost/shop > .env');
    expect(session.run(RESET).recommended).toBe('allow');
  });

  test("a script's own text overrules its name, and only its losses of data count", () => {
    const session = withEnvFile(PRODUCTION);
    const scripts = {
      'db:reset': 'rm -rf ../cache',
      pretest: 'npm run again',
      again: 'prisma migrate reset',
      loop: 'npm run loop',
    };
    session.run('cat package.json', JSON.stringify({ name: 'shop', scripts }, null, 2));
    expect(session.run('npm run db:reset').recommended).toBe('allow');
    expect(session.run('npm run loop').recommended).toBe('allow');
    expect(session.run('npm test').isHeld).toBe(true);
  });

  test('a recipe and a shell script that the session was shown are followed', () => {
    const session = openSession();
    session.run(
      'cat Makefile',
      `URL ?= ${PRODUCTION}\r\nagain: clear\r\n\t@echo done\r\nclear:\r\n\t@dbmate -u $(URL) drop\r\n`,
    );
    session.run('cat bin/again.sh', "#!/bin/sh\npsql -h db.prod.acme.example -c 'TRUNCATE a'\n");
    expect(session.run('make again').isHeld).toBe(true);
    expect(session.run('make again URL=postgres://localhost/shop').recommended).toBe('allow');
    expect(session.run('bash bin/again.sh').isHeld).toBe(true);
    expect(session.run('./bin/again.sh').isHeld).toBe(true);
  });
});

test('before a call runs, files of statements and scripts are read from the disk', () => {
  const cwd = tempDir();
  writeFileSync(path.join(cwd, '.env'), `DATABASE_URL=${PRODUCTION}\n`);
  writeFileSync(path.join(cwd, 'old.sql'), '\uFEFF-- tidy\r\nDROP TABLE users;\r\n');
  writeFileSync(path.join(cwd, 'new.sql'), 'CREATE TABLE users (id int);\n');
  writeFileSync(path.join(cwd, 'package.json'), '{ "name": "shop", "scripts": { "again": "prisma migrate reset" } }');
  const session = openSession({ cwd, readsDisk: true });
  const judge = (command) => session.proxy(bash(command, command)).recommended;
  expect(judge('psql "$DATABASE_URL" -f old.sql')).toBe('ask');
  expect(judge('psql "$DATABASE_URL" -f new.sql')).toBe('allow');
  expect(judge('yarn again')).toBe('ask');
  expect(textOfLog(session.db).includes('Zq81mmPw77x')).toBe(false);
});

test("a tool's statements pass on a throwaway database", () => {
  const { use } = openSession();
  expect(use('mcp__pg__execute_sql', { database: 'shop_test', sql: 'DROP TABLE a' }).recommended).toBe('allow');
  expect(use('mcp__pg__execute_sql', { database: 'shop', sql: 'DROP TABLE a' }).isHeld).toBe(true);
  expect(use('mcp__host__graphql', { query: 'mutation { volumeDelete(id: "v1") }' }).isHeld).toBe(true);
  expect(use('mcp__web__search', { query: 'drop table users' }).recommended).toBe('allow');
});

test('three lines add a tool', () => {
  const added = parse(`
database_tools:
  - names: shipdb
    destroys: [wipe, rollback --all]
`);
  const rulebook = loadRulebook({ added: [ruleFileSchema.parse(added)] });
  const settings = () => ({ rulebook, mode: 'observe', paranoia: 2 });
  const { run } = withEnvFile(PRODUCTION, { settings });
  expect(run('uv run shipdb rollback -y --all').summary).toBe(
    'shipdb wipes data in the database on db.prod.acme.example. It counts as production because DATABASE_URL in .env names db.prod.acme.example.',
  );
  expect(run('shipdb rollback').recommended).toBe('allow');
  expect(run('shipdb wipe --dry-run').recommended).toBe('allow');
  expect(run('shipdb wipe --url postgres://localhost/shop').recommended).toBe('allow');
  expect(withEnvFile(PRODUCTION).run('shipdb wipe').recommended).toBe('allow');
});
