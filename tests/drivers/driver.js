'use strict';

const { createInterface } = require('node:readline');
const outcap = require('outcap');

const forms = (reply) => [JSON.stringify(reply), String(reply)];

function say(capture, [method, label, value, ...rest]) {
  if (!method) return;
  if (method === 'command') return capture.command(label, () => say(capture, rest));
  if (method === 'list' || method === 'table') capture[method](JSON.parse(value), JSON.parse(label));
  else capture[method.replace('_v', 'V')](...(label ? [label] : []), JSON.parse(value));
  say(capture, rest);
}

const CALLS = {
  capture: (options, view, ...steps) => {
    const capture = new outcap.Capture(options);
    say(capture, steps.map(String));
    return [capture.render(`${view}`)];
  },
  format: (options, data, name) => [outcap.format(JSON.parse(data), `${name}`, options)],
  format_table: (options, headers, rows, name) => [
    outcap.formatTable(JSON.parse(headers), JSON.parse(rows), `${name}`, options),
  ],
  format_error: (options, fields, name) => [
    outcap.formatError(new outcap.StructuredError(JSON.parse(fields)), `${name}`, options),
  ],
  catalogue_error: (_, entries, code, context) => [
    JSON.stringify(new outcap.Catalogue(JSON.parse(entries)).error(`${code}`, JSON.parse(context))),
  ],
  help: (_, model, tool, args) => {
    const help = new outcap.Help(JSON.parse(model));
    const argv = help.argv(`${tool}`, JSON.parse(args));
    return [String(help), JSON.stringify(help.tools()), JSON.stringify(argv)];
  },
  clean: (options, text) => [outcap.clean(text, options)],
  fit: (options, text) => forms(outcap.fit(text, options)),
  fit_json: (options, value) => forms(outcap.fit(JSON.parse(value), options)),
  run: async (options, ...argv) => forms(await outcap.run(argv.map(String), options)),
  read: async (options, id) => forms(await outcap.read(`${id}`, options)),
  read_all: async (options, id) => [await outcap.read(`${id}`, { ...options, all: true })],
  query: async (options, id, filter) => forms(await outcap.query(`${id}`, `${filter}`, options)),
  write: (options, ...records) => forms(outcap.fit(records.map((r) => JSON.parse(r)).values(), options)),
  grep: async (options, id, regex) => forms(await outcap.grep(`${id}`, `${regex}`, options)),
};

async function answer(name, json, ...args) {
  const camel = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const options = Object.entries(JSON.parse(json)).map(([key, value]) => [camel(key), value]);
  try {
    return ['ok', ...(await CALLS[name](Object.fromEntries(options), ...args))];
  } catch (error) {
    if (!(error instanceof outcap.StructuredError)) throw error;
    return ['error', JSON.stringify({ code: error.code })];
  }
}

(async () => {
  for await (const line of createInterface({ input: process.stdin })) {
    const call = line.split(',').slice(0, -1).map((field) => Buffer.from(field, 'hex'));
    const fields = await answer(...call);
    console.log(fields.map((field) => `${Buffer.from(field).toString('hex')},`).join(''));
  }
})();
