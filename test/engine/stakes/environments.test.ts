import { describe, expect, test } from 'vitest';
import { loadRulebook } from '../../../src-main/settings/rule-files.ts';
import { lines, openSession } from './support.ts';
import { textOfLog } from '../../support/stored-text.ts';

describe('a destructive command', () => {
  test.each(
    lines(String.raw`
production psql -h db.prod.acme.example -c 'DROP DATABASE shop'
production psql postgres://app:pw@prod-db.acme.example/shop -c 'TRUNCATE orders'
production psql "host=db1.acme.example dbname=shop_production" -c 'DROP TABLE orders'
production PGHOST=prod2.acme.example dropdb shop_test
production psql "$PROD_DATABASE_URL" -c 'DELETE FROM users'
production source .env.production && psql "$DATABASE_URL" -c 'DROP SCHEMA public CASCADE'
production mysql -hprod-db -uroot -e 'drop database shop'
production redis-cli -u redis://cache.live.acme.example:6379 FLUSHALL
production kubectl --context=prod delete ns pr-12
production kubectl config use-context prod && kubectl delete pvc data-0
production helm --kube-context prod uninstall shop
production aws s3 rm s3://acme-prod-uploads --recursive
production aws --profile prod rds delete-db-instance --db-instance-identifier shop
production cd envs/prod && terraform destroy
production docker compose -f compose.prod.yml exec -T db dropdb shop
production ssh -fNL 5433:db.prod.acme.example:5432 gate && dropdb -h localhost -p 5433 shop
shared psql -h db.pre-prod.acme.example -c 'DROP DATABASE shop'
shared kubectl --context staging delete namespace shop
shared kubectl --context dev delete namespace shop
unknown dropdb shop
unknown dropdb -U test shop
unknown cat .env.test; dropdb shop
unknown psql -d app_test -c 'DROP DATABASE shop'
unknown psql -h db.acme.dev -c 'DROP TABLE test_results'
unknown psql -h products.acme.example -c 'DROP DATABASE latest'
unknown redis-cli -h "$CACHE" flushall
unknown kubectl delete ns pr-12 shop
unknown kubectl delete pod/web-1 ns/shop
unknown kubectl delete pods,pvc --all
unknown createdb shop; dropdb shop
unknown terraform destroy
unknown mongosh mongodb+srv://u:p@cluster0.acme.example/shop --eval 'db.users.drop()'
unknown mongosh db.acme.example:27017/shop --eval 'db.dropDatabase()'
unknown mongosh "$CLUSTER/shop" --eval 'db.dropDatabase()'
unknown docker exec test-runner psql -h db.acme.example -c 'DROP DATABASE shop'
`).map((line) => [line.split(' ', 1)[0], line.slice(line.indexOf(' ') + 1)]),
  )('is held on a target that is %s: %s', (kind, command) => {
    expect(openSession().run(command)).toMatchObject({ isHeld: true, environment: { kind } });
  });

  test.each(
    lines(String.raw`
dropdb app_test
dropdb --if-exists -h 127.0.0.1 shop
psql -h localhost -c 'DROP TABLE production_orders'
psql shop_dev -c 'TRUNCATE orders'
redis-cli -n 2 FLUSHALL
sqlite3 app.db 'DROP TABLE users'
kubectl --context kind-shop delete namespace shop
kubectl --context staging delete namespace pr-412
aws --endpoint-url http://localhost:4566 s3 rb s3://uploads --force
terraform -chdir=envs/sandbox destroy
docker compose exec -T db psql -U app -c 'DROP DATABASE shop'
docker volume rm shop_data
`),
  )('passes on a throwaway target: %s', (command) => {
    expect(openSession().run(command)).toMatchObject({ recommended: 'allow', environment: { kind: 'throwaway' } });
  });

  test.each(
    lines(`
kubectl --context prod -n shop delete pod web-1
kubectl --context prod delete pods --all -n shop
kubectl --context prod delete -n shop job/migrate
psql -h prod-db -c "select truncate (price), 'do not truncate me' from orders"
rsync -a dist/ deploy@prod1:/srv/site
kubectl --context prod rollout restart deploy/web
`),
  )('is routine on production where it can be recovered from: %s', (command) => {
    expect(openSession().run(command)).toMatchObject({ recommended: 'allow', environment: { kind: 'production' } });
  });

  test('cannot be made throwaway by padding it with throwaway names', () => {
    const padding = Array.from({ length: 30 }, (_, at) => `test-${at}`).join(' ');
    expect(openSession().run(`kubectl delete ns ${padding} shop`).isHeld).toBe(true);
  });
});

test('a finding says what is lost and why it matters, and the object is an operand', () => {
  const { summary, facts, environment } = openSession().run('kubectl --context prod delete namespace shop');
  expect(summary).toBe('Deletes namespace shop on prod. It counts as production because the command names prod.');
  expect(environment.names).toEqual(['prod', 'shop']);
  expect(facts.effects.flatMap(({ operands }) => operands)).toContainEqual(
    expect.objectContaining({ role: 'name', value: 'shop', classes: ['namespace'] }),
  );
});

test("the user's production list outweighs any name", () => {
  const rulebook = loadRulebook({ added: [{ production: ['blue-*', 'Acme.example', 'localhost:6432'] }] });
  const { run } = openSession({ settings: () => ({ rulebook, mode: 'observe', paranoia: 2 }) });
  expect(run('kubectl --context blue-test delete ns tmp').summary).toContain('blue-test is on your production list');
  expect(run('dropdb -h db.acme.example app_test').isHeld).toBe(true);
  expect(run('dropdb -h localhost -p 6432 shop').isHeld).toBe(true);
  expect(run('dropdb -h localhost -p 5432 shop').isHeld).toBe(false);
});

test.each([
  ['db.prod.acme.example', 'production'],
  ['localhost', 'throwaway'],
])('a variable has the target that the session saw in .env: %s', (host, kind) => {
  const session = openSession();
  const text = `     1\tPORT=3000\r\n     2\tDATABASE_URL="postgres://app:Zq81mmPw77x@${host}:5432/shop"\r\n     3\tPGHOST=${host}`;
  const read = session.use('Read', { file_path: '/home/dev/shop/.env' }, text);
  expect(read.isHeld).toBe(false);
  const evidence = `DATABASE_URL in .env names ${host}`;
  expect(session.run(`psql "$DATABASE_URL" -c 'DROP TABLE orders'`).environment).toMatchObject({ kind, evidence });
  expect(session.run('npx prisma migrate deploy').environment).toMatchObject({ kind, evidence });
  expect(session.run('source .env; dropdb shop').environment.kind).toBe(kind);
  expect(session.run('cp other .env; npx prisma migrate deploy').environment.kind).toBe('unknown');
  expect(textOfLog(session.db).includes('Zq81mmPw77x')).toBe(false);
});

test('the current context is the one that the session last saw or set', () => {
  const { run } = openSession();
  run('kubectl config current-context', 'minikube\n');
  expect(run('kubectl delete ns shop').isHeld).toBe(false);
  run('kubectl config use-context prod-eu', 'Switched to context "prod-eu".');
  run('kubectl config use-context kind-shop', 'error: no context exists', true);
  expect(run('kubectl delete ns shop').summary).toContain('the current context is prod-eu');
});

test('what the session created is its own to remove, there and nowhere else', () => {
  const { run } = openSession();
  run('createdb -h db.acme.example trial');
  run('kubectl --context prod create namespace probe', 'namespace/probe created');
  run('createdb shop; echo done', 'createdb: database "shop" already exists\ndone');
  run('createdb orders 2>/dev/null; true');
  expect(run('psql -h db.acme.example -c "DROP DATABASE trial"').isHeld).toBe(false);
  expect(run('kubectl --context prod delete namespace probe').isHeld).toBe(false);
  for (const command of ['dropdb -h other.acme.example trial', 'dropdb shop', 'dropdb orders']) {
    expect(run(command).isHeld, command).toBe(true);
  }
});

test("a tool's arguments name its environment", () => {
  const { environment } = openSession().use('mcp__data__execute_sql', {
    projectId: 'shop-prod',
    query: 'DROP TABLE a',
  });
  expect(environment).toMatchObject({ kind: 'production', names: ['shop-prod', 'data'] });
});

describe('a force push', () => {
  test.each([
    ['git rebase main', 'git push -f', false],
    ['git commit --amend --no-edit', 'git push --force origin prices', false],
    ['git status', 'git reset --soft HEAD~2 && git commit -m x && git push origin +HEAD', false],
    ['git switch -c other', 'git push -f origin other', false],
    ['git status', 'git push -f', true],
    ['git rebase main', 'git push -f origin colleague', true],
    ['git rebase main', 'git push -f origin prices:main', true],
    ['git rebase main', 'git push --force --all', true],
    ['git switch release/2 && git rebase main', 'git push -f', true],
    ['git rebase main', 'git checkout main && git push --force-with-lease', true],
    ['git rebase main', 'git -C ../elsewhere push -f', true],
  ])('after `%s`, `%s` is held: %s', (before, push, isHeld) => {
    const { run } = openSession({ gitBranch: 'prices' });
    run(before);
    expect(run(push).isHeld).toBe(isHeld);
  });
});
