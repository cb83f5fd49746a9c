// What a CLI writes for itself: each message goes to a global and a per-command array, and reading
// takes a deep copy.
'use strict';

/** @type {() => Record<string, any>} */
const groups = () => ({ success: [], info: [], warning: [], error: [], debug: [], data: {}, raw: [] });

let all = groups();
/** @type {Record<string, Record<string, any>>} */
let commands = {};
/** @type {string | null} */
let current = null;

function reset() {
  [all, commands, current] = [groups(), {}, null];
}

/** @param {{ commandName: string }} options */
function configure({ commandName }) {
  current = commandName;
  commands[current] ??= { ...groups(), children: [] };
}

/** @param {string} message */
function info(message) {
  all.info.push(message);
  if (current !== null) commands[current].info.push(message);
}

/** @param {string} name */
function getCommandOutput(name) {
  return JSON.parse(JSON.stringify(commands[name]));
}

/** @param {{ info: string[] }} output */
function toMarkdown(output) {
  return `## Info\n\n${output.info.map((message) => `ℹ️ ${message}`).join('\n')}`;
}

module.exports = { configure, getCommandOutput, info, reset, toMarkdown };
