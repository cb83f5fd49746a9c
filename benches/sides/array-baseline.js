// What a CLI writes for itself: each message goes to a global and a per-command array, and reading
// takes a deep copy.
'use strict';

const groups = () => ({ success: [], info: [], warning: [], error: [], debug: [], data: {}, raw: [] });

let all = groups();
let commands = {};
let current = null;

function reset() {
  [all, commands, current] = [groups(), {}, null];
}

function configure({ commandName }) {
  current = commandName;
  commands[current] ??= { ...groups(), children: [] };
}

function info(message) {
  all.info.push(message);
  if (current !== null) commands[current].info.push(message);
}

function getCommandOutput(name) {
  return JSON.parse(JSON.stringify(commands[name]));
}

function toMarkdown(output) {
  return `## Info\n\n${output.info.map((message) => `ℹ️ ${message}`).join('\n')}`;
}

module.exports = { configure, getCommandOutput, info, reset, toMarkdown };
