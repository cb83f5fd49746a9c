'use strict';

const { expect, jest: runner, test } = require('@jest/globals');

runner.mock('fs', () => ({}));
runner.mock('path', () => ({}));
runner.mock('util', () => ({}));
runner.mock('os', () => ({}));

test('each file, and each reset of the modules, starts afresh', async () => {
  for (let load = 0; load < 3; load++) {
    runner.resetModules();
    const om = require('./outputManager');
    expect([om.getCapturedOutput().info, om.getCurrentCommand()]).toEqual([[], null]);
    om.configure({ suppressConsole: true, commandName: 'a' });
    om.info('left behind');
    const result = await om.executeCommand('b', () => om.info('hi'), { outputFormat: 'simple' });
    expect(result).toStrictEqual({ success: true, data: [{ type: 'info', message: 'hi' }] });
    om.info('left in the queue');
  }
});
