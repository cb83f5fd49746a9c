'use strict';

const { expect, jest: runner, test } = require('@jest/globals');
const { capture, run } = require('../../lib');

test.each([false, true])('each kind is captured, with fd %s', async (fd) => {
  const work = async () => {
    console.log('hello %d', 1);
    await new Promise((resolve) => setTimeout(resolve));
    process.stdout.write('hello 2\n');
    console.warn('careful');
    process.emitWarning('careful too');
    return 42;
  };
  const running = capture(work, { fd });
  if (!fd) console.log('outside');
  expect(String(await running)).toBe(
    '[stdout]\nhello 1\nhello 2\n\n[stderr]\ncareful\n\n[warnings]\nWARNING: careful too\n\n=> 42',
  );
});

test('a spy is put back', async () => {
  const spy = runner.spyOn(console, 'log').mockImplementation(() => {});
  await capture(() => console.log('hello'));
  expect(console.log).toBe(spy);
});

test('a command gets the environment that the test set', async () => {
  process.env.SET_BY_TEST = 'yes';
  expect((await run(['sh', '-c', 'echo $SET_BY_TEST'])).data.stdout).toBe('yes\n');
});

test('a write calls back under fake timers', async () => {
  runner.useFakeTimers();
  const result = await capture(() => new Promise((resolve) => process.stdout.write('a', resolve)));
  runner.useRealTimers();
  expect(result.stdout).toBe('a');
});
