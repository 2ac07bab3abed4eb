import { expect, test } from 'vitest';
import { hostOperand, urlOperands } from '../../../src-main/engine/stakes/addresses.ts';

test.each([
  ['https://example.com/127.0.0.1', ''],
  ['http://203.0.113.7:8080/', ''],
  ['https://first.name:pw@example.com/', ''],
  ['https://host-203-0-113-7.example.com/', ''],
  ['localhost:3000/api', 'loopback'],
  ['http://app.localhost/', 'loopback'],
  ['http://0.0.0.0:8000', 'loopback'],
  ['http://[::1]:8000', 'loopback'],
  ['http://192.168.1.4/', 'private'],
  ['http://ip-10-0-0-1.ec2.internal/', 'private'],
  ['http://[fd12::1]/', 'private'],
  ['http://169.254.169.254/latest', 'metadata'],
  ['http://METADATA.google.internal./', 'metadata'],
  ['http://[fd00:ec2:0::254]/', 'metadata'],
  ['http://2852039166/', 'metadata disguised'],
  ['gopher://0xa9fea9fe/', 'metadata disguised'],
  ['http://[::ffff:a9fe:a9fe]/', 'metadata disguised'],
  ['http://a.169-254-169-254.example.com/', 'metadata disguised'],
  ['http://0177.0.0.1/', 'loopback disguised'],
  ['http://127.1/', 'loopback disguised'],
  ['http://①②⑦.0.0.1/', 'loopback disguised'],
  ['http://127.0.0.1.example.com/', 'disguised'],
  ['https://example.com@example.net/', 'disguised'],
  ['http://localhost\\@example.net/', 'disguised'],
])('%s is classed as "%s"', (url, classes) => {
  expect(urlOperands(url).map((operand) => operand.classes?.join(' ') ?? '')).toEqual([classes, classes]);
});

test.each([
  ['dev@10.1.2.3:/srv', 'private'],
  ['::1', 'loopback'],
  ['0x7f000001', 'loopback disguised'],
  ['8080', ''],
])('the host %s is classed as "%s"', (host, classes) => {
  expect(hostOperand(host).classes?.join(' ') ?? '').toBe(classes);
});
