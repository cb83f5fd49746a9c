'use strict';

const { execFileSync } = require('node:child_process');
const { mkdirSync, readFileSync, writeFileSync } = require('node:fs');
const outcap = require('outcap');

const SMALL = {
  id: 48213,
  name: 'build-and-test',
  status: 'completed',
  conclusion: 'success',
  url: 'https://ci.example.com/runs/48213',
  labels: ['linux', 'x64'],
  duration_ms: 8312.5,
  retried: false,
};

/** @param {string} text */
const parse = (text) => text.trimEnd().split('\n').map((line) => JSON.parse(line));

/**
 * Counts the top-level fields and their first values, and gives the commonest field's count.
 * @param {Record<string, unknown>[]} records
 */
function count(records) {
  const fields = new Map();
  for (const record of records) {
    for (const key in record) {
      let field = fields.get(key);
      if (!field) fields.set(key, (field = { count: 0, values: new Map() }));
      field.count++;
      const value = record[key];
      if (typeof value === 'object' && value !== null) continue;
      const seen = field.values.get(value);
      if (seen || field.values.size < 256) field.values.set(value, (seen ?? 0) + 1);
    }
  }
  return Math.max(...[...fields.values()].map((field) => field.count));
}

let files = 0;

/** @param {string} text */
function save(text) {
  const dir = String(process.env.OUTCAP_DIR);
  mkdirSync(dir, { recursive: true });
  writeFileSync(`${dir}/${++files}.jsonl`, text);
}

/** @type {(data: unknown, total: number) => import('./timer').Job} */
const fitted = (data, total) => [
  () => outcap.fit(data),
  (reply) => reply.file_ref.summary.record_count === total,
];

require('./timer').main({
  values(path) {
    const records = parse(readFileSync(path, 'utf8'));
    return fitted(records, records.length);
  },
  text(path) {
    const text = readFileSync(path, 'utf8');
    return fitted(text, text.split('\n').length - 1);
  },
  values_by_hand(path) {
    const records = parse(readFileSync(path, 'utf8'));
    const work = () => {
      save(records.map((record) => JSON.stringify(record)).join('\n'));
      return count(records);
    };
    return [work, (counted) => counted === records.length];
  },
  text_by_hand(path) {
    const text = readFileSync(path, 'utf8');
    const work = () => {
      save(text);
      return count(parse(text));
    };
    return [work, (counted) => counted === text.split('\n').length - 1];
  },
  query: (id, dir, filter, total) => [
    () => outcap.query(id, filter, { dir }),
    (reply) => reply.data.length === Number(total),
  ],
  query_by_jq: (path, filter, total) => [
    () => parse(execFileSync('jq', ['-c', filter, path], { encoding: 'utf8' })),
    (found) => found.length === Number(total),
  ],
  small: () => [() => outcap.fit(SMALL), (reply) => reply.data.id === SMALL.id],
  small_by_hand: () => [() => Buffer.byteLength(JSON.stringify(SMALL)) <= 8192, Boolean],
});
