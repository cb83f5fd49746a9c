#!/usr/bin/env node
// One commander CLI for three readers:
//
//   node examples/tasks.js list             a person
//   node examples/tasks.js --json list      a script
//   node examples/tasks.js agent show 9     an agent, through executeCommand
'use strict';

const { Command } = require('commander');
const { Capture, executeCommand } = require('outcap');

const TASKS = [
  { id: 1, state: 'done', title: 'Write the parser' },
  { id: 2, state: 'open', title: 'Document the flags' },
];

const out = new Capture();

function list({ state }) {
  const tasks = TASKS.filter((task) => !state || task.state === state);
  out.table(tasks);
  out.success(`${tasks.length} of ${TASKS.length} tasks`);
}

function show(id) {
  const task = TASKS.find((task) => String(task.id) === id);
  if (!task) throw Object.assign(new Error(`No task ${id}`), { code: 'TASK_NOT_FOUND' });
  out.header(task.title);
  out.keyValue('state', task.state);
}

/** Runs another command line of this program, as a server would for a tool call. */
async function agent(words) {
  const result = await executeCommand(words[0], () => program().parseAsync(words, { from: 'user' }));
  console.log(JSON.stringify(result));
}

function program() {
  const tasks = new Command('tasks')
    .description('A small task list')
    .option('--json', 'print one JSON object a line')
    .option('-q, --quiet', 'print only errors')
    .enablePositionalOptions()
    .exitOverride()
    .hook('preAction', () => out.configure({ json: tasks.opts().json, quiet: tasks.opts().quiet }));
  tasks.command('list').description('List tasks').option('--state <state>', 'only these').action(list);
  tasks.command('show').description('Show one task').argument('<id>').action(show);
  tasks.command('agent').description('Run a command for an agent').argument('<words...>').passThroughOptions().action(agent);
  return tasks;
}

program()
  .parseAsync()
  .catch((error) => {
    // Commander has already printed its own errors and its help.
    if (error.exitCode === undefined) out.error(error.message, error.code);
    process.exitCode = error.exitCode ?? 1;
  });
