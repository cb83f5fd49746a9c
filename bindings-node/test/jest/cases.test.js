'use strict';

const { afterEach, expect, jest: runner, test } = require('@jest/globals');

runner.mock('fs');
runner.mock('path');
runner.useFakeTimers();

const om = require('./outputManager');

const file = `${__dirname}/../../../tests/cases/output-manager.jsonl`;
const lines = runner.requireActual('fs').readFileSync(file, 'utf8').trim().split('\n');

/** Resets the drop-in, and returns the arguments of each console call from here on. */
function listen(terminal) {
  delete process.env.NO_COLOR;
  process.env.FORCE_COLOR = terminal ? '1' : '0';
  om.reset();
  const spy = (name) => runner.spyOn(console, name).mockImplementation(() => {}).mock.calls;
  return { log: spy('log'), error: spy('error') };
}

afterEach(() => runner.restoreAllMocks());

test.each(lines.map((line) => JSON.parse(line)))('$name', ({ terminal, calls, returns, log, error }) => {
  const heard = listen(terminal);
  expect(calls.map(([name, ...args]) => om[name](...args) ?? null)).toStrictEqual(returns);
  expect(heard).toEqual({ log: log.map((line) => [line]), error: error.map((line) => [line]) });
});

test('headers and details are captured, and Markdown ends with them in a safe fence', () => {
  listen();
  om.header('Overview');
  om.subheader('Details');
  om.keyValue('owner', 7);
  om.detail('```');
  om.table([['a|b', 'up\ndown'], [1, null, 'C:\\|']], { header: true });
  const output = om.getCapturedOutput();
  expect(output.raw).toEqual(['Overview', 'Details', 'owner - 7', '  ```']);
  expect(om.toMarkdown(output)).toBe(
    '## Tables\n\n| a\\|b | up<br>down |  |\n| --- | --- | --- |\n| 1 | null | C:\\\\\\| |\n\n' +
      '## Output\n\n````\nOverview\nDetails\nowner - 7\n  ```\n````',
  );
});

test('any title and any value can be said', () => {
  listen();
  const cycle = {};
  cycle.self = cycle;
  for (const title of ['__proto__', 'constructor', 'table']) {
    om.setCommandContext(title);
    om.section(title, [cycle]);
    const { data } = om.getCommandOutput(title);
    expect(Object.entries(data)).toEqual([[title, [{ self: '[Circular]' }]]]);
    expect(om.toMarkdown({ data })).toBe(`## ${title}\n\n{"self":"[Circular]"}`);
  }
});

test('values that are not strings print as they always did', () => {
  const { log, error } = listen();
  const value = { a: 1 };
  om.raw(value);
  om.raw();
  om.info(undefined);
  om.info([1, 2]);
  om.info(value);
  om.error(new TypeError('no'));
  om.list(undefined);
  om.section('T');
  expect(log.flat()).toEqual([value, undefined, 'ℹ️ undefined', 'ℹ️ 1,2', 'ℹ️ {"a":1}', 'T:\n']);
  expect(error).toEqual([['❌ TypeError: no']]);
});

test('a large number stays a number, and a BigInt keeps its digits', () => {
  listen();
  om.info([2 ** 60, 1 / 7]);
  expect(om.getCapturedOutput().info).toEqual([[2 ** 60, 1 / 7]]);
  om.success(2n ** 53n + 1n);
  expect(om.getCapturedOutput().success).toEqual(['9007199254740993']);
});

test('what is returned is a copy, and a changed copy is what gets transformed', () => {
  listen();
  om.info('kept');
  const output = om.getCapturedOutput();
  output.info[0] = 'changed';
  expect(om.getCapturedOutput().info).toEqual(['kept']);
  expect(om.toMarkdown(output)).toBe('## Info\n\nℹ️ changed');
});

test('long groups give the same Markdown as short ones', () => {
  const lines = (word) => Array.from({ length: 150 }, (_, n) => `${word} $& ${n} `);
  const output = { success: lines('s'), info: lines('i\ud83c'), warning: lines('w'), error: ['e'] };
  const boxed = Object.entries(output).map(([group, items]) => [group, items.map(Object)]);
  expect(om.toMarkdown(output)).toBe(om.toMarkdown(Object.fromEntries(boxed)));
});

test('secrets are masked', () => {
  const { log } = listen();
  om.configure({ secrets: ['hunter2'], port: 80 });
  om.raw({ key: 'hunter2' });
  expect([log, om.getCapturedOutput().raw]).toEqual([[['{"key":"***"}']], [{ key: '***' }]]);
});

test('an empty list or section, and a table with no header, come out as they always did', () => {
  listen();
  om.list([]);
  om.section('None', []);
  om.table([['a', 'b'], ['c', 'd']]);
  const output = om.getCapturedOutput();
  expect(Object.keys(output.data)).toEqual(['None', 'table']);
  expect(om.toMarkdown(output)).toBe('## None\n\n\n## Tables\n\n| a | b |\n| --- | --- |\n| c | d |');
});

test('a context without a name holds its place on the stack', () => {
  om.reset();
  om.setCommandContext(null);
  om.pushCommandContext('child');
  om.pushCommandContext(undefined);
  const leave = () => [om.popCommandContext(), om.getCurrentCommand()];
  expect([leave(), leave()]).toEqual([[null, 'child'], ['child', null]]);
});
