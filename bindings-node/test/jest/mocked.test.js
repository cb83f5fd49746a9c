'use strict';

const { expect, jest: runner, test } = require('@jest/globals');

test('jest.mock replaces every function', () => {
  runner.doMock('./outputManager');
  const { VERBOSITY, ...functions } = require('./outputManager');
  expect(VERBOSITY).toEqual({ QUIET: 0, NORMAL: 1, VERBOSE: 2, DEBUG: 3 });
  expect(Object.values(functions).filter(runner.isMockFunction)).toHaveLength(35);
});

test('jest.spyOn replaces one, and a console that was swapped whole is used', () => {
  const om = runner.requireActual('./outputManager');
  const swapped = runner.replaceProperty(globalThis, 'console', { log: runner.fn() });
  const info = runner.spyOn(om, 'info').mockImplementation(() => {});
  om.info('hidden');
  om.raw('shown');
  const { calls } = console.log.mock;
  swapped.restore();
  expect([info.mock.calls, calls]).toEqual([[['hidden']], [['shown']]]);
});
