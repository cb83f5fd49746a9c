#!/usr/bin/env node
// One commander CLI for three readers:
//
//   node examples/tasks.js list             a person
//   node examples/tasks.js list -o yaml     a script, in any format
//   node examples/tasks.js agent show 9     an agent, through executeCommand
//   node examples/tasks.js --help-json      an agent, finding out what there is
'use strict';

const { Command } = require('commander');
const { Capture, Catalogue, executeCommand } = require('outcap');
const { addFlags, output } = require('outcap/commander');

const TASKS = [
  { id: 1, state: 'done', title: 'Write the parser' },
  { id: 2, state: 'open', title: 'Document the flags' },
];

const errors = new Catalogue({
  TASK_NOT_FOUND: {
    message: 'No task {id}',
    guidance: 'Use the id of a task in the list',
    recovery_command: 'tasks list',
  },
});

const out = new Capture();

function find(id) {
  const task = TASKS.find((task) => task.id === id);
  if (!task) throw errors.error('TASK_NOT_FOUND', { id });
  return task;
}

function list({ state }, command) {
  const tasks = TASKS.filter((task) => !state || task.state === state);
  if (output(command).format !== 'table') return output(command).print(tasks);
  out.table(tasks);
  out.success(`${tasks.length} of ${TASKS.length} tasks`);
}

function show(id, _, command) {
  const task = find(id);
  if (output(command).format !== 'table') return output(command).print(task);
  out.header(task.title);
  out.keyValue('state', task.state);
}

/** Has messages and no result, so `--json` gives one JSON object a line. */
function finish(id) {
  const task = find(id);
  task.state = 'done';
  out.success(`Finished: ${task.title}`);
}

/** Runs another command line of this program, as a server would for a tool call. */
async function agent(words) {
  const result = await executeCommand(words[0], () =>
    program().parseAsync(words, { from: 'user' }),
  );
  console.log(JSON.stringify(result));
}

function program() {
  const tasks = new Command('tasks')
    .description('A small task list')
    .addHelpText('after', '\nExamples:\n  tasks list --state open -o yaml')
    .enablePositionalOptions()
    .exitOverride();
  const command = (name, description) => tasks.command(name).description(description);
  command('list', 'List tasks').option('--state <state>', 'only these').action(list);
  command('show', 'Show one task').argument('<id>', 'its id', Number).action(show);
  command('finish', 'Finish one task').argument('<id>', 'its id', Number).action(finish);
  command('agent', 'Run a command for an agent')
    .argument('<words...>')
    .passThroughOptions()
    .action(agent);
  return addFlags(tasks).hook('preAction', () => {
    const { format, quiet, noColor } = output(tasks);
    out.configure({ json: format.startsWith('json'), quiet, noColor });
  });
}

const tasks = program();
tasks.parseAsync().catch((error) => {
  // Commander has already printed its own errors and its help.
  if (error.exitCode === undefined) output(tasks).fail(error);
  else process.exitCode = error.exitCode;
});
