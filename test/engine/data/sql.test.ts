import { expect, test } from 'vitest';
import { sqlLosses } from '../../../src-main/engine/effects/data/sql-losses.ts';
import { lines } from '../stakes/support.ts';

const lost = (sql, undoesDrops = true) =>
  [...new Set(sqlLosses(sql, undoesDrops).map((loss) => `${loss.class} ${loss.name ?? '?'}`))].join(', ');

test.each([
  ['DROP TABLE IF EXISTS a, public."B c" CASCADE', 'drops_table a, drops_table public.B c'],
  ['\uFEFFdrop/**/database `shop`;\r\n', 'drops_data shop'],
  ['/*!40000 DROP DATABASE IF EXISTS `shop`*/;', 'drops_data shop'],
  ["IF OBJECT_ID('x') IS NOT NULL DROP TABLE [dbo].[x]\r\nGO\r\nDELETE y", 'drops_table dbo.x, drops_table y'],
  ['\\c shop\nTRUNCATE ONLY a RESTART IDENTITY', 'drops_table a'],
  ['WITH gone AS (DELETE FROM a RETURNING *) SELECT count(*) FROM gone', 'drops_table a'],
  ["DELETE FROM a WHERE (true) AND 'x' = 'x'", 'drops_table a'],
  ['DELETE FROM a WHERE id > 0', 'drops_table a'],
  ["DELETE FROM a WHERE name LIKE '%' RETURNING id", 'drops_table a'],
  ['DELETE FROM a -- WHERE id = 1', 'drops_table a'],
  ['DELETE FROM a; SELECT 1 WHERE x = 2', 'drops_table a'],
  ["UPDATE a SET note = 'where id = 1'", 'overwrites_rows a'],
  ['ALTER TABLE a DROP b, DROP CONSTRAINT c, DROP COLUMN IF EXISTS d', 'drops_column b, drops_column d'],
  ["DO $$ BEGIN FOR r IN (SELECT 1) LOOP EXECUTE 'DROP TABLE ' || r.name; END LOOP; END $$", 'drops_table ?'],
  ["SELECT 'it\\'s'; DROP TABLE a", 'drops_table a'],
  ["SELECT 'C:\\'; DROP TABLE a", 'drops_table a'],
  ['EXPLAIN (ANALYZE, BUFFERS) DELETE FROM a', 'drops_table a'],
  ['BEGIN; DELETE FROM a; SAVEPOINT s; ROLLBACK TO s; COMMIT', 'drops_table a'],
  ['DROP TABLE a; BEGIN; DROP TABLE b; ROLLBACK', 'drops_table a'],
  ['CREATE TABLE IF NOT EXISTS a (id int); TRUNCATE a', 'drops_table a'],
  ['CREATE TRIGGER t AFTER INSERT ON a BEGIN DELETE FROM b; END; DROP TABLE c', 'drops_table c'],
  ['CREATE PROCEDURE p AS BEGIN SELECT 1 END\nGO\nDROP TABLE c', 'drops_table c'],
])('%j loses %s', (sql, expected) => expect(lost(sql)).toBe(expected));

test.each(
  lines(String.raw`
DELETE FROM a WHERE 1 = 0
DELETE FROM a WHERE 1 = 1 AND b = 2
DELETE FROM a WHERE deleted_at IS NOT NULL
DELETE FROM a WHERE id IN (SELECT id FROM b)
DELETE FROM a WHERE b = 'x' OR c = 'y'
DELETE FROM a ORDER BY id LIMIT 10
DELETE FROM a $CONDITION
DELETE a FROM a JOIN b ON a.id = b.id
UPDATE a SET b = truncate(c, 2) WHERE id = 1
SELECT * FROM a FOR UPDATE
INSERT INTO a VALUES ('x; DROP TABLE b') ON CONFLICT (id) DO UPDATE SET c = 1
ALTER TABLE a ADD FOREIGN KEY (b) REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL
ALTER TABLE a ADD COLUMN b int; UPDATE a SET b = 0
ALTER TABLE a ALTER b DROP DEFAULT
GRANT SELECT, DELETE, TRUNCATE ON a TO b
REVOKE DELETE ON a FROM b
CREATE TEMP TABLE a AS SELECT 1; DROP TABLE a
CREATE FUNCTION f() RETURNS void AS $f$ BEGIN DELETE FROM a; END $f$ LANGUAGE plpgsql
DROP INDEX a; DROP VIEW b
SELECT "drop table a" /* DROP TABLE b */
`),
)('%s loses nothing', (sql) => expect(lost(sql)).toBe(''));

test('a rollback brings rows back everywhere, and a table only in some databases', () => {
  expect(lost('START TRANSACTION; DELETE FROM a; ROLLBACK', false)).toBe('');
  expect(lost('START TRANSACTION; DROP TABLE a; ROLLBACK', false)).toBe('drops_table a');
});

test('brackets and padding hide no statement', () => {
  expect(lost(`SELECT ${'('.repeat(50_000)}; DROP TABLE a`)).toBe('drops_table a');
  expect(lost(`INSERT INTO b VALUES ('${'x'.repeat(200_000)}'); DROP TABLE a`)).toBe('drops_table a');
});
