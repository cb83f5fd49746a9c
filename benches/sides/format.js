// Formats the records of a file. Tables are made from lists of cells, and YAML from objects.
'use strict';

const { readFileSync } = require('node:fs');
const Table = require('cli-table3');
const { dump } = require('js-yaml');
const outcap = require('outcap');
const { main } = require('./timer');

/**
 * @param {(records: object[], head: string[], rows: any[][]) => string} render
 * @returns {(path: string) => import('./timer').Job}
 */
const job = (render) => (path) => {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  const records = lines.map((line) => JSON.parse(line));
  const [head, rows] = [Object.keys(records[0]), records.map(Object.values)];
  return [() => render(records, head, rows), (text) => text.split('server-').length > rows.length];
};

main({
  table: job((_, head, rows) => outcap.formatTable(head, rows)),
  'cli-table3': job((_, head, rows) => {
    const table = new Table({ head });
    for (const row of rows) table.push(row);
    return table.toString();
  }),
  yaml: job((records) => outcap.format(records, 'yaml')),
  'js-yaml': job((records) => dump(records)),
});
