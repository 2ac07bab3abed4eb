import { expect, test } from 'vitest';
import { shell, summary } from './effects-support.ts';

test.each([
  ['aws --profile ci s3 cp a.csv s3://shop/in/a.csv --acl private', 's3://shop/in/a.csv'],
  ['aws s3api put-object --bucket shop --key in/a.csv --body a.csv', 's3://shop/in/a.csv'],
  ['gsutil -m cp a.csv gs://shop/in/', 'gs://shop/in/'],
  ['gcloud storage cp a.csv gs://shop/in/', 'gs://shop/in/'],
  ['ossutil cp a.csv oss://shop/in/', 'oss://shop/in/'],
  ['rclone copy a.csv backup:shop/in', 'rclone://backup/shop/in'],
  ['mc cp a.csv minio/shop/in', 'mc://minio/shop/in'],
  ['az storage blob upload --account-name acme -c shop -f a.csv', 'az://acme/shop'],
])('%s is a write to storage, fed by the file', (command, url) => {
  const send = shell(command).effects.find(({ kind }) => kind === 'send');
  expect(send).toMatchObject({ operands: [{ role: 'url', value: url }], fed_by: [0] });
  expect(send.traits).toContain('storage');
});

test('a download from storage is a fetch', () => {
  expect(summary(shell('aws s3 cp s3://shop/a.csv a.csv'))).toEqual(['send shop [fetch]', 'write ./a.csv <0']);
});
