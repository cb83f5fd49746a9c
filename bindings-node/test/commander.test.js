'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Command, Option } = require('commander');
const { addFlags, describe, output } = require('outcap/commander');

/** A program, and a function that runs it and gives what happened. */
function fleet(t, setUp = (program) => program) {
  let ran;
  const program = setUp(new Command('fleet').exitOverride());
  program.configureOutput({ writeOut: (text) => (ran.stdout += text) }).option('--profile <name>');
  program
    .command('server')
    .command('add')
    .alias('a')
    .description('Add one')
    .argument('<name>')
    .argument('[rest...]')
    .requiredOption('-p, --port <number>', 'The port', parseInt)
    .option('--tag <tags...>')
    .option('-n <text>')
    .addOption(new Option('--token <text>').hideHelp())
    .addHelpText('after', '\nExamples:\n  $ fleet server add git')
    .action((name, rest, _, command) => {
      ran.values = { name, rest, ...command.optsWithGlobals() };
      output(command).print([{ name }]);
    });
  program
    .command('secret', { hidden: true })
    .option('-q, --query <text>')
    .action(({ query }, command) => output(command).print(query));
  addFlags(program);
  t.mock.method(console, 'log', (text) => (ran.stdout += `${text}\n`));
  t.mock.method(console, 'error', (text) => (ran.stderr += `${text}\n`));
  const run = (...argv) => {
    ran = { status: 0, stdout: '', stderr: '' };
    try {
      program.parse(argv, { from: 'user' });
    } catch (error) {
      ran.status = error.exitCode ?? assert.fail(error);
    }
    return ran;
  };
  return { program, run };
}

const ADD = ['server', 'add', 'a', '-p', '1'];

test('flags choose the format on either side of a subcommand', (t) => {
  for (const setUp of [undefined, (program) => program.enablePositionalOptions()]) {
    const { run } = fleet(t, setUp);
    assert.equal(run('-o', 'YAML', ...ADD).stdout, '- name: a\n');
    assert.deepEqual(JSON.parse(run('--json', ...ADD, '-o', 'yaml').stdout), [{ name: 'a' }]);
    assert.equal(run(...ADD, '-q', '--no-color').stdout, 'a\n');
  }
});

test("the host's own flags stay its own", (t) => {
  assert.equal(fleet(t).run('secret', '-q', 'text', '--json').stdout, '"text"\n');
});

test('an unknown format stops the command before its work', (t) => {
  const { status, stderr, values } = fleet(t).run(...ADD, '-o', 'xml');
  assert.deepEqual([status, values], [2, undefined]);
  assert.match(stderr, /INVALID_OUTPUT_FORMAT/);
});

test('an error follows the format', (t) => {
  const { program, run } = fleet(t);
  const ran = run(...ADD, '-o', 'jsonl');
  output(program).printError(new RangeError('b'));
  assert.equal(ran.stdout, '{"name":"a"}\n{"code":"RANGE_ERROR","message":"b"}\n');
});

test('--help-json describes any subcommand, without its required values', (t) => {
  const { run } = fleet(t);
  const { subcommands } = JSON.parse(run('--help-json').stdout);
  assert.deepEqual(subcommands, [{ name: 'server', description: '' }]);

  const { status, stdout } = run('server', 'a', '--help-json');
  const model = JSON.parse(stdout);
  assert.deepEqual([status, model.name, model.examples], [0, 'add', ['fleet server add git']]);
  assert.equal(model.usage, 'fleet server add|a [options] <name> [rest...]');
  assert.deepEqual(model.flags[0], {
    name: 'port',
    shorthand: 'p',
    type: 'integer',
    description: 'The port',
    required: true,
  });
  assert.doesNotMatch(stdout, /token/);
});

test('commander reads a tool call as it was meant', (t) => {
  const { program, run } = fleet(t);
  const words = [
    'a',
    '',
    '-',
    '-x',
    '--help',
    '--json',
    '--port=1',
    'a b',
    '=a',
    'add',
    '-1',
    '-o',
  ];
  for (const word of words) {
    for (const other of words) {
      const call = {
        name: word,
        rest: [other, word],
        port: -1,
        tag: [word, other],
        profile: other,
      };
      const { values } = run(...describe(program).argv('server_add', { ...call, n: word }));
      assert.deepEqual(values, { ...call, n: word, color: true });
    }
  }
});
