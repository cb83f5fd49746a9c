'use strict';

const { fstatSync } = require('node:fs');
const { Capture } = require('outcap');
const { main } = require('./timer');

/** @type {Record<string, string>} */
const MANAGERS = { 'drop-in': 'outcap/output-manager', baseline: './array-baseline' };
/** @type {Record<string, (n: number) => string>} */
const TEXTS = {
  ascii: (n) => `Processed item ${n} of the batch in src/module-${n % 97}/index.js`,
  wide: (n) => `項目 ${n} を処理しました ✔ src/module-${n % 97}/index.js`,
};

/**
 * Strings that are already flat, so that neither side pays to build them.
 * @param {string | number} count
 * @returns {string[]}
 */
function messages(count, text = 'ascii') {
  return JSON.parse(JSON.stringify(Array.from({ length: Number(count) }, (_, n) => TEXTS[text](n))));
}

/**
 * A check that a result has each of the messages.
 * @type {(lines: string[]) => (result: string) => boolean}
 */
const holds = (lines) => (result) =>
  result.split('/index.js').length === lines.length + 1 && result.includes(lines[0]);

/**
 * A check that stdout, which the harness makes a file, has taken the messages.
 * @param {string[]} lines
 */
function printed(lines) {
  let size = 0;
  return () => -size + (size = fstatSync(1).size) > lines.join('').length;
}

main({
  command(side, view, count, text) {
    const lines = messages(count, text);
    if (side === 'Capture') {
      const out = new Capture({ suppressConsole: true });
      /** @param {import('outcap').Command} command */
      const work = (command) => {
        for (const line of lines) out.info(line);
        const result = command.render(/** @type {import('outcap').View} */ (view));
        command.release();
        return result;
      };
      return [() => out.command('build', work), holds(lines)];
    }
    const manager = require(MANAGERS[side]);
    const work = () => {
      manager.reset();
      manager.configure({ suppressConsole: true, commandName: 'build' });
      for (const line of lines) manager.info(line);
      const output = manager.getCommandOutput('build');
      return view === 'markdown' ? manager.toMarkdown(output) : JSON.stringify(output);
    };
    return [work, holds(lines)];
  },

  shown(side) {
    const lines = messages(5000);
    const pino = side === 'pino' && require('pino');
    const out = pino ? pino(pino.destination({ dest: 1, sync: true })) : new Capture({ json: true });
    return [() => lines.forEach((line) => out.info(line)), printed(lines)];
  },

  appends(count) {
    const [manager, lines] = [require(MANAGERS['drop-in']), messages(count)];
    const work = () => {
      manager.reset();
      manager.configure({ suppressConsole: true });
      for (const line of lines) manager.section('Build', line);
      return manager.getCapturedOutput().data.Build;
    };
    return [work, (kept) => kept.length === lines.length];
  },

  many(side) {
    const before = process.resourceUsage().maxRSS;
    const work = () => {
      const out = side === 'Capture' ? new Capture({ suppressConsole: true }) : require(MANAGERS[side]);
      for (let n = 0; n < 10_000_000; n++) out.info(TEXTS.ascii(n));
    };
    return [work, () => side !== 'Capture' || process.resourceUsage().maxRSS - before < 64 << 10];
  },
});
